package window

import (
	"image"
	"slices"
	"strings"
	"time"

	"roost/internal/host"
	"roost/internal/vt"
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
}

// hotspot is a part of the grid that answers the mouse. Later ones are on top.
type hotspot struct {
	area  image.Rectangle
	press func(vt.Mouse)
}

// paint brings the host terminal up to date.
func (w *Window) paint() {
	if w.tabs == nil {
		return
	}
	if w.stale {
		w.arrange()
		// A tab's first frame is a moment away, and a blank in its place would flicker.
		if v := w.activeView(); v != nil && v.Lines == nil && w.link.socket != nil && !w.overdue(v) {
			return
		}
		w.compose()
	} else {
		for _, p := range w.panes {
			w.drawView(p.view, false)
		}
	}
	var cursor host.Cursor
	switch v := w.activeView(); {
	case w.caret != nil:
		cursor = host.Cursor{X: w.caret.X, Y: w.caret.Y, Visible: true}
	case v != nil && w.overlay == nil:
		cursor = v.cursor()
		cursor.Visible = cursor.Visible && !w.leading
		w.host.Want(v.Keyboard, v.Mouse == vt.MouseMotion)
	}
	w.host.Paint(w.grid, w.changed, w.cols, w.scroll, cursor)
	w.scroll = host.Scroll{}
	if err := w.host.Flush(); err != nil {
		w.end("", nil) // the terminal is gone
	}
	for _, p := range w.panes {
		if p.view.ack {
			w.acknowledge(p.view)
		}
	}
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
		w.drawView(p.view, true)
		w.onPress(p.view.area, func(m vt.Mouse) { w.pressInView(p.view, m) })
	}
	if len(w.panes) == 0 {
		area, hint := w.mainArea(), "No tab is open. "+w.keys.describe("new_tab")+" opens one."
		w.print(area.Min.X+max(0, area.Dx()-vt.TextWidth(hint))/2, area.Dy()/2, area.Max.X, hint, vt.NewStyle(w.theme.Muted, 0, 0))
	}
	w.drawStatusBar()
	if w.leading {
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

func (w *Window) bounds() image.Rectangle { return image.Rect(0, 0, w.cols, w.rows) }

func (w *Window) fill(area image.Rectangle, background vt.Color) {
	area = area.Intersect(w.bounds())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		w.grid[y].Fill(area.Min.X, area.Dx(), vt.NewStyle(0, background, 0))
	}
}

// print writes text up to column limit, with an ellipsis if it does not fit,
// and returns the next column.
func (w *Window) print(x, y, limit int, text string, style vt.Style) int {
	if limit = min(limit, w.cols); y < 0 || y >= w.rows || x < 0 || x >= limit {
		return x
	}
	row := &w.grid[y]
	if len(text) <= limit-x || vt.TextWidth(text) <= limit-x {
		return row.Print(x, limit, text, style)
	}
	return row.Print(row.Print(x, limit-1, text, style), limit, "…", style)
}

// printRight writes text that ends at column end, and returns where it starts.
func (w *Window) printRight(end, y int, text string, style vt.Style) int {
	x := end - vt.TextWidth(text)
	w.print(x, y, end, text, style)
	return x
}

func strip(x, y, end int) image.Rectangle {
	return image.Rectangle{image.Pt(x, y), image.Pt(end, y+1)}
}

func (w *Window) onPress(area image.Rectangle, press func(vt.Mouse)) {
	w.hotspots = append(w.hotspots, hotspot{area, press})
}

// onClick is onPress for the left button alone.
func (w *Window) onClick(area image.Rectangle, click func()) {
	w.onPress(area, func(m vt.Mouse) {
		if m.Button == vt.ButtonLeft {
			click()
		}
	})
}

func (w *Window) hotspotAt(m vt.Mouse) *hotspot {
	for i, spot := range slices.Backward(w.hotspots) {
		if image.Pt(m.X, m.Y).In(spot.area) {
			return &w.hotspots[i]
		}
	}
	return nil
}

// box draws a framed panel, and returns the room inside it.
func (w *Window) box(area image.Rectangle, title string) image.Rectangle {
	area = area.Intersect(w.bounds())
	w.fill(area, w.theme.Panel)
	w.onPress(area, func(vt.Mouse) {})
	if area.Dx() < 6 || area.Dy() < 3 {
		return area
	}
	line, across := vt.NewStyle(w.theme.Line, w.theme.Panel, 0), strings.Repeat("─", area.Dx()-2)
	w.print(area.Min.X, area.Min.Y, area.Max.X, "╭"+across+"╮", line)
	for y := area.Min.Y + 1; y < area.Max.Y-1; y++ {
		w.print(area.Min.X, y, area.Max.X, "│", line)
		w.print(area.Max.X-1, y, area.Max.X, "│", line)
	}
	w.print(area.Min.X, area.Max.Y-1, area.Max.X, "╰"+across+"╯", line)
	if title != "" {
		w.print(area.Min.X+2, area.Min.Y, area.Max.X-2, " "+title+" ", vt.NewStyle(0, w.theme.Panel, vt.Bold))
	}
	return image.Rect(area.Min.X+2, area.Min.Y+1, area.Max.X-2, area.Max.Y-1)
}

// centered returns a place for a dialog, in the upper middle of the window.
func (w *Window) centered(width, height int) image.Rectangle {
	width, height = min(width, w.cols), min(height, w.rows)
	at := image.Pt((w.cols-width)/2, min(w.rows/6, w.rows-height))
	return image.Rectangle{at, at.Add(image.Pt(width, height))}
}
