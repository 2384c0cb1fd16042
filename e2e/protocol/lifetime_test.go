package protocol_test

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestStopRefusesChangesAndReportsHowProgramsEnded(t *testing.T) {
	t.Parallel()
	s := start(t)
	stubborn := s.Open("sh", "-c", "trap '' HUP; echo ready; exec sleep 600")
	s.WaitText(stubborn, "ready")
	s.news()
	stopper, reports := s.home.Dial(), make(chan wire.ReapReport, 1)
	go func() {
		report, _ := wire.SessionStop.Call(stopper, wire.Empty{})
		reports <- report
	}()
	push, err := s.events.Next()
	roosttest.Equal(t, "the last line", []any{push.Event, err}, []any{wire.SessionStopping.Event(wire.StreamEnd{Reason: "stop"}), nil})

	// The stubborn program holds the stop up meanwhile.
	refused(s.Conn, wire.TabOpen, wire.TabOpenParams{}, wire.ShuttingDown)
	refused(s.Conn, wire.TabWrite, wire.TabDataParams{TabID: s.tab, Data: []byte("x")}, wire.ShuttingDown)
	refused(s.Conn, wire.EventsSubscribe, wire.SubscribeParams{}, wire.ShuttingDown)
	roosttest.Equal(t, "the report", <-reports, wire.ReapReport{Reaped: []wire.ID{s.tab}, Killed: []wire.ID{stubborn}, Abandoned: []wire.ID{}})
	if _, err := os.Stat(s.home.Socket()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the socket outlasts the stop: %v", err)
	}
}

func TestAStartDuringAStopGetsANewSession(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.WaitText(s.Open("sh", "-c", "trap '' HUP; echo ready; exec sleep 600"), "ready")
	s.news()
	s.raw().send(`{"id":"1","op":"session.stop"}` + "\n")
	push, _ := s.events.Next()
	roosttest.Equal(t, "the stream has ended", push.Terminal(), true)
	s.home.Start().Open()
}

func TestSessionsStartedTogetherEndUpAsOne(t *testing.T) {
	h := roosttest.NewHome(t)
	outputs := make([]string, 8)
	var starters sync.WaitGroup
	for i := range outputs {
		starters.Go(func() {
			out, _ := h.Command("roostctl", "session", "start").CombinedOutput()
			outputs[i] = string(out)
		})
	}
	starters.Wait()
	c, started := h.Dial(), 0
	for _, out := range outputs {
		lines := strings.Split(out, "\n")
		if !slices.Contains(lines, "session_id="+roosttest.Must(c, wire.SessionIdentify, wire.Empty{}).SessionID) {
			t.Errorf("a start reached no session, or another:\n%s", out)
		} else if lines[0] == "started" {
			started++
		}
	}
	roosttest.Equal(t, "sessions started", started, 1)
	roosttest.Equal(t, "tabs", len(c.Projects()[0].Tabs), 1)
}
