package vt

import "slices"

// Mode is a set of the modes that are simply on or off.
type Mode uint32

const (
	modeInsert Mode = 1 << iota
	modeNewline
	modeAppCursor
	modeReverseVideo
	modeAutoWrap
	modeCursorVisible
	modeReverseWrap
	modeAppKeypad
	modeBackspaceIsBS
	modeFocusEvents
	modeAlternateScroll
	modeBracketedPaste
	modeSync
	modeSchemeReports
	modeAllowColumns
	// A shell is at its prompt, and redraws all of it or its last line after a resize.
	modeRedrawsPrompt
	modeRedrawsLine

	defaultModes = modeAutoWrap | modeCursorVisible | modeAlternateScroll
)

var (
	ansiModes    = map[int]Mode{4: modeInsert, 20: modeNewline}
	privateModes = map[int]Mode{
		1: modeAppCursor, 5: modeReverseVideo, 7: modeAutoWrap, 25: modeCursorVisible, 40: modeAllowColumns,
		45: modeReverseWrap, 66: modeAppKeypad, 67: modeBackspaceIsBS, 1004: modeFocusEvents,
		1007: modeAlternateScroll, 2004: modeBracketedPaste, 2026: modeSync, 2031: modeSchemeReports,
	}
)

// compoundModes are the private modes that are more than a bit of a Mode.
var compoundModes = []int{6, 9, 1000, 1002, 1003, mouseUTF8, mouseSGR, mouseURXVT, mousePixels, 47, 1047, 1049}

// savedBit is where XTSAVE keeps a private mode.
func savedBit(number int) Mode {
	if i := slices.Index(compoundModes, number); i >= 0 {
		return 1 << (31 - i)
	}
	return privateModes[number]
}

func (t *Terminal) savePrivateMode(number int) {
	on, _ := t.privateMode(number)
	t.savedModes.set(savedBit(number), on)
}

func (t *Terminal) restorePrivateMode(number int) {
	if on, _ := t.privateMode(number); on != (t.savedModes&savedBit(number) != 0) {
		t.setPrivateMode(number, !on)
	}
}

func (m *Mode) set(mode Mode, on bool) {
	*m &^= mode
	if on {
		*m |= mode
	}
}

func (t *Terminal) setPrivateMode(number int, on bool) {
	switch number {
	case 3:
		// The size is the window's to choose, but the clearing still happens.
		if t.modes&modeAllowColumns != 0 {
			t.eraseDisplay(2, t.erase)
			t.top, t.bottom = 0, t.rows
			t.moveTo(0, 0)
		}
	case 6:
		t.cur.origin = on
		t.moveWithinOrigin(0, 0)
	case 9, 1000, 1002, 1003:
		t.mouse = MouseOff
		if on {
			t.mouse = MouseTracking(number)
		}
	case mouseUTF8, mouseSGR, mouseURXVT, mousePixels:
		if on {
			t.mouseEncoding = number
		} else if t.mouseEncoding == number {
			t.mouseEncoding = 0
		}
	case 47, 1047:
		t.useAlternate(on)
	case 1048, 1049:
		if on {
			t.screen.saved = t.cur
		}
		if number == 1049 {
			t.useAlternate(on)
		}
		if !on {
			t.restoreCursor()
		}
	case 2026:
		if on && t.modes&modeSync == 0 {
			t.holdFrame()
		}
		t.modes.set(modeSync, on)
	default:
		t.modes.set(privateModes[number], on)
	}
}

// useAlternate switches screens. The alternate one always starts blank, and
// takes memory only while it is in use.
func (t *Terminal) useAlternate(on bool) {
	switch {
	case !on:
		t.screen, t.alternate.rows = &t.primary, nil
	case t.screen != &t.alternate:
		t.screen, t.alternate.rows = &t.alternate, newRows(t.rows)
		t.eraseDisplay(2, t.erase)
	}
}

// privateMode reports a mode's state, and whether it is one that we know.
func (t *Terminal) privateMode(number int) (on, known bool) {
	switch number {
	case 6:
		return t.cur.origin, true
	case 9, 1000, 1002, 1003:
		return t.mouse == MouseTracking(number), true
	case mouseUTF8, mouseSGR, mouseURXVT, mousePixels:
		return t.mouseEncoding == number, true
	case 47, 1047, 1049:
		return t.screen == &t.alternate, true
	}
	mode, known := privateModes[number]
	return t.modes&mode != 0, known
}

// BracketedPaste reports whether the program has asked for pastes to be marked.
func (t *Terminal) BracketedPaste() bool { return t.modes&modeBracketedPaste != 0 }
