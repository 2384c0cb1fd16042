package vt

import "iter"

// Picture describes what the terminal shows. While a program is in the middle
// of a synchronized frame (mode 2026), that is still the frame before.
type Picture struct {
	Cols, Rows int
	// First is the number of the oldest line, and Top that of the screen's first row.
	First, Top int64
	// Epoch changes when line numbers stop meaning what they did.
	Epoch            uint64
	CursorX, CursorY int
	CursorVisible    bool
	CursorShape      CursorShape
	Alternate        bool
	ReverseVideo     bool
	Mouse            MouseTracking
	Keyboard         KeyboardFlags
	// Pointer names the shape of the mouse pointer, if the program has chosen one.
	Pointer string
}

// possible reports whether a terminal could show the picture.
func (p *Picture) possible() bool {
	return p.CursorX >= 0 && p.CursorX < p.Cols && p.Cols <= MaxCols &&
		p.CursorY >= 0 && p.CursorY < p.Rows && p.Rows <= MaxRows &&
		p.First >= 0 && p.First <= p.Top && p.Top < 1<<62 && p.CursorShape <= maxCursorShape && isPointerName(p.Pointer)
}

type heldFrame struct {
	Picture
	rows []*Row
}

// Picture returns what the terminal shows.
func (t *Terminal) Picture() Picture {
	t.history.catchUp()
	return t.Glance()
}

// Glance is Picture for those who look only at the screen. It is quicker just
// after a resize, when its First is an estimate.
func (t *Terminal) Glance() Picture {
	if t.modes&modeSync != 0 {
		p := t.held.Picture
		if !p.Alternate {
			p.First = min(t.history.first, p.Top)
		}
		return p
	}
	p := Picture{
		Cols: t.cols, Rows: t.rows, First: t.history.first, Top: t.history.end, Epoch: t.epoch,
		CursorX: t.cur.x, CursorY: t.cur.y, CursorVisible: t.modes&modeCursorVisible != 0, CursorShape: t.cursorShape,
		Alternate: t.screen == &t.alternate, ReverseVideo: t.modes&modeReverseVideo != 0,
		Mouse: t.mouse, Keyboard: t.KeyboardFlags(), Pointer: t.pointer,
	}
	if p.Alternate {
		p.First = p.Top
	}
	return p
}

// Overrides returns the colours that the program has changed.
func (t *Terminal) Overrides() Overrides { return t.overrides }

// Lines yields the rows of the Picture that are numbered from up to to. A row
// is valid until the next is yielded, and must not be changed.
func (t *Terminal) Lines(from, to int64) iter.Seq2[int64, *Row] {
	return func(yield func(int64, *Row) bool) {
		p, rows := t.Glance(), t.screen.rows
		if from < p.Top {
			p = t.Picture()
		}
		if t.modes&modeSync != 0 {
			rows = t.held.rows
		}
		if from := max(from, p.First); from < p.Top {
			var row Row
			for line, data := range t.history.lines(from, min(to, p.Top)) {
				mustUnpack(&row, data)
				row.stamp = 1<<63 | uint64(row.Flags&Wrapped)<<62 ^ t.epoch<<40 ^ uint64(line)
				if !yield(line, &row) {
					return
				}
			}
		}
		for line := max(from, p.Top); line < min(to, p.Top+int64(p.Rows)); line++ {
			if !yield(line, t.stamped(rows[line-p.Top])) {
				return
			}
		}
	}
}

func mustUnpack(row *Row, data packed) {
	if _, err := row.Unpack(data); err != nil {
		panic(err) // we packed it ourselves
	}
}

func (t *Terminal) stamped(row *Row) *Row {
	if row.stamp == 0 {
		t.lastStamp++
		row.stamp = t.lastStamp
	}
	return row
}

// holdFrame keeps the screen as it is for those who look while the program
// draws the next. Only rows that changed since the last frame are copied.
func (t *Terminal) holdFrame() {
	if t.held == nil || len(t.held.rows) != t.rows {
		t.held = &heldFrame{rows: newRows(t.rows)}
	}
	t.held.Picture = t.Glance()
	for y, row := range t.screen.rows {
		if t.stamped(row).stamp != t.held.rows[y].stamp {
			t.held.rows[y].Set(row)
		}
	}
	t.frames++
}

// OpenFrame identifies the synchronized frame that is being drawn, or is 0.
func (t *Terminal) OpenFrame() uint64 {
	if t.modes&modeSync == 0 {
		return 0
	}
	return t.frames
}

// EndFrame shows a frame that the program has taken too long to end.
func (t *Terminal) EndFrame() { t.modes &^= modeSync }
