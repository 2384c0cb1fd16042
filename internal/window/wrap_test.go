package window

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/vt"
)

func TestWrapBreaksAfterSpacesWhereItCan(t *testing.T) {
	have, want := wrap("rm -rf /a/long/path\n\nok", 8), []string{"rm -rf ", "/a/long/", "path\n", "\n", "ok"}
	if !slices.Equal(have, want) {
		t.Errorf("have %q, want %q", have, want)
	}
}

func TestWrappedTextIsWholeAndFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"a", "word", " ", "\n", "\r", "\t", "漢", "➡\ufe0f", "👩\u200d💻", "e\u0301", "\u202e", "\x1b", "\xff"})
		text := spellOut(strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), ""))
		width := rapid.IntRange(2, 20).Draw(t, "width")
		lines := wrap(text, width)
		if strings.Join(lines, "") != text || slices.ContainsFunc(lines, func(line string) bool { return vt.TextWidth(line) > width }) {
			t.Fatalf("%q became %q", text, lines)
		}
	})
}

func TestSpellOutHidesNothing(t *testing.T) {
	if have, want := spellOut("ls\r\x1b[2K\u202eé 'x'\n\t"), `ls\r\x1b[2K\u202eé 'x'`+"\n"+`\t`; have != want {
		t.Errorf("have %q, want %q", have, want)
	}
}
