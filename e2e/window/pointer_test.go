package window_test

import (
	"image"
	"strings"

	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

// find waits for text, and returns the first cell of it on the host's screen.
func (d *desk) find(text string) (at image.Point) {
	d.t.Helper()
	d.until(text, func() bool {
		for y, line := range strings.Split(d.Screen(), "\n") {
			if before, _, found := strings.Cut(line, text); found {
				at = image.Pt(vt.TextWidth(before), y)
				return true
			}
		}
		return false
	})
	return at
}

// inTab is where a cell of a lone tab is on the host's screen.
func inTab(col, row int) image.Point { return image.Pt(tabLeft+col, tabTop+row) }

// look is how a cell of the host's screen appears.
type look struct {
	text string
	vt.Style
	vt.Extra
}

func cellOf(t *vt.Terminal, at image.Point) (l look) {
	line := t.Picture().Top + int64(at.Y)
	for _, row := range t.Lines(line, line+1) {
		c := row.Cell(at.X)
		l = look{string(row.AppendCell(nil, c)), c.Style, row.Extra(c)}
	}
	return l
}

func (d *desk) cell(at image.Point) (l look) {
	d.Use(func(t *vt.Terminal) { l = cellOf(t, at) })
	return l
}

func (d *desk) line(y int) (text string) {
	d.Use(func(t *vt.Terminal) { text = vttest.Screen(t)[y] })
	return text
}

func (d *desk) picture() (p vt.Picture) {
	d.Use(func(t *vt.Terminal) { p = t.Picture() })
	return p
}

func (d *desk) mouse(action vt.MouseAction, button vt.Button, at image.Point) {
	d.Mouse(vt.Mouse{X: at.X, Y: at.Y, Button: button, Action: action})
}

func (d *desk) clickWith(button vt.Button, mods vt.Mods, at image.Point) {
	d.Mouse(vt.Mouse{X: at.X, Y: at.Y, Button: button, Mods: mods})
	d.Mouse(vt.Mouse{X: at.X, Y: at.Y, Button: button, Mods: mods, Action: vt.MouseRelease})
}

func (d *desk) click(at image.Point) { d.clickWith(vt.ButtonLeft, 0, at) }

func (d *desk) drag(from, to image.Point) {
	d.mouse(vt.MousePress, vt.ButtonLeft, from)
	d.mouse(vt.MouseMove, vt.ButtonLeft, to)
	d.mouse(vt.MouseRelease, vt.ButtonLeft, to)
}

// choose picks an item from the context menu of a place.
func (d *desk) choose(at image.Point, item string) {
	d.t.Helper()
	d.clickWith(vt.ButtonRight, 0, at)
	d.click(d.find(item))
	d.waitGone(item + "  ")
}

func shows(t *vt.Terminal, text string) bool {
	return strings.Contains(strings.Join(vttest.Screen(t), "\n"), text)
}
