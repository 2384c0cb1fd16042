package vt

import (
	"fmt"
	"unicode"
	"unicode/utf8"
)

// Mods are modifier keys, numbered as in the kitty keyboard protocol.
type Mods uint8

const (
	Shift Mods = 1 << iota
	Alt
	Ctrl
	Super
	Hyper
	Meta
	CapsLock
	NumLock

	// Locks are the modifiers that no key binding depends on.
	Locks = CapsLock | NumLock
)

// KeyAction says whether a key went down, repeated or came up.
type KeyAction uint8

const (
	Press KeyAction = iota
	Repeat
	Release
)

// Key is a key event, in a form that does not depend on any terminal.
type Key struct {
	Code    rune // the unshifted character, or one of the codes below
	Shifted rune // the character with Shift, if known
	Base    rune // the key in the same place on a US keyboard, if known
	Mods    Mods
	Action  KeyAction
	Text    string // what the key types, if anything
}

// Keys that type no character, numbered as in the kitty keyboard protocol.
const (
	KeyTab       rune = 9
	KeyEnter     rune = 13
	KeyEscape    rune = 27
	KeyBackspace rune = 127
)

const (
	KeyInsert rune = 57348 + iota
	KeyDelete
	KeyLeft
	KeyRight
	KeyUp
	KeyDown
	KeyPageUp
	KeyPageDown
	KeyHome
	KeyEnd
	KeyCapsLock
	KeyScrollLock
	KeyNumLock
	KeyPrintScreen
	KeyPause
	KeyMenu
	KeyF1 // and so on, to F35

	KeyPad0      rune = 57399 // then 1 to 9, and the keys of keypadKeys
	KeyPadEnter  rune = 57414
	KeyPadBegin  rune = 57427
	KeyLeftShift rune = 57441 // then the other modifier keys
	lastKey      rune = 57454
)

// keypadKeys are the ordinary keys that those of the keypad stand for.
var keypadKeys = append([]rune("0123456789./*-+\r=,"),
	KeyLeft, KeyRight, KeyUp, KeyDown, KeyPageUp, KeyPageDown, KeyHome, KeyEnd, KeyInsert, KeyDelete)

// applicationKeypad is the final byte of each in application keypad mode.
const applicationKeypad = "pqrstuvwxynojmkMXl"

// functionKey is a key that is sent as CSI number ; modifiers final.
type functionKey struct {
	number int
	final  byte
}

var functionKeys = map[rune]functionKey{
	KeyUp: {1, 'A'}, KeyDown: {1, 'B'}, KeyRight: {1, 'C'}, KeyLeft: {1, 'D'},
	KeyPadBegin: {1, 'E'}, KeyEnd: {1, 'F'}, KeyHome: {1, 'H'},
	KeyInsert: {2, '~'}, KeyDelete: {3, '~'}, KeyPageUp: {5, '~'}, KeyPageDown: {6, '~'},
	KeyF1: {1, 'P'}, KeyF1 + 1: {1, 'Q'}, KeyF1 + 2: {1, 'R'}, KeyF1 + 3: {1, 'S'},
	KeyF1 + 4: {15, '~'}, KeyF1 + 5: {17, '~'}, KeyF1 + 6: {18, '~'}, KeyF1 + 7: {19, '~'},
	KeyF1 + 8: {20, '~'}, KeyF1 + 9: {21, '~'}, KeyF1 + 10: {23, '~'}, KeyF1 + 11: {24, '~'},
}

// highFunctionKeys are the numbers of F13 to F20 outside the kitty protocol.
var highFunctionKeys = [...]int{25, 26, 28, 29, 31, 32, 33, 34}

// Modifier reports whether the key is itself Shift, Ctrl, a lock or the like.
func (k Key) Modifier() bool {
	return k.Text == "" && (k.Code >= KeyLeftShift && k.Code <= lastKey || k.Code >= KeyCapsLock && k.Code <= KeyNumLock)
}

// Plain returns the key with the keypad's keys replaced by the ordinary ones.
func (k Key) Plain() Key {
	if i := int(k.Code - KeyPad0); i >= 0 && i < len(keypadKeys) && (k.Text == "" || k.Text == string(keypadKeys[i])) {
		k.Code = keypadKeys[i]
	}
	return k
}

// Char is the character that the key stands for once Shift is applied.
func (k Key) Char() rune {
	switch {
	case k.Mods&Shift == 0:
		return k.Code
	case k.Shifted != 0:
		return k.Shifted
	}
	return unicode.ToUpper(k.Code)
}

// AppendKey appends the bytes that the program expects for a key.
func (t *Terminal) AppendKey(dst []byte, k Key) []byte {
	if flags := t.KeyboardFlags(); flags&(KeyboardDisambiguate|KeyboardEvents|KeyboardAllKeys) != 0 {
		return appendKittyKey(dst, k, flags)
	}
	if k.Action == Release {
		return dst
	}
	mods := k.Mods &^ Locks
	if i := int(k.Code - KeyPad0); i >= 0 && i < len(applicationKeypad) && mods == 0 &&
		t.modes&modeAppKeypad != 0 && k.Text == "" && k.Mods&NumLock == 0 {
		return append(dst, esc, 'O', applicationKeypad[i])
	}
	if k.Text != "" && mods&^Shift == 0 {
		return append(dst, k.Text...)
	}
	if k = k.Plain(); k.Code >= KeyInsert && k.Code <= lastKey {
		return t.appendFunctionKey(dst, k.Code, mods)
	}
	legacy, exact := t.legacyKey(k, mods)
	backTab := k.Code == KeyTab && mods == Shift
	if mods != 0 && !backTab && (t.modifyOtherKeys == 2 || t.modifyOtherKeys == 1 && !exact) {
		return fmt.Appendf(dst, "\x1b[27;%d;%d~", mods+1, k.Char())
	}
	if mods&(Super|Hyper) != 0 {
		return dst // or a shortcut meant for the desktop would type its letter
	}
	if mods&(Alt|Meta) != 0 {
		dst = append(dst, esc)
	}
	return append(dst, legacy...)
}

func (t *Terminal) appendFunctionKey(dst []byte, code rune, mods Mods) []byte {
	key, known := functionKeys[code]
	if i := int(code - KeyF1 - 12); i >= 0 && i < len(highFunctionKeys) {
		key, known = functionKey{highFunctionKeys[i], '~'}, true
	}
	switch {
	case !known:
		return dst
	case mods != 0:
		return fmt.Appendf(dst, "\x1b[%d;%d%c", key.number, mods+1, key.final)
	case key.final == '~':
		return fmt.Appendf(dst, "\x1b[%d~", key.number)
	case key.final >= 'P' || t.modes&modeAppCursor != 0:
		return append(dst, esc, 'O', key.final)
	}
	return append(dst, esc, '[', key.final)
}

// legacyKey returns what a key has always sent, Alt aside, and whether that
// keeps all its modifiers.
func (t *Terminal) legacyKey(k Key, mods Mods) (text string, exact bool) {
	mods &^= Alt | Meta
	switch {
	case k.Code == KeyEnter && t.modes&modeNewline != 0:
		return "\r\n", mods == 0
	case k.Code == KeyTab && mods&Shift != 0:
		return "\x1b[Z", mods == Shift
	case k.Code == KeyBackspace && (mods&Ctrl != 0) != (t.modes&modeBackspaceIsBS != 0):
		return "\b", true
	case k.Code < ' ' || k.Code == KeyBackspace:
		return string(k.Code), mods == 0
	case mods&Ctrl == 0:
		return string(k.Char()), mods&^Shift == 0
	}
	char := k.Char()
	if char >= utf8.RuneSelf && k.Base != 0 {
		char = k.Base // Ctrl+C is Ctrl+C on a Cyrillic keyboard too
	}
	switch {
	case char == ' ' || char == '2':
		return "\x00", mods == Ctrl
	case char >= '@' && char < del:
		return string(char & 0x1f), mods == Ctrl
	case char >= '3' && char <= '7':
		return string(char - '3' + esc), mods == Ctrl
	case char == '/' || char == '-':
		return "\x1f", mods == Ctrl
	case char == '8' || char == '?':
		return "\x7f", mods == Ctrl
	}
	return string(char), false
}
