package protocol_test

import (
	"runtime"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestATerminalIsAtMost1000By1000(t *testing.T) {
	s := start(t)
	for _, size := range [][2]int{{1001, 10}, {10, 1001}, {-1, 10}} {
		refused(s.Conn, wire.TabOpen, wire.TabOpenParams{Cols: size[0], Rows: size[1]}, wire.InvalidParam)
		refused(s.Conn, wire.TabResize, wire.TabResizeParams{TabID: s.tab, Cols: size[0], Rows: size[1]}, wire.InvalidParam)
	}
	refused(s.Conn, wire.TabResize, wire.TabResizeParams{TabID: s.tab}, wire.InvalidParam)
	roosttest.Equal(t, "rows", len(s.dump(s.open(wire.TabOpenParams{Cols: 1000, Rows: 1000}).ID, 0).RowsText), 1000)
}

func TestAnEscapeSequenceIsCutAt1MiB(t *testing.T) {
	s := start(t)
	s.Feed(s.tab, osc("9;"+strings.Repeat("x", 3<<20))+"after")
	roosttest.Equal(t, "the screen", s.Lines(s.tab), []string{"after"})
	if kept := len(roosttest.Matching(wire.NotificationFired, s.news())[0].Title); kept > 1<<20 || kept < 1<<20-16 {
		t.Errorf("%d bytes of the sequence were kept", kept)
	}
}

func TestInputForAProgramThatDoesNotReadIsBounded(t *testing.T) {
	s := start(t)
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
	s := start(t)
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
	s := start(t)
	for range 999 {
		s.open(wire.TabOpenParams{Cols: 10, Rows: 2})
	}
	refused(s.Conn, wire.TabOpen, wire.TabOpenParams{}, wire.TooLarge)
	s.home.Ctl("session", "upgrade")
	roosttest.Equal(t, "programs reaped", len(roosttest.Must(s.Conn, wire.SessionStop, wire.Empty{}).Reaped), 1000)
}
