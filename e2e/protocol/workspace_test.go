package protocol_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestUnknownIDsAreNotFound(t *testing.T) {
	s := start(t)
	for op, params := range map[string]string{
		"tab.close": ``, "tab.focus": ``, "tab.dump": ``, "tab.dump_resolved": ``, "tab.clear_notification": ``,
		"tab.capture_pty_input": ``, "tab.write": `,"data":"eA=="`, "tab.feed_pty_bytes": `,"data":"eA=="`,
		"tab.resize": `,"cols":9,"rows":9`, "tab.set_title": `,"title":"x"`, "tab.set_state": `,"state":"idle"`,
		"tab.set_hook_active": `,"active":true`, "notification.create": `,"title":"x","body":"y"`,
		"tab.agent_report": `,"source":"x","ownership_action":"claim"`,
	} {
		_, err := s.Do(op, json.RawMessage(`{"tab_id":"99"`+params+`}`))
		roosttest.Equal(t, op, wire.CodeOf(err), wire.NotFound)
	}
	refused(s.Conn, wire.TabOpen, wire.TabOpenParams{ProjectID: 99}, wire.NotFound)
	refused(s.Conn, wire.ProjectRename, wire.ProjectName{ProjectID: 99, Name: "x"}, wire.NotFound)
	refused(s.Conn, wire.ProjectDelete, wire.ProjectParams{ProjectID: s.tab}, wire.NotFound)
	refused(s.Conn, wire.ProjectReorder, wire.ProjectOrder{ProjectIDs: []wire.ID{99}}, wire.NotFound)
	refused(s.Conn, wire.TabReorder, wire.TabOrder{ProjectID: s.project, TabIDs: []wire.ID{99}}, wire.NotFound)
	s.expect()
}

func TestProjectsAreCreatedRenamedAndDeleted(t *testing.T) {
	s := start(t)
	created := roosttest.Must(s.Conn, wire.ProjectCreate, wire.ProjectCreateParams{Cwd: "/tmp"}).Project
	roosttest.Equal(t, "the project", created, wire.Project{ID: created.ID, Name: "Untitled 2", Cwd: "/tmp", Position: 1, CreatedAt: created.CreatedAt, Tabs: []wire.Tab{}})
	s.expect("project.created")
	roosttest.Equal(t, "the active tab", s.Active(), s.tab)

	renamed := wire.ProjectName{ProjectID: created.ID, Name: "work"}
	roosttest.Must(s.Conn, wire.ProjectRename, renamed)
	roosttest.Equal(t, "the event", roosttest.Matching(wire.ProjectRenamed, s.news()), []wire.ProjectName{renamed})
	roosttest.Equal(t, "the name", s.Projects()[1].Name, "work")

	s.openIn(created.ID)
	s.openIn(created.ID)
	empty := s.newProject("empty")
	s.news()
	roosttest.Must(s.Conn, wire.ProjectDelete, wire.ProjectParams{ProjectID: created.ID})
	s.expect("tab.closed", "tab.closed", "project.deleted", "active.changed")
	roosttest.Must(s.Conn, wire.ProjectDelete, wire.ProjectParams{ProjectID: empty})
	s.expect("project.deleted")
	if next := s.newProject("next"); next <= empty {
		t.Errorf("id %s follows %s", next, empty)
	}
}

func TestEnsureIsExactAndAtomic(t *testing.T) {
	s := start(t)
	refused(s.Conn, wire.ProjectEnsure, wire.ProjectEnsureParams{Name: " ", Cwd: "/"}, wire.InvalidParam)
	refused(s.Conn, wire.ProjectEnsure, wire.ProjectEnsureParams{Name: "new"}, wire.InvalidParam)
	var racers sync.WaitGroup
	for range 8 {
		c := s.home.Dial()
		racers.Go(func() {
			if _, err := wire.ProjectEnsure.Call(c, wire.ProjectEnsureParams{Name: "api", Cwd: "/"}); err != nil {
				t.Error(err)
			}
		})
	}
	racers.Wait()
	s.expect("project.created")
	roosttest.Equal(t, "another case is created", roosttest.Must(s.Conn, wire.ProjectEnsure, wire.ProjectEnsureParams{Name: "API", Cwd: "/"}).Created, true)

	twin := s.newProject("api")
	s.openIn(twin)
	roosttest.Must(s.Conn, wire.ProjectReorder, wire.ProjectOrder{ProjectIDs: []wire.ID{twin}})
	s.news()
	hit := roosttest.Must(s.Conn, wire.ProjectEnsure, wire.ProjectEnsureParams{Name: "api", Cwd: "/elsewhere"})
	roosttest.Equal(t, "a hit", hit, wire.ProjectEnsureResult{Project: s.Projects()[0]})
	s.expect()
}

func TestReordersPutTheListedFirst(t *testing.T) {
	s := start(t)
	a, b, c := s.tab, s.openIn(s.project), s.openIn(s.project)
	second, third := s.newProject("second"), s.newProject("third")
	stranger := s.openIn(second)
	s.news()
	refused(s.Conn, wire.TabReorder, wire.TabOrder{ProjectID: s.project, TabIDs: []wire.ID{c, stranger}}, wire.InvalidParam)
	refused(s.Conn, wire.TabReorder, wire.TabOrder{ProjectID: s.project, TabIDs: []wire.ID{c, c}}, wire.InvalidParam)
	roosttest.Must(s.Conn, wire.TabReorder, wire.TabOrder{ProjectID: s.project, TabIDs: []wire.ID{c}})
	roosttest.Must(s.Conn, wire.ProjectReorder, wire.ProjectOrder{ProjectIDs: []wire.ID{third}})
	events := s.expect("tabs.reordered", "projects.reordered")
	roosttest.Equal(t, "tabs", roosttest.Matching(wire.TabsReordered, events)[0].TabIDs, []wire.ID{c, a, b})
	roosttest.Equal(t, "projects", roosttest.Matching(wire.ProjectsReordered, events)[0].ProjectIDs, []wire.ID{third, s.project, second})
	roosttest.Equal(t, "positions", []int{s.Tab(c).Position, s.Tab(a).Position, s.Tab(b).Position}, []int{0, 1, 2})
}

func TestOpenHasDefaultsAndMayLeaveTheSelection(t *testing.T) {
	s := start(t)
	tab := s.open(wire.TabOpenParams{})
	s.expect("tab.opened", "active.changed")
	roosttest.Equal(t, "the tab", tab, *s.Tab(tab.ID))
	roosttest.Equal(t, "its title", tab.Title, filepath.Base(s.home.Dir))
	roosttest.Equal(t, "its project", tab.ProjectID, s.project)
	dump := s.dump(tab.ID, 0)
	roosttest.Equal(t, "its size", []int{dump.Cols, dump.Rows}, []int{120, 40})

	behind := s.open(wire.TabOpenParams{Activate: new(false), Title: "named", Cols: 33, Rows: 7, Argv: []string{"sh", "-c", "stty size; cat"}})
	s.expect("tab.opened")
	roosttest.Equal(t, "the active tab", s.Active(), tab.ID)
	roosttest.Equal(t, "the title", behind.Title, "named")
	s.WaitText(behind.ID, "7 33")

	roosttest.Must(s.Conn, wire.ProjectDelete, wire.ProjectParams{ProjectID: s.project})
	roosttest.Equal(t, "the selection", roosttest.Matching(wire.ActiveChanged, s.news()), []wire.Selection{{}})
	s.open(wire.TabOpenParams{})
	s.expect("project.created", "tab.opened", "active.changed")
}

func TestOpenFindsADirectory(t *testing.T) {
	s := start(t)
	dir := func(name string) string { return filepath.Dir(s.home.Write(name+"/file", "")) }
	own, asked, moved := dir("own"), dir("asked"), dir("moved")
	project := roosttest.Must(s.Conn, wire.ProjectCreate, wire.ProjectCreateParams{Cwd: own}).Project.ID
	lost := roosttest.Must(s.Conn, wire.ProjectCreate, wire.ProjectCreateParams{Cwd: "/no/such"}).Project.ID
	wanderer := s.Open("sh", "-c", `cd "$0" && echo arrived && cat`, moved)
	s.WaitText(wanderer, "arrived")
	for _, c := range []struct {
		params wire.TabOpenParams
		want   string
	}{
		{wire.TabOpenParams{ProjectID: project, Cwd: asked}, asked},
		{wire.TabOpenParams{ProjectID: project}, own},
		{wire.TabOpenParams{ProjectID: project, Cwd: asked + "/file"}, own},
		{wire.TabOpenParams{ProjectID: lost}, s.home.Dir},
		{wire.TabOpenParams{Cwd: asked, CwdFromTab: wanderer}, moved},
		{wire.TabOpenParams{Cwd: asked, CwdFromTab: 999}, asked},
	} {
		c.params.Argv = []string{"sh", "-c", `echo "[$(pwd -P)]"; cat`}
		tab := s.open(c.params)
		roosttest.Equal(t, fmt.Sprintf("cwd for %+v", c.params), tab.Cwd, c.want)
		s.WaitText(tab.ID, "["+c.want+"]")
	}
}

func TestALongArgvRunsWholeAndUnsplit(t *testing.T) {
	s := start(t)
	for _, repeats := range []int{128, 4096} {
		word := strings.Repeat(`a $b; "c" * 'd' `, repeats) // 2 KB, then 64 KB
		tab := s.Open("sh", "-c", `echo "$# word of ${#1} bytes"; cat`, "sh", word)
		s.WaitText(tab, fmt.Sprintf("1 word of %d bytes", len(word)))
	}
}

func TestATabClosesWithItsProgramAndTheLastWithItsProject(t *testing.T) {
	s := start(t)
	tab := s.openIn(s.newProject("brief"))
	s.news()
	s.Type(tab, "\x04")
	roosttest.Equal(t, "events", names(s.events.Batch()), []string{"tab.closed", "project.deleted", "active.changed"})
	roosttest.Equal(t, "projects left", len(s.Projects()), 1)
}

func TestClosingATabHangsItsProgramUp(t *testing.T) {
	s := start(t)
	tab := s.Open("sh", "-c", `trap 'echo hung up > "$HOME/fate"; exit' HUP; echo ready; while :; do sleep 1; done`)
	s.WaitText(tab, "ready")
	s.close(tab)
	s.WaitText(s.Open("sh", "-c", `until cat "$HOME/fate" 2>/dev/null | grep .; do sleep 0.01; done; cat`), "hung up")
}

func TestTheSelectionMovesRightThenLeftThenUpThenDown(t *testing.T) {
	s := start(t)
	remembered := s.openIn(s.project)
	s.newProject("empty")
	middle, last := s.newProject("middle"), s.newProject("last")
	below := s.openIn(last)
	left, centre, right := s.openIn(middle), s.openIn(middle), s.openIn(middle)
	roosttest.Equal(t, "the previous selection", s.focus(centre), wire.TabFocusResult{PreviousProjectID: middle, PreviousTabID: right})
	s.notify("stays")
	for _, next := range []wire.ID{right, left, remembered, s.tab} {
		s.close(s.Active())
		roosttest.Equal(t, "the active tab", s.Active(), next)
	}
	roosttest.Equal(t, "the notification", s.Tab(s.tab).HasNotification, true)
	s.close(s.tab)
	roosttest.Equal(t, "the active tab", s.Active(), below)
}

func TestAProgramSetsTitleAndDirectoryUntilThePersonTitlesTheTab(t *testing.T) {
	s := start(t)
	s.Feed(s.tab, osc("2;by the program"))
	roosttest.Equal(t, "the title", roosttest.Matching(wire.TabTitleChanged, s.news()), []wire.TitleChange{{TabID: s.tab, Title: "by the program"}})
	s.Feed(s.tab, osc("7;file://host/srv/my%20app"))
	s.expect("tab.cwd_changed", "tab.title_changed")
	roosttest.Equal(t, "cwd and title", []string{s.Tab(s.tab).Cwd, s.Tab(s.tab).Title}, []string{"/srv/my app", "my app"})

	roosttest.Must(s.Conn, wire.TabSetTitle, wire.TabSetTitleParams{TabID: s.tab, Title: "mine"})
	s.expect("tab.title_changed")
	s.Feed(s.tab, osc("0;ignored")+osc("7;file:///etc"))
	s.expect("tab.cwd_changed")
	roosttest.Equal(t, "user_titled", s.Tab(s.tab).UserTitled, true)
	roosttest.Must(s.Conn, wire.TabSetTitle, wire.TabSetTitleParams{TabID: s.tab})
	roosttest.Equal(t, "the title handed back", s.Tab(s.tab).Title, "etc")
}
