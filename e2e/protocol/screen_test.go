package protocol_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestDumpShowsRowsCursorAndTheNearestScrollback(t *testing.T) {
	s := start(t)
	tab := s.open(wire.TabOpenParams{Cols: 10, Rows: 3}).ID
	s.Feed(tab, "1\r\n2\r\n\r\n4   \r\n5\r\nsix")
	want := wire.TabDumpResult{Cols: 10, Rows: 3, Cursor: &wire.Cursor{Row: 2, Col: 3, Visible: true}, RowsText: []string{"4", "5", "six"}, ScrollbackRows: 3}
	roosttest.Equal(t, "without scrollback", s.dump(tab, 0), want)
	want.ScrollbackText = []string{"2", ""}
	roosttest.Equal(t, "with two rows", s.dump(tab, 2), want)
	s.Feed(tab, "\x1b[?1049h")
	roosttest.Equal(t, "history on the alternate screen", s.dump(tab, 5).ScrollbackRows, 0)
	s.Feed(tab, "\x1b[?1049l"+strings.Repeat("x\r\n", 12_000))
	roosttest.Equal(t, "rows of the longest dump", len(s.dump(tab, 1<<62).ScrollbackText), 10_000)
}

func TestResizeReachesTheProgramAndTheScreen(t *testing.T) {
	s := start(t)
	tab := s.Open("sh", "-c", "read line; stty size; cat")
	roosttest.Must(s.Conn, wire.TabResize, wire.TabResizeParams{TabID: tab, Cols: 50, Rows: 12})
	s.Type(tab, "\r")
	s.WaitText(tab, "12 50")
	roosttest.Equal(t, "rows", len(s.dump(tab, 0).RowsText), 12)
}

func TestALargeWriteArrivesWholeAndInOrder(t *testing.T) {
	s := start(t)
	var data []byte
	for i := 0; len(data) < 1<<20; i++ {
		data = fmt.Appendf(data, "%d\x00\x03\xff\r", i)
	}
	tab := s.Open("sh", "-c", fmt.Sprintf("stty raw -echo; echo ready; head -c %d | %s; cat", len(data), roosttest.Need(t, "sha256sum")))
	s.WaitText(tab, "ready")
	for part := range slices.Chunk(data, 300_000) {
		s.Type(tab, string(part))
	}
	s.WaitText(tab, fmt.Sprintf("%x", sha256.Sum256(data)))
}

func TestQueriesAreAnsweredOnceWithTheThemeThatWasSet(t *testing.T) {
	s := start(t)
	s.Feed(s.tab, "ab\x1b[6n")
	kept := roosttest.Must(s.Conn, wire.TabCapturePTYInput, wire.TabCaptureParams{TabID: s.tab})
	roosttest.Equal(t, "the reply", string(kept.Data), "\x1b[1;3R")
	roosttest.Equal(t, "the reply, drained", s.Sent(s.tab), "\x1b[1;3R")
	roosttest.Equal(t, "what is left", s.Sent(s.tab), "")

	colors := wire.ThemeColors{Foreground: "#112233", Background: "#fafbfc", Cursor: "#000000", Palette: []string{"#abcdef"}}
	refused(s.Conn, wire.SessionSetTheme, wire.SetThemeParams{Colors: colors}, wire.InvalidParam)
	colors.Palette = slices.Repeat([]string{"#abcdef"}, 256)
	roosttest.Equal(t, "tabs recoloured", roosttest.Must(s.Conn, wire.SessionSetTheme, wire.SetThemeParams{Colors: colors}).Tabs, 1)
	later := s.openIn(s.project)
	s.Feed(later, "\x1b[1;3;31mA\x1b[0;7mB")
	cells := roosttest.Must(s.Conn, wire.TabDumpResolved, wire.TabParams{TabID: later}).Cells
	roosttest.Equal(t, "cells", cells[:3], []wire.ResolvedCell{
		{Col: 0, Text: "A", Fg: "#abcdef", Bg: "#fafbfc", Bold: true, Italic: true},
		{Col: 1, Text: "B", Fg: "#fafbfc", Bg: "#112233", HasExplicitBg: true, Inverse: true},
		{Col: 2, Text: " ", Fg: "#112233", Bg: "#fafbfc"},
	})
	for _, tab := range []wire.ID{s.tab, later} {
		s.Feed(tab, osc("11;?"))
		roosttest.Equal(t, "the background", s.Sent(tab), osc("11;rgb:fafa/fbfb/fcfc"))
	}
}

func TestARegionAtTheTopFeedsTheScrollback(t *testing.T) {
	s := start(t)
	tab := s.open(wire.TabOpenParams{Rows: 4, Argv: []string{"sh", "-c", `printf '\033[4;1Hinput\033[1;2r1\n2\n3\n4\n5'; cat`}}).ID
	s.WaitText(tab, "5")
	roosttest.Equal(t, "lines", s.Lines(tab), []string{"1", "2", "3", "4", "5", "", "input"})
	s.Feed(tab, "\x1b[2;3r\x1b[3;1H\n\n\n")
	roosttest.Equal(t, "history after a lower region has scrolled", s.dump(tab, 0).ScrollbackRows, 3)
}

func TestSynchronizedFramesAreNeverSeenHalfDrawn(t *testing.T) {
	s := start(t)
	const cols, rows = 200, 60
	var frames strings.Builder
	for _, letter := range "abc" {
		frames.WriteString("\x1b[?2026h\x1b[2J\x1b[H")
		for cell := range cols * rows { // 8 bytes each, so 96 KB
			fmt.Fprintf(&frames, "\x1b[3%d;1m%c", cell%8, letter)
		}
		frames.WriteString("\x1b[?2026l")
	}
	script := fmt.Sprintf("while :; do cat %s; done", s.home.Write("frames", frames.String()))
	tab := s.open(wire.TabOpenParams{Cols: cols, Rows: rows, Argv: []string{"sh", "-c", script}}).ID
	s.WaitText(tab, strings.Repeat("c", cols))
	for changes, last := 0, ""; changes < 100; {
		screen := strings.Join(s.dump(tab, 0).RowsText, "")
		if screen == "" || screen != strings.Repeat(screen[:1], cols*rows) {
			t.Fatalf("half a frame:\n%s", screen)
		}
		if screen != last {
			changes, last = changes+1, screen
		}
	}
}

func TestAFrameThatNeverEndsDoesNotFreezeTheTab(t *testing.T) {
	t.Parallel()
	s := start(t)
	tab := s.Open("sh", "-c", `printf '\033[?2026hunended'; cat`)
	s.WaitText(tab, "unended")
	s.Type(tab, " and alive")
	s.WaitText(tab, "unended and alive")
}

func TestEitherHalfOfAWideCharacterLocatesBoth(t *testing.T) {
	s := start(t)
	s.Feed(s.tab, "a漢b")
	for col, want := range [][2]int{{0, 0}, {1, 2}, {1, 2}, {3, 3}, {4, 4}} {
		found := roosttest.Must(s.Conn, wire.TabLocate, wire.TabLocateParams{TabID: s.tab, Target: wire.TargetCharacter, From: wire.Position{Col: col}})
		roosttest.Equal(t, "its columns", [2]int{found.Start.Col, found.End.Col}, want)
	}
}
