package vt_test

import (
	"strings"
	"testing"

	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

// A screenCase is output for a terminal of 6 by 4, and the sketch and the cursor that it leaves.
type screenCase struct {
	output, sketch string
	x, y           int
}

const fourRows = "a\r\nb\r\nc\r\nd"

func checkScreens(t *testing.T, cases map[string]screenCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			term := vttest.Terminal(6, 4, c.output)
			equal(t, "screen", sketch(term), c.sketch)
			equal(t, "cursor", cursor(term), [2]int{c.x, c.y})
			succeed(t, term.CheckIntegrity())
		})
	}
}

func TestScrolling(t *testing.T) {
	checkScreens(t, map[string]screenCase{
		"the whole screen feeds the scrollback":     {fourRows + "\r\ne", "a/b|c|d|e", 1, 3},
		"a region at the first row feeds it too":    {fourRows + "\x1b[1;2r\x1b[2H\r\nx\r\ny", "a|b/x|y|c|d", 1, 1},
		"so does SU in such a region":               {fourRows + "\x1b[1;2r\x1b[9S", "a|b/||c|d", 0, 0},
		"a lower region does not":                   {fourRows + "\x1b[2;3r\x1b[3H\nx", "/a|c|x|d", 1, 2},
		"deleted lines are not kept":                {fourRows + "\x1b[H\x1b[M", "/b|c|d", 0, 0},
		"RI at the region's top scrolls down":       {fourRows + "\x1b[2;3r\x1b[2H\x1bMx", "/a|x|b|d", 1, 1},
		"a line feed below the region does nothing": {fourRows + "\x1b[1;2r\x1b[4H\n", "/a|b|c|d", 0, 3},
		"a region of one row is refused":            {fourRows + "\x1b[2;2r\n", "a/b|c|d", 1, 3},
		"origin mode counts from the region":        {"\x1b[2;3r\x1b[?6hx\x1b[9Hy", "/|x|y", 1, 2},
		"VPR passes the region's end":               {"\x1b[1;2r\x1b[9e", "/", 0, 3},
		"ED 3 empties only the scrollback":          {fourRows + "\n\x1b[3J", "/b|c|d", 1, 3},
		"RIS empties both":                          {fourRows + "\n\x1bc", "/", 0, 0},
	})
}

func TestScrollbackKeepsItsNewestLines(t *testing.T) {
	term := vttest.Terminal(6, 4, strings.Repeat("old\r\n", 50_000)+strings.Repeat("new\r\n", 103))
	equal(t, "screen", sketch(term), strings.Repeat("new|", 99)+"new/new|new|new")
	equal(t, "the oldest line's number", term.Picture().First, 50_000)
}

func TestAlternateScreen(t *testing.T) {
	checkScreens(t, map[string]screenCase{
		"starts blank and hides the scrollback": {fourRows + "\n\x1b[?1049hx", "/|||" + " x", 2, 3},
		"1049 gives back text and cursor":       {"ab\x1b[?1049h\x1b[3;3Hx\x1b[?1049l", "/ab", 2, 0},
		"47 leaves the cursor":                  {"ab\x1b[?47h\x1b[3;3H\x1b[?47l", "/ab", 2, 2},
		"feeds no scrollback":                   {"\x1b[?1049h" + fourRows + "\n\n\x1b[?1049l", "/", 0, 0},
		"has a saved cursor of its own":         {"ab\x1b[?1049h\x1b[4H\x1b7\x1b[?1049l", "/ab", 2, 0},
	})
}

func TestEditing(t *testing.T) {
	checkScreens(t, map[string]screenCase{
		"the last column waits to wrap":       {"abcdef\r\ng", "/abcdef|g", 1, 1},
		"EL keeps a full row's last cell":     {"abcdef\x1b[K", "/abcdef", 5, 0},
		"without wrapping the last cell wins": {"\x1b[?7labcdefgh", "/abcdeh", 5, 0},
		"reverse wrap":                        {"\x1b[?45habcdefg\b\b", "/abcdef|g", 5, 0},
		"selective erase":                     {"a\x1b[1\"qb\x1b[0\"qc\x1b[?2K", "/ b", 3, 0},
		"line drawing":                        {"\x1b(0lq\x1b(Bq\x1b)0\x0ek\x0fk", "/┌─q┐k", 5, 0},
		"REP wraps":                           {"漢\x1b[4b", "/漢漢漢|漢漢", 4, 1},
		"REP inserts":                         {"ab\r\x1b[4hx\x1b[2b", "/xxxab", 3, 0},
		"bad UTF-8 is replaced":               {"\xe6\xbca\xff", "/\ufffd\ufffda\ufffd", 4, 0},
		"CAN abandons a sequence":             {"\x1b[3\x18C\x1b]2;\x18D", "/CD", 2, 0},
	})
}

func TestClusters(t *testing.T) {
	const arrow, flag, coder, han = "\u27a1\ufe0f", "🇯🇵", "👩\u200d💻", "\u1112\u1161\u11ab"
	cases := map[string]screenCase{
		"flags pair up":                       {flag + flag + "x", "/" + flag + flag + "x", 5, 0},
		"a mark takes no column":              {"e\u0301x", "/e\u0301x", 2, 0},
		"a mark joins the last column":        {"abcdee\u0301x", "/abcdee\u0301|x", 1, 1},
		"a mark joins across SGR":             {"e\x1b[1m\u0301", "/e\u0301", 1, 0},
		"a mark on nothing is dropped":        {"\u0301x", "/x", 1, 0},
		"marks stop at 64 bytes":              {"e" + strings.Repeat("\u0301", 99), "/e" + strings.Repeat("\u0301", 31), 1, 0},
		"a syllable takes a final consonant":  {"하\u11abx", "/하\u11abx", 3, 0},
		"growing in insert mode takes one":    {"ab\r\x1b[4h" + arrow, "/" + arrow + "ab", 2, 0},
		"no room to grow without wrapping":    {"\x1b[?7labcde" + arrow, "/abcde" + arrow, 5, 0},
		"overwriting a half blanks the other": {"漢字\x1b[2Gab", "/ ab", 3, 0},
	}
	for _, wide := range []string{arrow, flag, coder, han, "👍🏽", "1\ufe0f\u20e3", "漢"} {
		cases[wide+" takes two columns"] = screenCase{wide + "x", "/" + wide + "x", 3, 0}
		cases[wide+" fits the last two"] = screenCase{"abcd" + wide + "x", "/abcd" + wide + "|x", 1, 1}
		cases[wide+" wraps whole"] = screenCase{"abcde" + wide + "x", "/abcde|" + wide + "x", 3, 1}
	}
	checkScreens(t, cases)
}

func TestSGR(t *testing.T) {
	red, rgb := vt.Indexed(1), vt.Direct(0x010203)
	for params, want := range map[string]struct {
		style     vt.Style
		underline vt.Color
	}{
		"1;2;3;5;7;8;9;53":                           {style: vt.NewStyle(0, 0, vt.Bold|vt.Faint|vt.Italic|vt.Blink|vt.Inverse|vt.Hidden|vt.Strike|vt.Overline)},
		"1;2;3;4;6;7;8;9;53;22;23;24;25;27;28;29;55": {},
		"31;1;":                           {},
		"31;102":                          {style: vt.NewStyle(red, vt.Indexed(10), 0)},
		"38;5;1;48;2;1;2;3;1":             {style: vt.NewStyle(red, rgb, vt.Bold)},
		"38:2::1:2:3;48:5:1":              {style: vt.NewStyle(rgb, red, 0)},
		"38:2:1:2:3":                      {style: vt.NewStyle(rgb, 0, 0)},
		"31;38;2;1":                       {style: vt.NewStyle(red, 0, 0)},
		"21":                              {style: vt.NewStyle(0, 0, 2*vt.Underline)},
		"4:3;58:2::1:2:3":                 {vt.NewStyle(0, 0, 3*vt.Underline), rgb},
		"4;58;5;1":                        {vt.NewStyle(0, 0, vt.Underline), red},
		"4:3;58:5:1;4:0;59;999":           {},
		"1" + strings.Repeat(";0;31", 30): {style: vt.NewStyle(red, 0, 0)},
	} {
		for _, row := range vttest.Terminal(6, 1, "\x1b["+params+"mx").Lines(0, 1) {
			equal(t, params, row.Cell(0).Style, want.style)
			equal(t, params, row.Extra(row.Cell(0)).UnderlineColor, want.underline)
		}
	}
}

func TestSynchronizedFrameIsNeverSeenHalfDrawn(t *testing.T) {
	term := vttest.Terminal(6, 4, fourRows)
	before := state(term)
	for _, b := range []byte("\x1b[?2026h\r\ne\r\nf\x1b[?2026h\x1b[Hx\x1b[?25l\x1b[?1049hy\x1b[?1049l\x1b[?2026") {
		term.Write([]byte{b})
		tidy(term)
		sameLines(t, state(term), before)
	}
	first := term.OpenFrame()
	term.Write([]byte("l\x1b[?2026h\x1b[2J"))
	equal(t, "the frame between", sketch(term), "a|b/x|d|e|f")
	equal(t, "a new frame is open", term.OpenFrame() > first, true)
	term.EndFrame()
	equal(t, "a frame that was ended for the program", sketch(term), "a|b/")
	equal(t, "open frame", term.OpenFrame(), 0)
}

func TestResetModesUndoesWhatAKilledProgramLeft(t *testing.T) {
	term := vttest.Terminal(6, 4, "ab\x1b[?1049;1003;1006;2004;1;2026h\x1b[?25l\x1b[>7u\x1b[2;3r\x1b[5 q\x1b[41m\x1b(0")
	term.ResetModes()
	term.Write([]byte(fourRows + "\n"))
	sameLines(t, state(term), state(vttest.Terminal(6, 4, "ab"+fourRows+"\n")))
	equal(t, "paste", term.BracketedPaste(), false)
}
