package window

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"roost/internal/frame"
	"roost/internal/remote"
	"roost/internal/wire"
)

// linkOf returns the link to the session that an id is from, or nil.
func (w *Window) linkOf(id wire.ID) *link { return w.linkTo(id.Host()) }

func (w *Window) linkTo(host int) *link {
	if i := slices.IndexFunc(w.links, func(l *link) bool { return l.number == host }); i >= 0 {
		return w.links[i]
	}
	return nil
}

// connected lists the links that have a stream, this machine's first.
func (w *Window) connected() []*link {
	return slices.DeleteFunc(slices.Clone(w.links), func(l *link) bool { return l.socket == nil })
}

// hostLabel names the host of an id, and is empty for this machine.
func (w *Window) hostLabel(id wire.ID) string {
	if l := w.linkOf(id); l != nil {
		return l.label
	}
	return ""
}

// route returns the link that the ids in params name or, if there are none, fallback.
func route[P any](w *Window, fallback *link, params P) (*link, error) {
	host, named, err := wire.HostOf(params)
	switch l := w.linkTo(host); {
	case err != nil:
		return nil, err
	case !named:
		return fallback, nil
	case l == nil:
		return nil, wire.Errorf(wire.NotFound, "there is no host %d", host)
	default:
		return l, nil
	}
}

func encode[P any](l *link, params P) (json.RawMessage, error) {
	if l.number == 0 {
		return json.Marshal(params)
	}
	return remote.Encode(params)
}

// navigating are the ops that select a tab, and so bring its host to the front.
// Nothing else does, nor does an op that is answered while the person types on:
// a host may not take the keys for itself.
var navigating = []string{
	wire.TabFocus.Name, wire.TabOpen.Name, wire.PaneSplit.Name, wire.AgentJump.Name, wire.AgentHandOver.Name,
	wire.GroupCreate.Name, wire.GroupSplit.Name,
}

// requestOn performs an op. It is called with the lock, and waits without it.
// Input waits too, so keys typed after a command go where the command leads.
func requestOn[P, R any](w *Window, l *link, op wire.Op[P, R], params P) (result R, err error) {
	if l, err = route(w, l, params); err != nil {
		return result, err
	}
	raw, err := encode(l, params)
	if err == nil {
		raw, err = w.exchange(l, op.Name, raw)
	}
	if err != nil {
		return result, err
	}
	if err := l.decode(raw, &result); err != nil {
		return *new(R), fmt.Errorf("reply to %s: %w", op.Name, err)
	}
	if slices.Contains(navigating, op.Name) {
		w.bringToFront(l)
	}
	return result, nil
}

var errAway = errors.New("the session is away; try again in a moment")

// patience is how long a call may wait, which for this machine's session is for ever.
func (w *Window) patience(l *link) <-chan time.Time {
	switch {
	case l.host == nil:
		return nil
	case w.keysWait:
		return time.After(remote.QuietAfter)
	}
	return time.After(5 * time.Minute)
}

func (w *Window) exchange(l *link, op string, params json.RawMessage) (json.RawMessage, error) {
	const mostWaiting = 2000
	away := func(how string) error {
		if l.host == nil {
			return errAway
		}
		return wire.Errorf(wire.HostUnavailable, "%s is not %s.", l.label, how)
	}
	if l.socket == nil {
		return nil, away("connected")
	} else if l.quiet() || l.host != nil && l.waiting >= mostWaiting {
		return nil, away("answering")
	}
	calls, overdue := l.calls, w.patience(l)
	request, reply := calls.Begin(op, params)
	if !l.send(request) {
		return nil, errAway
	}
	l.expect()
	l.waiting++
	var response wire.Response
	answered, how := false, "connected"
	w.unlocked(func() {
		select {
		case response, answered = <-reply:
		case <-overdue:
			how = "answering"
		}
	})
	if l.calls == calls {
		l.waiting--
	}
	if !answered {
		return nil, away(how)
	} else if response.Error != nil && l.host != nil {
		response.Error = remote.Refusal(response.Error)
	}
	return response.Outcome()
}

// callOn performs an op, and shows the person any refusal.
func callOn[P, R any](w *Window, l *link, op wire.Op[P, R], params P) (R, bool) {
	result, err := requestOn(w, l, op, params)
	if err != nil {
		w.warn(noticeAction, explain(err))
	}
	return result, err == nil
}

// explain is an error's text, less the code of a refusal.
func explain(err error) string { return wire.AsError(err).Message }

// laterOn performs an op in the background, and hands its result to then, under
// the lock. If the op fails the result is zero.
func laterOn[P, R any](w *Window, l *link, op wire.Op[P, R], params P, then func(R)) {
	w.spawn(func() {
		w.update(func() {
			result, _ := requestOn(w, l, op, params)
			then(result)
		})
	})
}

// tellOn performs an op without waiting to hear how it went.
func tellOn[P, R any](w *Window, l *link, op wire.Op[P, R], params P) {
	l, err := route(w, l, params)
	if err != nil {
		return
	}
	if raw, err := encode(l, params); err == nil {
		l.send(frame.JSON(frame.KindRequest, wire.Request{ID: "0", Op: op.Name, Params: raw}))
	}
}

// These four go to the host that the ids in params name or, with none, to the one in front.

func request[P, R any](w *Window, op wire.Op[P, R], params P) (R, error) {
	return requestOn(w, w.front, op, params)
}

func call[P, R any](w *Window, op wire.Op[P, R], params P) (R, bool) {
	return callOn(w, w.front, op, params)
}

func later[P, R any](w *Window, op wire.Op[P, R], params P, then func(R)) {
	laterOn(w, w.front, op, params, then)
}

func tell[P, R any](w *Window, op wire.Op[P, R], params P) { tellOn(w, w.front, op, params) }
