package host

import (
	"slices"
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"

	"roost/internal/vt"
)

// keyRuns lists the library's special keys in the order of the codes that they
// have for us, from a first code on.
var keyRuns = map[rune][]rune{
	vt.KeyInsert: {
		uv.KeyInsert, uv.KeyDelete, uv.KeyLeft, uv.KeyRight, uv.KeyUp, uv.KeyDown, uv.KeyPgUp, uv.KeyPgDown,
		uv.KeyHome, uv.KeyEnd,
	},
	vt.KeyPad0 + 10: {
		uv.KeyKpDecimal, uv.KeyKpDivide, uv.KeyKpMultiply, uv.KeyKpMinus, uv.KeyKpPlus, uv.KeyKpEnter, uv.KeyKpEqual, uv.KeyKpSep,
		uv.KeyKpLeft, uv.KeyKpRight, uv.KeyKpUp, uv.KeyKpDown, uv.KeyKpPgUp, uv.KeyKpPgDown, uv.KeyKpHome, uv.KeyKpEnd,
		uv.KeyKpInsert, uv.KeyKpDelete, uv.KeyKpBegin,
	},
	vt.KeyHome:     {uv.KeyFind, uv.KeySelect}, // as tmux and the Linux console send Home and End
	vt.KeyPadBegin: {uv.KeyBegin},
}

func convertCode(code rune) rune {
	switch {
	case code < uv.KeyExtended:
		return code
	case code >= uv.KeyF1 && code <= uv.KeyF35:
		return vt.KeyF1 + code - uv.KeyF1
	case code >= uv.KeyKp0 && code <= uv.KeyKp9:
		return vt.KeyPad0 + code - uv.KeyKp0
	}
	for first, run := range keyRuns {
		if i := slices.Index(run, code); i >= 0 {
			return first + rune(i)
		}
	}
	return 0
}

func convertMods(mods uv.KeyMod) vt.Mods {
	converted := vt.Mods(mods &^ (uv.ModMeta | uv.ModSuper)) // the others have the same bits
	if mods&uv.ModMeta != 0 {
		converted |= vt.Meta
	}
	if mods&uv.ModSuper != 0 {
		converted |= vt.Super
	}
	return converted
}

func convertKey(k uv.Key, action vt.KeyAction) Event {
	key := vt.Key{Code: convertCode(k.Code), Shifted: k.ShiftedCode, Base: k.BaseCode, Mods: convertMods(k.Mod), Action: action, Text: k.Text}
	if k.IsRepeat {
		key.Action = vt.Repeat
	}
	return tidyKey(key)
}

// tidyKey returns a key in the one form that the window knows, or nil if it is none.
func tidyKey(key vt.Key) Event {
	key.Text = vt.Printable(key.Text)
	if lower := unicode.ToLower(key.Code); lower != key.Code { // as modifyOtherKeys reports capitals
		key.Code, key.Shifted, key.Mods = lower, key.Code, key.Mods|vt.Shift
	}
	if key.Code == 0 && key.Text == "" || !utf8.ValidRune(key.Code) || !utf8.ValidRune(key.Shifted) || !utf8.ValidRune(key.Base) {
		return nil
	}
	return key
}

func convertMouse(m uv.Mouse, action vt.MouseAction) vt.Mouse {
	button := vt.ButtonNone
	switch n := vt.Button(m.Button); {
	case m.Button >= uv.MouseBackward:
		button = vt.ButtonBack + n - vt.Button(uv.MouseBackward)
	case m.Button >= uv.MouseWheelUp:
		button = vt.WheelUp + n - vt.Button(uv.MouseWheelUp)
	case m.Button >= uv.MouseLeft:
		button = n - vt.Button(uv.MouseLeft)
	}
	return vt.Mouse{X: max(0, m.X), Y: max(0, m.Y), Button: button, Action: action, Mods: convertMods(m.Mod)}
}
