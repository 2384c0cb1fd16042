package vt

import (
	"slices"
	"strings"
)

const redrawModes = modeRedrawsPrompt | modeRedrawsLine

// mark applies the body of OSC 133.
func (t *Terminal) mark(body string) {
	row, fields := t.row(), strings.Split(body, ";")
	switch {
	case strings.HasPrefix(body, "A"):
		row.Flags, row.stamp = row.Flags|PromptStart, 0
		t.modes.set(modeRedrawsPrompt, slices.Contains(fields, "redraw=1"))
		t.modes.set(modeRedrawsLine, slices.Contains(fields, "redraw=last"))
	case strings.HasPrefix(body, "C"):
		row.Flags, row.stamp = row.Flags|OutputStart, 0
		t.modes &^= redrawModes
	case strings.HasPrefix(body, "D"):
		t.outputEnd = row.TextLen()
		t.modes &^= redrawModes
	}
}

// redrawnFrom returns the first row that the shell will draw again after a resize.
func (t *Terminal) redrawnFrom() int {
	rows, y := t.primary.rows, t.cur.y
	if t.modes&modeRedrawsPrompt != 0 {
		for top := y; top >= 0; top-- {
			if rows[top].Flags&PromptStart != 0 {
				return top
			} else if rows[top].Flags&OutputStart != 0 {
				break
			}
		}
	}
	for y > 0 && rows[y].Flags&PromptStart == 0 && rows[y-1].Flags&Wrapped != 0 {
		y--
	}
	return y
}

// rewrapAbovePrompt crops the rows that the shell will draw again. It finds the
// first by counting up from the cursor as the old width had them, so a rewrap
// would make it leave a stale copy, or draw over the output above.
func (t *Terminal) rewrapAbovePrompt(cols, rows int) {
	from := t.redrawnFrom()
	t.endLineAbove(from)
	var wrapped []int // as distances from the cursor's row
	for y := from; y < t.rows; y++ {
		row := t.primary.rows[y]
		if row.Flags&Wrapped != 0 {
			wrapped = append(wrapped, y-t.cur.y)
		}
		row.unwrap()
		row.Truncate(cols)
	}
	t.rewrapPrimary(cols, rows, &t.cur, &t.primary.saved)
	// Another resize may come before the shell has drawn.
	for _, distance := range wrapped {
		if y := t.cur.y + distance; y >= 0 && y < rows {
			t.primary.rows[y].Flags, t.primary.rows[y].stamp = t.primary.rows[y].Flags|Wrapped, 0
		}
	}
}
