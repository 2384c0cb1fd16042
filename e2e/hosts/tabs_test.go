package hosts_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/vt"
	"roost/internal/wire"
)

func TestAHostsTabsWorkAsLocalOnesDo(t *testing.T) {
	s, tab := connectedScene(t, func(_, far *roosttest.Home) {
		far.Write(".bashrc", "PS1='there$ '\necho 'Welcome {friend}'; echo 'x: Permission denied' >&2\n")
	})
	roosttest.Equal(t, "the two sessions' own ids", tab.Bare(), s.tab)
	s.Type("seq 1000 1300; echo $HOME\r")
	s.WaitText("\n" + strings.Repeat(" ", 28) + s.far.Dir)
	s.WaitText("box:" + s.far.Dir)
	s.has(s.ctl("tab", "dump", "--tab", tab.String(), "--scrollback", "400"), "1000\n1001")
	if strings.Contains(s.ui.Screen(s.tab), "1300") {
		t.Fatal("the local tab of the same id got the keys")
	}

	s.Type(leader + "/1003")
	s.WaitText("1004")
	s.Type(escape + escape + leader + "|")
	s.until("a second pane there", func() bool { return len(s.there.Projects()[0].Tabs) == 2 && s.selected() != tab })
	s.Type("echo right-$((1+1))\r")
	s.WaitText("right-2")
	s.there.WaitText(s.selected().Bare(), "right-2")
	s.Type(leader + "rnamed\r")
	s.until("the new title", func() bool { return s.there.Tab(s.selected().Bare()).Title == "named" })

	s.worksLocally("back")
	s.Type("\x1b2")
	s.WaitText("right-2")
	s.focus(s.tab) // which is selected in its session already
	s.WaitText("back-42")

	s.command("New project on box")
	s.Type(s.far.Path("tmp") + "\r")
	s.WaitText("box:" + s.far.Path("tmp"))
	dump := must(s.desk, wire.AppSidebarDump, wire.Empty{})
	projects := dump.Hosts[0].Projects
	roosttest.Equal(t, "the first tab's key", projects[0].Tabs[0].Key, tab)
	roosttest.Equal(t, "the host's section", dump.Sections[1],
		wire.SidebarSection{Role: "host", Label: "box", State: wire.HostConnected, Dot: "connected", SavedID: s.host.ID})
	must(s.desk, wire.ProjectReorder, wire.ProjectOrder{ProjectIDs: []wire.ID{projects[1].Key, projects[0].Key}})
	roosttest.Equal(t, "the first project there", s.there.Projects()[0].Name, "tmp")
	refused(s.ui, wire.InvalidParam, wire.ProjectReorder, wire.ProjectOrder{ProjectIDs: []wire.ID{projects[1].Key, s.ui.Projects()[0].ID}})
	refused(s.ui, wire.InvalidParam, wire.TabClose, wire.TabParams{TabID: tab})
	refused(s.ui, wire.NotFound, wire.TabFocus, wire.TabParams{TabID: tab.Bare().On(9)})
	refused(s.home.Dial(), wire.InvalidParam, wire.TabFocus, wire.TabParams{TabID: tab})

	s.command("Disconnect from box")
	s.WaitText("back-42")
	roosttest.Equal(t, "the tabs listed", s.status(s.host).Tabs, 0)
	roosttest.Equal(t, "the tabs that come back", s.connect(s.host).Tabs, 3)
	s.command("Stop the session on box")
	s.Type("y")
	report := s.waitStatus(s.host, "a stop", func(r wire.HostReport) bool { return r.State == wire.HostStopped })
	roosttest.Equal(t, "the retry", report.Retry, nil)
}

func TestAHostsAgentRaisesADotAndABanner(t *testing.T) {
	s, tab := connectedScene(t)
	s.Focus(true)
	s.worksLocally("away")
	// It is still the tab that the host has this window on, but nobody is looking.
	roosttest.Must(s.there, wire.TabAgentReport, wire.TabAgentReportParams{
		TabID: tab.Bare(), Report: agent.Report{Source: "claude", SessionID: "s", Action: agent.Claim, Lifecycle: agent.Waiting},
	})
	roosttest.Must(s.there, wire.NotificationCreate, wire.NotificationCreateParams{TabID: tab.Bare(), Title: "Look", Body: "at me"})
	s.WaitText("◆ 1 waiting")
	s.WaitText("1 agent")
	s.until("a banner", func() bool { return strings.Contains(s.Received(), "box: Look: at me") })

	s.there.Open() // which selects it there, but must not take the keys from here
	s.waitStatus(s.host, "two tabs", func(r wire.HostReport) bool { return r.Tabs == 2 })
	roosttest.Equal(t, "the selected tab", s.selected(), s.tab)
	s.Type(leader + "u")
	s.until("the tab that waits", func() bool { return s.selected() == tab })
	s.there.WaitTab(tab.Bare(), "no notification", func(tab *wire.Tab) bool { return !tab.HasNotification })

	s.there.Feed(tab.Bare(), "\x1b]52;c;aGVsbG8=\a")
	s.WaitText("box copied 5 bytes to your clipboard")
	roosttest.Equal(t, "the copies", len(s.Effects(vt.EffectClipboard)), 1)
}

func TestAnAgentOnAHostIsAnsweredFromTheLocalInbox(t *testing.T) {
	model := agents.NewModel(t)
	var claude agents.Agent
	s, tab := connectedScene(t, func(_, far *roosttest.Home) { claude = agents.Claude(far, model) })
	file := s.far.Path("made.txt")
	model.On("errand", agents.Reply{Command: "touch " + file, Text: "All done there"})
	s.Type(claude.Command + "\r")
	claude.WaitReady(s.there, tab.Bare())
	roosttest.Must(s.there, wire.TabPrompt, wire.TabPromptParams{TabID: tab.Bare(), Text: "errand"})
	s.worksLocally("meanwhile")
	s.WaitText("◆ 1 waiting")

	s.Type(leader + "i")
	s.WaitText("touch " + file)
	s.WaitText("box · ")
	if exists(file) {
		t.Fatal("the command ran unasked")
	}
	s.WaitText("│ 4  No") // before its dialog is drawn, an answer is refused as stale
	s.WaitText("y Approve")
	s.Type("y")
	s.until("the end of the turn", func() bool { return strings.Contains(s.there.Screen(tab.Bare()), "All done there") })
	if !exists(file) {
		t.Fatal("the command did not run")
	}
	roosttest.Equal(t, "the selected tab", s.selected(), s.tab)
}

func TestAgentSetRaisesHostsAndNeverLowersThem(t *testing.T) {
	s, _ := connectedScene(t, func(near, far *roosttest.Home) {
		for _, h := range []*roosttest.Home{near, far} {
			h.Env = append(h.Env, "ROOST_AGENT_HOOKS_FORCE=1")
		}
		near.Write(configFile, "agent-hooks = off\n")
		far.Write(configFile, "agent-hooks = codex\n")
		far.Write(".claude/settings.json", "{}")
	})
	s.connect(s.add("self", "localhost"))
	allowed := func() string {
		text, _ := os.ReadFile(s.far.Path(configFile))
		return strings.ReplaceAll(string(text), " ", "")
	}
	out := s.ctl("agent", "set", "claude")
	s.has(out, "host box: 1 wired")
	roosttest.Equal(t, "the hosts asked", strings.Count(out, "host "), 1)
	settings, _ := os.ReadFile(s.far.Path(".claude/settings.json"))
	s.has(string(settings), "ROOST_AGENT_HOOK")
	s.ctl("agent", "set", "off")
	s.has(allowed(), "agent-hooks=claude,codex")

	s.ctl("agent", "set", "opencode", "--local")
	s.connect(s.host)
	s.until("the host raised by connecting", func() bool { return strings.Contains(allowed(), "opencode") })

	outcome := roosttest.Must(s.there, wire.SessionSetAgentHooks, wire.RaiseHooksParams{Agents: []string{"claude", "future"}, Client: "test"})
	if !slices.Contains(outcome.Skipped, wire.HookSkip{Agent: "future", Reason: "unknown"}) {
		t.Fatalf("no word of the unknown agent in %+v", outcome)
	}
}

func TestATaskThatAHostIsSlowToStartDoesNotTakeTheKeys(t *testing.T) {
	s, _ := connectedScene(t, func(_, far *roosttest.Home) {
		far.Run("/bin/sh", "-c", "mkfifo gate && git init -q && git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m first")
		far.Write(".git/hooks/post-checkout", "#!/bin/sh\ncat ~/gate\n")
	})
	s.Type(leader + "N\tslow\r")
	s.WaitText("Starting…")
	s.Type(escape)
	s.worksLocally("meanwhile")
	s.far.Run("/bin/sh", "-c", ": >gate")
	s.WaitText("Started slow.")
	roosttest.Equal(t, "the selected tab", s.selected(), s.tab)
}
