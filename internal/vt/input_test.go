package vt_test

import (
	"testing"

	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

func TestKeys(t *testing.T) {
	press := func(code rune, mods vt.Mods) vt.Key { return vt.Key{Code: code, Mods: mods} }
	release := func(code rune) vt.Key { return vt.Key{Code: code, Action: vt.Release} }
	a, capital := vt.Key{Code: 'a', Text: "a"}, vt.Key{Code: 'a', Shifted: 'A', Mods: vt.Shift, Text: "A"}
	for name, c := range map[string]struct {
		modes string
		keys  map[vt.Key]string
	}{
		"legacy": {"", map[vt.Key]string{
			a: "a", capital: "A", release('a'): "", press('a', vt.Alt): "\x1ba", press('a', vt.Ctrl|vt.Alt): "\x1b\x01", press('a', vt.Super): "",
			press(' ', vt.Ctrl): "\x00", press('/', vt.Ctrl): "\x1f", press('8', vt.Ctrl): "\x7f", press('1', vt.Ctrl): "1",
			press(vt.KeyEnter, vt.Shift): "\r", press(vt.KeyTab, vt.Shift): "\x1b[Z", press(vt.KeyBackspace, 0): "\x7f", press(vt.KeyBackspace, vt.Ctrl): "\b",
			press(vt.KeyUp, vt.NumLock): "\x1b[A", press(vt.KeyEnd, vt.Ctrl): "\x1b[1;5F", press(vt.KeyDelete, vt.Shift): "\x1b[3;2~",
			press(vt.KeyF1, 0): "\x1bOP", press(vt.KeyF1+11, 0): "\x1b[24~", press(vt.KeyPadEnter, 0): "\r", press(vt.KeyLeftShift, vt.Shift): "",
		}},
		"application keys": {"\x1b[?1h\x1b=", map[vt.Key]string{
			press(vt.KeyUp, 0): "\x1bOA", press(vt.KeyHome, 0): "\x1bOH", press(vt.KeyUp, vt.Alt): "\x1b[1;3A", press(vt.KeyPadEnter, 0): "\x1bOM",
			{Code: vt.KeyPad0, Mods: vt.NumLock, Text: "0"}: "0",
		}},
		"newline and backspace modes": {"\x1b[20h\x1b[?67h", map[vt.Key]string{press(vt.KeyEnter, 0): "\r\n", press(vt.KeyBackspace, 0): "\b"}},
		"modifyOtherKeys 1": {"\x1b[>4;1m", map[vt.Key]string{
			press('c', vt.Ctrl): "\x03", press('a', vt.Alt): "\x1ba", press(',', vt.Ctrl): "\x1b[27;5;44~",
			press(vt.KeyEnter, vt.Shift): "\x1b[27;2;13~", press(vt.KeyTab, vt.Ctrl): "\x1b[27;5;9~",
		}},
		"modifyOtherKeys 2": {"\x1b[>4;2m", map[vt.Key]string{
			capital: "A", press('c', vt.Ctrl): "\x1b[27;5;99~", press('h', vt.Ctrl|vt.Shift): "\x1b[27;6;72~", press('a', vt.Alt): "\x1b[27;3;97~",
			press(vt.KeyEnter, 0): "\r", press(vt.KeyTab, vt.Shift): "\x1b[Z", press(vt.KeyUp, vt.Ctrl): "\x1b[1;5A",
		}},
		"kitty: disambiguate": {"\x1b[>4;2m\x1b[?1h\x1b[>1u", map[vt.Key]string{
			a: "a", capital: "A", release('a'): "", press(vt.KeyEscape, 0): "\x1b[27u", press('c', vt.Ctrl): "\x1b[99;5u", press('a', vt.Ctrl|vt.Shift): "\x1b[97;6u",
			press(vt.KeyEnter, vt.NumLock): "\r", press(vt.KeyEnter, vt.Shift): "\x1b[13;2u", press(vt.KeyTab, vt.Shift): "\x1b[9;2u",
			press(vt.KeyUp, 0): "\x1b[A", press(vt.KeyF1, 0): "\x1b[P", press(vt.KeyF1+2, 0): "\x1b[13~", press(vt.KeyF1+12, 0): "\x1b[57376u",
			press(vt.KeyPadEnter, 0): "\x1b[57414u", press(vt.KeyLeftShift, vt.Shift): "",
		}},
		"kitty: events": {"\x1b[>3u", map[vt.Key]string{
			a: "a", release('a'): "\x1b[97;1:3u", release(vt.KeyEnter): "", release(vt.KeyUp): "\x1b[1;1:3A",
			{Code: vt.KeyDelete, Action: vt.Repeat}: "\x1b[3;1:2~", {Text: "日本"}: "日本", {Text: "日本", Action: vt.Release}: "",
		}},
		"kitty: alternates": {"\x1b[>5u", map[vt.Key]string{
			press('a', vt.Ctrl|vt.Shift): "\x1b[97:65;6u", {Code: 'с', Base: 'c', Mods: vt.Ctrl}: "\x1b[1089::99;5u",
		}},
		"kitty: all keys": {"\x1b[>8u", map[vt.Key]string{
			a: "\x1b[97u", capital: "\x1b[97;2u", press(vt.KeyEnter, 0): "\x1b[13u", press(vt.KeyLeftShift, vt.Shift): "\x1b[57441;2u",
		}},
		"kitty: text": {"\x1b[>24u", map[vt.Key]string{a: "\x1b[97;;97u", capital: "\x1b[97;2;65u", press('a', vt.Ctrl): "\x1b[97;5u"}},
	} {
		term := vttest.Terminal(6, 4, c.modes)
		for key, want := range c.keys {
			if got := string(term.AppendKey(nil, key)); got != want {
				t.Errorf("%s: %+v gave %q, not %q", name, key, got, want)
			}
		}
	}
}

func TestMouse(t *testing.T) {
	press, release := vt.Mouse{X: 1, Y: 2, Button: vt.ButtonRight, Mods: vt.Ctrl}, vt.Mouse{X: 1, Y: 2, Action: vt.MouseRelease}
	drag, move := vt.Mouse{Action: vt.MouseMove}, vt.Mouse{Action: vt.MouseMove, Button: vt.ButtonNone}
	wheel, far := vt.Mouse{Button: vt.WheelDown}, vt.Mouse{X: 500, Y: -1}
	for modes, events := range map[string]map[vt.Mouse]string{
		"":          {press: "", wheel: ""},
		"1049":      {press: "", wheel: "\x1b[B\x1b[B\x1b[B"},
		"9":         {press: "\x1b[M\"\"#", release: "", drag: ""},
		"1000":      {press: "\x1b[M2\"#", release: "\x1b[M#\"#", drag: "", wheel: "\x1b[Ma!!", far: ""},
		"1002":      {drag: "\x1b[M@!!", move: ""},
		"1003":      {move: "\x1b[MC!!"},
		"1000;1005": {far: "\x1b[M \u014c!"},
		"1003;1006": {press: "\x1b[<18;2;3M", release: "\x1b[<0;2;3m", move: "\x1b[<35;1;1M", far: "\x1b[<0;300;1M"},
		"1000;1015": {press: "\x1b[50;2;3M", release: "\x1b[35;2;3M"},
		"1000;1016": {press: "\x1b[<18;13;41M"},
	} {
		term := vttest.Terminal(300, 4, "\x1b[?"+modes+"h")
		for event, want := range events {
			if got := string(term.AppendMouse(nil, event)); got != want {
				t.Errorf("modes %s: %+v gave %q, not %q", modes, event, got, want)
			}
		}
	}
}

func TestPasteCannotEndItselfOrPressKeys(t *testing.T) {
	const text, safe = "a\r\nb\n\t\x1b[201~\u009b201~\x03", "a\rb\r\t[201~201~"
	equal(t, "plain", string(vttest.Terminal(6, 4, "").AppendPaste(nil, text)), safe)
	equal(t, "bracketed", string(vttest.Terminal(6, 4, "\x1b[?2004h").AppendPaste(nil, text)), "\x1b[200~"+safe+"\x1b[201~")
}

func TestFocusIsReportedOnlyOnRequest(t *testing.T) {
	for modes, want := range map[string]string{"": "", "\x1b[?1004h": "\x1b[I\x1b[O"} {
		term := vttest.Terminal(6, 4, modes)
		equal(t, "reports", string(term.AppendFocus(term.AppendFocus(nil, true), false)), want)
	}
}
