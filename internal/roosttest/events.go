package roosttest

import (
	"roost/internal/wire"
)

// Events is a subscription, which is read up to a revision instead of for a time.
type Events struct {
	*Conn
	wire.SubscribeResult
}

// Subscribe follows the session's events from now on.
func (h *Home) Subscribe() *Events {
	h.T.Helper()
	c := h.Dial()
	return &Events{c, Must(c, wire.EventsSubscribe, wire.SubscribeParams{})}
}

// Batch reads the next commit, whose revision must follow the last.
func (e *Events) Batch() []wire.Event {
	e.T.Helper()
	push, err := e.Next()
	if e.Revision++; err != nil || push.Revision != e.Revision {
		e.T.Fatalf("want revision %d, have %+v, %v", e.Revision, push, err)
	}
	return push.Events
}

// Since returns the events that have not been read, up to the latest commit.
func (e *Events) Since(c *Conn) (events []wire.Event) {
	e.T.Helper()
	for latest := Must(c, wire.TabList, wire.Empty{}).Revision; e.Revision < latest; {
		events = append(events, e.Batch()...)
	}
	return events
}

// Matching returns the data of the events of one topic.
func Matching[D any](topic wire.Topic[D], events []wire.Event) (matched []D) {
	for _, event := range events {
		if data, ok := topic.Match(event); ok {
			matched = append(matched, data)
		}
	}
	return matched
}
