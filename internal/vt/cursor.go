package vt

// CursorShape is numbered as in DECSCUSR: 0 is the user's own, then a block,
// an underline and a bar, each blinking and then steady.
type CursorShape uint8

const maxCursorShape CursorShape = 6

func clamp[T int | int64](value, low, high T) T { return max(low, min(value, high)) }

func (t *Terminal) moveTo(x, y int) {
	t.cur.x, t.cur.y, t.cur.wrapNext = clamp(x, 0, t.cols-1), clamp(y, 0, t.rows-1), false
}

// moveWithinOrigin counts rows from the scroll region in origin mode.
func (t *Terminal) moveWithinOrigin(x, y int) {
	if t.cur.origin {
		y = min(t.top+y, t.bottom-1)
	}
	t.moveTo(x, y)
}

func (t *Terminal) moveUp(n int) {
	if t.cur.y >= t.top {
		n = min(n, t.cur.y-t.top)
	}
	t.moveTo(t.cur.x, t.cur.y-n)
}

func (t *Terminal) moveDown(n int) {
	if t.cur.y < t.bottom {
		n = min(n, t.bottom-1-t.cur.y)
	}
	t.moveTo(t.cur.x, t.cur.y+n)
}

func (t *Terminal) backspace() {
	if t.cur.x == 0 && t.cur.y > 0 && t.modes&modeReverseWrap != 0 && t.screen.rows[t.cur.y-1].Flags&Wrapped != 0 {
		t.moveTo(t.cols-1, t.cur.y-1)
		return
	}
	t.moveTo(t.cur.x-1, t.cur.y)
}

func (t *Terminal) restoreCursor() {
	link := t.cur.extra.Link // a link is open or closed wherever the cursor goes
	t.cur = t.screen.saved
	t.cur.extra.Link = link
	if t.cur.x != t.cols-1 || t.cur.y >= t.rows {
		t.moveTo(t.cur.x, t.cur.y)
	}
}

func (t *Terminal) setRegion(top, bottom int) {
	if bottom-top >= 2 {
		t.top, t.bottom = top, bottom
		t.moveWithinOrigin(0, 0)
	}
}

func (t *Terminal) extendTabStops() {
	for x := len(t.tabStops); x < t.cols; x++ {
		t.tabStops = append(t.tabStops, x%8 == 0)
	}
}

func (t *Terminal) tabForward(n int) {
	for n > 0 && t.cur.x < t.cols-1 {
		if t.cur.x++; t.tabStops[t.cur.x] {
			n--
		}
	}
}

func (t *Terminal) tabBackward(n int) {
	t.cur.wrapNext = false
	for n > 0 && t.cur.x > 0 {
		if t.cur.x--; t.tabStops[t.cur.x] {
			n--
		}
	}
}

func (t *Terminal) clearTabStops(which int) {
	switch which {
	case 0:
		t.tabStops[t.cur.x] = false
	case 3:
		clear(t.tabStops)
	}
}
