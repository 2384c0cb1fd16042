package host

import (
	"strconv"
	"strings"
	"unicode"

	"roost/internal/vt"
)

// kittyAliases are other numbers that terminals give these four keys.
var kittyAliases = map[rune]rune{'\b': vt.KeyBackspace, 57344: vt.KeyEscape, 57345: vt.KeyEnter, 57346: vt.KeyTab, 57347: vt.KeyBackspace}

// kittyKey reads the parameters of CSI u. The library's reading loses the
// shifted key whenever a base key comes too, as on any layout but the US one.
func kittyKey(params string) Event {
	var fields [3][]rune
	for i, field := range strings.SplitN(params, ";", len(fields)) {
		for digits := range strings.SplitSeq(field, ":") {
			n, err := strconv.ParseUint(digits, 10, 21)
			if err != nil && digits != "" {
				return nil
			}
			fields[i] = append(fields[i], rune(n))
		}
	}
	codes, state := append(fields[0], 0, 0), append(fields[1], 0, 0)
	key := vt.Key{Code: codes[0], Shifted: codes[1], Base: codes[2], Mods: vt.Mods(max(0, state[0]-1)), Text: string(fields[2])}
	if state[1] == 2 || state[1] == 3 {
		key.Action = vt.KeyAction(state[1] - 1)
	}
	if code, alias := kittyAliases[key.Code]; alias {
		key.Code = code
	}
	if key.Text == "" && key.Mods&^(vt.Shift|vt.Locks) == 0 {
		key.Text = impliedText(key)
	}
	return tidyKey(key)
}

// impliedText is what a key types, for terminals that do not say.
func impliedText(key vt.Key) string {
	char := key.Plain().Char()
	switch {
	case !unicode.IsPrint(char):
		return ""
	case key.Mods&(vt.CapsLock|vt.Shift) == vt.CapsLock:
		return string(unicode.ToUpper(char))
	}
	return string(char)
}
