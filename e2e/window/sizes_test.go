package window_test

import (
	"image"
	"testing"

	"roost/internal/vt"
	"roost/internal/wire"
)

func TestEveryOverlayIsDrawnAtEverySmallSize(t *testing.T) {
	d := newDesk(t)
	d.opens(leader + "|")
	d.opens(leader + "-")
	for shows, open := range map[string]func(){
		"Commands":   func() { d.Type(leader + "pe") },
		"Rename tab": func() { d.Type(leader + "r漢字 and more") },
		"That ends":  func() { d.Type(leader + "W") },
		"SEARCH":     func() { d.Type(leader + "/read") },
		", then":     func() { d.Type(leader) },
		"Zoom pane":  func() { d.clickWith(vt.ButtonRight, 0, inTab(tabCols-1, tabRows-1)) },
	} {
		open()
		d.WaitText(shows)
		for _, width := range []int{1, 2, 3, 5, 6, 8, 12, 20, 36} {
			for height := 1; height <= 5; height++ {
				d.resizeAndWait(image.Pt(width, height))
			}
		}
		d.resizeAndWait(image.Pt(cols, rows))
		d.WaitText(shows)
		d.Type(escape)
		d.waitGone(shows)
	}
}

func (d *desk) resizeAndWait(size image.Point) {
	d.t.Helper()
	d.Resize(size.X, size.Y)
	await(d, "the window's size", func() image.Point {
		m := must(d, wire.AppWindowMetrics, wire.Empty{})
		return image.Pt(m.Cols, m.Rows)
	}, size)
}
