package window_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/vt"
	"roost/internal/wire"
)

// tabOrder lists the tabs of all projects.
func (d *desk) tabOrder() (ids []wire.ID) {
	for _, project := range d.session.Projects() {
		for _, tab := range project.Tabs {
			ids = append(ids, tab.ID)
		}
	}
	return ids
}

func (d *desk) waitOrder(ids ...wire.ID) {
	d.t.Helper()
	await(d, "the tabs", d.tabOrder, ids)
}

func TestTabsAreOpenedRenamedSwitchedMovedAndClosed(t *testing.T) {
	d := newDesk(t)
	a, b := d.tab, d.opens(leader+"raaa\r"+leader+"t")
	d.waitSize(b, tabCols, tabRows)
	d.Type(leader + "rbbb\r")
	d.WaitText("bbb")
	d.clicks(2, image.Pt(d.find("bbb    +").X+7, 0)) // the second lands on the new tab, and is its first
	d.Type(".")
	d.until("a third tab", func() bool { return len(d.tabOrder()) == 3 })
	c := d.tabOrder()[2]
	d.waitSent(c, ".")
	d.clicks(2, d.find("3 ·").Add(image.Pt(2, 0)))
	d.Type("ccx\x7fc\r")
	d.WaitText("ccc")

	for _, step := range []struct {
		keys string
		want wire.ID
	}{
		{leader + "[", b}, {leader + "1" + leader + "[", a}, {leader + "\t", b}, {leader + ";", a},
		{leader + "]", b}, {"\x1b[51;5u" + leader + "]", c},
	} {
		d.Type(step.keys)
		d.waitSelected(step.want)
	}
	d.Type(leader + "{{")
	d.waitOrder(c, a, b)
	d.WaitText("1 · ccc")
	d.drag(d.find("aaa"), d.find("bbb"))
	d.waitOrder(c, b, a)
	d.WaitText("3 · aaa")
	d.choose(d.find("ccc"), "Move tab right")
	d.waitOrder(b, c, a)
	d.WaitText("1 · bbb")

	d.clickWith(vt.ButtonMiddle, 0, d.find("bbb"))
	d.waitOrder(c, a)
	d.Type(leader + "w")
	d.waitOrder(a)
	d.Type(leader + "r\x7f\r")
	d.waitGone("aaa")
	d.session.Feed(a, "\x1b]2;its own\a")
	d.WaitText("its own")
}

func TestClosingALiveAgentAsksFirst(t *testing.T) {
	d := newDesk(t)
	tab := d.opens(leader + "t")
	d.report(tab, "bot", agent.Working)
	d.WaitText("1 working")
	for _, c := range []struct{ keys, kind, cancel string }{{"w", "close_tab", "n"}, {"x", "close_pane", escape}, {"W", "close_project", "\x03"}} {
		d.Type(leader + c.keys)
		d.WaitText("That ends")
		roosttest.Equal(t, "the question", must(d, wire.AppNoticeDump, wire.Empty{}).Terminal.Kind, c.kind)
		d.Type("q" + c.cancel + ".")
		d.waitSent(tab, ".")
		d.waitGone("That ends")
	}
	d.Type(leader + "w")
	d.WaitText("That ends bot (working).")
	d.click(d.find("y Close"))
	d.waitOrder(d.tab)
}

func TestAMenuGoesWithTheTabThatItWasOpenedOver(t *testing.T) {
	d := newDesk(t)
	other := d.opens(leader + "|")
	d.clickWith(vt.ButtonRight, 0, inTab(tabCols-2, 3))
	d.WaitText("Close pane")
	must(d, wire.TabClose, wire.TabParams{TabID: other})
	d.waitGone("Close pane")
	d.clickWith(vt.ButtonRight, 0, inTab(3, 3))
	d.opens(up + "\r")
	d.waitSize(d.tab, tabCols, 11)
}

func TestTabsThatDoNotFitStillShowWhoWaits(t *testing.T) {
	d := newDesk(t)
	d.Type(strings.Repeat(leader+"t", 11))
	d.WaitText("▎12")
	d.report(d.tab, "bot", agent.Waiting)
	d.WaitText("‹◆")
	d.click(d.find("1 waiting"))
	d.WaitText("Go to tab")
	d.Type("\r")
	d.waitSelected(d.tab)
	d.WaitText("›")
}

func TestProjectsAreCreatedRenamedSwitchedMovedAndClosed(t *testing.T) {
	d := newDesk(t)
	d.home.Write("services/api/.keep", "")
	d.Type(leader + "Rhome\r" + leader + "nmissing\r")
	d.WaitText("there is no directory ~/missing")
	api := d.opens("\x15~/ser\t\t\r")
	roosttest.Equal(t, "the directory", d.session.Tab(api).Cwd, d.home.Path("services/api"))
	d.WaitText("~/services/api")
	d.until("the host's title", func() bool {
		titles := d.Effects(vt.EffectTitle)
		return titles[len(titles)-1].Text == "api — Roost"
	})
	web := d.addProject("web")

	for _, step := range []struct {
		do   func()
		want wire.ID
	}{
		{func() { d.Type("\x1b1") }, d.tab}, {func() { d.Type(leader + ")") }, api},
		{func() { d.click(d.find("3 web")) }, web}, {func() { d.Type(leader + "(") }, api},
	} {
		step.do()
		d.waitSelected(step.want)
	}
	d.Type(leader + "<")
	d.waitOrder(api, d.tab, web)
	d.drag(d.find("1 api"), d.find("3 web"))
	d.waitOrder(d.tab, web, api)
	d.choose(d.find("2 web"), "Move project up")
	d.waitOrder(web, d.tab, api)
	d.choose(d.find("3 api"), "Close project")
	d.Type("y")
	d.waitOrder(web, d.tab)
	d.waitSelected(d.tab)
}

func TestEachStateHasItsOwnShapeInThePillAndTheSidebar(t *testing.T) {
	d := newDesk(t)
	d.session.Feed(d.tab, "\x1b]133;C\a")
	d.WaitText("1 ▸")
	for lifecycle, glyph := range map[agent.Lifecycle]string{agent.Working: "●", agent.Waiting: "◆", agent.Finished: "✓", agent.Failed: "✗"} {
		d.report(d.tab, "bot", lifecycle)
		pill := d.cell(d.find("▎1 " + glyph).Add(image.Pt(3, 0)))
		d.WaitText(glyph + " 1 " + string(lifecycle))
		d.WaitText("▌   " + glyph)
		roosttest.Equal(t, "the stripe's colour", d.cell(d.find("▌")).Fg(), pill.Fg())
	}
}

func TestTheSidebarListsBranchesAndAgents(t *testing.T) {
	h := bashHome(t)
	h.Run(roosttest.Need(t, "git"), "init", "-q", "-b", "trunk")
	d := openDesk(h, roosttest.HostOptions{})
	d.WaitText("⎇ trunk")
	d.Type("git switch -qc topic\r")
	d.WaitText("⎇ topic")

	tab := must(d, wire.TabOpen, wire.TabOpenParams{Argv: []string{"cat"}, Title: "review", Activate: new(false)}).Tab.ID
	d.report(tab, "bot", agent.Waiting)
	d.click(d.find("bot"))
	d.waitSelected(tab)
	d.Type(leader + "A")
	d.waitGone("bot")
	dump := must(d, wire.AppSidebarDump, wire.Empty{})
	last := dump.Projects[len(dump.Projects)-1]
	roosttest.Equal(t, "agents_visible", dump.AgentsVisible, false)
	roosttest.Equal(t, "the agents", last.Agents, []wire.SidebarAgent{{
		TabID: tab, Name: "review", Lifecycle: "waiting", StatusText: "Waiting for input", TimeText: last.Agents[0].TimeText, IsActive: true,
	}})
}

func TestTheSidebarCollapsesAndKeepsAChoiceForEachWidth(t *testing.T) {
	d := newDesk(t)
	d.Type(leader + "b")
	d.waitSize(d.tab, cols, tabRows)
	d.Resize(60, rows)
	d.waitSize(d.tab, 60, tabRows)
	d.Type(leader + "b")
	d.waitSize(d.tab, 60-tabLeft, tabRows)
	d.Resize(cols, rows)
	d.waitSize(d.tab, cols, tabRows)
}

func TestALongSidebarScrolls(t *testing.T) {
	d := openDesk(newHome(t), roosttest.HostOptions{Rows: 8})
	for i := range 7 {
		d.addProject(fmt.Sprint("project-", i+2))
	}
	d.mouse(vt.MousePress, vt.WheelDown, d.find("↓ more"))
	d.WaitText("project-8")
	d.WaitText("↑ more")
	d.Type("\x1b2")
	d.WaitText("2 project-2")
}
