// Package vt is the terminal emulator: it turns a program's output into a
// screen and scrollback, and keys into the bytes that the program asked for.
//
// It follows xterm, except that text is always UTF-8 and a cell always holds a
// whole grapheme cluster (mode 2027). It has no I/O, no clock and no lock.
package vt

import (
	"cmp"
	"slices"
)

// Limits on a terminal's size.
const (
	MaxCols = 1000
	MaxRows = 1000
)

// Options configure a Terminal.
type Options struct {
	Scrollback int      // rows kept above the screen
	Archive    Archive  // where they are kept; nil means the heap
	Theme      *Palette // what colour queries answer; nil means DefaultPalette
}

// cursor is all that DECSC saves.
type cursor struct {
	x, y int
	// wrapNext is set after the last column is written: the next character
	// starts a new row, while a movement starts from where the cursor is.
	wrapNext bool
	pen      Style
	extra    Extra
	origin   bool
	charsets [4]byte // the final byte that designated G0 to G3; 0 is ASCII
	shift    uint8   // the one in use
}

// screen is the primary or the alternate screen.
type screen struct {
	rows     []*Row
	saved    cursor
	keyboard []byte // the stack of kitty keyboard flags
}

// Terminal is one emulated terminal.
type Terminal struct {
	cols, rows  int
	top, bottom int // the scroll region; bottom is exclusive
	cur         cursor
	screen      *screen
	primary     screen
	alternate   screen
	history     history
	parser      parser

	modes           Mode
	savedModes      Mode
	mouse           MouseTracking
	mouseEncoding   int
	modifyOtherKeys int
	cursorShape     CursorShape
	pointer         string
	tabStops        []bool
	lastChar        rune // what REP repeats
	title           string
	titleStack      []string
	theme           *Palette
	overrides       Overrides
	notice          notice
	outputEnd       int // the column in which the last command's output ended

	held      *heldFrame
	frames    uint64 // how many synchronized frames have begun
	lastStamp uint64
	epoch     uint64 // counts the times that line numbers have changed meaning

	replies []byte
	effects []Effect
}

// New returns a blank terminal.
func New(cols, rows int, options Options) *Terminal {
	cols, rows = clampSize(cols, rows)
	t := &Terminal{cols: cols, rows: rows, theme: cmp.Or(options.Theme, &DefaultPalette)}
	t.history = history{limit: options.Scrollback, archive: options.Archive}
	t.reset()
	return t
}

func clampSize(cols, rows int) (int, int) { return clamp(cols, 1, MaxCols), clamp(rows, 1, MaxRows) }

// Size returns the number of columns and rows.
func (t *Terminal) Size() (cols, rows int) { return t.cols, t.rows }

// reset is RIS, less the scrollback.
func (t *Terminal) reset() {
	t.primary, t.alternate = screen{rows: newRows(t.rows)}, screen{}
	t.screen = &t.primary
	t.cur, t.lastChar = cursor{}, 0
	t.tabStops = nil
	t.extendTabStops()
	t.overrides = nil
	t.savedModes = defaultModes
	t.ResetModes()
}

// ResetModes undoes what a program that was killed could not: it leaves the
// alternate screen and turns off the mouse, keyboard protocols and the like.
func (t *Terminal) ResetModes() {
	if t.screen == &t.alternate {
		t.setPrivateMode(1049, false)
	}
	t.softReset()
	t.modes, t.mouse, t.mouseEncoding = defaultModes, MouseOff, 0
	t.modifyOtherKeys, t.cursorShape, t.pointer = 0, 0, ""
	t.primary.keyboard, t.alternate.keyboard = nil, nil
}

// softReset is DECSTR.
func (t *Terminal) softReset() {
	t.top, t.bottom = 0, t.rows
	t.cur = cursor{x: t.cur.x, y: t.cur.y, wrapNext: t.cur.wrapNext}
	t.screen.saved = cursor{}
	t.modes = t.modes&^(modeInsert|modeAppCursor|modeAppKeypad|modeReverseWrap) | modeAutoWrap | modeCursorVisible
}

func newRows(n int) []*Row {
	backing, rows := make([]Row, n), make([]*Row, n)
	for i := range rows {
		rows[i] = &backing[i]
	}
	return rows
}

func (t *Terminal) row() *Row { return t.screen.rows[t.cur.y] }

// Tidy does a small step of saving memory, and reports whether more remain.
// Call it when output has paused.
func (t *Terminal) Tidy() bool {
	t.history.catchUp()
	if t.history.compressOne() {
		return true
	}
	if open := &t.history.open; cap(open.data) > len(open.data)+len(open.data)/4+4096 {
		open.data = slices.Clone(open.data)
	}
	if t.modes&modeSync == 0 {
		t.held = nil
	}
	return false
}

// EffectKind says what an Effect is.
type EffectKind uint8

const (
	EffectTitle     EffectKind = iota // Text is the title
	EffectDirectory                   // Text is the URL of OSC 7
	EffectMark                        // Text is the body of OSC 133
	EffectStatus                      // Text is the body of OSC 7501
	EffectNotify                      // Text and Body are those of OSC 9, 99 or 777
	EffectBell
	EffectCommand   // Text is the line that the shell is about to run
	EffectClipboard // Text is the selection's name, Body its new content
)

// Effect is something that the program asked for beyond its screen.
type Effect struct {
	Kind       EffectKind
	Text, Body string
}

func (t *Terminal) emit(e Effect) {
	if n := len(t.effects); n == 0 || t.effects[n-1] != e {
		t.effects = append(t.effects, e)
	}
}

// Drain hands over the replies that are due to the program, and the effects,
// since the last call.
func (t *Terminal) Drain() (replies []byte, effects []Effect) {
	replies, effects = t.replies, t.effects
	t.replies, t.effects = nil, nil
	return replies, effects
}
