package vt

import "slices"

// blank is the style of erased cells, which take the pen's background.
func (t *Terminal) blank() Style { return Style{bg: t.cur.pen.bg & colorMask} }

func (t *Terminal) clearRow(row *Row) {
	row.Reset()
	if blank := t.blank(); blank.bg != 0 {
		row.Fill(0, t.cols, blank)
	}
}

// An eraser blanks the columns from up to to.
type eraser func(row *Row, from, to int)

func (t *Terminal) erase(row *Row, from, to int) {
	if to == t.cols {
		row.unwrap()
	}
	switch blank := t.blank(); {
	case blank.bg != 0 || to < row.Len():
		row.Fill(from, to-from, blank)
	case from == 0:
		flags := row.Flags
		row.Reset()
		row.Flags = flags
	default:
		row.Truncate(from)
	}
}

func (t *Terminal) eraseUnprotected(row *Row, from, to int) {
	for x := from; x < min(to, row.Len()); x++ {
		if row.cells[x].Style.Attrs()&protected != 0 {
			if from < x {
				t.erase(row, from, x)
			}
			from = x + 1
		}
	}
	if from < to {
		t.erase(row, from, to)
	}
}

func (t *Terminal) eraseLine(part int, erase eraser) {
	switch part {
	case 0:
		// After the last column is written the cursor counts as past it, or the
		// common "text, then erase the rest" would eat a full row's last character.
		if !t.cur.wrapNext {
			erase(t.row(), t.cur.x, t.cols)
		}
	case 1:
		erase(t.row(), 0, t.cur.x+1)
	case 2:
		erase(t.row(), 0, t.cols)
	}
}

func (t *Terminal) eraseDisplay(part int, erase eraser) {
	rows := t.screen.rows
	switch part {
	case 0:
		if t.cur.x == 0 && t.cur.y == 0 {
			t.endLineAbove(0)
		}
		t.eraseLine(0, erase)
		t.endLineAbove(t.cur.y + 1)
		rows = rows[t.cur.y+1:]
	case 1:
		t.endLineAbove(0)
		t.eraseLine(1, erase)
		rows = rows[:t.cur.y]
	case 2:
		t.endLineAbove(0)
	case 3:
		t.history.clear()
		return
	default:
		return
	}
	for _, row := range rows {
		erase(row, 0, t.cols)
		row.Flags, row.stamp = 0, 0
	}
}

// endLineAbove is for when row y is replaced: a rewrap must not join the text
// above to a stranger.
func (t *Terminal) endLineAbove(y int) {
	if y > 0 {
		t.screen.rows[y-1].unwrap()
	} else if t.screen == &t.primary {
		t.history.endLine()
	}
}

func (t *Terminal) insertCells(n int) {
	row, x := t.row(), t.cur.x
	n = min(n, t.cols-x)
	t.cur.wrapNext = false
	row.Truncate(t.cols - n)
	if x < row.Len() {
		row.cut(x)
		used := row.Len()
		row.open(used, n)
		copy(row.cells[x+n:], row.cells[x:used])
		clear(row.cells[x : x+n])
	}
	if blank := t.blank(); blank.bg != 0 {
		row.Fill(x, n, blank)
	}
}

func (t *Terminal) deleteCells(n int) {
	row, x := t.row(), t.cur.x
	n = min(n, t.cols-x)
	t.cur.wrapNext = false
	if x < row.Len() {
		row.cut(x)
		row.cut(x + n)
		row.cells, row.stamp = slices.Delete(row.cells, x, min(x+n, row.Len())), 0
	}
	t.erase(row, t.cols-n, t.cols)
}

func (t *Terminal) lineFeed() {
	t.cur.wrapNext = false
	if t.cur.y == t.bottom-1 {
		t.scrollRegionUp(1)
	} else if t.cur.y < t.rows-1 {
		t.cur.y++
	}
}

func (t *Terminal) reverseLineFeed() {
	t.cur.wrapNext = false
	if t.cur.y == t.top {
		t.scrollDown(t.top, 1)
	} else if t.cur.y > 0 {
		t.cur.y--
	}
}

// scrollRegionUp keeps what leaves a region that starts at the first row, as
// xterm does; Codex prints its history that way.
func (t *Terminal) scrollRegionUp(n int) {
	if t.top == 0 && t.screen == &t.primary {
		for _, row := range t.screen.rows[:min(n, t.bottom)] {
			t.history.push(row)
		}
	} else {
		t.endLineAbove(t.top)
	}
	t.scrollUp(t.top, n)
}

// scrollUp moves the rows from top to the region's end up by n.
func (t *Terminal) scrollUp(top, n int) {
	rows := t.screen.rows[top:t.bottom]
	n = min(n, len(rows))
	for _, row := range rows[:n] {
		t.clearRow(row)
	}
	rotate(rows, n)
}

func (t *Terminal) scrollDown(top, n int) {
	rows := t.screen.rows[top:t.bottom]
	kept := max(0, len(rows)-n)
	for _, row := range rows[kept:] {
		t.clearRow(row)
	}
	rotate(rows, kept)
	t.endLineAbove(top)
	t.endLineAbove(t.bottom)
}

// rotate moves the first n rows to the end.
func rotate(rows []*Row, n int) {
	if n == 1 {
		first := rows[0]
		rows[copy(rows, rows[1:])] = first
		return
	}
	slices.Reverse(rows[:n])
	slices.Reverse(rows[n:])
	slices.Reverse(rows)
}

// shiftLines is IL and DL, which act only inside the scroll region.
func (t *Terminal) shiftLines(n int, scroll func(top, n int)) {
	t.cur.wrapNext = false
	if t.cur.y >= t.top && t.cur.y < t.bottom {
		t.endLineAbove(t.cur.y)
		scroll(t.cur.y, n)
		t.moveTo(0, t.cur.y)
	}
}

// alignmentPattern is DECALN.
func (t *Terminal) alignmentPattern() {
	t.top, t.bottom = 0, t.rows
	for _, row := range t.screen.rows {
		row.Reset()
		for x := range row.open(0, t.cols) {
			row.cells[x] = Cell{code: 'E'}
		}
	}
	t.moveTo(0, 0)
}
