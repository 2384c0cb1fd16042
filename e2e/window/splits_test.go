package window_test

import (
	"image"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestSplitsByKey(t *testing.T) {
	d := newDesk(t)
	left, top := d.tab, d.opens(leader+"|")
	bottom := d.opens(leader + "-")
	d.waitSize(left, 36, tabRows)
	d.waitSize(top, 35, 11)
	d.waitSize(bottom, 35, 10)
	for _, step := range []struct {
		key  string
		want wire.ID
	}{{"k", top}, {down, bottom}, {"h", left}, {"l", top}} {
		d.Type(leader + step.key + "x")
		d.waitSent(step.want, "x")
	}

	d.Type(leader + "HH" + leader + "J")
	d.waitSize(top, 39, 13)
	d.Type(leader + "=")
	d.waitSize(top, 35, 11)
	d.Type(leader + "z")
	d.waitSize(top, tabCols, tabRows)
	d.WaitText("zoomed")
	d.Type(leader + "j")
	d.waitSelected(bottom)
	d.waitSize(top, 35, 11)
	d.Type(leader + "s")
	d.waitSize(bottom, 36, tabRows)
	d.waitSize(left, 35, 10)

	second := d.opens(leader + "t")
	d.waitSize(second, 36, tabRows)
	d.Type(leader + "1")
	d.waitSelected(bottom)
	d.Type(leader + "x")
	d.waitOrder(top, left)
	d.waitSize(top, tabCols, 11)
}

func TestSplitsByMouse(t *testing.T) {
	d := newDesk(t)
	d.choose(inTab(5, 5), "Split right")
	d.waitSize(d.tab, 36, tabRows)
	right := d.started()
	d.drag(d.find("│ready"), inTab(20, 9))
	d.waitSize(d.tab, 20, tabRows)
	d.waitSize(right, 51, tabRows)

	lower := d.opens(leader + "-")
	d.print(lower, "lower")
	d.drag(image.Pt(cols-1, d.find("lower").Y-1), image.Pt(cols-1, 5))
	d.waitSize(right, 51, 4)
	d.click(inTab(1, 15))
	d.waitSelected(d.tab)
	d.drag(inTab(20, 2), image.Point{})
	d.waitSize(d.tab, 2, tabRows)
	d.Type(leader + "|")
	d.WaitText("There is no room")
}

func TestPanesThatDoNotFitGiveWayToTheOneInUse(t *testing.T) {
	d := newDesk(t)
	right := d.opens(leader + "|")
	d.print(right, "R")
	d.Resize(4, 3)
	d.waitSize(right, 4, 1)
	d.Resize(cols, rows)
	d.waitSize(right, 35, tabRows)
	d.WaitText("│R")
}

func TestPaneOps(t *testing.T) {
	d := newDesk(t)
	project, elsewhere := wire.ProjectParams{ProjectID: d.session.Tab(d.tab).ProjectID}, d.addProject("elsewhere")
	events := d.home.Subscribe()
	left := must(d, wire.PaneSplit, wire.PaneSplitParams{TabID: d.tab, Side: wire.Left, Cwd: "/usr", Argv: []string{"sh", "-c", "echo in $PWD; exec cat"}}).Tab.ID
	roosttest.Equal(t, "the new pane's place", d.find("in /usr"), inTab(0, 0))
	far := must(d, wire.PaneSplit, wire.PaneSplitParams{TabID: d.tab, Side: wire.Right}).Tab.ID
	must(d, wire.PaneEqualize, project)
	d.waitSize(left, 24, tabRows)
	d.waitSize(far, 23, tabRows)
	must(d, wire.PaneSetRatio, wire.PaneRatioParams{TabID: far, WithID: left, Ratio: 0.1})
	d.waitSize(left, 7, tabRows)
	must(d, wire.PaneSwap, wire.PaneSwapParams{TabID: left, WithID: far})
	d.waitSize(far, 7, tabRows)
	must(d, wire.PaneZoom, wire.PaneZoomParams{ProjectID: project.ProjectID, Zoomed: true})
	d.waitSize(far, tabCols, tabRows)

	refused(d, wire.InvalidParam, wire.PaneSplit, wire.PaneSplitParams{TabID: d.tab, Side: "inside"})
	refused(d, wire.InvalidParam, wire.PaneSetRatio, wire.PaneRatioParams{TabID: far, WithID: left, Ratio: 1})
	refused(d, wire.InvalidParam, wire.PaneSwap, wire.PaneSwapParams{TabID: far, WithID: far})
	refused(d, wire.InvalidParam, wire.PaneSwap, wire.PaneSwapParams{TabID: far, WithID: elsewhere})
	refused(d, wire.NotFound, wire.PaneClose, wire.TabParams{TabID: 999})
	refused(d, wire.NotFound, wire.PaneList, wire.ProjectParams{ProjectID: 999})

	must(d, wire.PaneClose, wire.TabParams{TabID: far})
	layout := must(d, wire.PaneList, project)
	roosttest.Equal(t, "the panes", []wire.ID{layout.Tree.First.AnyTab(), layout.Tree.Second.AnyTab()}, []wire.ID{d.tab, left})
	roosttest.Equal(t, "zoomed", layout.Zoomed, false)
	changes := roosttest.Matching(wire.PanesChanged, events.Since(d.session))
	roosttest.Equal(t, "the number of events", len(changes), 7)
	roosttest.Equal(t, "the last event", changes[6], layout)
}
