package window_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/vt"
	"roost/internal/wire"
)

func (d *desk) palette() wire.PaletteState { return must(d, wire.PaletteShow, wire.Empty{}) }

// waitFrame waits for a frame of the palette or, given "", for it to close.
func (d *desk) waitFrame(name string) {
	d.t.Helper()
	await(d, "the palette's frame", func() string { return d.palette().Frame }, name)
}

func (d *desk) rowIDs() (ids []string) {
	for _, item := range d.palette().Items {
		ids = append(ids, item.ID)
	}
	return ids
}

func (d *desk) waitRows(ids ...string) {
	d.t.Helper()
	await(d, "the palette's rows", d.rowIDs, ids)
}

func (d *desk) activate(id string) wire.PaletteState {
	d.t.Helper()
	return must(d, wire.PaletteActivate, wire.PaletteActivateParams{ID: id})
}

// present starts palette.present, whose result is zero if it fails.
func (d *desk) present(params wire.PalettePresentParams) <-chan wire.PalettePresentResult {
	conn, answer := d.home.Dial(), make(chan wire.PalettePresentResult, 1)
	go func() {
		result, _ := wire.PalettePresent.Call(conn, params)
		answer <- result
	}()
	return answer
}

func quoted(t *testing.T, text string) []byte {
	data, err := json.Marshal(text)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestCommandsAreFilteredAndRun(t *testing.T) {
	d := newDesk(t)
	refused(d, wire.NotFound, wire.PaletteActivate, wire.PaletteActivateParams{ID: "new_tab"})
	refused(d, wire.InvalidParam, wire.PaletteOpen, wire.PaletteOpenParams{Kind: "themes"})
	d.click(d.find("Ctrl+Space keys"))
	d.waitFrame("commands")
	ids := d.rowIDs()
	for id := range strings.FieldsSeq(`select_theme select_font view_agents view_notifications clear_notifications
		toggle_sidebar_agents new_tab close_tab rename_tab cycle_tab_next cycle_tab_prev new_project rename_project
		close_project toggle_sidebar jump_to_unread font_increase font_decrease font_reset`) {
		if !slices.Contains(ids, id) {
			t.Errorf("there is no row %s", id)
		}
	}
	d.Type(down + down + down + up)
	d.mouse(vt.MousePress, vt.WheelDown, d.find("Launcher"))
	await(d, "the highlighted row", func() int { return d.palette().Selection }, 3)
	d.Type("zzz")
	d.WaitText("No match")
	refused(d, wire.NotFound, wire.PaletteActivate, wire.PaletteActivateParams{ID: "new_tab"})
	d.Type("\r\x15")
	d.Paste("splrig\n")
	d.waitRows("split_right")
	d.click(d.find("Split right"))
	d.WaitText("│ready")

	d.Type(leader + "p")
	d.waitFrame("commands")
	d.click(inTab(0, tabRows-1))
	d.waitFrame("")
	roosttest.Equal(t, "the program's input", d.session.Sent(d.tab), "")
}

func TestTheLauncherRunsCommandsInTheTabsDirectory(t *testing.T) {
	d := openDesk(bashHome(t), roosttest.HostOptions{})
	d.Type("mkdir sub; cd sub\r")
	d.WaitText("~/sub")
	d.Type(leader + "T")
	d.waitRows("launch:none")
	d.home.Write(configFile, `command = label="Brief" run="touch ran"`+"\n"+
		`command = label="Greet" title="hello" hold=true env="WHO=a b" run="echo \"$WHO in ${PWD##*/}\"; false"`)
	d.Type(escape + leader + "T")
	d.waitRows("launch:0", "launch:1")
	d.Type("\r")
	roosttest.Eventually(t, func() error {
		_, err := os.Stat(d.home.Path("sub/ran"))
		return err
	})
	await(d, "the tabs", d.tabOrder, []wire.ID{d.tab})
	d.Type(leader + "Tgre\r")
	d.WaitText("a b in sub")
	d.Type("echo held-$((1+1))\r")
	d.WaitText("held-2")
}

func TestNotificationsAreListedAndLeadToTheirTabs(t *testing.T) {
	d := newDesk(t)
	first, second := d.addProject("one"), d.addProject("two")
	d.Type(leader + "I")
	d.waitRows("notif:none")
	d.session.Feed(first, "\x1b]777;notify;Built;in a minute\a")
	d.WaitText("Built  in a minute")
	d.waitRows("notif:" + first.String())
	d.Type("\r")
	d.waitSelected(first)
	d.waitGone("•")

	notify := func(tab wire.ID) {
		must(d, wire.NotificationCreate, wire.NotificationCreateParams{TabID: tab, Title: "Look"})
	}
	notify(second)
	roosttest.Equal(t, "the badge's row", d.find("•").Y, d.find("two").Y)
	d.Type(leader + "u")
	d.waitSelected(second)
	d.Type(leader + "u")
	d.WaitText("No other tab needs you.")

	notify(second) // the terminal has never said that it has focus
	notify(first)
	d.until("two badges", func() bool { return strings.Count(d.Screen(), "•") == 2 })
	d.command("clear all")
	d.waitGone("•")
	d.Focus(true)
	d.Type(".")
	d.waitSent(second, ".")
	notify(second)
	roosttest.Equal(t, "a notification in front of the person", d.session.Tab(second).HasNotification, false)
}

func TestAgentsAreListedByUrgencyWithTheirChanges(t *testing.T) {
	h, git := newHome(t), roosttest.Need(t, "git")
	h.Write("repo/a", "1\n2\n")
	h.Run(git, "init", "-q", "repo")
	h.Run(git, "-C", "repo", "add", "a")
	d := openDesk(h, roosttest.HostOptions{})
	d.Type(leader + "o")
	d.waitRows("agents:empty")
	waiting := must(d, wire.TabOpen, wire.TabOpenParams{Cwd: h.Path("repo"), Activate: new(false)}).Tab.ID
	must(d, wire.TabSetState, wire.TabSetStateParams{TabID: d.addProject("by hand"), State: "running"})
	d.report(d.tab, "alpha", "working")
	d.report(waiting, "beta", "waiting")
	d.waitRows("agent:"+waiting.String(), "agent:"+d.tab.String())
	d.WaitText("1f +2 -0")
	d.WaitText("—")
	row := d.palette().Items[0]
	roosttest.Equal(t, "the title", row.Title, "beta · "+row.Agent.Project+" · repo")
	roosttest.Equal(t, "the status", row.Agent.StatusText, "Waiting for input")
	d.Type("beta\r")
	d.waitSelected(waiting)
}

func TestPresentAnswersOnceHoweverItEnds(t *testing.T) {
	d := newDesk(t)
	refused(d, wire.InvalidParam, wire.PalettePresent, wire.PalettePresentParams{Items: []wire.PaletteItem{}})
	params := wire.PalettePresentParams{Title: "Pick", Placeholder: "Which one", Items: []wire.PaletteItem{{ID: "a", Title: "Apple"}, {ID: "b", Title: "Berry"}}}
	dismissed := wire.PalettePresentResult{Dismissed: true}
	for _, c := range []struct {
		end  func()
		want wire.PalettePresentResult
	}{
		{func() { d.Type("ber\r") }, wire.PalettePresentResult{SelectedID: new("b")}},
		{func() { d.activate("a") }, wire.PalettePresentResult{SelectedID: new("a")}},
		{func() { d.Type(escape) }, dismissed},
		{func() { must(d, wire.PaletteDismiss, wire.Empty{}) }, dismissed},
		{func() { must(d, wire.PaletteOpen, wire.PaletteOpenParams{}) }, dismissed},
		{d.Close, wire.PalettePresentResult{}},
	} {
		answer := d.present(params)
		d.waitFrame("present")
		d.WaitText("Which one")
		c.end()
		roosttest.Equal(t, "the answer", <-answer, c.want)
	}
}

func TestTheFontOfScreenshotsIsChosenAndSized(t *testing.T) {
	d := newDesk(t)
	height := func() int { return must(d, wire.AppWindowMetrics, wire.Empty{}).WindowHeight }
	before := height()
	d.Type(strings.Repeat(leader+"plarger font\r", 3))
	d.until("a larger font", func() bool { return height() > before })
	d.command("reset the font")
	await(d, "the height", height, before)
	d.command("select the font")
	d.waitFrame("fonts")
	family := d.rowIDs()[0]
	d.activate(family)
	saved, _ := os.ReadFile(d.home.Path(configFile))
	roosttest.Equal(t, "config.conf", string(saved), "font-family = "+family+"\n")
}

func TestAPresentedListGoesWithItsCaller(t *testing.T) {
	d := newDesk(t)
	present := d.home.Command("roostctl", "palette", "present", "--items", `[{"id":"a","title":"Apples"}]`)
	if err := present.Start(); err != nil {
		t.Fatal(err)
	}
	d.WaitText("Apples")
	_ = present.Process.Kill()
	_ = present.Wait()
	d.until("a closed palette", func() bool { return !must(d, wire.PaletteShow, wire.Empty{}).Open })
}
