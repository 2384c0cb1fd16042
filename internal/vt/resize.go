package vt

// Resize changes the size. The primary screen and the scrollback are
// rewrapped; the alternate screen is cropped, as its program will redraw it.
func (t *Terminal) Resize(cols, rows int) {
	if cols, rows = clampSize(cols, rows); cols == t.cols && rows == t.rows {
		return
	}
	t.EndFrame()
	switch {
	case t.screen == &t.alternate:
		t.cropAlternate(cols, rows)
		t.rewrapPrimary(cols, rows, &t.primary.saved)
	case t.modes&redrawModes != 0 && cols != t.cols:
		t.rewrapAbovePrompt(cols, rows)
	default:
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
		h.rewrapEnd(cols, pins)
	}
	if h.backlog.chunks > 0 && h.end-int64(rows) <= h.backlogEnd() {
		h.catchUp() // the new screen reaches back that far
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
