package session

import (
	"encoding/json"
	"io"
	"slices"

	"roost/internal/sys"
	"roost/internal/wire"
)

// What is kept for subscribers that resume.
const (
	maxReplayCommits = 1024
	maxReplayBytes   = 4 << 20
)

// eventLog numbers commits and hands their events out. It is under the session's lock.
type eventLog struct {
	revision    uint64
	replay      [][]byte // the lines of the latest commits, oldest first
	replayBytes int
	subscribers []*sys.Outbox
}

func line[T wire.Batch | wire.Event | wire.Response](value T) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // these types always marshal
	}
	return append(data, '\n')
}

func (l *eventLog) publish(events []wire.Event) {
	l.revision++
	batch := wire.Batch{Revision: l.revision, Events: append([]wire.Event{}, events...)}
	live := line(batch)
	for _, subscriber := range l.subscribers {
		subscriber.Send(live)
	}
	kept := live
	if batch.Events = slices.DeleteFunc(batch.Events, wire.Event.Fleeting); len(batch.Events) < len(events) {
		kept = line(batch)
	}
	l.replay, l.replayBytes = append(l.replay, kept), l.replayBytes+len(kept)
	for len(l.replay) > maxReplayCommits || l.replayBytes > maxReplayBytes {
		l.replayBytes -= len(l.replay[0])
		l.replay[0], l.replay = nil, l.replay[1:]
	}
}

// end sends every subscriber its last line.
func (l *eventLog) end() {
	last := line(wire.SessionStopping.Event(wire.StreamEnd{Reason: "stop"}))
	for _, subscriber := range l.subscribers {
		subscriber.Send(last)
		go subscriber.Finish(flushPatience)
	}
	l.subscribers = nil
}

// since returns the lines that a subscriber has missed.
func (s *Session) since(p wire.SubscribeParams) ([][]byte, error) {
	l := &s.events
	switch {
	case p.TabIDFilter != 0:
		return nil, wire.Errorf(wire.InvalidParam, `tab_id_filter must be "0": filter the events yourself`)
	case s.stopping:
		return nil, errStopping
	case p.FromRevision == nil:
		return nil, nil
	case p.SessionID == "":
		return nil, wire.Errorf(wire.InvalidParam, "from_revision needs the session_id that it came from")
	case p.SessionID != s.id:
		return nil, wire.Errorf(wire.SessionMismatch, "this is session %s, and revisions start again with each", s.id)
	case *p.FromRevision > l.revision:
		return nil, wire.Errorf(wire.RevisionAhead, "the latest revision is %d", l.revision)
	case l.revision-*p.FromRevision > uint64(len(l.replay)):
		return nil, wire.Errorf(wire.ReplayExpired, "events are kept only from revision %d", l.revision-uint64(len(l.replay)))
	}
	return l.replay[len(l.replay)-int(l.revision-*p.FromRevision):], nil
}

func (s *Session) subscribe(c *call, p wire.SubscribeParams) (wire.SubscribeResult, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	missed, err := s.since(p)
	result := wire.SubscribeResult{Revision: s.events.revision - uint64(len(missed)), SessionID: s.id}
	if err != nil {
		return result, err
	}
	out, err := stream(c, result, func(out *sys.Outbox, input io.Reader) {
		_, _ = io.Copy(io.Discard, input)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.events.subscribers = slices.DeleteFunc(s.events.subscribers, func(other *sys.Outbox) bool { return other == out })
	})
	if err != nil {
		return result, err
	}
	out.Send(slices.Concat(missed...))
	s.events.subscribers = append(s.events.subscribers, out)
	return result, nil
}
