package raster

import "roost/internal/vt"

// The first of each pair of shapes; blinking makes no difference to a picture.
const (
	underlineCursor vt.CursorShape = 3
	barCursor       vt.CursorShape = 5
)

// cursorCell is where the character under the cursor begins.
func (s *Scene) cursorCell() (x, y int, shown bool) {
	x, y = s.CursorX, s.CursorY
	if !s.CursorVisible || x < 0 || x >= s.Cols || y < 0 || y >= len(s.Rows) {
		return 0, 0, false
	}
	if x > 0 && s.Rows[y].Cell(x).Width() == 0 {
		x--
	}
	return x, y, true
}

func (s *Scene) underBlockCursor(x, y int) bool {
	cursorX, cursorY, shown := s.cursorCell()
	return shown && s.CursorShape < underlineCursor && x == cursorX && y == cursorY
}

// paintThinCursor draws the shapes that lie over the text. A block is its cell's colours.
func (p *painter) paintThinCursor() {
	x, y, shown := p.cursorCell()
	if !shown || p.CursorShape < underlineCursor {
		return
	}
	area, thickness := p.place(x, y).area, 2*p.setter.cell.stroke
	if p.CursorShape < barCursor {
		area.Min.Y = area.Max.Y - thickness
	} else {
		area.Max.X = area.Min.X + thickness
	}
	p.canvas.fill(area, p.Palette[vt.CursorColor])
}
