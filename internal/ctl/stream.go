package ctl

import (
	"fmt"
	"slices"
	"time"

	"roost/internal/wire"
)

// eventSource finds the server whose events describe the tabs. That is the
// session where a window names one, as a window's socket goes with the window.
// The identity is that of the socket which was chosen first.
func (a *app) eventSource(deadline time.Time) (*server, wire.Identity, error) {
	s, err := a.connectDirect()
	if err != nil {
		return nil, wire.Identity{}, err
	}
	s.deadline = deadline
	identity, err := s.identify()
	if identity.LocalSessionSocket != "" {
		s.close()
		s = &server{socket: identity.LocalSessionSocket, deadline: deadline}
	}
	return s, identity, err
}

// stream is a subscription: every commit of one process, in order.
type stream struct {
	client    *wire.Client
	sessionID string
	revision  uint64 // of the last commit that was read
}

// subscribe takes over the connection of s.
func subscribe(s *server, params wire.SubscribeParams) (*stream, error) {
	ack, err := wire.EventsSubscribe.Call(s, params)
	if err != nil {
		s.close()
		return nil, err
	}
	client := s.client
	s.client = nil
	client.SetDeadline(time.Time{})
	return &stream{client, ack.SessionID, ack.Revision}, nil
}

// next fails with [wire.ErrConnection] if the stream is cut or skips a commit.
func (s *stream) next() (wire.Push, error) {
	push, err := s.client.Next()
	switch {
	case err != nil:
		return push, fmt.Errorf("lost the event stream: %w", err)
	case push.Terminal():
		return push, nil
	case push.Revision != s.revision+1:
		return push, lostf("the event stream skipped from revision %d to %d", s.revision, push.Revision)
	}
	s.revision = push.Revision
	return push, nil
}

// lost is a [wire.ErrConnection] that the client found out for itself.
type lost string

func lostf(format string, args ...any) error { return lost(fmt.Sprintf(format, args...)) }

func (e lost) Error() string { return string(e) }
func (e lost) Unwrap() error { return wire.ErrConnection }

// namesTab reports whether the event is about the tab.
func namesTab(event wire.Event, tab wire.ID) bool {
	data, err := decode[struct {
		TabID  wire.ID   `json:"tab_id"`
		TabIDs []wire.ID `json:"tab_ids"`
		Tab    struct {
			ID wire.ID `json:"id"`
		} `json:"tab"`
	}](event.Data)
	return err == nil && tab != 0 && (data.TabID == tab || data.Tab.ID == tab || slices.Contains(data.TabIDs, tab))
}
