package tui

import tea "charm.land/bubbletea/v2"

const wheelRows = 3

// List scrolls over items of any height, and draws only those near the screen.
type List struct {
	Len, Height int
	// Rows draws an item in at least one row.
	Rows   func(item int) []Line
	Cursor int
	// Top is the first item on screen, and skipped is how many of its rows are above it.
	Top, skipped int
}

// Row is a row on the screen.
type Row struct {
	Line
	// Item is -1 below the last.
	Item int
	// Part counts the item's rows.
	Part int
}

// Visible returns exactly Height rows.
func (l *List) Visible() []Row {
	var rows []Row
	for item := l.Top; item < l.Len && len(rows) < l.Height; item++ {
		for part, line := range l.Rows(item) {
			if (item > l.Top || part >= l.skipped) && len(rows) < l.Height {
				rows = append(rows, Row{line, item, part})
			}
		}
	}
	for len(rows) < l.Height {
		rows = append(rows, Row{Item: -1})
	}
	return rows
}

// At returns the item in a row, or -1.
func (l *List) At(y int) int {
	if y < 0 || y >= l.Height {
		return -1
	}
	return l.Visible()[y].Item
}

// Select moves the cursor, and scrolls just enough to show its item.
func (l *List) Select(item int) {
	l.Cursor = max(0, min(item, l.Len-1))
	l.Settle()
	if l.Len == 0 {
		return
	}
	top, skipped := l.topFor(l.Cursor)
	switch {
	case l.Cursor <= l.Top || top == l.Cursor:
		l.Top, l.skipped = l.Cursor, 0
	case l.before(top, skipped):
		l.Top, l.skipped = top, skipped
	}
}

// Raise moves the cursor, and its item to the top.
func (l *List) Raise(item int) {
	l.Cursor, l.Top, l.skipped = item, item, 0
	l.Settle()
}

// Settle follows a change of the items or the size, so that no room is wasted below the last.
func (l *List) Settle() {
	l.Cursor = max(0, min(l.Cursor, l.Len-1))
	top, skipped := l.topFor(l.Len - 1)
	if !l.before(top, skipped) {
		l.Top, l.skipped = top, skipped
	} else if l.Top = max(0, l.Top); l.skipped >= len(l.Rows(l.Top)) {
		l.skipped = 0
	}
}

func (l *List) before(top, skipped int) bool {
	return l.Top < top || l.Top == top && l.skipped < skipped
}

// topFor is where the screen begins when an item is its last.
func (l *List) topFor(last int) (top, skipped int) {
	room := max(1, l.Height)
	for top = last; top >= 0; top-- {
		if room -= len(l.Rows(top)); room <= 0 {
			return top, -room
		}
	}
	return 0, 0
}

// Scroll moves the view by rows, and keeps the cursor in it.
func (l *List) Scroll(rows int) {
	if l.Len == 0 || l.Height <= 0 {
		return
	}
	for l.skipped += rows; l.skipped < 0 && l.Top > 0; l.skipped += len(l.Rows(l.Top)) {
		l.Top--
	}
	for ; l.Top < l.Len-1 && l.skipped >= len(l.Rows(l.Top)); l.Top++ {
		l.skipped -= len(l.Rows(l.Top))
	}
	l.skipped = max(0, l.skipped)
	l.Settle()
	if last := l.At(l.Height - 1); last >= 0 {
		l.Cursor = min(l.Cursor, last)
	}
	l.Cursor = max(l.Cursor, l.Top)
}

// Wheel scrolls for a turn of the mouse's wheel.
func (l *List) Wheel(msg tea.MouseWheelMsg) {
	switch msg.Button {
	case tea.MouseWheelUp:
		l.Scroll(-wheelRows)
	case tea.MouseWheelDown:
		l.Scroll(wheelRows)
	}
}

// Key moves as a pager does.
func (l *List) Key(key string) {
	switch key {
	case "down", "j":
		l.down()
	case "up", "k":
		l.Select(l.Cursor - 1)
	case "pgdown", "space", "ctrl+f":
		l.Scroll(l.Height - 1)
	case "pgup", "b", "ctrl+b":
		l.Scroll(1 - l.Height)
	case "ctrl+d":
		l.Scroll(l.Height / 2)
	case "ctrl+u":
		l.Scroll(-l.Height / 2)
	case "home", "g":
		l.Select(0)
	case "end", "G":
		l.Select(l.Len - 1)
	}
}

// down shows the rest of a tall item before it leaves it.
func (l *List) down() {
	if l.Len > 0 && l.before(l.topFor(l.Cursor)) {
		l.Scroll(1)
	} else if l.Cursor < l.Len-1 {
		l.Select(l.Cursor + 1)
	}
}
