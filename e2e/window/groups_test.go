package window_test

import (
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestAWindowShowsOneGroupAndWhoWaitsInTheOthers(t *testing.T) {
	d := newDesk(t)
	d.Type(leader + "Rhome\r")
	api, web := d.addProject("api"), d.addProject("web")
	d.choose(d.find("3 web"), "Move project to a new group")
	d.waitSelected(web)
	d.WaitText("1 web")
	d.WaitText("home, api")

	d.setTitle(api, "migration")
	d.says(api, "bot", "needs-input", "May I?")
	d.WaitText("◆ migration")
	d.Type("\x1b2" + leader + ")x") // the other group's projects have no keys here
	d.waitSent(web, "x")
	d.click(d.find("◆ migration"))
	d.waitSelected(api)

	d.Type(leader + "g")
	d.waitFrame("groups")
	d.Type("\r")
	d.waitSelected(web)
	d.Type(leader + "g\r")
	d.waitSelected(api)

	d.opens(leader + "pnew group\r")
	d.waitGone("2 api")
	d.command("merge all groups")
	d.waitGone("OTHER GROUPS")
	d.WaitText("3 web")
}

func TestAScriptTogglesTheSidebarAndLearnsTheRoom(t *testing.T) {
	d := newDesk(t)
	if must(d, wire.SidebarToggle, wire.Empty{}).Visible {
		t.Error("the sidebar is said to be visible")
	}
	d.waitSize(d.tab, cols, tabRows)
	hidden := must(d, wire.PaneSplit, wire.PaneSplitParams{TabID: d.addProject("other"), Side: wire.Down, Activate: new(false)}).Tab.ID
	d.waitSize(hidden, cols, 10)

	d.Close()
	d = openDesk(d.home, roosttest.HostOptions{Cols: cols + 1})
	d.waitSize(d.tab, cols+1, tabRows)
}
