package host

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

// relay is what a program that has set modes gets for the host terminal's input.
func relay(modes string, reads ...[]byte) string {
	term := vttest.Terminal(80, 24, modes)
	events, _ := decode(reads...)
	var out []byte
	for _, event := range events {
		switch e := event.(type) {
		case vt.Key:
			out = term.AppendKey(out, e)
		case vt.Mouse:
			out = term.AppendMouse(out, e)
		case Paste:
			out = term.AppendPaste(out, string(e))
		case Focus:
			out = term.AppendFocus(out, bool(e))
		}
	}
	return string(out)
}

// legacyKeys is what xterm sends for each key, less those that begin a longer sequence.
func legacyKeys() []string {
	keys := []string{"é", "É", "漢", "😀", "\u0301", "\x1bé", "\x1bÉ", "\x1b[Z"}
	for char := range rune(128) {
		if char != 0x1b {
			keys = append(keys, string(char))
		}
		if !strings.ContainsRune("\x1b[]OPX^_", char) {
			keys = append(keys, "\x1b"+string(char))
		}
	}
	for _, key := range strings.Fields("[A [B [C [D [E [F [H OP OQ OR OS [2~ [3~ [5~ [6~ [15~ [17~ [18~ [19~ [20~ [21~ [23~ [24~ [25~ [34~") {
		keys = append(keys, "\x1b"+key)
		number, final := key[1:len(key)-1], key[len(key)-1]
		for mods := 2; mods <= 8; mods++ {
			keys = append(keys, fmt.Sprintf("\x1b[%s;%d%c", max(number, "1"), mods, final))
		}
	}
	return keys
}

func TestEachLegacyKeyComesBackTheSame(t *testing.T) {
	for _, key := range append(legacyKeys(), "\x1b", "\x1b\x1b", "\x1b\x1b\x1b\x1b\x1b", "\x1b\x1ba", "\x1b[", "\x1b]", "\x1bO", "\x1bP", "\x1bX", "\x1b^", "\x1b_", "\x1b]ab", "\x1bPab") {
		if got := relay("", []byte(key)); got != key {
			t.Errorf("%q came back as %q", key, got)
		}
	}
}

func TestTypingAndPastesComeBackTheSameHoweverSplit(t *testing.T) {
	paste := rapid.Map(rapid.StringMatching(`[a-z漢\t\r\[~012]{0,30}`), func(text string) string { return "\x1b[200~" + text + pasteEnd })
	others := rapid.SampledFrom([]string{"\x1b[I", "\x1b[O", "\x1b[<0;3;4M", "\x1b[<18;80;24m", "\x1b[<35;1;1M", "\x1b[<65;9;9M", "\x1b[<128;2;2M"})
	inputs := rapid.SliceOf(rapid.OneOf(rapid.SampledFrom(legacyKeys()), paste, others))
	vttest.Check(t, func(t *rapid.T) {
		input := strings.Join(inputs.Draw(t, "input"), "")
		if got := relay("\x1b[?2004;1004;1003;1006h", vttest.Reads(t, input)...); got != input {
			t.Fatalf("%q came back as %q", input, got)
		}
	})
}

func TestProgramGetsTheKeyboardProtocolThatItAskedFor(t *testing.T) {
	const legacy, otherKeys, kitty, kittyInFull = "", "\x1b[>4;2m", "\x1b[>5u", "\x1b[>31u"
	for name, c := range map[string]struct{ modes, input, want string }{
		"Shift+Enter from kitty to kitty":            {kitty, "\x1b[13;2u", "\x1b[13;2u"},
		"Shift+Enter from xterm to kitty":            {kitty, "\x1b[27;2;13~", "\x1b[13;2u"},
		"Shift+Enter from kitty to xterm":            {otherKeys, "\x1b[13;2u", "\x1b[27;2;13~"},
		"Shift+Enter to a shell":                     {legacy, "\x1b[13;2u", "\r"},
		"Ctrl+C from kitty to a shell":               {legacy, "\x1b[99;5u", "\x03"},
		"Ctrl+C with Num Lock on":                    {legacy, "\x1b[99;133u", "\x03"},
		"Ctrl+C on a Cyrillic keyboard":              {legacy, "\x1b[1089::99;5u", "\x03"},
		"Alt+Shift+2 on a German keyboard":           {legacy, "\x1b[50:34;4u", "\x1b\""},
		"Alt+Shift+ß keeps shifted and base apart":   {legacy, "\x1b[223:63:45;4u", "\x1b?"},
		"a capital from xterm":                       {kitty, "\x1b[27;2;65~", "A"},
		"Ctrl+Shift+H from xterm":                    {kitty, "\x1b[27;6;72~", "\x1b[104:72;6u"},
		"a legacy control byte":                      {kitty, "\x01", "\x1b[97;5u"},
		"a legacy capital":                           {kittyInFull, "É", "\x1b[233:201;2;201u"},
		"every field":                                {kittyInFull, "\x1b[1092:1060:97;2:2;1060u", "\x1b[1092:1060:97;2:2;1060u"},
		"a release":                                  {kittyInFull, "\x1b[97;1:3u\x1b[1;5:3A", "\x1b[97;1:3u\x1b[1;5:3A"},
		"a modifier key":                             {kittyInFull, "\x1b[57441;2u", "\x1b[57441;2u"},
		"Super":                                      {kitty, "\x1b[97;9u", "\x1b[97;9u"},
		"Caps Lock":                                  {legacy, "\x1b[97;65u", "A"},
		"the keypad":                                 {legacy, "\x1b[57400;129u\x1b[57414u\x1b[57419u", "1\r\x1b[A"},
		"Alt as a prefix":                            {legacy, "\x1b\x1b[A", "\x1b[1;3A"},
		"Home and End as the Linux console has them": {legacy, "\x1b[1~\x1b[4~", "\x1b[H\x1b[F"},
		"application cursor keys":                    {"\x1b[?1h", "\x1b[A", "\x1bOA"},
		"text that holds a control":                  {legacy, "\x1b[97;;27:97u", "a"},
	} {
		if got := relay(c.modes, []byte(c.input)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRepliesAreEventsAndNeverKeys(t *testing.T) {
	for input, want := range map[string][]Event{
		"\x1b]11;rgb:1111/2222/3333\a":           {Color{vt.Background, 0x112233}},
		"\x1b]10;rgba:1111/2222/3333/8000\x1b\\": {Color{vt.Foreground, 0x112233}},
		"\x1b]4;9;#ff0000\x1b\\":                 {Color{9, 0xff0000}},
		"\x1b[?997;2n":                           {SchemeChanged{}},
		"\x1b[?2026;2$y":                         {Synchronizes{}},
		"\x1b[M!\"#":                             {vt.Mouse{X: 1, Y: 2, Button: vt.ButtonMiddle}},
		"\x1b]11;rubbish\a\x1b[?2026;0$y":        nil,
		"\x1b[?62;22c\x1b[?5u\x1bP>|name\x1b\\":  nil,
	} {
		for at := range len(input) {
			if got, _ := decode([]byte(input[:at]), []byte(input[at:])); !reflect.DeepEqual(got, want) {
				t.Errorf("%q cut at %d: got %v, want %v", input, at, got, want)
			}
		}
	}
}

func TestPasteArrivesWholeUpToItsLimit(t *testing.T) {
	for _, size := range []int{10 << 10, MaxPaste, MaxPaste + 1, MaxPaste + 1<<20} {
		text := strings.Repeat("\x1b[201 ab", size/8+1)[:size]
		var d Decoder
		var events []Event
		for input := []byte("\x1b[200~" + text + pasteEnd + "x"); len(input) > 0; input = input[min(len(input), 4093):] {
			events = append(events, d.Feed(input[:min(len(input), 4093)])...)
		}
		want := []Event{Paste(text), vt.Key{Code: 'x', Text: "x"}}
		if size > MaxPaste {
			want[0] = PasteTooLarge{}
		}
		if !reflect.DeepEqual(events, want) {
			t.Errorf("a paste of %d bytes gave %d events, the first a %T", size, len(events), events[0])
		}
	}
}

func TestPasteThatNeverEndsGivesTheKeyboardBack(t *testing.T) {
	if events, d := decode([]byte("\x1b[200~text")); !reflect.DeepEqual(events, []Event{Paste("text")}) || d.pasting {
		t.Errorf("got %v", events)
	}
}
