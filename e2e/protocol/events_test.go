package protocol_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func (s session) resumeFrom(revision uint64) wire.SubscribeParams {
	return wire.SubscribeParams{FromRevision: &revision, SessionID: s.events.SessionID}
}

func TestEverySubscriberSeesEveryCommitInOneOrder(t *testing.T) {
	s := start(t)
	other := s.home.Subscribe()
	var writers sync.WaitGroup
	for writer := range 4 {
		c := s.home.Dial()
		writers.Go(func() {
			for i := range 50 {
				if _, err := wire.ProjectRename.Call(c, wire.ProjectName{ProjectID: s.project, Name: fmt.Sprint(writer, " ", i)}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	renames := roosttest.Matching(wire.ProjectRenamed, s.news())
	roosttest.Equal(t, "renames", len(renames), 200)
	roosttest.Equal(t, "the other's renames", roosttest.Matching(wire.ProjectRenamed, other.Since(s.Conn)), renames)
	roosttest.Equal(t, "the last name", s.Projects()[0].Name, renames[199].Name)
}

func TestAResumedStreamReplaysAllButFleetingEvents(t *testing.T) {
	s := start(t)
	from := s.events.Revision
	s.rename("first")
	s.notify("fleeting")
	s.Feed(s.tab, "\a"+osc("52;c;aGk="))
	effects := roosttest.Matching(wire.TabEffect, s.expect("project.renamed", "tab.notification", "notification.fired", "tab.effect", "tab.effect"))
	roosttest.Equal(t, "effects", effects, []wire.Effect{{TabID: s.tab, Effect: "bell"}, {TabID: s.tab, Effect: "clipboard-write", Data: []byte("hi"), Target: "system"}})

	c := s.home.Dial()
	s.events = &roosttest.Events{Conn: c, SubscribeResult: roosttest.Must(c, wire.EventsSubscribe, s.resumeFrom(from))}
	roosttest.Equal(t, "the acknowledged revision", s.events.Revision, from)
	s.notify("live")
	s.expect("project.renamed", "tab.notification", "tab.notification", "notification.fired")
}

func TestARefusedResumeLeavesTheConnectionUsable(t *testing.T) {
	s := start(t)
	c, from := s.home.Dial(), s.events.Revision
	refused(c, wire.EventsSubscribe, wire.SubscribeParams{TabIDFilter: s.tab}, wire.InvalidParam)
	refused(c, wire.EventsSubscribe, wire.SubscribeParams{FromRevision: &from}, wire.InvalidParam)
	refused(c, wire.EventsSubscribe, wire.SubscribeParams{FromRevision: &from, SessionID: "another"}, wire.SessionMismatch)
	refused(c, wire.EventsSubscribe, s.resumeFrom(from+1), wire.RevisionAhead)
	for i := range 1025 {
		s.rename(fmt.Sprint(i))
	}
	refused(c, wire.EventsSubscribe, s.resumeFrom(from), wire.ReplayExpired)
	resumed := &roosttest.Events{Conn: c, SubscribeResult: roosttest.Must(c, wire.EventsSubscribe, s.resumeFrom(from+1))}
	roosttest.Equal(t, "events replayed", len(resumed.Since(s.Conn)), 1024)

	for range 100 { // far fewer than 1,024 commits, but more than 4 MiB
		roosttest.Must(s.Conn, wire.TabAgentReport, s.claim("big", strings.Repeat("x", 60_000)))
	}
	refused(s.home.Dial(), wire.EventsSubscribe, s.resumeFrom(resumed.Revision), wire.ReplayExpired)
}

func TestAStreamDiscardsInputAndEndsAtAHalfClose(t *testing.T) {
	s := start(t)
	r := s.raw()
	r.send(`{"id":"1","op":"events.subscribe","params":{"tab_id_filter":"0"}}` + "\n" + `{"id":"2","op":"session.stop"}` + "\n")
	r.expect("subscribe", "1", "")
	roosttest.Equal(t, "closing", r.CloseWrite(), nil)
	roosttest.Equal(t, "what follows", r.replies.Decode(new(wire.Response)), io.EOF)
	s.rename("still serving")
}

func TestClientsThatStopReadingHoldNothingUp(t *testing.T) {
	s := start(t)
	deaf := s.raw()
	deaf.send(strings.Repeat(fmt.Sprintf(`{"id":"1","op":"tab.dump_resolved","params":{"tab_id":"%s"}}`+"\n", s.tab), 20))
	// Each notification is an event of 100 KB, and the subscriber reads none.
	tab := s.Open("sh", "-c", `text=$(printf %0100000d 0); for i in $(seq 400); do printf '\033]9;x%s\007' $text; done; echo all printed; cat`)
	s.WaitText(tab, "all printed")
	s.Type(s.tab, "echoed")
	s.WaitText(s.tab, "echoed")

	for revision := s.events.Revision + 1; ; revision++ {
		push, err := s.events.Next()
		if errors.Is(err, wire.ErrConnection) && revision < roosttest.Must(s.Conn, wire.TabList, wire.Empty{}).Revision {
			return // it was cut off, with no label and after no gap
		} else if err != nil || push.Revision != revision {
			t.Fatalf("want revision %d, have %d and %v", revision, push.Revision, err)
		}
	}
}
