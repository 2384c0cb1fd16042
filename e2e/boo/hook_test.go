package boo

import (
	"fmt"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/wire"
)

const hookLauncher = ".boo/shell-integration/boo-claude-hook"

// hook runs the launcher as an agent in that tab would. It must be silent, and succeed.
func (s *scene) hook(tab, payload string, args ...string) {
	s.t.Helper()
	cmd := s.home.Command(s.home.Path(hookLauncher), args...)
	cmd.Env, cmd.Stdin = append(cmd.Env, "BOO_TAB_ID="+tab), strings.NewReader(payload)
	if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
		s.t.Fatalf("the hook printed %q: %v", out, err)
	}
}

func TestTheHookLauncherFeedsTheInbox(t *testing.T) {
	s := newScene(t)
	for _, step := range [][2]string{
		{`"UserPromptSubmit"`, `"state":"working"`},
		{`"Notification","notification_type":"auth_success","message":"Logged in"`, `"state":"working"`},
		{`"PostToolUse","tool_name":"Bash"`, `"state":"working","tool":"Bash"`},
		{`"Notification","notification_type":"permission_prompt","message":"May I?"`, `"state":"needs-input","message":"May I?"`},
		{`"Stop"`, `"state":"done"`},
		{`"Notification","message":"Claude needs your permission"`, `"state":"needs-input"`},
		{`"Stop"`, `"state":"done"`},
		{`"Notification","notification_type":"elicitation_dialog","message":"Which?"`, `"state":"needs-input","message":"Which?"`},
	} {
		s.hook(s.tab, `{"session_id":"s1","cwd":"/srv","hook_event_name":`+step[0]+`}`)
		s.OK(getInbox).Expect(t, `{"items":[{"tab_id":%q,"agent":"claude","session_id":"s1","cwd":"/srv",%s}]}`, s.tab, step[1])
	}
	s.hook(s.tab, `{"session_id":"s2","hook_event_name":"Stop"}`)
	s.OK(getInbox).Expect(t, `{"items":[{"session_id":"s2","state":"done"}]}`)
	s.hook(s.tab, `{"session_id":"s2","hook_event_name":"SessionEnd"}`)

	s.hook(s.tab, "", "codex", `{"type":"approval-requested","thread-id":"t1"}`)
	s.hook(s.tab, "", "codex")
	s.hook(s.tab, "not JSON")
	s.hook("", `{"session_id":"s1","hook_event_name":"Stop"}`)
	s.hook("999", `{"session_id":"s1","hook_event_name":"Stop"}`)
	s.OK(getInbox).Expect(t, `{"items":[]}`)
	s.hook(s.tab, "", "codex", `{"type":"agent-turn-complete"}`)
	s.OK(getInbox).Expect(t, `{"items":[{"agent":"codex","state":"done"}]}`)

	s.home.Run("roostctl", "session", "stop")
	s.hook(s.tab, `{"session_id":"s1","hook_event_name":"Stop"}`)
}

func TestBothHooksTogetherRaiseOneBanner(t *testing.T) {
	s := newScene(t)
	own := func(payload string) {
		cmd := s.home.Command("roostctl", "agent-hook", "claude")
		cmd.Env, cmd.Stdin = append(cmd.Env, "ROOST_TAB_ID="+s.tab, "ROOST_SOCKET="+s.home.Socket()), strings.NewReader(payload)
		if err := cmd.Run(); err != nil {
			t.Fatal(err)
		}
	}
	launcher := func(payload string) { s.hook(s.tab, payload) }
	event := func(name string) string { return `{"session_id":"s1","hook_event_name":"` + name + `"}` }
	commits := s.home.Subscribe()
	own(event("SessionStart"))
	for _, order := range [][]func(string){{own, launcher}, {launcher, own}} {
		for _, name := range []string{"UserPromptSubmit", "Stop"} {
			order[0](event(name))
			order[1](event(name))
		}
		roosttest.Equal(t, "banners in a turn", len(roosttest.Matching(wire.NotificationFired, commits.Since(s.ops))), 1)
	}
}

func TestRealAgentsReportThroughTheLauncher(t *testing.T) {
	t.Parallel()
	for name, setUp := range map[string]func(*roosttest.Home, *agents.Model) agents.Agent{
		"claude": func(h *roosttest.Home, m *agents.Model) agents.Agent {
			claude := agents.Claude(h, m)
			hook := fmt.Sprintf(`[{"hooks":[{"type":"command","command":"~/%s","timeout":5,"async":true}]}]`, hookLauncher)
			h.Write(".claude/settings.json", fmt.Sprintf(`{"permissions":{"defaultMode":"default"},
				"hooks":{"UserPromptSubmit":%s,"PostToolUse":%[1]s,"Notification":%[1]s,"Stop":%[1]s,"SessionEnd":%[1]s}}`, hook))
			return claude
		},
		"codex": func(h *roosttest.Home, m *agents.Model) agents.Agent {
			codex := agents.Codex(h, m)
			h.Write(".codex/config.toml", fmt.Sprintf("notify = [%q, \"codex\"]\n", h.Path(hookLauncher))+readFile(t, h.Path(".codex/config.toml")))
			return codex
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, model := roosttest.NewHome(t), agents.NewModel(t)
			program := setUp(h, model)
			model.On("say hello", agents.Reply{Text: "Hello there"})
			s := start(t, h)
			tab, commits := s.id(s.tab), h.Subscribe()
			s.ops.Type(tab, program.Command+"\r")
			program.WaitReady(s.ops, tab)
			roosttest.Must(s.ops, wire.TabPrompt, wire.TabPromptParams{TabID: tab, Text: "say hello"})
			s.ops.WaitTab(tab, "the end of the turn, told by the hook", func(tab *wire.Tab) bool {
				return tab.State == agent.StateIdle && tab.Ownership.SessionID != "" && tab.Ownership.Metadata["reporter"] != ""
			})
			s.OK(getInbox).Expect(t, `{"items":[{"agent":%q,"state":"done"}]}`, name)
			roosttest.Equal(t, "banners", len(roosttest.Matching(wire.NotificationFired, commits.Since(s.ops))), 1)
		})
	}
}
