package docs

import (
	"fmt"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/roosttest/repos"
	"roost/internal/wire"
)

// reading is somebody who follows a page, with a repository in ~/shop.
type reading struct {
	*roosttest.Home
	page    string
	session *roosttest.Conn
	model   *agents.Model
}

func follow(t *testing.T, page string) *reading {
	t.Parallel()
	for _, program := range []string{"jq", "nc", "make", "curl"} {
		roosttest.Need(t, program)
	}
	r := &reading{Home: roosttest.NewHome(t), page: page, model: agents.NewModel(t)}
	repos.New(t, r.Path("shop"), "README.md", "A shop.\n")
	return r
}

// inTab starts the session, and has what follows run as if in its first tab.
func (r *reading) inTab() *reading {
	r.session = r.Start()
	r.Env = append(r.Env, "ROOST_SOCKET="+r.Socket(), "ROOST_TAB_ID="+r.session.Active().String(), "BOO_SOCK="+r.Path(".boo/boo.sock"))
	return r
}

func (r *reading) withClaude() *reading {
	agents.Claude(r.Home, r.model)
	r.model.On("Summarize the failing tests", agents.Reply{Text: "All of them pass"})
	return r
}

func (r *reading) withRoscoe() *reading {
	r.Env = append(append(r.Env, r.model.Env()...), "ROSCOE_PORT=0")
	r.T.Cleanup(func() { r.Run("roscoe", "serve", "--stop") })
	return r
}

// run runs the page's block that has some text. Every command must succeed, and
// together they must print what the block shows and each of wanted.
func (r *reading) run(part string, wanted ...string) {
	r.T.Helper()
	script, shown := blockWith(r.T, r.page, part).script()
	out := r.Run(roosttest.Need(r.T, "timeout"), fmt.Sprint(3*roosttest.Patience.Seconds()), "bash", "-euo", "pipefail", "-c", script)
	for _, want := range append(shown, wanted...) {
		check(r.T, roosttest.Contains(out, want))
	}
}

func TestTheReadmesScript(t *testing.T) {
	r := follow(t, "README.md").withClaude().inTab()
	r.run("tab prompt", "prompted: tab", "Summarize the failing tests.")
	r.session.WaitText(r.session.Active(), "All of them pass")
}

func TestAPrompt(t *testing.T) {
	r := follow(t, "docs/prompts.md").withClaude().inTab()
	r.session.Type(r.session.Active(), "claude\r")
	r.run("tab prompt", "prompted: tab 3")
	r.session.WaitText(r.session.Active(), "All of them pass")
}

func TestABuildInATab(t *testing.T) {
	r := follow(t, "docs/cli.md")
	r.Write("Makefile", "test:\n\t@echo PASS\n")
	r.run("session start", "PASS")
}

func TestAServerInAPane(t *testing.T) {
	r := follow(t, "docs/cli.md").inTab()
	r.run("pane split")
	check(t, roosttest.Contains(r.Ctl("pane", "list"), "pane 5"))
}

func TestHooksByHand(t *testing.T) {
	r := follow(t, "docs/agents.md").inTab()
	tab := r.session.Open("cat")
	r.run("claude-hook")
	waited := roosttest.JSON(r.Run("/bin/sh", "-c", `echo '{"cmd":"wait_for_events","since":0}' | nc -U "$BOO_SOCK"`))
	var states []string
	for _, event := range waited.At("events").Items() {
		states = append(states, event.Text("tab_id")+" "+event.Text("state"))
	}
	check(t, roosttest.Contains(strings.Join(states, ", "), strings.ReplaceAll("T working, T done, T ended", "T", tab.String())))
}

func TestInstallingHooks(t *testing.T) {
	r := follow(t, "docs/hooks.md")
	r.Env = append(r.Env, "ROOST_AGENT_HOOKS_FORCE=1")
	r.Write(".claude/settings.json", "{}")
	r.run("agent install", "claude: wired", "claude: removed")
}

func TestBothSocketsWithNetcat(t *testing.T) {
	t.Run("op", func(t *testing.T) {
		r := follow(t, "docs/protocol.md").inTab()
		r.session.Open("cat")
		r.run("tab.focus")
	})
	t.Run("cmd", func(t *testing.T) { follow(t, "docs/cmd-socket.md").inTab().run("split_pane", `"text":`) })
}

func TestRecipes(t *testing.T) {
	r := follow(t, "docs/recipes.md").inTab()
	r.Write("src/shop/srv/file", "")
	r.Write("dev.json", blockWith(t, r.page, `"layout"`).text)
	r.run("recipe save", "shop")
	roosttest.Equal(t, "the projects", len(r.session.Projects()), 3)
}

func TestATask(t *testing.T) {
	r := follow(t, "docs/tasks.md")
	// The reader waits for the agent before they merge. Here its commit is made with the checkout.
	r.Write("shop/.git/hooks/post-checkout", "#!/bin/sh\necho fixed >login.txt && git add login.txt && git commit -qm 'Fix the login'\n")
	r.inTab().run("task new", "+fixed")
	roosttest.Equal(t, "the merged file", r.Run("/bin/cat", "shop/login.txt"), "fixed\n")
}

func TestBudgets(t *testing.T) {
	r := follow(t, "docs/cost.md").withClaude().inTab()
	for r.session.Open() < 7 { // the page's tab
	}
	r.Env = append(r.Env, "BASH_ENV="+r.Write("enter", "cd ~/shop"))
	r.run("--budget", "boo/fix-the-login-loop")
}

func TestAProvider(t *testing.T) {
	r := follow(t, "docs/config.md")
	r.Write(".config/roost/providers/recent", blockWith(t, r.page, "@roost.label").text)
	r.Write("src/api/file", "")
	window := r.Window(100, 30)
	r.Run("roostctl", "palette", "open", "--kind", "custom")
	window.WaitText("Recent projects")
	r.Run("roostctl", "palette", "activate", "provider:0")
	r.Run("roostctl", "palette", "activate", "api")
	session := r.Dial()
	session.WaitTab(session.Active(), "a tab in the project", func(tab *wire.Tab) bool { return tab.Cwd == r.Path("src/api") })
}

func TestRegisteringTheMCPServer(t *testing.T) {
	r := follow(t, "docs/mcp.md").withClaude()
	agents.Codex(r.Home, r.model)
	r.inTab().run("mcp add")
	check(t, roosttest.Contains(r.Run(roosttest.Need(t, "claude"), "mcp", "list"), "Connected"))
}

func TestWorkflows(t *testing.T) {
	follow(t, "docs/roscoe.md").withRoscoe().run("roscoe run hello", `"workflow":"demo-2-week-of-dinners"`)
}

func TestTheAPI(t *testing.T) {
	r := follow(t, "docs/web.md").withRoscoe()
	r.Run("roscoe", "run", "hello")
	r.run("api()", `"status":"paused"`, `"status":"completed"`)
}
