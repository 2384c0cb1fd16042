package window

import (
	"image"
	"time"

	"roost/internal/host"
	"roost/internal/vt"
	"roost/internal/wire"
)

// canvas is the one grid of cells that the window composes.
type canvas struct {
	grid    []vt.Row
	changed []bool // since the last paint
	// stale means that more than a view's rows must be composed again.
	stale    bool
	scroll   host.Scroll
	hotspots []hotspot
	// caret is where text is being typed into the window itself, if anywhere.
	caret *image.Point
	stats wire.RenderStats
}

func measure(calls, nanos *int64, since time.Time) {
	*calls++
	*nanos += int64(time.Since(since))
}

// hotspot is a part of the grid that answers the mouse. Later ones are on top.
type hotspot struct {
	area  image.Rectangle
	press func(vt.Mouse)
	// tab or project is what the spot stands for, when one is dropped on it.
	tab, project wire.ID
}

// paint brings the host terminal up to date.
func (w *Window) paint() {
	if w.tabs == nil {
		return
	}
	if w.stale {
		w.arrange()
		// A tab's first frame is a moment away, and a blank in its place would flicker.
		if v := w.activeView(); v != nil && v.Lines == nil && v.link.socket != nil && !w.overdue(v) {
			return
		}
		w.compose()
	} else {
		for _, v := range w.views {
			w.drawView(v, false)
		}
	}
	if v := w.activeView(); v != nil && w.overlay == nil {
		w.host.Want(v.Keyboard, v.Mouse == vt.MouseMotion)
	}
	w.host.SetPointer(w.pointerShape())
	w.host.SetCursorColor(w.cursorColor())
	began := time.Now()
	w.host.Paint(w.grid, w.changed, w.cols, w.scroll, w.cursor())
	w.scroll = host.Scroll{}
	if err := w.host.Flush(); err != nil {
		w.end("", nil) // the terminal is gone
	}
	measure(&w.stats.DrawCalls, &w.stats.DrawNanos, began)
	for _, v := range w.views {
		if v.ack {
			w.acknowledge(v)
		}
	}
}

func (w *Window) cursor() host.Cursor {
	switch v := w.activeView(); {
	case w.caret != nil:
		return host.Cursor{X: w.caret.X, Y: w.caret.Y, Visible: true}
	case v != nil && w.overlay == nil && !w.helping:
		return v.cursor()
	}
	return host.Cursor{}
}

// cursorColor is the one that the program with the keys has set, if any.
func (w *Window) cursorColor() vt.Color {
	if v := w.activeView(); v != nil && w.overlay == nil {
		if rgb, set := v.Overrides[vt.CursorColor]; set {
			return vt.Direct(rgb)
		}
	}
	return 0
}

// overdue reports whether a view's first frame has been waited for long enough.
func (w *Window) overdue(v *view) bool {
	const patience = 100 * time.Millisecond
	if v.asked.IsZero() {
		v.asked = time.Now()
		w.after(patience, func() {})
	}
	return time.Since(v.asked) >= patience
}

func (w *Window) compose() {
	defer measure(&w.stats.ViewCalls, &w.stats.ViewNanos, time.Now())
	if len(w.grid) != w.rows {
		w.grid, w.changed = make([]vt.Row, w.rows), make([]bool, w.rows)
	}
	for y := range w.grid {
		w.grid[y].Reset()
		w.changed[y] = true
	}
	w.stale, w.hotspots, w.caret = false, w.hotspots[:0], nil
	w.drawSidebar()
	for _, p := range w.panes {
		w.drawTabBar(p)
		w.composeView(p.view)
	}
	w.drawDividers()
	w.drawHostState()
	if len(w.panes) == 0 {
		area, hint := w.mainArea(), "No tab is open. "+w.keys.describe("new_tab")+" opens one."
		w.print(area.Min.X+max(0, area.Dx()-vt.TextWidth(hint))/2, area.Dy()/2, area.Max.X, hint, vt.NewStyle(w.theme.Muted, 0, 0))
	}
	w.drawDrawer()
	w.drawStatusBar()
	if w.offering() {
		w.offer.draw(w)
	}
	if w.helping {
		w.drawLeaderHelp()
	}
	if w.overlay != nil {
		w.overlay.draw(w)
	}
	title := "Roost"
	if project := w.project(); project != nil {
		title = project.Name + " — Roost"
	}
	w.host.SetTitle(title)
}
