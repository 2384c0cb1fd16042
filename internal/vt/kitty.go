package vt

import (
	"fmt"
	"unicode/utf8"
)

// KeyboardFlags are the enhancements of the kitty keyboard protocol.
type KeyboardFlags uint8

const (
	KeyboardDisambiguate KeyboardFlags = 1 << iota
	KeyboardEvents
	KeyboardAlternates
	KeyboardAllKeys
	KeyboardText

	allKeyboardFlags = 1<<iota - 1
	maxKeyboardStack = 16
)

// KeyboardFlags returns the enhancements that the program has asked for.
func (t *Terminal) KeyboardFlags() KeyboardFlags {
	if stack := t.screen.keyboard; len(stack) > 0 {
		return KeyboardFlags(stack[len(stack)-1])
	}
	return 0
}

func (t *Terminal) pushKeyboardFlags(flags KeyboardFlags) {
	stack := t.screen.keyboard
	t.screen.keyboard = append(stack[max(0, len(stack)+1-maxKeyboardStack):], byte(flags&allKeyboardFlags))
}

// changeKeyboardFlags replaces (1), adds (2) or removes (3) flags.
func (t *Terminal) changeKeyboardFlags(flags KeyboardFlags, how int) {
	switch how {
	case 2:
		flags |= t.KeyboardFlags()
	case 3:
		flags = t.KeyboardFlags() &^ flags
	}
	t.screen.keyboard = t.screen.keyboard[:max(0, len(t.screen.keyboard)-1)]
	t.pushKeyboardFlags(flags)
}

func appendKittyKey(dst []byte, k Key, flags KeyboardFlags) []byte {
	if flags&KeyboardEvents == 0 {
		if k.Action == Release {
			return dst
		}
		k.Action = Press
	}
	if k.Code == 0 || k.Text != "" && utf8.RuneCountInString(k.Text) > 1 && flags&KeyboardText == 0 {
		if k.Action == Release {
			return dst
		}
		return append(dst, k.Text...) // from an input method, not from one key
	}
	if flags&KeyboardAllKeys == 0 {
		// These three stay as they were, so that "reset" can be typed after a crash.
		basic := k.Code == KeyEnter || k.Code == KeyTab || k.Code == KeyBackspace
		switch mods := k.Mods &^ Locks; {
		case k.Modifier(), basic && mods == 0 && k.Action == Release:
			return dst
		case basic && mods == 0:
			return append(dst, byte(k.Code))
		case k.Text != "" && mods&^Shift == 0 && k.Action != Release:
			return append(dst, k.Text...)
		}
	}

	key, special := functionKeys[k.Code]
	if k.Code == KeyF1+2 {
		key.number, key.final = 13, '~' // CSI R would read as a cursor report
	} else if !special {
		key = functionKey{int(k.Code), 'u'}
	}
	withText := flags&KeyboardText != 0 && k.Text != "" && k.Action != Release
	withMods := k.Mods != 0 || k.Action != Press
	dst = append(dst, esc, '[')
	if key.number != 1 || withMods {
		dst = fmt.Append(dst, key.number)
	}
	if flags&KeyboardAlternates != 0 && !special {
		shifted, base := k.Char() != k.Code, k.Base != 0 && k.Base != k.Code
		if shifted || base {
			dst = append(dst, ':')
		}
		if shifted {
			dst = fmt.Append(dst, k.Char())
		}
		if base {
			dst = fmt.Appendf(dst, ":%d", k.Base)
		}
	}
	if withMods {
		dst = appendParam(dst, int(k.Mods)+1)
	} else if withText {
		dst = append(dst, ';')
	}
	if k.Action != Press {
		dst = append(dst, ':', '1'+byte(k.Action))
	}
	if withText {
		separator := ';'
		for _, char := range k.Text {
			dst, separator = fmt.Appendf(dst, "%c%d", separator, char), ':'
		}
	}
	return append(dst, key.final)
}
