package host

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"roost/internal/vt"
)

// Cursor is where and how the terminal's cursor shows.
type Cursor struct {
	X, Y    int
	Visible bool
	Shape   vt.CursorShape
}

// Painter turns grids into the bytes that bring a terminal from one to the next.
// Text reaches the terminal only from cells, which hold no control character.
type Painter struct {
	Depth Depth
	// Synchronizes is set once the terminal has said that it has mode 2026.
	Synchronizes bool

	palette    *vt.Palette
	reduced    map[vt.Color]vt.Color
	erasesInBg bool // erasing fills with the pen's background

	buf   []byte
	shown []vt.Row // what the terminal has, or nil if that is unknown
	cols  int

	x, y      int // of the terminal's cursor; x is -1 if unknown
	cursor    Cursor
	style     vt.Style // of the last cell written
	pen       vt.Style // the same, resolved
	extra     vt.Extra
	penKnown  bool
	rowsDrawn int
	start     int // where in buf this paint began
}

// NewPainter returns a painter for the terminal that environ describes.
func NewPainter(environ []string) Painter {
	gnuScreen := strings.HasPrefix(getenv(environ, "TERM"), "screen") && getenv(environ, "TMUX") == ""
	return Painter{Depth: detectDepth(environ), reduced: map[vt.Color]vt.Color{}, erasesInBg: !gnuScreen, cursor: Cursor{Visible: true}}
}

// Take returns the bytes so far, which are valid until the next paint.
func (p *Painter) Take() []byte {
	data := p.buf
	p.buf = p.buf[:0]
	return data
}

// Invalidate makes the next paint draw everything.
func (p *Painter) Invalidate() { p.shown = nil }

// Scroll is a hint that the rows from Top up to Bottom have moved up by By.
type Scroll struct{ Top, Bottom, By int }

// Paint draws the rows of the grid that are flagged as changed, and clears the flags.
func (p *Painter) Paint(grid []vt.Row, changed []bool, cols int, scroll Scroll, cursor Cursor) {
	p.start, p.rowsDrawn = len(p.buf), 0
	all := len(p.shown) != len(grid) || p.cols != cols
	if all {
		p.shown, p.cols, p.x, p.penKnown = make([]vt.Row, len(grid)), cols, -1, false
	} else if scroll.By != 0 && p.worthScrolling(grid, scroll) {
		p.scroll(scroll)
		for y := scroll.Top; y < scroll.Bottom; y++ {
			changed[y] = true
		}
	}
	for y := range grid {
		if all || changed[y] {
			p.paintRow(y, &grid[y], all)
			p.shown[y].Set(&grid[y])
			changed[y] = false
		}
	}
	p.setExtra(vt.Extra{UnderlineColor: p.extra.UnderlineColor})
	p.finish(cursor)
}

// finish places the cursor, and keeps a paint of several rows from being seen half done.
func (p *Painter) finish(cursor Cursor) {
	before, after := "", ""
	switch {
	case p.rowsDrawn > 1 && p.Synchronizes:
		before, after = "\x1b[?2026h", "\x1b[?2026l"
	case p.rowsDrawn > 1 && p.cursor.Visible:
		before, p.cursor.Visible = "\x1b[?25l", false
	}
	if before != "" {
		p.buf = slices.Insert(p.buf, p.start, []byte(before)...)
	}
	if cursor.Visible {
		p.moveTo(cursor.X, cursor.Y)
	}
	if cursor.Shape != p.cursor.Shape {
		p.buf = fmt.Appendf(p.buf, "\x1b[%d q", cursor.Shape)
	}
	if cursor.Visible && !p.cursor.Visible {
		p.buf = append(p.buf, "\x1b[?25h"...)
	} else if !cursor.Visible && p.cursor.Visible {
		p.buf = append(p.buf, "\x1b[?25l"...)
	}
	p.buf, p.cursor = append(p.buf, after...), cursor
}

const visibleOnBlanks = vt.Inverse | vt.Strike | vt.Overline | vt.UnderlineMask

// bare reports whether a cell shows only its background. Any pen of that
// background will do for it, which saves many changes of colour.
func bare(row *vt.Row, c vt.Cell) bool {
	return c.Blank() && c.Style.Attrs()&visibleOnBlanks == 0 && row.Extra(c).Link == ""
}

func alike(a, b *vt.Row, x int) bool {
	return a.SameCell(b, x) || bare(a, a.Cell(x)) && bare(b, b.Cell(x)) && a.Cell(x).Style.Bg() == b.Cell(x).Style.Bg()
}

func (p *Painter) differences(a, b *vt.Row) (n int) {
	for x := range max(a.Len(), b.Len()) {
		if !alike(a, b, x) {
			n++
		}
	}
	return n
}

// worthScrolling weighs the cells to redraw with and without: a scroll moves
// the sidebar and any other pane too.
func (p *Painter) worthScrolling(grid []vt.Row, s Scroll) bool {
	if !p.erasesInBg || s.Top < 0 || s.Bottom > len(grid) || max(s.By, -s.By) >= s.Bottom-s.Top {
		return false
	}
	with, without := 20, 0
	for y := s.Top; y < s.Bottom; y++ {
		source := &vt.Row{}
		if from := y + s.By; from >= s.Top && from < s.Bottom {
			source = &p.shown[from]
		}
		with, without = with+p.differences(&grid[y], source), without+p.differences(&grid[y], &p.shown[y])
	}
	return with < without
}

// scroll deletes rows at one end of the range and inserts as many at the other,
// which, unlike a scroll region, every terminal does alike.
func (p *Painter) scroll(s Scroll) {
	n, rows := max(s.By, -s.By), p.shown[s.Top:s.Bottom]
	deleteAt, insertAt, turn := s.Top, s.Bottom-n, n
	if s.By < 0 {
		deleteAt, insertAt, turn = insertAt, deleteAt, len(rows)-n
	}
	p.setPen(vt.Style{}, vt.Extra{})
	p.moveTo(0, deleteAt)
	p.csi(n, 'M')
	p.moveTo(0, insertAt)
	p.csi(n, 'L')
	slices.Reverse(rows[:turn])
	slices.Reverse(rows[turn:])
	slices.Reverse(rows)
	for y := insertAt; y < insertAt+n; y++ {
		p.shown[y].Reset()
	}
	p.rowsDrawn += len(rows)
}

func (p *Painter) paintRow(y int, row *vt.Row, all bool) {
	old, drawn := &p.shown[y], len(p.buf)
	end, forced := max(row.Len(), old.Len()), 0
	if all {
		end, forced = p.cols, p.cols
	}
	for x := 0; x < min(max(end, forced), p.cols); {
		if x >= forced && alike(row, old, x) {
			x++
			continue
		}
		if row.Cell(x).Width() == 0 {
			x--
		}
		cell := row.Cell(x)
		p.reach(row, x, y)
		if bare(row, cell) && p.penKnown {
			p.setPen(p.style.Without(visibleOnBlanks).WithBg(cell.Style.Bg()), vt.Extra{UnderlineColor: p.extra.UnderlineColor})
		} else {
			p.setPen(cell.Style, row.Extra(cell))
		}
		if run := p.blankRun(row, x); run > 0 {
			x += run
			continue
		}
		mark := len(p.buf)
		p.buf = row.AppendCell(p.buf, cell)
		x += cell.Width()
		p.x = x
		if text := p.buf[mark:]; doubtful(text, cell.Width()) {
			// The terminal may think it narrower or wider than we do. So its cells
			// are blanked first, and those that it may spill into are drawn again.
			forced, p.x = max(forced, x+2*utf8.RuneCount(text)-cell.Width()), -1
			if cell.Width() == 2 {
				p.buf = slices.Insert(p.buf, mark, []byte("\x1b[2X")...)
			}
		} else if x >= p.cols {
			p.x = -1
		}
	}
	if len(p.buf) > drawn {
		p.rowsDrawn++
	}
}

// doubtful reports whether terminals disagree on the width of a cell's text:
// clusters, emoji and whatever is newer than their tables.
func doubtful(text []byte, width int) bool {
	if len(text) == 1 {
		return false
	}
	char, size := utf8.DecodeRune(text)
	return size < len(text) || char > 0xffff || width == 2 && char < 0x2e80 || char >= 0x4dc0 && char <= 0x4dff
}

// blankRun erases a long run of blanks at x, if there is one, and returns its length.
func (p *Painter) blankRun(row *vt.Row, x int) int {
	first := row.Cell(x)
	if !bare(row, first) || !p.erasesInBg {
		return 0
	}
	end := x + 1
	for ; end < p.cols; end++ {
		if c := row.Cell(end); !bare(row, c) || c.Style.Bg() != first.Style.Bg() {
			break
		} else if end >= row.Len() {
			end = p.cols - 1
		}
	}
	switch {
	case end == p.cols && end-x > 3:
		p.buf = append(p.buf, "\x1b[K"...)
	case end-x > 10:
		p.csi(end-x, 'X')
	default:
		return 0
	}
	return end - x
}

// reach moves to column x, by writing the cells between again if that is shorter.
func (p *Painter) reach(row *vt.Row, x, y int) {
	if gap := x - p.x; y == p.y && p.x >= 0 && gap > 0 && gap <= 4 && p.penKnown && p.extra == (vt.Extra{}) {
		mark, plain := len(p.buf), true
		for i := p.x; i < x && plain; i++ {
			c := row.Cell(i)
			p.buf = row.AppendCell(p.buf, c)
			samePen := c.Style == p.style && row.Extra(c) == vt.Extra{}
			plain = len(p.buf)-mark == i+1-p.x && (samePen || bare(row, c) && c.Style.Bg() == p.style.Bg() && p.style.Attrs()&visibleOnBlanks == 0)
		}
		if plain {
			p.x = x
			return
		}
		p.buf = p.buf[:mark]
	}
	p.moveTo(x, y)
}

func (p *Painter) moveTo(x, y int) {
	switch {
	case p.x == x && p.y == y:
	case p.x >= 0 && p.y == y && x == p.x-1:
		p.buf = append(p.buf, '\b')
	case p.x >= 0 && p.y == y && x > p.x:
		p.csi(x-p.x, 'C')
	case p.x >= 0 && p.y == y:
		p.csi(x+1, 'G')
	case x == 0:
		p.csi(y+1, 'H')
	default:
		p.buf = strconv.AppendInt(append(p.buf, "\x1b["...), int64(y+1), 10)
		p.buf = append(strconv.AppendInt(append(p.buf, ';'), int64(x+1), 10), 'H')
	}
	p.x, p.y = x, y
}

func (p *Painter) csi(n int, final byte) {
	p.buf = append(p.buf, "\x1b["...)
	if n != 1 {
		p.buf = strconv.AppendInt(p.buf, int64(n), 10)
	}
	p.buf = append(p.buf, final)
}

func (p *Painter) setPen(style vt.Style, extra vt.Extra) {
	if p.penKnown && style == p.style && extra == p.extra {
		return
	}
	pen, mark := p.resolve(style), len(p.buf)
	underline := func(c vt.Color) vt.Color {
		if c == 0 || p.Depth == Depth16 {
			return 0
		}
		return p.color(c, vt.Foreground)
	}
	// The parameters each start with a semicolon, so the first is a reset or is cut off.
	p.buf = vt.AppendSGR(append(p.buf, "\x1b["...), vt.Style{}, pen, 0, underline(extra.UnderlineColor))
	if afresh := len(p.buf); p.penKnown {
		p.buf = vt.AppendSGR(p.buf, p.pen, pen, underline(p.extra.UnderlineColor), underline(extra.UnderlineColor))
		switch change := p.buf[afresh:]; {
		case len(change) == 0:
			p.buf = p.buf[:mark]
		case len(change)-1 <= afresh-mark-2:
			p.buf = append(p.buf[:mark+2], change[1:]...)
		default:
			p.buf = p.buf[:afresh]
		}
	}
	if len(p.buf) > mark {
		p.buf = append(p.buf, 'm')
	}
	p.style, p.pen, p.penKnown = style, pen, true
	p.setExtra(extra)
}

func (p *Painter) setExtra(extra vt.Extra) {
	if extra.Link != p.extra.Link {
		p.buf = append(append(append(p.buf, "\x1b]8;"...), cmp.Or(extra.Link, ";")...), "\x1b\\"...)
	}
	p.extra = extra
}
