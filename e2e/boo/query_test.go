package boo

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"roost/internal/roosttest"
)

func TestContextHasTheProcessAndTheRepository(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		const request = `{"cmd":"get_context"}`
		s.OK(request).Expect(t, `{"context":{"terminal_id":%q,"pane_id":%[1]q,"cwd":%q,"process_name":"*","process_metadata":{},
			"pane_count":1,"tab_count":1,"is_remote":false,"environment":"local","git":"-","remote_session":"-"}}`, s.pane, s.home.Dir)

		s.home.Run("/bin/sh", "-c", "git init -q -b trunk 'my répo'")
		s.ops.Type(s.id(s.tab), "cd my*\r")
		s.Await(request, `{"context":{"git":{"branch":"trunk","repo_root":%q,"is_dirty":false,"last_commit":null}}}`, s.home.Path("my répo"))

		s.home.Run("/bin/sh", "-c", `cd my* && git config user.name t && git config user.email t@example.com &&
			touch a b && git add . && git commit -qm first && git branch base && git branch -qu base && git commit -q --allow-empty -m second &&
			echo 1 >a && echo 1 >b && git add b`)
		s.ops.Type(s.id(s.tab), "sleep 1000\r")
		context := s.Await(request, `{"context":{"process_name":"sleep","process_pid":"*",
			"git":{"is_dirty":true,"changed_count":"*","staged_count":1,"ahead":1,"behind":0}}}`)
		if err := roosttest.Contains(context.Text("context.git.last_commit"), "second"); err != nil {
			t.Error(err)
		}
	})
}

func TestThemesAndSettings(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		s.OK(`{"cmd":"get_theme"}`).Expect(t, `{"theme":{"name":"*","is_dark":true}}`)
		var backgrounds []string
		for _, name := range s.OK(`{"cmd":"list_themes"}`).At("themes").Items()[:3] {
			s.OK(`{"cmd":"set_theme","name":%s}`, name).Expect(t, `{"theme":%s}`, name)
			s.OK(`{"cmd":"get_theme"}`).Expect(t, `{"theme":{"name":%s}}`, name)
			s.OK(`{"cmd":"get_settings"}`).Expect(t, `{"settings":{"theme_name":%s}}`, name)
			theme := s.OK(`{"cmd":"get_state"}`).At("theme").Expect(t, `{"name":%s,"is_dark":"*"}`, name)
			for _, key := range []string{"background", "foreground", "cursor", "accent", "ansi.0", "ansi.15"} {
				if !regexp.MustCompile(`^#[0-9A-F]{6}$`).MatchString(theme.Text(key)) {
					t.Errorf("%s of %s", key, theme)
				}
			}
			backgrounds = append(backgrounds, theme.Text("background"))
		}
		if backgrounds[1] == backgrounds[2] {
			t.Errorf("two themes have one background: %q", backgrounds)
		}
		s.Fails("missing theme name", `{"cmd":"set_theme"}`)
		s.Fails("unknown theme: Nope", `{"cmd":"set_theme","name":"Nope"}`)

		settings := s.OK(`{"cmd":"get_settings"}`).At("settings")
		for key := range strings.FieldsSeq(`auto_theme font_name font_size cursor_style sidebar_position sidebar_density show_hidden_files
			status_bar_show_path status_bar_show_time status_bar_show_pane_info status_bar_show_shell status_bar_show_connection`) {
			settings.Expect(t, `{%q:"*"}`, key)
		}

		s.OK(`{"cmd":"toggle_sidebar"}`).Expect(t, `{"visible":false}`)
		s.hides("PROJECTS")
		s.OK(`{"cmd":"toggle_sidebar"}`).Expect(t, `{"visible":true}`)
		s.shows("PROJECTS")
	})
}

func TestScreens(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		tab := s.recorder()
		var output strings.Builder
		for i := 1; i <= 6000; i++ {
			fmt.Fprintf(&output, "\r\nline %d", i)
		}
		s.ops.Feed(tab.ID, output.String()+"\r\n\x1b[31mred\x1b[m")

		s.OK(`{"cmd":"get_screen","pane_id":%q,"lines":2}`, s.pane).
			Expect(t, `{"pane_id":%q,"text":"line 6000\nred","title":%q,"cwd":%q}`, s.pane, tab.Title, s.home.Dir)
		s.OK(`{"cmd":"get_screen","lines":1}`).Expect(t, `{"text":"red"}`)
		s.OK(`{"cmd":"get_screen","tab_id":%q,"pane_id":%q,"lines":1}`, s.tab, s.pane).Expect(t, `{"tab_id":%q,"text":"$"}`, s.tab)
		lines := func(reply roosttest.JSON) string { return fmt.Sprint(strings.Count(reply.Text("text"), "\n") + 1) }
		roosttest.Equal(t, "the most lines", lines(s.OK(`{"cmd":"get_screen","pane_id":%q,"lines":99999}`, s.pane)), "5000")

		active := s.OK(`{"cmd":"get_screen"}`).Expect(t, `{"cols":"*","title":"*","cwd":"*"}`)
		roosttest.Equal(t, "the rows of the screen", lines(active), active.Text("rows"))
		roosttest.Equal(t, "a pane's screen", s.OK(`{"cmd":"get_screen","pane_id":%q}`, s.pane).Text("text"), active.Text("text"))
		if !regexp.MustCompile(`\x1b\[[0-9;:]*(31|5[;:]1)mred`).MatchString(active.Text("vt")) {
			t.Errorf("the snapshot has no style: %q", active.Text("vt"))
		}

		s.Fails("pane not found", `{"cmd":"get_screen","pane_id":"999"}`)
		s.Fails("pane not found", `{"cmd":"get_screen","pane_id":"0"}`)
		s.Fails("no open terminal tab with that tab_id", `{"cmd":"get_screen","tab_id":"999"}`)
	})
}

func TestAProcessesStatusLastsAsLongAsItDoes(t *testing.T) {
	s := newScene(t)
	process := exec.Command("sleep", "1000")
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	end := func() { _, _ = process.Process.Kill(), process.Wait() }
	t.Cleanup(end)
	pid, shell := process.Process.Pid, s.variable(s.id(s.tab), "$")

	once := s.home.Boo()
	once.OK(`{"cmd":"set_status","pid":%d,"name":"outside"}`, pid)
	once.Conn.Close()
	s.OK(`{"cmd":"list_status"}`).Expect(t, `{"processes":[{"pid":%d,"name":"outside","category":"unknown","metadata":{}}]}`, pid)
	s.OK(`{"cmd":"set_status","pid":%s,"name":"inside","category":"ai","metadata":{"model":"m"}}`, shell)
	s.OK(`{"cmd":"get_context"}`).Expect(t, `{"context":{"process_name":"inside","process_category":"ai","process_metadata":{"model":"m"},"process_pid":%s}}`, shell)
	events := s.home.Boo()
	events.OK(`{"cmd":"subscribe","events":["process_changed"]}`)
	s.OK(`{"cmd":"clear_status","pid":%s}`, shell)
	events.Event("process_changed", `{"tab_id":%q,"category":"shell"}`, s.tab)
	s.OK(`{"cmd":"clear_status","pid":%s}`, shell)
	end()
	s.Await(`{"cmd":"list_status"}`, `{"processes":[]}`)

	s.Fails(fmt.Sprintf("process %d not found", pid), `{"cmd":"set_status","pid":%d,"name":"x"}`, pid)
	s.Fails("missing pid or name", `{"cmd":"set_status","name":"x"}`)
	s.Fails("missing pid or name", `{"cmd":"set_status","pid":%s}`, shell)
	s.Fails("missing pid", `{"cmd":"clear_status"}`)
}

func TestASegmentBelongsToTheConnectionThatSetItLast(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		const list = `{"cmd":"statusbar.list"}`
		first, second := s.home.Boo(), s.home.Boo()
		first.OK(`{"cmd":"statusbar.set","id":"ci","text":"CI: running"}`)
		s.OK(list).Expect(t, `{"segments":[{"id":"ci","text":"CI: running","icon":null,"position":"right","priority":50,"tint":"-"}]}`)
		first.OK(`{"cmd":"statusbar.set","id":"mine","text":"goes with me"}`)
		second.OK(`{"cmd":"statusbar.set","id":"ci","text":"CI: passing","icon":"checkmark.circle","tint":"#00ff00","position":"left","priority":1}`)
		s.shows("CI: passing")
		first.Conn.Close()
		s.Await(list, `{"segments":[{"id":"ci","icon":"checkmark.circle","position":"left","priority":1}]}`)
		s.OK(`{"cmd":"statusbar.clear","id":"ci"}`)
		s.OK(`{"cmd":"statusbar.clear","id":"ci"}`)
		s.hides("CI: passing")

		s.OK(`{"cmd":"statusbar.set","id":"brief","text":"x","ttl":0.01}`)
		s.Await(list, `{"segments":[]}`)
		s.Fails("missing id or text", `{"cmd":"statusbar.set","id":"ci"}`)
		s.Fails("missing id or text", `{"cmd":"statusbar.set","text":"x"}`)
		s.Fails("missing id", `{"cmd":"statusbar.clear"}`)
	})
}
