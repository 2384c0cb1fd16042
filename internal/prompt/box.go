package prompt

import (
	"slices"
	"strings"

	"roost/internal/vt"
)

// screen is what a terminal shows at one instant.
type screen struct {
	vt.Picture
	rows []*vt.Row
}

func readScreen(t *vt.Terminal) screen {
	s := screen{Picture: t.Picture()}
	for _, row := range t.Lines(s.Top, s.Top+int64(s.Rows)) {
		s.rows = append(s.rows, row)
	}
	return s
}

// at is the text of one cell, or "" off the screen.
func (s screen) at(x, y int) string {
	if x < 0 || y < 0 || y >= len(s.rows) {
		return ""
	}
	return string(s.rows[y].AppendText(nil, x, x+1))
}

// typed is the text in a rectangle, less white space and less the hints that
// agents show in faint letters.
func (s screen) typed(left, top, right, bottom int) string {
	var text []byte
	for _, row := range s.rows[top:bottom] {
		for x := left; x < min(right, row.Len()); x++ {
			attrs := row.Cell(x).Style.Attrs()
			cursorOnHint := attrs&vt.Inverse != 0 && row.Cell(x+1).Style.Attrs()&vt.Faint != 0
			if attrs&vt.Faint == 0 && !cursorOnHint {
				text = row.AppendText(text, x, x+1)
			}
		}
	}
	return squeeze(string(text))
}

// squeeze drops white space, which is all that wrapping changes.
func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

// shellMode stands for the mode in which a box runs its text as a command. It
// is entered by typing this, so it counts as text in the box.
const shellMode = "!"

// A boxFinder returns the text of the input box that has the cursor, if one has.
type boxFinder func(screen) (text string, found bool)

// markedBox reads the rows from top up to bottom, if the first starts with the marker.
func (s screen) markedBox(top, bottom int, markers ...string) (string, bool) {
	text, marker := s.typed(1, top, s.Cols, bottom), s.at(0, top)
	if marker == shellMode {
		return shellMode + text, true
	}
	return text, slices.Contains(markers, marker)
}

// claudeBox lies between two rules. The terminal's cursor is hidden, but kept in place.
func claudeBox(s screen) (string, bool) {
	const rule = "─"
	top, bottom := s.CursorY, s.CursorY+1
	for top > 0 && s.at(0, top-1) != rule {
		top--
	}
	for bottom < s.Rows && s.at(0, bottom) != rule {
		bottom++
	}
	text, found := s.markedBox(top, bottom, "❯", ">")
	return text, found && top > 0 && bottom < s.Rows
}

// codexBox is a band of another background. Its menus have the same marker, but no cursor.
func codexBox(s screen) (string, bool) {
	band := s.rows[s.CursorY].Cell(0).Style.Bg()
	top, bottom := s.CursorY, s.CursorY+1
	for top > 0 && s.at(0, top) == " " && s.rows[top-1].Cell(0).Style.Bg() == band {
		top--
	}
	for bottom < s.Rows && band != 0 && s.rows[bottom].Cell(0).Style.Bg() == band {
		bottom++
	}
	text, found := s.markedBox(top, bottom, "›")
	return text, found && s.CursorVisible
}

// opencodeBox has a bar down its left, the mode on its last row and an edge below.
func opencodeBox(s screen) (string, bool) {
	const bar, corner, edge, margin = "┃", "╹", "▀", 3
	left := 0
	for left < s.CursorX && s.at(left, s.CursorY) != bar {
		left++
	}
	top, bottom, right := s.CursorY, s.CursorY, left+1
	for s.at(left, top-1) == bar {
		top--
	}
	for s.at(left, bottom) == bar {
		bottom++
	}
	for s.at(right, bottom) == edge {
		right++
	}
	if !s.CursorVisible || bottom == s.CursorY || s.at(left, bottom) != corner {
		return "", false
	}
	mode := bottom - 1
	for mode-1 > s.CursorY && s.typed(left+1, mode-1, right, mode) != "" {
		mode-- // it wraps in a narrow tab
	}
	text, atStart := s.typed(left+1, top, right, mode), s.CursorX == left+margin && s.CursorY == top+1
	switch {
	case strings.HasPrefix(s.typed(left+1, mode, right, bottom), "Shell"):
		return shellMode + text, true
	case atStart && strings.HasPrefix(text, squeeze("Ask anything")): // a hint, in the theme's grey
		return "", true
	}
	return text, text != "" || atStart // else the cursor belongs to a menu above the box
}
