package boo

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/wire"
)

// typed is run for a line that prints one reply.
func (s *scene) typed(tab wire.ID, line string) roosttest.JSON {
	s.t.Helper()
	roosttest.Need(s.t, "nc")
	return roosttest.JSON(s.run(tab, line)).Expect(s.t, `{"ok":true}`)
}

func TestTheClassicOneLinersRunWithNetcat(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		tab := s.id(s.tab)
		s.home.Write("projects/myapp/.keep", "")

		s.typed(tab, `echo '{"cmd":"get_context"}' | nc -U "$BOO_SOCK"`).Expect(t, `{"context":{"pane_id":%q,"cwd":%q}}`, s.pane, s.home.Dir)

		s.typed(tab, `echo '{"cmd":"set_status","pid":'"$$"',"name":"claude","category":"ai"}' | nc -U "$BOO_SOCK"`)
		s.OK(`{"cmd":"list_status"}`).Expect(t, `{"processes":[{"pid":%s,"name":"claude","category":"ai"}]}`, s.variable(tab, "$"))

		s.typed(tab, `echo '{"cmd":"send_text","text":"echo hello\n"}' | nc -U "$BOO_SOCK"`)
		s.ops.WaitText(tab, "\nhello\n")

		s.typed(tab, `echo '{"cmd":"statusbar.set","id":"ci","text":"CI: passing","icon":"checkmark.circle","tint":"green"}' \`+"\r"+`| nc -U "$BOO_SOCK"`)
		s.Await(`{"cmd":"statusbar.list"}`, `{"segments":[]}`)

		s.typed(tab, `echo '{"cmd":"send_text","text":"cd ~/projects/myapp\n"}' | nc -U "$BOO_SOCK"`)
		s.Await(`{"cmd":"get_context"}`, `{"context":{"cwd":%q}}`, s.home.Path("projects/myapp"))

		other := s.typed(tab, `echo '{"cmd":"split_pane","direction":"down"}' | nc -U "$BOO_SOCK"`).Text("pane_id")
		s.typed(tab, `echo '{"cmd":"get_layout"}' | nc -U "$BOO_SOCK"`).
			Expect(t, `{"tree":{"direction":"vertical","first":{"pane":%q},"second":{"pane":%q}}}`, s.pane, other)

		s.ops.Type(s.tabOf(other), "npm() { echo \"npm ran $1\"; }\r")
		s.typed(tab, `echo '{"cmd":"send_text","pane_id":"`+other+`","text":"npm test","submit":true}' | nc -U "$BOO_SOCK"`)
		s.ops.WaitText(s.tabOf(other), "npm ran test")
		screen := s.typed(tab, `echo '{"cmd":"get_screen","pane_id":"`+other+`","lines":50}' | nc -U "$BOO_SOCK"`)
		if err := roosttest.Contains(screen.Text("text"), "npm ran test"); err != nil {
			t.Error(err)
		}

		s.typed(tab, `echo '{"cmd":"agent_event","pane_id":"'"$BOO_PANE_ID"'","event":"needs-input","agent":"aider","message":"Apply edits?"}' | nc -U "$BOO_SOCK"`).
			Expect(t, `{"state":"needs-input"}`)
		s.variable(tab, "HOME") // the shell has been back to its prompt since
		s.OK(`{"cmd":"agent_inbox"}`).Expect(t, `{"attention":1,"items":[{"tab_id":%q,"agent":"aider","state":"needs-input","message":"Apply edits?"}]}`, s.tab)
	})
}

func TestNetcatStaysForEventsAndForSlowReplies(t *testing.T) {
	s := newScene(t)
	tab := s.id(s.tab)
	s.typed(tab, `echo '{"cmd":"wait_for_events","timeout":0.3}' | nc -U "$BOO_SOCK"`).Expect(t, `{"events":[]}`)
	twice := s.run(tab, `{ echo '{"cmd":"get_theme"}'; sleep 0.3; echo '{"cmd":"get_theme"}'; } | nc -U "$BOO_SOCK"`)
	roosttest.Equal(t, "the replies to a slow writer", strings.Count(twice, `"ok":true`), 2)

	s.ops.Type(tab, `echo '{"cmd":"subscribe","events":["focus_changed"]}' | nc -U "$BOO_SOCK"`+"\r")
	s.ops.WaitText(tab, `"subscribed"`)
	s.OK(`{"cmd":"split_pane"}`)
	s.ops.WaitText(tab, `"event":"focus_changed"`)
}

func TestTheOneLinerThatStartsATaskRunsWithNetcat(t *testing.T) {
	t.Parallel()
	h, model := roosttest.NewHome(t), agents.NewModel(t)
	agents.Claude(h, model)
	model.On("The login redirect loops, fix it", agents.Reply{Text: "The redirect is mended"})
	h.Run("/bin/sh", "-c", "git init -q shop && cd shop && git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m first")
	h.Write(".claude.json", strings.Replace(readFile(t, h.Path(".claude.json")), fmt.Sprintf("%q", h.Dir), fmt.Sprintf("%q", h.Path("shop")), 1))
	s := start(t, h)
	s.ops.Type(s.id(s.tab), "cd shop\r")
	reply := s.typed(s.id(s.tab), `echo '{"cmd":"new_agent_task","name":"fix login","prompt":"The login redirect loops, fix it"}' | nc -U "$BOO_SOCK"`)
	reply.Expect(t, `{"path":%q,"workspace_id":"*","branch":"boo/fix-login","name":"fix login","agent":"claude"}`, h.Path(".boo/worktrees/shop/fix-login"))
	s.ops.WaitText(s.id(reply.Text("tab_id")), "The redirect is mended")
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
