package boo

import (
	"strconv"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestSubscriptionsAccumulate(t *testing.T) {
	s := newScene(t)
	s.Fails("missing events array", `{"cmd":"subscribe"}`)
	s.Fails("missing events array", `{"cmd":"subscribe","events":[]}`)
	s.Fails("no valid events", `{"cmd":"subscribe","events":["nope"]}`)
	s.Fails("missing events array", `{"cmd":"unsubscribe"}`)
	s.OK(`{"cmd":"subscribe","events":["theme_changed","nope"]}`).Expect(t, `{"subscribed":["theme_changed"]}`)
	s.OK(`{"cmd":"subscribe","events":["focus_changed"]}`).Expect(t, `{"subscribed":["focus_changed","theme_changed"]}`)

	s.OK(`{"cmd":"unsubscribe","events":["focus_changed"]}`)
	other := s.home.Boo()
	other.OK(`{"cmd":"split_pane"}`)
	other.OK(`{"cmd":"set_theme","name":%s}`, other.OK(`{"cmd":"list_themes"}`).At("themes.2"))
	s.Read().Expect(t, `{"event":"theme_changed"}`)
	s.OK(`{"cmd":"unsubscribe","events":["*"]}`)
	s.OK(`{"cmd":"subscribe","events":["*"]}`).Expect(t, `{"subscribed":["cmd_ended","cmd_started","cwd_changed","focus_changed","process_changed",
		"remote_session_changed","settings_changed","theme_changed","title_changed","workspace_switched"]}`)
}

func TestAllTenEvents(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		on := func(event string) func(pattern string, args ...any) roosttest.JSON {
			stream := s.home.Boo()
			stream.OK(`{"cmd":"subscribe","events":[%q]}`, event)
			return func(pattern string, args ...any) roosttest.JSON {
				t.Helper()
				return stream.Event(event, pattern, args...)
			}
		}
		tab := s.id(s.tab)
		cwd, title, started, ended := on("cwd_changed"), on("title_changed"), on("cmd_started"), on("cmd_ended")
		const command = `cd /tmp; printf '\033]2;mine\a'; sleep 0.1; (exit 3)`
		s.ops.Type(tab, command+"\r")
		started(`{"command":%q,"pane_id":%q}`, command, s.pane)
		title(`{"title":"mine","pane_id":%q}`, s.pane)
		cwd(`{"path":"/tmp","is_remote":false,"pane_id":%q}`, s.pane)
		duration := ended(`{"command":%q,"exit_code":3,"pane_id":%q}`, command, s.pane).Text("duration")
		if seconds, err := strconv.ParseFloat(duration, 64); err != nil || seconds <= 0 || seconds > roosttest.Patience.Seconds() {
			t.Errorf("the duration is %s", duration)
		}

		process := on("process_changed")
		s.ops.Type(tab, "sleep 1000\r")
		pid := process(`{"name":"sleep","pane_id":%q}`, s.pane).At("pid")
		s.OK(`{"cmd":"set_status","pid":%s,"name":"robot","category":"ai","metadata":{"k":"v"}}`, pid)
		process(`{"name":"robot","category":"ai","metadata":{"k":"v"},"pid":%s}`, pid)
		s.ops.Type(tab, "\x03")
		process(`{"name":"bash","category":"*"}`)

		// The real ssh, which waits for a server that its proxy never reaches.
		remote := on("remote_session_changed")
		s.ops.Type(tab, roosttest.Need(t, "ssh")+" -F /dev/null -p 2222 -o 'ProxyCommand sleep 1000' me@build.invalid\r")
		remote(`{"type":"ssh","host":"me@build.invalid","active":true,"pane_id":%q}`, s.pane)
		s.OK(`{"cmd":"get_context"}`).Expect(t, `{"context":{"is_remote":true,"environment":"ssh: me@build.invalid","remote_session":{"type":"ssh"}}}`)
		s.ops.Type(tab, "\x03")
		remote(`{"active":false,"pane_id":%q,"type":"-","host":"-"}`, s.pane)

		focus, switched := on("focus_changed"), on("workspace_switched")
		focus(`{"pane_id":%s}`, s.OK(`{"cmd":"split_pane"}`).At("pane_id"))
		s.OK(`{"cmd":"new_workspace"}`)
		switched(`{"workspace_id":%s}`, s.OK(getLayout).At("workspace_id"))

		theme, settings := on("theme_changed"), on("settings_changed")
		name := s.OK(`{"cmd":"list_themes"}`).At("themes.2")
		s.OK(`{"cmd":"set_theme","name":%s}`, name)
		theme(`{"name":%s,"is_dark":"*"}`, name)
		settings(`{"topic":"theme"}`)
	})
}

func TestEachProtocolSeesTheOthersChanges(t *testing.T) {
	s := newScene(t).openWindow()
	commits, pushes := s.home.Subscribe(), s.home.Boo()
	pushes.OK(`{"cmd":"subscribe","events":["*"]}`)

	pane := s.OK(`{"cmd":"split_pane","command":"echo from-$((6*7))"}`).Text("pane_id")
	tab := s.tabOf(pane)
	s.shows("from-42")
	s.variable(tab, "HOME")
	s.report(tab, "needs-input", `,"agent":"aider"`)
	pushes.Event("focus_changed", `{"pane_id":%q}`, pane)
	events := commits.Since(s.ops)
	roosttest.Equal(t, "the tab that opened", roosttest.Matching(wire.TabOpened, events)[0].Tab.ID, tab)
	roosttest.Equal(t, "the inbox's change", roosttest.Matching(wire.InboxChanged, events)[0].State, wire.InboxNeedsInput)
	roosttest.Equal(t, "the state", s.ops.Tab(tab).State, "needs_input")

	s.home.Ctl("open", "--project", "by-op", "--title", "first", "--", "cat")
	opened := s.ops.Tab(s.ops.Active())
	s.home.Ctl("set-title", "--tab", opened.ID.String(), "--title", "renamed")
	s.home.Ctl("tab", "report", "--tab", opened.ID.String(), "--source", "robot", "--session-id", "r1", "--claim", "--lifecycle", "working")
	s.shows("renamed")
	pushes.Event("workspace_switched", `{"workspace_id":%q}`, opened.ProjectID)
	pushes.Event("title_changed", `{"title":"renamed","pane_id":%q}`, opened.PaneID)
	roosttest.Equal(t, "the project", roosttest.Matching(wire.ProjectCreated, commits.Since(s.ops))[0].Project.Name, "by-op")
	s.OK(`{"cmd":"get_state"}`).Expect(t, `{"workspaces":["*",{"name":"by-op","active":true}],"panes":[{"tabs":[{"title":"renamed"}]}]}`)
	s.OK(getInbox).Expect(t, `{"items":[{"agent":"aider"},{"agent":"robot","state":"working","session_id":"r1"}]}`)

	s.window.Type("\x1b1") // Alt+1, the first project
	pushes.Event("workspace_switched", `{"workspace_id":%q}`, s.project)
}

func TestWaitingForEvents(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		s.OK(`{"cmd":"wait_for_events","timeout":0}`).Expect(t, `{"seq":0,"missed":false,"events":[]}`)
		pane := s.OK(`{"cmd":"split_pane"}`).Text("pane_id")
		tab, waiter := s.tabOf(pane), s.home.Boo()
		waiter.Send(`{"cmd":"wait_for_events","since":0}`)
		s.report(tab, "working", `,"tool":"Bash"`)
		waiter.Read().Expect(t, `{"ok":true,"seq":1,"missed":false,"events":[{"seq":1,"type":"state_changed","time":"*","tab_id":%q,
			"agent":"claude","state":"working","previous":null,"owned":false,"updated_at":"*","tool":"Bash","message":"-"}]}`, tab)

		s.report(tab, "working", "")
		s.report(tab, "needs-input", `,"message":"May I?"`)
		s.OK(`{"cmd":"wait_for_events","since":1}`).Expect(t, `{"seq":2,"events":[{"state":"needs-input","previous":"working","message":"May I?"}]}`)
		s.OK(`{"cmd":"wait_for_events","timeout":-1}`).Expect(t, `{"seq":2,"events":[]}`)
		s.OK(`{"cmd":"wait_for_events","since":99}`).Expect(t, `{"events":[{"seq":1},{"seq":2}]}`)

		s.report(tab, "end", "")
		s.OK(`{"cmd":"close_pane","pane_id":%q}`, pane)
		s.OK(`{"cmd":"wait_for_events","since":2}`).Expect(t, `{"events":[
			{"type":"state_changed","tab_id":%q,"state":"ended","previous":"needs-input","agent":"-"},{"type":"pane_closed","tab_id":%[1]q,"owned":false}]}`, tab)

		for range 250 {
			s.report(s.id(s.tab), "working", "")
			s.report(s.id(s.tab), "done", "")
		}
		s.OK(`{"cmd":"wait_for_events","since":4}`).Expect(t, `{"seq":504,"missed":false}`)
		old := s.OK(`{"cmd":"wait_for_events","since":3}`).Expect(t, `{"missed":true}`)
		roosttest.Equal(t, "the events kept", len(old.At("events").Items()), 500)
	})
}
