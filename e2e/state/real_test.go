//go:build linux

package state_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/wire"
)

const escape = "\x1b"

// realAgent is one run of an agent. They start slowly, so each run has many steps.
type realAgent struct {
	*tab
	agents.Agent
	model *agents.Model
	// flags must outlast a resume, and first brings in the first prompt.
	flags, first string
	interrupt    string
	// store is where it keeps conversations, in the home, and lost what it says if one is missing.
	store, lost string
}

func TestRealAgents(t *testing.T) {
	for name, c := range map[string]struct {
		setup agents.Setup
		realAgent
	}{
		"claude":   {agents.Claude, realAgent{flags: "--model sonnet", interrupt: escape, store: ".claude/projects", lost: "No conversation found"}},
		"codex":    {agents.Codex, realAgent{flags: "--model other", interrupt: escape, store: ".codex/sessions", lost: "Failed to resume"}},
		"opencode": {agents.OpenCode, realAgent{flags: "--agent build", first: "--prompt", interrupt: escape + "[27u" + escape + "[27u"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, model, a := wired(t, c.setup)
			r := c.realAgent
			r.tab, r.Agent, r.model = openTab(h), a, model
			conversation := r.firstTurn()
			r.interruptsAreQuiet()
			r.silentToolWithANestedAgent(conversation)
			if name != "codex" { // the scripted model has no subagents in that API
				r.subagent()
			}
			r.resumes(conversation)
		})
	}
}

func (r *realAgent) firstTurn() (conversation string) {
	script := r.model.On("first-prompt", agents.Reply{Text: "First answer"})
	script.Hold()
	r.run("cd tmp") // so that a resume has to find its own way back
	r.WaitTab(r.id, "another directory", func(t *wire.Tab) bool { return t.Cwd == r.home.Path("tmp") })
	r.run(strings.Join([]string{"(cd && exec", r.Command, r.flags, r.first, "first-prompt)"}, " "))
	r.WaitTab(r.id, "the agent", func(t *wire.Tab) bool { return t.HookActive })
	conversation = r.conversation()
	r.waitFor(r.Source, agent.Working)
	script.Release()
	r.waitFor(r.Source, agent.Finished)
	r.expect("working finished !")
	return conversation
}

// turn starts one, and holds it until the tab has been seen working.
func (r *realAgent) turn(keyword string, reply agents.Reply) *agents.Script {
	r.T.Helper()
	script := r.model.On(keyword, reply)
	script.Hold()
	r.prompt(keyword)
	script.WaitHeld(r.T)
	return script
}

func (r *realAgent) answer(key string) {
	r.T.Helper()
	r.waitFor(r.Source, agent.Waiting)
	r.AnswerDialog(r.T, func() string { return r.Screen(r.id) }, func() { r.Type(r.id, key) })
}

func (r *realAgent) interruptsAreQuiet() {
	r.turn("refused-job", agents.Reply{Command: "touch refused"}).Release()
	r.answer(escape)
	r.waitFor(r.Source, agent.Finished)
	// Codex works for an instant between the dialog and its rest.
	roosttest.Equal(r.T, "after a refusal", strings.Replace(r.trail(), "! working", "!", 1), "working waiting ! finished")
	r.turn("endless-job", agents.Reply{Text: "Never"})
	r.pressUntil(r.interrupt, agent.Finished)
	r.expect("working finished")
	r.Type(r.id, "\x15") // Claude Code puts the prompt back
}

func (r *realAgent) silentToolWithANestedAgent(conversation string) {
	nested := map[string]string{"claude": "-p", "codex": "exec --skip-git-repo-check", "opencode": "run"}
	tool := r.home.Write("tool", "#!/bin/sh\n"+roosttest.Need(r.T, r.Source)+" "+nested[r.Source]+" hello </dev/null >nested.log 2>&1\necho $$ >tool.pid\nexec sleep 600\n")
	r.turn("silent-job", agents.Reply{Command: tool + "; touch ran", Text: "Tool ended"}).Release()
	r.answer("\r")
	sleeper := r.pidIn("tool.pid")
	r.waitFor(r.Source, agent.Working)
	tab := r.Tab(r.id)
	if tab.DroppedReports == nil {
		log, _ := os.ReadFile(r.home.Path("nested.log"))
		r.T.Fatalf("the nested agent ran no hook:\n%s", log)
	}
	roosttest.Equal(r.T, "the owner", tab.Ownership.SessionID, conversation)
	r.signal(sleeper, syscall.SIGTERM)
	r.waitFor(r.Source, agent.Finished)
	r.WaitText(r.id, "Tool ended")
	r.expect("working waiting ! working finished !")
}

func (r *realAgent) subagent() {
	last := r.model.On("inner-job", agents.Reply{Command: "touch inner", Text: "Inner answer"})
	r.turn("outer-job", agents.Reply{Subagent: "inner-job", Text: "Outer answer"}).Release()
	r.waitFor(r.Source, agent.Waiting)
	last.Hold()
	r.answer("\r")
	r.waitFor(r.Source, agent.Working)
	last.Release()
	r.waitFor(r.Source, agent.Finished)
	r.expect("working waiting ! working finished !")
}

// failsToResume hides the agent's conversations from it for one try.
func (r *realAgent) failsToResume() {
	store := r.home.Path(r.store)
	roosttest.Equal(r.T, "hiding the conversations", os.Rename(store, store+".hidden"), nil)
	roosttest.Equal(r.T, "tried", r.resume(), []wire.ID{r.id})
	r.WaitText(r.id, r.lost)
	r.waitPrompt()
	r.restart()
	roosttest.Equal(r.T, "bringing them back", errors.Join(os.RemoveAll(store), os.Rename(store+".hidden", store)), nil)
}

func (r *realAgent) resumes(conversation string) {
	if r.restart(); r.store != "" {
		r.failsToResume()
	}
	roosttest.Equal(r.T, "resumed", r.resume(), []wire.ID{r.id})
	r.waitFor(r.Source, agent.Inactive)
	roosttest.Equal(r.T, "the conversation", r.conversation(), conversation)
	roosttest.Equal(r.T, "resumed while it runs", r.resume(), []wire.ID{})
	arguments, directory := r.launchOf(conversation)
	roosttest.Equal(r.T, "the directories of the agent and its shell", []string{directory, r.Tab(r.id).Cwd}, []string{r.home.Dir, r.home.Path("tmp")})
	if !strings.Contains(arguments, r.flags) || strings.Contains(arguments, "first-prompt") {
		r.T.Fatalf("it was resumed as %q", arguments)
	}

	r.turn("later-job", agents.Reply{Text: "Later answer"}).Release()
	r.waitFor(r.Source, agent.Finished)
	r.expect("working finished !")
	roosttest.Equal(r.T, "the conversation after a turn", r.conversation(), conversation)

	r.Type(r.id, "\x1b[200~/exit\x1b[201~")
	r.WaitText(r.id, "/exit")
	r.pressUntil("\r", agent.Inactive)
	r.waitPrompt()
	r.home.Run("roostctl", "session", "stop")
	r.reconnect()
	roosttest.Equal(r.T, "resumed after a quit", r.resume(), []wire.ID{})
}

// launchOf finds the process whose command line names a conversation.
func (r *realAgent) launchOf(conversation string) (arguments, directory string) {
	for _, p := range roosttest.Processes() {
		if line, _ := os.ReadFile(p.Path("cmdline")); strings.Contains(string(line), conversation) && strings.HasPrefix(string(line), r.Source) {
			directory, _ = os.Readlink(p.Path("cwd"))
			return strings.ReplaceAll(string(line), "\x00", " "), directory
		}
	}
	return "", ""
}

func (b *tab) resume() []wire.ID {
	b.T.Helper()
	return roosttest.Must(b.Conn, wire.AgentResume, wire.AgentResumeParams{}).TabIDs
}

func (b *tab) signal(p roosttest.Process, signal syscall.Signal) {
	b.T.Helper()
	if err := syscall.Kill(int(p), signal); err != nil {
		b.T.Fatal(err)
	}
}

func TestCodexTabsThatShareADaemonKeepTheirOwnState(t *testing.T) {
	t.Parallel()
	h, model, a := wired(t, agents.Codex)
	t.Cleanup(func() { endDaemons(h) })
	var tabs []*tab
	var scripts []*agents.Script
	for _, keyword := range []string{"job-one", "job-two"} {
		b, script := openTab(h), model.On(keyword, agents.Reply{Text: "Answer"})
		script.Hold()
		b.run("codex " + keyword)
		script.WaitHeld(t)
		b.waitFor(a.Source, agent.Working)
		tabs, scripts = append(tabs, b), append(scripts, script)
	}
	if tabs[0].conversation() == tabs[1].conversation() || len(daemons(h)) == 0 {
		t.Fatalf("the tabs have one conversation, or no daemon: %v", daemons(h))
	}
	scripts[1].Release()
	tabs[1].waitFor(a.Source, agent.Finished)
	tabs[1].expect("working finished !")
	tabs[0].expect("working")
}

func TestCodexResumesThroughADaemonThatOutlivedTheSession(t *testing.T) {
	t.Parallel()
	h, model, a := wired(t, agents.Codex)
	t.Cleanup(func() { endDaemons(h) })
	a.Command = "codex"
	r := realAgent{tab: openTab(h), Agent: a, model: model}
	conversation := r.firstTurn()
	r.restart()
	roosttest.Equal(t, "the daemon still runs", len(daemons(h)) > 0, true)
	roosttest.Equal(t, "resumed", r.resume(), []wire.ID{r.id})
	r.WaitText(r.id, "First answer")
	r.turn("later-job", agents.Reply{Text: "Later answer"}).Release()
	r.WaitText(r.id, "Later answer")
	r.waitFor(r.Source, agent.Finished)
	roosttest.Equal(t, "the conversation", r.conversation(), conversation)
}

// daemons lists the Codex daemons of one home.
func daemons(h *roosttest.Home) []roosttest.Process {
	return slices.DeleteFunc(roosttest.Processes(), func(p roosttest.Process) bool {
		line, _ := os.ReadFile(p.Path("cmdline"))
		if !strings.Contains(string(line), "\x00app-server\x00") {
			return true
		}
		environment, _ := os.ReadFile(p.Path("environ"))
		return !slices.Contains(strings.Split(string(environment), "\x00"), "HOME="+h.Dir)
	})
}

func endDaemons(h *roosttest.Home) {
	h.Run("roostctl", "session", "stop")
	for _, p := range daemons(h) {
		_ = syscall.Kill(int(p), syscall.SIGKILL)
	}
}
