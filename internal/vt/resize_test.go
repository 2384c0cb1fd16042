package vt_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"roost/bench/workload"
	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

func TestResize(t *testing.T) {
	for name, c := range map[string]struct {
		output     string
		cols, rows int
		then, want string
	}{
		"narrower":                            {"abcde\r\n$ ", 3, 4, "x", "/abc|de|$ x"},
		"wider":                               {"abcdefgh\r\n$ ", 9, 4, "x", "/abcdefgh|$ x"},
		"a wide character moves whole":        {"ab漢字\r\n", 3, 4, "", "/ab|漢|字"},
		"the gap before one closes":           {"abcde漢", 9, 4, "x", "/abcde漢x"},
		"one column":                          {"漢ab", 1, 2, "", "漢/a|b"},
		"a full row still wraps":              {"abc", 3, 4, "x", "/abc|x"},
		"shorter":                             {fourRows, 6, 2, "x", "a|b/c|dx"},
		"taller takes back the scrollback":    {fourRows + "\r\ne", 6, 6, "x", "/a|b|c|d|ex"},
		"a cleared screen stays clear":        {fourRows + "\r\ne\x1b[H\x1b[2J$", 6, 6, "", "a/$"},
		"a cleared screen starts a new line":  {"abcdefg\n\n\n\x1b[H\x1b[2J$", 9, 4, "", "abcdef/$"},
		"an inserted row ends the line above": {"abcdefg\x1b[Lx\x1b[4H", 9, 4, "", "/abcdef|x|g"},
		"so does a deleted one":               {"abcdefg\r\nh\x1b[2H\x1b[M\x1b[4H", 9, 4, "", "/abcdef|h"},
		"the alternate screen is cropped":     {"\x1b[?1049hab漢ef", 3, 4, "", "/ab"},
		"its cursor stays after a full row":   {"\x1b[?1049habcdef", 9, 4, "x", "/abcdefx"},
		"the screen behind it is rewrapped":   {"abcde\x1b[?1049h", 3, 4, "\x1b[?1049lx", "/abc|dex"},
		"and loses nothing under mode 47":     {fourRows + "\x1b[?47h", 6, 2, "\x1b[?47l", "a|b/c|d"},
		"a prompt to be redrawn is cropped":   {"abcde\r\n\x1b]133;A;redraw=1\afghij\r\n$", 3, 4, "", "/abc|de|fgh|$"},
		"or only its last line":               {"\x1b]133;A;redraw=last\aabcde\r\n$ fghij", 3, 4, "", "/abc|de|$ f|j"},
		"its rows are not joined":             {"\x1b]133;A;redraw=last\a$ fghij", 9, 4, "", "/$ fghi|j"},
		"a command's output is rewrapped":     {"\x1b]133;A;redraw=1\a$\r\n\x1b]133;C\aabcde", 3, 4, "", "/$|abc|de"},
		"a size out of range is brought in":   {"ab", 0, -1, "", "a/b"},
	} {
		t.Run(name, func(t *testing.T) {
			term := vttest.Terminal(6, 4, c.output)
			term.Resize(c.cols, c.rows)
			term.Write([]byte(c.then))
			equal(t, "screen", sketch(term), c.want)
		})
	}
}

// printed draws lines as a shell prints them, with marks, and a prompt at the end.
var printed = rapid.Map(rapid.SliceOfN(rapid.OneOf(
	rapid.SampledFrom(vttest.Words), rapid.SampledFrom([]string{".\r\n", ".\r\n\r\n", ".\r\n\x1b]133;A\a"}),
	rapid.SampledFrom([]string{"\x1b[m", "\x1b[1;31m", "\x1b[4:3;58:5:9m", "\x1b]8;;https://example.com\a", "\x1b]8;;\a"}),
), 5, 40), func(pieces []string) string { return strings.Join(pieces, "") + "$" })

func TestRewrappingThereAndBackKeepsTextAndCursor(t *testing.T) {
	vttest.Check(t, func(t *rapid.T) {
		widths, heights := rapid.IntRange(2, 30), rapid.IntRange(1, 8)
		cols, rows := widths.Draw(t, "cols"), heights.Draw(t, "rows")
		term := vt.New(cols, rows, vt.Options{Scrollback: 10_000, Archive: newArchive()})
		shelve := func() {
			if rapid.Bool().Draw(t, "seal") {
				term.SealChunk()
			}
			if rapid.Bool().Draw(t, "compress") {
				tidy(term)
			}
		}
		for range 3 {
			term.Write([]byte(printed.Draw(t, "output")))
			shelve()
		}
		twin, err := vt.Restore(term.Export(nil), vt.Options{Scrollback: 10_000})
		succeed(t, err)
		for range 3 {
			term.Resize(widths.Draw(t, "cols"), heights.Draw(t, "rows"))
			shelve()
		}
		term.Resize(cols, rows)
		sameLines(t, textWithCursor(term), textWithCursor(twin))
	})
}

// textWithCursor marks the cursor's place, and spells out every row down to it.
func textWithCursor(term *vt.Terminal) []string {
	term.Write([]byte("<"))
	p := term.Picture()
	return vttest.Rows(term, 0, vttest.Describe)[:int(p.Top-p.First)+p.CursorY+1]
}

func TestNarrowWindowLosesNothingOfAFullScrollback(t *testing.T) {
	store := newArchive()
	term := vt.New(workload.Cols, workload.Rows, vt.Options{Scrollback: 3000, Archive: store})
	term.Write(workload.ColouredLines(1, 4000))
	tidy(term)
	before := vttest.Rows(term, 0, (*vt.Row).String)
	term.Resize(36, 20)
	tidy(term)
	term.Resize(workload.Cols, workload.Rows)
	sameLines(t, vttest.Rows(term, 0, (*vt.Row).String), before)
	equal(t, "extents in the archive", len(store.kept), len(term.Extents()))
}
