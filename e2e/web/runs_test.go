package web_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/web/api"
	"roost/internal/workflow"
	"roost/internal/workflow/runs"
)

// release builds until the file built appears in the run's directory.
const release = `id: release
description: Build, check each platform, draft the notes, and publish once you approve.
inputs:
  version: {type: string, required: true, description: The version to publish.}
  channel: {type: string, enum: [beta, stable], default: beta}
  platforms: {type: array, default: [linux, macos]}
spending_cap: {usd: 2}
initial: build
states:
  build:
    type: shell
    run: echo "compiling $VERSION"; until [ -e built ]; do sleep 0.05; done
    env: {VERSION: "{{ inputs.version }}"}
    transitions: {done: check, error: dropped}
  check:
    type: map
    over: inputs.platforms
    node: {type: shell, run: [echo, "{{ item }} is fine"]}
    next: notes
  notes:
    type: ai
    prompt: "Write release notes for {{ inputs.version }}. {{ states.review?.output?.note ?? '' }}"
    next: review
  review:
    type: human
    prompt: "Publish {{ inputs.version }} to {{ inputs.channel }} with these notes?\n\n{{ states.notes.output }}"
    transitions: {approve: published, revise: notes, reject: dropped}
  published: {type: end, output: "{{ inputs.version }} is on {{ inputs.channel }}: {{ previous.output.note }}"}
  dropped: {type: end, status: failed}
`

func serveWithModel(t testing.TB) (*server, *agents.Model) {
	h, model := roosttest.NewHome(t), agents.NewModel(t)
	h.Env = append(h.Env, model.Env()...)
	return serve(h), model
}

func (p *page) lights(state string, status runs.Status) {
	p.Helper()
	p.has(fmt.Sprintf(".state[data-name=%q][data-state=%q]", state, status))
}

func TestStartApproveAndFinishARun(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d device) {
		s, model := serveWithModel(t)
		streaming := make(chan struct{})
		model.On("release notes", agents.Reply{Text: "Tabs now survive an upgrade, and search is twice as fast.", Pause: streaming})
		s.add(release)
		s.add(gate)
		p := s.browse(d, "/")
		p.click("release")
		p.fill("version", "1.10")
		p.choose("input.channel", "stable")
		p.inspect("workflow")
		p.click("Start run")

		p.lights("build", runs.Running)
		p.seesIn(".following", "compiling 1.10")
		p.inspect("run-running")
		s.Write("built", "")
		p.seesIn(".following", "twice as fast.")
		p.lights("notes", runs.Running)
		close(streaming)
		p.lights("review", runs.Paused)
		p.seesIn(".question", "Publish 1.10 to stable")
		p.fill("Note", "Shorter, please")
		p.click("revise")
		p.seesIn(".steps", "Write release notes for 1.10. Shorter, please")
		p.seesIn(".steps", "human · visit 2")
		p.inspect("run-paused")
		p.fill("Note", "ship it")
		p.click("approve")
		p.seesIn(".result", "1.10 is on stable: ship it")
		p.lights("published", runs.Completed)
		p.has(`.state[data-name="dropped"]:not([data-state])`)
		p.click("check")
		p.seesIn(".steps", "linux is fine")
		p.click("1 shell")
		p.seesIn(".steps .steps", "macos is fine")
		p.inspect("run-completed")
		run := read[api.Runs](s, "/api/runs").Runs[0]
		cost := fmt.Sprintf("$%.4f", run.TotalUSD)
		roosttest.Equal(t, "it cost something", run.TotalUSD > 0, true)
		p.seesIn(".figures", cost)

		p.click("Runs")
		p.seesIn(".legend", cost)
		waiting := s.start(api.StartRequest{Workflow: "gate"})
		p.seesIn(".list", "at ask")
		p.inspect("runs")
		p.choose("status", "paused")
		p.until(`document.querySelectorAll("a.run").length === 1`)
		p.do(chromedp.Click(chromedp.CSS("a.run")))
		p.click("Cancel run")
		p.inspect("cancel")
		p.click("Cancel the run")
		p.seesIn("h1", "cancelled")
		roosttest.Equal(t, "the run", s.settled(waiting).StopReason, runs.ByUser)
	})
}

func TestARunByKeyboardAlone(t *testing.T) {
	s := serve(roosttest.NewHome(t))
	s.add(gate)
	p := s.browse(desktop, "/runs")
	for _, control := range []string{"Workflows", "gate", "Start run", "approve"} {
		p.tabTo(control)
		p.press(kb.Enter)
	}
	p.seesIn(".result", "worked in "+s.Dir)
	p.tabTo("ask")
	p.press(kb.Enter)
	p.seesIn(".steps", "Go on?")
}

func TestProjectsShadowingAndFaults(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d device) {
		s := serve(roosttest.NewHome(t))
		s.add(release)
		s.add(gate)
		s.Write("shop/.git/HEAD", "")
		s.Write("blog/.git/HEAD", "")
		p := s.browse(d, "/")
		for _, name := range []string{"blog", "shop"} {
			p.click("Project")
			p.fill("Path of a project", "~/"+name+kb.Enter)
			p.sees("In " + name)
		}
		// Its folder does not exist until now.
		s.addTo("shop", release)
		p.sees("shadowed by repo")
		p.inspect("workflows")

		p.click("release")
		p.fill("version", "2.0")
		s.addTo("shop", strings.Replace(release, "next: notes", "next: ntoes", 1))
		p.seesIn(".faulty", "next: ntoes")
		p.seesIn(".faults", "release.workflow.yaml:19:11")
		p.inspect("faults")
		s.addTo("shop", strings.ReplaceAll(release, "dropped", "abandoned"))
		p.has(`.state[data-name="abandoned"]`)
		p.until(`document.querySelector("[name='input.version']").value === "2.0"`)

		p.click("Workflows")
		p.click("Project")
		p.inspect("projects")
		p.click("blog")
		p.sees("In blog")
		p.lacks("shadowed")
		p.click("Project")
		p.click("Remove blog")
		p.lacks("In blog")
		s.expect("GET", "/api/projects", "", 200, fmt.Sprintf(`[{"path":%q,"name":"shop"}]`, s.Path("shop")))
	})
}

func TestPagesPickUpAfterTheNetworkDrops(t *testing.T) {
	h := roosttest.NewHome(t)
	session := h.Start()
	s := serve(h)
	s.add(gate)
	first, second := s.start(api.StartRequest{Workflow: "gate"}), s.start(api.StartRequest{Workflow: "gate"})
	network := s.tunnel()
	p := s.browseAt(phone, network.origin, "/runs/"+first)
	outage := func(meanwhile func()) {
		network.setDown(true)
		p.seesIn(".banner", "Reconnecting")
		meanwhile()
		network.setDown(false)
		p.lacks("Reconnecting")
	}

	p.fill("Note", "half a thought")
	outage(func() {
		p.click("reject")
		p.sees("cannot be reached")
		p.inspect("offline")
	})
	p.click("reject")
	p.seesIn(".result", "half a thought")

	p.open("/runs/" + second)
	p.lights("ask", runs.Paused)
	outage(func() {
		_, err := s.Resume(t.Context(), second, workflow.Answer{Transition: "approve"})
		must(t, err)
		s.settled(second)
	})
	p.lights("over", runs.Completed)
	p.until(`document.querySelectorAll(".steps > li").length === 3`)

	tab := session.Open("cat")
	p.open("/tabs/" + tab.String())
	p.has(".cursor")
	outage(func() { session.Feed(tab, "written meanwhile\r\n") })
	p.seesIn(".rows", "written meanwhile")
	p.tabTo("Terminal input")
	p.press("typed after")
	session.WaitText(tab, "typed after")
	daemon, _ := session.Daemons()
	must(t, syscall.Kill(int(daemon), syscall.SIGKILL))
	session.Feed(tab, ", and the session crashed")
	p.seesIn(".rows", "typed after, and the session crashed")

	must(t, s.stop(syscall.SIGTERM))
	s = serve(h, "--port", fmt.Sprint(s.Port))
	p.click("Sign in again")
	p.sees("Sign in to Roscoe")
	p.inspect("sign-in")
	p.fill("Or paste the token", s.Token+kb.Enter)
	p.seesIn(".rows", "typed after")
}

// hostile would show as an element of that id if anything took it for HTML.
const hostile = `<img id=injected src=x onerror=alert(1)><a id=injected href=javascript:alert(1)>x</a>`

func (p *page) showsAsText(selector string) {
	p.Helper()
	p.seesIn(selector, hostile)
	p.until(`!document.getElementById("injected")`)
}

func TestHostileTextStaysText(t *testing.T) {
	s, model := serveWithModel(t)
	model.On("speak", agents.Reply{Text: hostile + "\u202e\x1b]0;title\a" + strings.Repeat("wide", 100)})
	s.add(strings.ReplaceAll(`id: hostile
description: 'TEXT'
inputs: {name: {type: string, description: 'TEXT', default: 'TEXT'}}
initial: say
states:
  say: {type: ai, prompt: 'speak TEXT', next: ask}
  ask: {type: human, prompt: "{{ previous.output }}", next: fail}
  fail: {type: shell, run: [sh, -c, 'echo "$0" >&2; exit 1', 'TEXT'], next: over}
  over: {type: end}
`, "TEXT", hostile))
	p := s.browse(phone, "/")
	p.showsAsText(".workflow")
	p.click("hostile")
	p.showsAsText("form")
	p.showsAsText(".source")
	p.click("Start run")
	p.showsAsText(".question")
	p.seesIn(".question", "‹U+202E›‹U+001B›]0;title")
	p.showsAsText(".steps")
	p.inspect("hostile")
	p.click("done")
	p.showsAsText(".problem")
	p.inspect("run-failed")
	p.open("/workflows/" + strings.ReplaceAll(hostile, "/", "%2F"))
	p.seesIn(".problem", "<img id=injected")

	session := s.Home.Start()
	tab := session.Open("cat")
	session.Feed(tab, "\x1b]0;"+hostile+"\a\x1b]8;;javascript:alert(1)\a<b id=injected>link</b>\x1b]8;;\a")
	p.open("/agents")
	p.showsAsText(".list")
	p.click("<img")
	p.seesIn(".rows", "<b id=injected>link</b>")
	p.showsAsText("h1")
	p.until(`!document.querySelector(".terminal a")`)
}
