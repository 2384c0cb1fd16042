package window

import (
	"image"
	"math"
	"slices"

	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// divider is where a split parts its area: a column of its own between panes
// side by side, or the tab bar of the lower of two stacked ones.
type divider struct {
	split      *workspace.Node
	area, line image.Rectangle
}

// resizeStep is how many cells a key moves a divider.
const resizeStep = 2

// room is how many cells a split shares out.
func room(direction workspace.Direction, area image.Rectangle) int {
	if direction == workspace.Horizontal {
		return area.Dx() - 1
	}
	return area.Dy()
}

// parts returns the two areas of a split and the line between, or false if it has no room.
func parts(direction workspace.Direction, ratio float64, area image.Rectangle) (first, line, second image.Rectangle, fits bool) {
	cells, least := room(direction, area), 2
	size := max(least, min(int(math.Round(ratio*float64(cells))), cells-least))
	first, line, second = area, area, area
	if direction == workspace.Horizontal {
		x := area.Min.X + size
		first.Max.X, line.Min.X, line.Max.X, second.Min.X = x, x, x+1, x+1
	} else {
		y := area.Min.Y + size
		first.Max.Y, line.Min.Y, line.Max.Y, second.Min.Y = y, y, y+1, y
	}
	return first, line, second, cells >= 2*least
}

func (w *Window) placeNode(node *workspace.Node, area image.Rectangle) {
	if node.Pane != nil {
		w.placePane(node.Pane, area)
		return
	}
	first, line, second, fits := parts(node.Direction, node.Ratio, area)
	switch {
	case fits:
		w.dividers = append(w.dividers, divider{node, area, line})
		w.placeNode(node.First, first)
		w.placeNode(node.Second, second)
	case holds(node.Second, w.selected):
		w.placeNode(node.Second, area)
	default:
		w.placeNode(node.First, area)
	}
}

func holds(node *workspace.Node, tab wire.ID) bool {
	for p := range node.Panes() {
		if slices.Contains(p.Tabs, tab) {
			return true
		}
	}
	return false
}

func (w *Window) drawDividers() {
	for _, d := range w.dividers {
		if d.split.Direction == workspace.Horizontal {
			w.drawRule(d.line)
			w.onPress(d.line, w.pressOnDivider)
		}
	}
}

func (w *Window) pressOnDivider(m vt.Mouse) {
	i := slices.IndexFunc(w.dividers, func(d divider) bool { return image.Pt(m.X, m.Y).In(d.line) })
	if i < 0 || m.Button != vt.ButtonLeft {
		return
	}
	d := w.dividers[i]
	w.mouse.drag = func(m vt.Mouse) {
		if to := image.Pt(m.X, m.Y); m.Action == vt.MouseMove {
			w.moveDivider(d, to)
		}
	}
}

func (w *Window) moveDivider(d divider, to image.Point) {
	offset := to.Sub(d.area.Min).Y
	if d.split.Direction == workspace.Horizontal {
		offset = to.Sub(d.area.Min).X
	}
	ratio := max(workspace.MinRatio, min(float64(offset)/float64(room(d.split.Direction, d.area)), workspace.MaxRatio))
	call(w, wire.PaneSetRatio, wire.PaneRatioParams{TabID: d.split.First.AnyTab(), WithID: d.split.Second.AnyTab(), Ratio: ratio})
}

func (p pane) area() image.Rectangle { return p.bar.Union(p.view.area) }

// activePane returns the pane with the keys, and its place among those on show.
func (w *Window) activePane() (pane, int) {
	w.arrange()
	if i := slices.IndexFunc(w.panes, func(p pane) bool { return p.view.tab == w.selected }); i >= 0 {
		return w.panes[i], i
	}
	return pane{}, -1
}

func (w *Window) split(side wire.Side) {
	w.setZoom(false)
	p, i := w.activePane()
	if i < 0 {
		return
	}
	first, _, added, _ := parts(side.Direction(), 0.5, p.area())
	if !side.Later() {
		added = first
	}
	if added.Dx() < 8 || added.Dy() < 3 {
		w.warn(noticeAction, "There is no room to split this pane.")
		return
	}
	call(w, wire.PaneSplit, wire.PaneSplitParams{TabID: w.selected, Side: side, Cols: added.Dx(), Rows: added.Dy() - 1})
}

func (w *Window) closePane() {
	if tabs, _ := w.siblings(); len(tabs) > 0 {
		w.confirmIfAgents("close_pane", "Close this pane?", tabs, func() { call(w, wire.PaneClose, wire.TabParams{TabID: tabs[0]}) })
	}
}

func (w *Window) setZoom(zoomed bool) {
	if project := w.project(); project != nil && project.Zoomed != zoomed {
		call(w, wire.PaneZoom, wire.PaneZoomParams{ProjectID: project.ID, Zoomed: zoomed})
	}
}

func (w *Window) toggleZoom() {
	if project := w.project(); project != nil {
		w.setZoom(!project.Zoomed)
	}
}

func (w *Window) equalizePanes() {
	if project := w.project(); project != nil {
		call(w, wire.PaneEqualize, wire.ProjectParams{ProjectID: project.ID})
	}
}

func (w *Window) swapPane() {
	w.setZoom(false)
	if _, i := w.activePane(); len(w.panes) > 1 {
		call(w, wire.PaneSwap, wire.PaneSwapParams{TabID: w.selected, WithID: w.panes[(i+1)%len(w.panes)].view.tab})
	}
}

var towards = map[wire.Side]image.Point{wire.Left: {-1, 0}, wire.Right: {1, 0}, wire.Up: {0, -1}, wire.Down: {0, 1}}

// focusPane goes to the neighbour that shares the most of that edge.
func (w *Window) focusPane(side wire.Side) {
	w.setZoom(false)
	from, i := w.activePane()
	if i < 0 {
		return
	}
	reach, best, shared := from.area().Add(towards[side].Mul(2)), wire.ID(0), 0
	for j, p := range w.panes {
		if overlap := p.area().Intersect(reach); j != i && overlap.Dx()*overlap.Dy() > shared {
			best, shared = p.view.tab, overlap.Dx()*overlap.Dy()
		}
	}
	w.focusTab(best)
}

// resizePane moves the nearest divider that runs across that way.
func (w *Window) resizePane(side wire.Side) {
	w.arrange()
	for _, d := range slices.Backward(w.dividers) {
		if d.split.Direction == side.Direction() && holds(d.split, w.selected) {
			w.moveDivider(d, d.line.Min.Add(towards[side].Mul(resizeStep)))
			return
		}
	}
}
