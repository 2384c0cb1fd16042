package window

import (
	"image"
	"slices"
	"strings"
	"time"

	"roost/internal/vt"
)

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
	w.stats.FillTextCalls++
	if len(text) <= limit-x || vt.TextWidth(text) <= limit-x {
		return row.Print(x, limit, text, style)
	}
	defer measure(&w.stats.ElideCalls, &w.stats.ElideNanos, time.Now())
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
	w.hotspots = append(w.hotspots, hotspot{area: area, press: press})
}

// onClick is onPress for the left button alone.
func (w *Window) onClick(area image.Rectangle, click func()) {
	w.onPress(area, func(m vt.Mouse) {
		if m.Button == vt.ButtonLeft {
			click()
		}
	})
}

// onWheel takes the wheel in an area, and leaves the buttons to what is drawn there.
func (w *Window) onWheel(area image.Rectangle, scroll func(step int)) {
	beneath := w.hotspots
	w.onPress(area, func(m vt.Mouse) {
		if m.Button == vt.WheelUp || m.Button == vt.WheelDown {
			scroll(direction(m.Button == vt.WheelDown))
			w.stale = true
		} else if spot := topmost(beneath, m); spot != nil {
			spot.press(m)
		}
	})
}

func (w *Window) hotspotAt(m vt.Mouse) *hotspot { return topmost(w.hotspots, m) }

func topmost(spots []hotspot, m vt.Mouse) *hotspot {
	for i, spot := range slices.Backward(spots) {
		if image.Pt(m.X, m.Y).In(spot.area) {
			return &spots[i]
		}
	}
	return nil
}

func (w *Window) drawRule(column image.Rectangle) {
	for y := column.Min.Y; y < column.Max.Y; y++ {
		w.print(column.Min.X, y, w.cols, "│", vt.NewStyle(w.theme.Line, 0, 0))
	}
}

func (w *Window) mutedOnPanel() vt.Style { return vt.NewStyle(w.theme.Muted, w.theme.Panel, 0) }

// heading draws a rule across a panel, with a title in it.
func (w *Window) heading(line image.Rectangle, title string) {
	x, y, end := line.Min.X, line.Min.Y, line.Max.X
	w.print(x, y, end, strings.Repeat("─", max(0, line.Dx())), vt.NewStyle(w.theme.Line, w.theme.Panel, 0))
	if title != "" {
		w.print(x+1, y, end, " "+title+" ", w.mutedOnPanel())
	}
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
	at := image.Pt((w.cols-width)/2, max(0, min(w.rows/6, w.rows-1-height)))
	return image.Rectangle{at, at.Add(image.Pt(width, height))}
}
