package vt

import "slices"

// Resize changes the size. The primary screen and the scrollback are
// rewrapped; the alternate screen is cropped, as its program will redraw it.
func (t *Terminal) Resize(cols, rows int) {
	if cols, rows = clampSize(cols, rows); cols == t.cols && rows == t.rows {
		return
	}
	t.EndFrame()
	if t.screen == &t.alternate {
		t.cropAlternate(cols, rows)
		t.rewrapPrimary(cols, rows, &t.primary.saved)
	} else {
		t.rewrapPrimary(cols, rows, &t.cur, &t.primary.saved)
	}
	t.cols, t.rows, t.top, t.bottom = cols, rows, 0, rows
	t.extendTabStops()
	t.epoch++
}

func (t *Terminal) cropAlternate(cols, rows int) {
	dropped := max(0, t.cur.y+1-rows)
	kept := t.alternate.rows[dropped:]
	t.alternate.rows = newRows(rows)
	for y := range min(rows, len(kept)) {
		t.alternate.rows[y].Splice(0, kept[y], 0, min(cols, kept[y].Len()))
	}
	t.cur.place(t.cur.column(), t.cur.y-dropped, cols)
}

// column is where the next character would go if the row were wider.
func (c *cursor) column() int {
	if c.wrapNext {
		return c.x + 1
	}
	return c.x
}

// place puts the cursor at a column, as far as a row of cols allows.
func (c *cursor) place(column, y, cols int) {
	c.x, c.y, c.wrapNext = min(column, cols-1), y, column == cols
}

// A pin is a place in the text that is followed through a rewrap.
type pin struct {
	line int64
	x    int
}

// rewrapPrimary treats the screen as the end of the scrollback: it moves the
// rows there, rewraps the whole, and takes the new screen off the end.
func (t *Terminal) rewrapPrimary(cols, rows int, cursors ...*cursor) {
	h, old := &t.history, t.primary.rows
	used := len(old)
	for used > min(cursors[0].y, len(old)-1)+1 && old[used-1].TextLen() == 0 {
		used--
	}
	pins := []pin{{h.end, 0}}
	for _, c := range cursors {
		pins = append(pins, pin{h.end + int64(min(c.y, used-1)), c.column()})
	}
	for _, row := range old[:used] {
		h.append(row)
	}
	if cols != t.cols {
		h.rewrap(cols, pins)
	}

	top := max(h.first, h.end-int64(rows))
	if used < len(old) {
		top = max(top, pins[0].line) // a screen that was not full pulls nothing back
	}
	if t.screen == &t.primary {
		top = min(top, pins[1].line) // the cursor stays on the screen, even if text below it cannot
	}
	t.primary.rows = newRows(rows)
	for line, data := range h.lines(top, top+int64(rows)) {
		row := t.primary.rows[line-top]
		mustUnpack(row, data)
		row.Truncate(cols)
	}
	h.truncate(top)
	for i, c := range cursors {
		p := pins[i+1]
		c.place(p.x, clamp(int(p.line-top), 0, rows-1), cols)
	}
}

// rewrapper breaks the lines of one history anew into another.
type rewrapper struct {
	into     *history
	cols     int
	from, to []pin // the pins before and after
	in, out  Row
	midLine  bool // out holds the start of a line that goes on
}

func (h *history) rewrap(cols int, pins []pin) {
	old := *h
	*h = history{archive: old.archive, limit: old.limit, base: old.first, first: old.first, end: old.first}
	w := rewrapper{into: h, cols: cols, from: slices.Clone(pins), to: pins}
	l := loaders.Get().(*loader)
	defer loaders.Put(l)
	for line, c := range old.chunks() {
		pinned := line+int64(c.rows) > w.from[0].line
		if !pinned && !w.midLine && !c.wrapped && c.widest <= cols && line >= old.first {
			h.seal()
			h.sealed, h.end = append(h.sealed, c), h.end+int64(c.rows)
			continue
		}
		for p := l.load(&old, c); len(p) > 0; p, line = p[p.size():], line+1 {
			if line >= old.first {
				w.add(line, p[:p.size()])
			}
		}
		old.release(c)
	}
	if w.midLine {
		w.flush()
	}
}

func (w *rewrapper) add(line int64, row packed) {
	if !w.midLine && row.flags()&Wrapped == 0 && row.width() <= w.cols && line < w.from[0].line {
		w.into.admit(row.width(), row.flags())
		w.into.open.data = append(w.into.open.data, row...)
		return
	}
	in, out := &w.in, &w.out
	mustUnpack(in, row)
	w.midLine = in.Flags&Wrapped != 0
	// Blanks at the end of a line never make a row of their own.
	needed := in.Len()
	if !w.midLine {
		needed = in.TextLen()
		if cursor := w.from[1]; cursor.line == line {
			needed = max(needed, min(cursor.x, in.Len()))
		}
	}
	for x := 0; ; {
		n := clamp(w.cols-out.Len(), 0, in.Len()-x)
		if in.Cell(x+n).code == tailCode {
			if n--; n == 0 && out.Len() == 0 {
				n = 2 // one column cannot show a wide character, but the scrollback keeps it
			}
		}
		last := x+n >= needed
		if x == 0 && (n > 0 || last) {
			out.Flags |= in.Flags &^ Wrapped
		}
		for i, p := range w.from {
			if p.line == line && p.x >= x && (p.x < x+n || last) {
				w.to[i] = pin{w.into.end, out.Len() + p.x - x}
			}
		}
		out.Splice(out.Len(), in, x, n)
		if x += n; last {
			break
		}
		out.Flags |= Wrapped
		w.flush()
	}
	if !w.midLine {
		w.flush()
	}
}

func (w *rewrapper) flush() {
	w.into.append(&w.out)
	w.out.Reset()
}
