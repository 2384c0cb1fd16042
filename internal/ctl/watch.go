package ctl

import (
	"errors"
	"time"

	"roost/internal/agent"
	"roost/internal/wire"
)

const (
	// A client that dials as a session dies can lose the new connection too.
	watchAttempts   = 4
	watchRetryPause = 25 * time.Millisecond
)

// tabWatch follows one tab through every state that it passes: a subscription,
// fenced by a snapshot that is taken after it, and mended when it breaks.
type tabWatch struct {
	// calls is free for the caller's own ops. Its deadline bounds the watch's too.
	calls *server
	tab   wire.ID
	state agent.State
	gone  bool

	sessionID string
	revision  uint64       // the last commit that state or pending accounts for
	pending   []wire.Event // the rest of that commit
	pushes    <-chan delivery
	openedAt  time.Time
}

type delivery struct {
	push wire.Push
	err  error
}

func watchTab(calls *server, tab wire.ID) (*tabWatch, error) {
	w := &tabWatch{calls: calls, tab: tab}
	return w, w.open()
}

// advance returns when something has happened to the tab, or at the given time.
// It never passes over more than one change of state.
func (w *tabWatch) advance(until time.Time) error {
	timer := time.NewTimer(time.Until(until))
	defer timer.Stop()
	for !w.applyPending() {
		select {
		case <-timer.C:
			return nil
		case got := <-w.pushes:
			if got.err != nil {
				return w.mend(got.err)
			}
			if got.push.Terminal() {
				end, _ := wire.SessionStopping.Match(got.push.Event)
				return fail(codeConnection, "the session is stopping (%s: %s)", got.push.Name, end.Reason)
			}
			if got.push.Revision > w.revision { // else the snapshot holds it
				w.revision, w.pending = got.push.Revision, got.push.Events
			}
		}
	}
	return nil
}

// applyPending applies the next event about the tab, and reports whether there was one.
func (w *tabWatch) applyPending() bool {
	for len(w.pending) > 0 {
		event := w.pending[0]
		w.pending = w.pending[1:]
		if !namesTab(event, w.tab) {
			continue
		}
		if change, ok := wire.TabStateChanged.Match(event); ok {
			w.state = change.State
		}
		w.gone = w.gone || event.Name == wire.TabClosed.Name
		return true
	}
	return false
}

// mend replaces a stream that was cut. Tab ids outlast a session's process, so
// the watch carries on whichever process answers.
func (w *tabWatch) mend(cause error) error {
	w.calls.close()
	if !errors.Is(cause, wire.ErrConnection) {
		return cause
	}
	time.Sleep(watchRetryPause - time.Since(w.openedAt)) // a server that cuts every stream must not make us spin
	err := w.open()
	if _, late := errors.AsType[overdue](err); err == nil || late {
		return err
	}
	return fail(codeConnection, "%v, and cannot subscribe again: %v", cause, err)
}

func (w *tabWatch) open() error {
	w.openedAt = time.Now()
	for attempt := 1; ; attempt++ {
		err := w.resumeOrFence()
		if !errors.Is(err, wire.ErrConnection) || nothingListens(err) || attempt == watchAttempts {
			return err
		}
		w.calls.close()
		time.Sleep(watchRetryPause)
	}
}

func (w *tabWatch) resumeOrFence() error {
	source := &server{socket: w.calls.socket, deadline: w.calls.deadline}
	if w.sessionID != "" {
		// A replay shows the states that a snapshot would hide.
		events, err := subscribe(source, wire.SubscribeParams{FromRevision: &w.revision, SessionID: w.sessionID})
		if err == nil {
			w.follow(events)
		}
		if refused := wire.CodeOf(err) != ""; !refused {
			return err
		}
	}
	events, err := subscribe(source, wire.SubscribeParams{})
	if err != nil {
		return err
	}
	if err := w.fence(events); err != nil {
		_ = events.client.Close()
		return err
	}
	w.follow(events)
	return nil
}

// fence takes the snapshot from which the stream carries on.
func (w *tabWatch) fence(events *stream) error {
	identity, err := wire.SessionIdentify.Call(w.calls, wire.Empty{})
	if err != nil {
		return err
	}
	snapshot, err := wire.TabList.Call(w.calls, wire.Empty{})
	if err != nil {
		return err
	}
	if identity.SessionID != events.sessionID || snapshot.Revision < events.revision {
		return lostf("the session restarted between the subscription and the snapshot")
	}
	w.sessionID, w.revision = events.sessionID, snapshot.Revision
	if tab := snapshot.Tab(w.tab); tab != nil {
		w.state = tab.State
	} else {
		w.gone = true
	}
	return nil
}

// follow reads in the background, since a read that times out can lose half a line.
func (w *tabWatch) follow(events *stream) {
	pushes := make(chan delivery)
	w.pushes = pushes
	go func() {
		defer events.client.Close()
		for {
			push, err := events.next()
			pushes <- delivery{push, err}
			if err != nil {
				return
			}
		}
	}()
}
