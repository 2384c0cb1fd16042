package protocol_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

// startCapped starts a session under a cap on memory and time, after writing
// files by name and content. Hitting the cap breaks the test's connections.
func startCapped(t *testing.T, files ...string) session {
	h := roosttest.NewHome(t)
	for file := range slices.Chunk(files, 2) {
		h.Write(file[0], file[1])
	}
	h.Env = append(h.Env, "SHELL=/bin/cat")
	roosttest.Equal(t, "starting", h.Capped("roostctl", "session", "start").Run(), nil)
	return attach(h, h.Dial())
}

func TestATerminalIsAtMost1000By1000(t *testing.T) {
	s := startCapped(t)
	for _, size := range [][2]int{{1001, 10}, {10, 1001}, {-1, 10}} {
		refused(s.Conn, wire.TabOpen, wire.TabOpenParams{Cols: size[0], Rows: size[1]}, wire.InvalidParam)
		refused(s.Conn, wire.TabResize, wire.TabResizeParams{TabID: s.tab, Cols: size[0], Rows: size[1]}, wire.InvalidParam)
	}
	refused(s.Conn, wire.TabResize, wire.TabResizeParams{TabID: s.tab}, wire.InvalidParam)
	roosttest.Equal(t, "rows", len(s.dump(s.open(wire.TabOpenParams{Cols: 1000, Rows: 1000}).ID, 0).RowsText), 1000)
}

func TestAnEscapeSequenceIsCutAt1MiB(t *testing.T) {
	s := startCapped(t)
	s.Feed(s.tab, osc("9;"+strings.Repeat("x", 3<<20))+"after")
	roosttest.Equal(t, "the screen", s.Lines(s.tab), []string{"after"})
	if kept := len(roosttest.Matching(wire.NotificationFired, s.news())[0].Title); kept > 1<<20 || kept < 1<<20-16 {
		t.Errorf("%d bytes of the sequence were kept", kept)
	}
}

func TestInputForAProgramThatDoesNotReadIsBounded(t *testing.T) {
	s := startCapped(t)
	tab := s.Open("sh", "-c", "stty raw -echo; echo ready; exec sleep 600")
	s.WaitText(tab, "ready")
	chunk := strings.Repeat("x", 4<<20)
	for range 4 {
		s.Type(tab, chunk)
	}
	refused(s.Conn, wire.TabWrite, wire.TabDataParams{TabID: tab, Data: []byte(chunk)}, wire.TooLarge)
	s.close(tab)
}

func TestNamesAndAgentRecordsAreBounded(t *testing.T) {
	s := startCapped(t)
	long := strings.Repeat("x", 4097)
	refused(s.Conn, wire.ProjectCreate, wire.ProjectCreateParams{Name: long}, wire.InvalidParam)
	refused(s.Conn, wire.ProjectRename, wire.ProjectName{ProjectID: s.project, Name: long}, wire.InvalidParam)
	refused(s.Conn, wire.TabSetTitle, wire.TabSetTitleParams{TabID: s.tab, Title: long}, wire.InvalidParam)
	refused(s.Conn, wire.TabAgentReport, s.claim("bot", strings.Repeat(long, 16)), wire.TooLarge)
	s.expect()
}

func TestAFullSessionRefusesATabAndStillUpgradesAndStops(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("macOS has fewer than 1,000 PTYs")
	}
	s := startCapped(t)
	for range 999 {
		s.open(wire.TabOpenParams{Cols: 10, Rows: 2})
	}
	refused(s.Conn, wire.TabOpen, wire.TabOpenParams{}, wire.TooLarge)
	s.home.Ctl("session", "upgrade")
	roosttest.Equal(t, "programs reaped", len(roosttest.Must(s.Conn, wire.SessionStop, wire.Empty{}).Reaped), 1000)
}

func TestTheLargestTerminalCanBeFilledAndRead(t *testing.T) {
	s := startCapped(t)
	tab := s.open(wire.TabOpenParams{Cols: 1000, Rows: 1000}).ID
	for range 2 {
		s.Feed(tab, strings.Repeat("\x1b[31me\u0301\x1b[32mx", 500_000))
	}
	roosttest.Equal(t, "lines", len(s.Lines(tab)), 2000)
	s.news()
}

func TestPromptsAsksAndSegmentsAreBounded(t *testing.T) {
	s := startCapped(t)
	refused(s.Conn, wire.TabPrompt, wire.TabPromptParams{TabID: s.tab, Text: strings.Repeat("x", 4<<20+1)}, wire.TooLarge)
	long := strings.Repeat("x", 64<<10+1)
	refused(s.Conn, wire.TabOpen, wire.TabOpenParams{Command: long}, wire.TooLarge)
	ask := wire.AskPostParams{Source: "s", Title: "t", Body: long, Choices: []string{"yes"}, Quiet: true}
	refused(s.Conn, wire.AskPost, ask, wire.TooLarge)
	ask.Body = long[:60<<10]
	var last wire.AskRef
	for range 1000 {
		last = roosttest.Must(s.Conn, wire.AskPost, ask)
	}
	refused(s.Conn, wire.AskPost, ask, wire.TooLarge)
	refused(s.Conn, wire.AskAnswer, wire.AskAnswerParams{ID: last.ID, Choice: "yes", Note: long}, wire.TooLarge)
	roosttest.Must(s.Conn, wire.AskWithdraw, last)
	for i := range 64 {
		roosttest.Must(s.Conn, wire.StatusBarSet, wire.SegmentParams{Segment: wire.Segment{ID: fmt.Sprint(i), Text: "x"}})
	}
	refused(s.Conn, wire.StatusBarSet, wire.SegmentParams{Segment: wire.Segment{ID: "more", Text: "x"}}, wire.TooLarge)
}

func TestSubscribersAreBounded(t *testing.T) {
	s := startCapped(t)
	for range 1999 {
		s.home.Subscribe()
	}
	refused(s.home.Dial(), wire.EventsSubscribe, wire.SubscribeParams{}, wire.TooLarge)
	s.rename("served still")
	s.expect("project.renamed")
}

func TestSettingsThatAreAllMistakesOrTooLargeStopNothing(t *testing.T) {
	for _, text := range []string{strings.Repeat("x\n", 1<<19), strings.Repeat("[a]\n", 1<<18), strings.Repeat("x", 1<<20+1)} {
		s := startCapped(t, ".config/roost/config.conf", text, ".config/roost/agents.conf", text, ".boo/recipes/r.json", text)
		roosttest.Must(s.Conn, wire.TabContext, wire.TabContextParams{TabID: s.tab})
		refused(s.Conn, wire.RecipeRun, wire.RecipeRunParams{Name: "r"}, wire.InvalidParam)
		s.news()
	}
}
