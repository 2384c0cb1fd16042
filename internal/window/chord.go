package window

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"roost/internal/vt"
)

// chord is a key with its modifiers, spelt one way whatever the terminal: Shift
// with a character is the character that it gives.
type chord struct {
	code rune
	mods vt.Mods
}

// usShift pairs the keys of a US keyboard with what Shift makes of them, for
// config files and terminals that name only the key.
const usShift = "`~1!2@3#4$5%6^7&8*9(0)-_=+[{]}\\|;:'\",<.>/?"

func chordOf(k vt.Key) chord {
	k = k.Plain()
	c := chord{k.Code, k.Mods &^ vt.Locks}
	if k.Base != 0 && k.Code >= utf8.RuneSelf {
		k.Code, k.Shifted, c.code = k.Base, 0, k.Base // bindings work in any script
	}
	if c.mods&vt.Shift != 0 && c.code > ' ' && unicode.IsPrint(c.code) {
		c = chord{k.Char(), c.mods &^ vt.Shift}
		if i := strings.IndexRune(usShift, k.Code); k.Shifted == 0 && k.Text == "" && i >= 0 && i%2 == 0 {
			c.code = rune(usShift[i+1])
		}
	}
	return c
}

type named[T any] struct {
	name  string
	value T
}

var (
	modNames = []named[vt.Mods]{{"Ctrl", vt.Ctrl}, {"Alt", vt.Alt}, {"Shift", vt.Shift}, {"Super", vt.Super}, {"Cmd", vt.Super}, {"Control", vt.Ctrl}, {"Option", vt.Alt}}
	keyNames = []named[rune]{
		{"Space", ' '}, {"Enter", vt.KeyEnter}, {"Tab", vt.KeyTab}, {"Esc", vt.KeyEscape}, {"Backspace", vt.KeyBackspace},
		{"←", vt.KeyLeft}, {"→", vt.KeyRight}, {"↑", vt.KeyUp}, {"↓", vt.KeyDown},
		{"PgUp", vt.KeyPageUp}, {"PgDn", vt.KeyPageDown}, {"Home", vt.KeyHome}, {"End", vt.KeyEnd},
		{"Insert", vt.KeyInsert}, {"Delete", vt.KeyDelete},
		{"Left", vt.KeyLeft}, {"Right", vt.KeyRight}, {"Up", vt.KeyUp}, {"Down", vt.KeyDown},
		{"PageUp", vt.KeyPageUp}, {"PageDown", vt.KeyPageDown}, {"Escape", vt.KeyEscape}, {"Return", vt.KeyEnter},
	}
	// Spellings for characters that would be hard to read in a config file.
	charNames = []named[rune]{
		{"plus", '+'}, {"minus", '-'}, {"equal", '='}, {"comma", ','}, {"period", '.'}, {"slash", '/'}, {"backslash", '\\'},
		{"bracketleft", '['}, {"bracketright", ']'},
	}
)

func lookUp[T any](table []named[T], name string) (value T, found bool) {
	if i := slices.IndexFunc(table, func(n named[T]) bool { return strings.EqualFold(n.name, name) }); i >= 0 {
		return table[i].value, true
	}
	return value, false
}

// parseChord reads text such as "ctrl+shift+p". A letter's case counts only if
// it stands alone, since "Ctrl+A" never means Shift.
func parseChord(text string) (chord, error) {
	var k vt.Key
	name := strings.TrimSpace(text)
	for {
		prefix, rest, _ := strings.Cut(name, "+")
		mod, isMod := lookUp(modNames, strings.TrimSpace(prefix))
		if !isMod || rest == "" {
			break
		}
		k.Mods, name = k.Mods|mod, strings.TrimSpace(rest)
	}
	number, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(name), "f"), 10, 8)
	code, isNamed := lookUp(slices.Concat(keyNames, charNames), name)
	char, size := utf8.DecodeRuneInString(name)
	switch single := size == len(name) && char != utf8.RuneError && unicode.IsPrint(char); {
	case isNamed:
		k.Code = code
	case single && k.Mods == 0:
		k.Code = char
	case single:
		k.Code = unicode.ToLower(char)
	case err == nil && unicode.ToLower(char) == 'f' && number >= 1 && number <= 35:
		k.Code = vt.KeyF1 + rune(number-1)
	default:
		return chord{}, fmt.Errorf("%.40q is not a key", strings.TrimSpace(text))
	}
	return chordOf(k), nil
}

func (c chord) String() string {
	var text strings.Builder
	mods, key := c.mods, string(c.code)
	if mods != 0 && unicode.IsUpper(c.code) {
		mods |= vt.Shift
	} else if mods != 0 {
		key = strings.ToUpper(key)
	}
	for _, mod := range modNames {
		if mods&mod.value != 0 {
			text.WriteString(mod.name + "+")
			mods &^= mod.value
		}
	}
	if i := slices.IndexFunc(keyNames, func(n named[rune]) bool { return n.value == c.code }); i >= 0 {
		key = keyNames[i].name
	} else if c.code >= vt.KeyF1 && c.code < vt.KeyPad0 {
		key = fmt.Sprint("F", c.code-vt.KeyF1+1)
	}
	return text.String() + key
}
