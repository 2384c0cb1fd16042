package boo

import (
	"path/filepath"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestWorkspaces(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		const list = `{"cmd":"get_workspaces"}`
		s.home.Write("src/shop/.keep", "")
		s.OK(`{"cmd":"new_workspace","path":"~/src/shop"}`)
		s.OK(list).Expect(t, `{"workspaces":[{"index":0,"id":%q,"is_active":false,"pane_count":1},
			{"index":1,"name":"shop","path":%q,"is_active":true,"pane_count":1}]}`, s.project, s.home.Path("src/shop"))
		s.shows("shop")
		s.OK(`{"cmd":"new_workspace"}`)
		s.OK(`{"cmd":"get_state"}`).Expect(t, `{"workspaces":[{"active":false},{"name":"shop"},{"index":2,"name":%q,"path":%q,"active":true}],
			"panes":[{"id":"*","active":true,"tabs":[{"index":0,"title":"*","active":true}]}],"agents":[]}`, filepath.Base(s.home.Dir), s.home.Dir)

		s.OK(`{"cmd":"switch_workspace","id":%q}`, s.project).Expect(t, `{"index":0}`)
		roosttest.Equal(t, "the active tab", s.ops.Active().String(), s.tab)
		s.OK(`{"cmd":"switch_workspace","index":1,"id":%q}`, s.project).Expect(t, `{"index":1}`)
		s.OK(`{"cmd":"get_context"}`).Expect(t, `{"context":{"cwd":%q}}`, s.home.Path("src/shop"))
		s.Fails("index out of range", `{"cmd":"switch_workspace","index":3}`)
		s.Fails("index out of range", `{"cmd":"switch_workspace","index":-1}`)
		s.Fails("workspace not found: 999", `{"cmd":"switch_workspace","id":"999"}`)
		s.Fails("workspace not found: shop", `{"cmd":"switch_workspace","id":"shop"}`)
		s.Fails("missing index or id", `{"cmd":"switch_workspace"}`)
	})
}

func TestWindowsAreGroupsOfWorkspaces(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		const cannotMove = "workspace cannot move (pinned, last, or out of range)"
		s.Fails(cannotMove, `{"cmd":"move_workspace_to_new_window"}`)
		s.home.Write("elsewhere/.keep", "")
		s.OK(`{"cmd":"new_workspace","path":%q}`, s.home.Path("elsewhere"))
		s.shows("elsewhere")
		s.Fails(cannotMove, `{"cmd":"move_workspace_to_new_window","index":2}`)
		s.OK(`{"cmd":"move_workspace_to_new_window","index":0}`).Expect(t, `{"windows":2}`)
		s.OK(`{"cmd":"get_workspaces"}`).Expect(t, `{"workspaces":[{"index":0,"id":%q,"is_active":true}]}`, s.project)
		s.shows("OTHER GROUPS")
		s.OK(`{"cmd":"new_window"}`).Expect(t, `{"windows":3}`)
		s.OK(`{"cmd":"get_layout"}`).Expect(t, `{"windows":[{"workspaces":1,"active":false},{"workspaces":1,"active":false},{"workspaces":1,"active":true}]}`)
		s.OK(`{"cmd":"merge_all_windows"}`).Expect(t, `{"workspaces":3}`)
		s.OK(`{"cmd":"get_layout"}`).Expect(t, `{"windows":[{"workspaces":3,"active":true}]}`)
		s.hides("OTHER GROUPS")
	})
}

func TestTabs(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		s.home.Write("srv/.keep", "")
		s.ops.Type(s.id(s.tab), "cd /\r")
		tab := s.id(s.OK(`{"cmd":"new_tab","cwd":%q,"command":"echo \"$MODE in ${PWD##*/} as $BOO_TERM\"","env":{"MODE":"dev","BOO_TERM":"0"}}`,
			s.home.Path("srv")).Text("tab_id"))
		s.ops.WaitText(tab, "dev in srv as 1")
		s.shows("dev in srv as 1")
		roosttest.Equal(t, "the pane, in the shell that outlives the command", s.variable(tab, "BOO_PANE_ID"), s.pane)
		roosttest.Equal(t, "the default directory", s.variable(s.id(s.OK(`{"cmd":"new_tab"}`).Text("tab_id")), "PWD"), s.home.Dir)

		s.OK(`{"cmd":"select_tab","index":1}`)
		roosttest.Equal(t, "the active tab", s.ops.Active(), tab)
		s.OK(`{"cmd":"get_state"}`).Expect(t, `{"panes":[{"tabs":[{"active":false},{"index":1,"active":true},{"active":false}]}]}`)
		s.Fails("missing index", `{"cmd":"select_tab"}`)
		s.Fails("tab index out of range", `{"cmd":"select_tab","index":3}`)
		s.Fails("tab index out of range", `{"cmd":"select_tab","index":-1}`)

		s.OK(`{"cmd":"split_pane"}`)
		s.OK(`{"cmd":"select_pane","id":%q}`, s.pane)
		roosttest.Equal(t, "the active tab", s.ops.Active(), tab)
		s.Fails("missing pane id", `{"cmd":"select_pane"}`)
		s.Fails("pane not found", `{"cmd":"select_pane","id":"999"}`)

		s.OK(`{"cmd":"agent_idle","pane_id":%q}`, s.pane)
		s.ops.WaitTab(tab, "a mark", func(tab *wire.Tab) bool { return tab.HasNotification })
		s.Fails("missing pane_id", `{"cmd":"agent_idle"}`)
		s.Fails("pane not found", `{"cmd":"agent_idle","pane_id":"999"}`)
	})
}

func TestTextAndKeys(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		tab := s.recorder().ID
		for key, want := range map[string]string{
			"enter": "\r", "tab": "\t", "escape": "\x1b", "backspace": "\x7f", "up": "\x1b[A", "down": "\x1b[B", "left": "\x1b[D", "right": "\x1b[C",
			"ctrl_c": "\x03", "ctrl_d": "\x04", "ctrl_z": "\x1a", "ctrl_l": "\x0c",
		} {
			s.OK(`{"cmd":"send_key","key":%q}`, key)
			s.received(tab, want)
		}
		s.Fails("missing key", `{"cmd":"send_key"}`)
		s.Fails("unknown key: f13", `{"cmd":"send_key","key":"f13"}`)

		s.OK(`{"cmd":"send_text","text":"é\u0003\n"}`)
		s.received(tab, "é\x03\n")
		s.OK(`{"cmd":"new_workspace"}`)
		s.OK(`{"cmd":"send_text","pane_id":%q,"text":"one\ntwo","submit":true}`, s.pane)
		s.received(tab, "\x1b[200~one\rtwo\x1b[201~\r")
		s.Fails("missing text", `{"cmd":"send_text"}`)
		for _, pane := range []string{"999", "0", "<id>", "h1.2", s.tab} {
			s.Fails("pane not found", `{"cmd":"send_text","pane_id":%q,"text":"x"}`, pane)
		}
	})
}

func TestASessionWithNoTabsSaysSo(t *testing.T) {
	s := newScene(t)
	roosttest.Must(s.ops, wire.TabClose, wire.TabParams{TabID: s.id(s.tab)})
	s.OK(`{"cmd":"get_screen"}`).Expect(t, `{"text":"","title":"No active terminal"}`)
	s.OK(`{"cmd":"get_workspaces"}`).Expect(t, `{"workspaces":[]}`)
	s.OK(`{"cmd":"get_state"}`).Expect(t, `{"workspaces":[],"panes":[],"agents":[]}`)
	s.Fails("no active terminal", `{"cmd":"send_key","key":"enter"}`)
	for _, cmd := range []string{"get_layout", "split_pane", "close_pane", "zoom_pane", "equalize_splits"} {
		s.Fails("no active workspace", `{"cmd":%q}`, cmd)
	}
	s.OK(`{"cmd":"new_tab"}`)
	s.OK(`{"cmd":"get_layout"}`)
}
