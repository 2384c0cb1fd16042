package window

import (
	"testing"

	"pgregory.net/rapid"

	"roost/internal/config"
	"roost/internal/host"
	"roost/internal/vt"
)

func TestAChordIsTheSameHoweverItIsSpeltOrSent(t *testing.T) {
	for spelling, inputs := range map[string][]string{
		"Ctrl+Space":            {"\x00", "\x1b[32;5u", "\x1b[27;5;32~", "\x1b[32;133u"},
		"control + BACKSLASH":   {"\x1c", "\x1b[92;5u", "\x1b[27;5;92~"},
		"ctrl+A":                {"\x01", "\x1b[97;5u", "\x1b[1092::97;5u"},
		"T":                     {"T", "\x1b[116:84;2u", "\x1b[116;2u", "\x1b[27;2;84~"},
		"shift+t":               {"T"},
		"|":                     {"|", "\x1b[92:124;2u"},
		"alt+shift+bracketleft": {"\x1b{", "\x1b[91:123;4u", "\x1b[27;4;123~"},
		"alt++":                 {"\x1b+", "\x1b[61:43;4u"},
		"shift+pageup":          {"\x1b[5;2~"},
		"f12":                   {"\x1b[24~"},
		"enter":                 {"\r", "\x1b[57414u"},
	} {
		want, err := parseChord(spelling)
		if err != nil {
			t.Fatal(err)
		}
		for _, input := range inputs {
			if have := chordOf(new(host.Decoder).Feed([]byte(input))[0].(vt.Key)); have != want {
				t.Errorf("%q is %s, and %q is %s", input, have, spelling, want)
			}
		}
	}
}

func TestWhatIsNoKeyIsRefused(t *testing.T) {
	for _, text := range []string{"", "ctrl", "ctrl+", "C-a", "hyper+a", "f0", "f36", "f+1", "ab", "12", "\xff", "\x01"} {
		if c, err := parseChord(text); err == nil {
			t.Errorf("%q was taken for %s", text, c)
		}
	}
}

func TestAChordsNameReadsBackAsTheChord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		code := rapid.OneOf(rapid.Int32Range(' ', '~'), rapid.Int32Range(vt.KeyInsert, vt.KeyEnd), rapid.Int32Range(vt.KeyF1, vt.KeyF1+34))
		c := chordOf(vt.Key{Code: code.Draw(t, "code"), Mods: vt.Mods(rapid.IntRange(0, 15).Draw(t, "mods"))})
		if back, err := parseChord(c.String()); err != nil || back != c {
			t.Fatalf("%#v is spelt %s, which reads as %#v, %v", c, c, back, err)
		}
	})
}

func TestNoTwoActionsShareADefaultKey(t *testing.T) {
	if k := newKeymap(&config.Config{}); len(k.actions) != len(k.order) {
		t.Fatalf("%d default keys make %d bindings", len(k.order), len(k.actions))
	}
}
