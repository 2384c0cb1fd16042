package vt

import (
	"errors"
	"fmt"
)

// CheckIntegrity reports the first thing that no input may bring about.
func (t *Terminal) CheckIntegrity() error {
	p := t.Picture()
	switch {
	case t.cur.x < 0 || t.cur.x >= t.cols || t.cur.y < 0 || t.cur.y >= t.rows || t.cur.wrapNext && t.cur.x != t.cols-1:
		return fmt.Errorf("the cursor is %+v in %dx%d", t.cur, t.cols, t.rows)
	case t.top < 0 || t.top >= t.bottom || t.bottom > t.rows:
		return fmt.Errorf("the region is %d to %d of %d rows", t.top, t.bottom, t.rows)
	case len(t.screen.rows) != t.rows || len(t.primary.rows) != t.rows || len(t.tabStops) < t.cols:
		return errors.New("a screen or the tab stops have another size")
	case len(t.screen.keyboard) > maxKeyboardStack || len(t.titleStack) > maxTitleStack || len(t.parser.text) > maxString:
		return errors.New("a stack or a string has outgrown its limit")
	case !p.possible():
		return fmt.Errorf("the picture is %+v", p)
	}
	seen := map[*Row]bool{}
	for _, s := range []*screen{&t.primary, &t.alternate} {
		for y, row := range s.rows {
			if seen[row] {
				return fmt.Errorf("row %d is on the screen twice", y)
			}
			seen[row] = true
			if err := row.checkIntegrity(t.cols); err != nil {
				return fmt.Errorf("row %d: %w", y, err)
			}
		}
	}
	next := p.First
	for line, row := range t.Lines(p.First, p.Top+int64(p.Rows)) {
		if line != next || row.Len() > max(t.cols, 2) {
			return fmt.Errorf("line %d, of %d cells, came in the place of %d", line, row.Len(), next)
		}
		next++
	}
	if next != p.Top+int64(p.Rows) {
		return fmt.Errorf("the lines of %+v end at %d", p, next)
	}
	return t.history.checkIntegrity()
}

func (r *Row) checkIntegrity(cols int) error {
	if r.Len() > cols || len(r.extras) > maxExtras || len(r.clusters) > 2*MaxCols+9 {
		return fmt.Errorf("%d cells, %d extras and %d clusters", r.Len(), len(r.extras), len(r.clusters))
	}
	var copied Row
	if rest, err := copied.Unpack(r.Pack(nil)); err != nil || len(rest) > 0 || copied.Len() != r.Len() || copied.Flags != r.Flags {
		return fmt.Errorf("%q does not unpack whole", r)
	}
	for x := range r.Len() + 1 {
		c := r.Cell(x)
		switch afterWide := x > 0 && r.cells[x-1].Width() == 2; {
		case afterWide != (c.Width() == 0):
			return fmt.Errorf("half a wide character at column %d", x)
		case int(c.code>>extraShift) > len(r.extras), c.code&clusterBit != 0 && int(c.code&charMask) >= len(r.clusters):
			return fmt.Errorf("column %d points outside a side table", x)
		case !r.SameCell(&copied, x):
			return fmt.Errorf("column %d unpacks as another cell", x)
		}
	}
	return nil
}

func (h *history) checkIntegrity() error {
	var l loader
	end := h.base
	for line, c := range h.chunks() {
		rows := 0
		for p := l.load(h, c); len(p) > 0; p, rows = p[p.size():], rows+1 {
			if p.width() > c.widest || p.flags()&Wrapped != 0 && !c.wrapped {
				return fmt.Errorf("the chunk at line %d understates its rows", line)
			}
		}
		if end += int64(rows); rows != c.rows {
			return fmt.Errorf("the chunk at line %d has %d rows, not %d", line, rows, c.rows)
		}
	}
	if end != h.end || h.base > h.first || h.first > h.end {
		return fmt.Errorf("lines %d to %d are kept in chunks from %d to %d", h.first, h.end, h.base, end)
	}
	if end > h.base && (h.open.rows == 0 || h.newest+packed(h.open.data[h.newest:]).size() != len(h.open.data)) {
		return errors.New("the newest row is not at the end of the open chunk")
	}
	return nil
}
