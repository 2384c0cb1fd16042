package window

import (
	"image"
	"slices"

	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

func (w *Window) drawDividers() {
	for _, d := range w.geometry.Dividers {
		if d.Split.Direction == workspace.Horizontal {
			w.drawRule(d.Line)
			w.onPress(d.Line, w.pressOnDivider)
		}
	}
}

func (w *Window) pressOnDivider(m vt.Mouse) {
	i := slices.IndexFunc(w.geometry.Dividers, func(d workspace.Divider) bool { return image.Pt(m.X, m.Y).In(d.Line) })
	if i < 0 || m.Button != vt.ButtonLeft {
		return
	}
	d := w.geometry.Dividers[i]
	w.mouse.drag = func(m vt.Mouse) {
		if m.Action == vt.MouseMove {
			call(w, wire.PaneSetRatio, wire.PaneRatioParams{TabID: d.Split.First.AnyTab(), WithID: d.Split.Second.AnyTab(), Ratio: d.RatioAt(image.Pt(m.X, m.Y))})
		}
	}
}

// unzoom shows every pane, and reports whether one of them is selected.
func (w *Window) unzoom() bool {
	w.setZoom(false)
	w.arrange()
	return len(w.panes) > 0
}

func (w *Window) split(side wire.Side) {
	w.leaveDrawer()
	if !w.unzoom() {
		return
	}
	first, _, second, _ := workspace.Parts(side.Direction(), 0.5, w.geometry.FrameOf(w.selected).Area)
	if min(first.Dx(), second.Dx()) < 8 || min(first.Dy(), second.Dy()) < 3 {
		w.warn(noticeAction, "There is no room to split this pane.")
		return
	}
	call(w, wire.PaneSplit, wire.PaneSplitParams{TabID: w.selected, Side: side})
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
	if w.unzoom() && len(w.panes) > 1 {
		i := slices.IndexFunc(w.panes, func(p pane) bool { return p.view.tab == w.selected })
		call(w, wire.PaneSwap, wire.PaneSwapParams{TabID: w.selected, WithID: w.panes[(i+1)%len(w.panes)].view.tab})
	}
}

// focusPane counts an open drawer as the pane furthest to the right.
func (w *Window) focusPane(side wire.Side) {
	if w.drawer.focused {
		w.drawer.focused = side != wire.Left
	} else if w.unzoom() {
		if neighbor := w.geometry.Neighbor(w.selected, side.Step()); neighbor != nil {
			w.focusTab(neighbor.Selected)
		} else {
			w.drawer.focused = w.drawer.open && side == wire.Right
		}
	}
}

func (w *Window) resizePane(side wire.Side) {
	w.arrange()
	if len(w.panes) > 1 {
		call(w, wire.PaneResize, wire.PaneResizeParams{PaneSideParams: wire.PaneSideParams{TabID: w.selected, Side: side}})
	}
}
