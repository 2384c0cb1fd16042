package window

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"sync"
	"time"

	"roost/internal/frame"
	"roost/internal/remote"
	"roost/internal/sys"
	"roost/internal/wire"
)

// windowKey lets a session tell this window's new stream from one that was lost.
var windowKey = sync.OnceValue(rand.Text)

// connectHost starts afresh. Only for a person does it start a session over
// SSH, or offer to install one.
func (w *Window) connectHost(l *link, byPerson bool) {
	h := l.host
	w.hangUp(l)
	ctx, cancel := context.WithCancel(context.Background())
	h.hangUp, l.sessionID = cancel, ""
	w.beginAttempt(l)
	if l.isSelf() {
		w.noteConnected(l)
		return
	}
	d := &dialer{w: w, l: l, ctx: ctx, target: h.Target, byPerson: byPerson, inputs: w.inputs()}
	w.spawn(d.run)
}

func (w *Window) beginAttempt(l *link) {
	l.host.generation++
	l.host.state, l.host.retry, w.stale = wire.HostConnecting, nil, true
}

func (w *Window) noteConnected(l *link) {
	l.host.state = wire.HostConnected
	saved, id := w.savedHosts(), l.host.ID
	w.spawn(func() { _ = saved.NoteConnected(id, time.Now()) }) // the date is only a courtesy
}

// inputs counts all that has been typed in tabs.
func (w *Window) inputs() (total int) {
	for _, l := range w.links {
		total += l.inputs
	}
	return total
}

func (w *Window) hangUp(l *link) {
	if h := l.host; h.hangUp != nil {
		h.hangUp()
		h.state, h.failure, h.retry, h.older, h.replaced = wire.HostDisconnected, nil, nil, false, false
	}
	l.detached()
}

// disconnectHost leaves its session running.
func (w *Window) disconnectHost(l *link) {
	if stop := l.host.stopInstalling; stop != nil {
		stop()
	}
	w.hangUp(l)
	w.forget(l)
}

// dialer keeps a host connected, until it gives up or is hung up on.
type dialer struct {
	w        *Window
	l        *link
	ctx      context.Context
	target   string
	byPerson bool // until the first attempt has had its outcome
	inputs   int  // as of the person's asking
	attempt  int  // since the last success
}

// update makes a change, unless the host has been hung up on.
func (d *dialer) update(change func()) (done bool) {
	d.w.update(func() {
		if done = d.ctx.Err() == nil; done {
			d.w.stale = true
			change()
		}
	})
	return done
}

func (d *dialer) run() {
	target, err := remote.Classify(d.target)
	if err != nil {
		d.update(func() {
			d.fail(&remote.Failure{Cause: remote.Lasting, Reason: "its target is wrong", Detail: err.Error()})
		})
		return
	}
	for {
		failure := d.converse(target, remote.Options{Start: d.byPerson, LendAgent: true})
		var delay time.Duration
		d.update(func() {
			d.fail(failure)
			if failure != nil && failure.Retries() {
				delay = d.arm()
			}
		})
		if delay == 0 || !d.wait(delay) || !d.update(func() { d.w.beginAttempt(d.l) }) {
			return
		}
	}
}

// converse lasts as long as one connection. It returns nil if the session stopped.
func (d *dialer) converse(target remote.Target, options remote.Options) *remote.Failure {
	ctx, cancel := context.WithCancelCause(d.ctx)
	defer cancel(nil)
	conn, err := remote.Dial(ctx, target, options)
	if err != nil {
		return remote.AsFailure(err)
	}
	defer conn.Close()
	params := wire.AttachParams{Capabilities: []string{frame.Capability}, Key: windowKey() + strconv.Itoa(d.l.number)}
	d.update(func() { params.TabID = d.l.selected.Bare() })
	result, err := remote.Call(conn, wire.WindowAttach, params)
	var a attachment
	if err == nil {
		a, err = takeStream(conn.Client, result)
	}
	if err != nil {
		return conn.Explain(err)
	}
	context.AfterFunc(ctx, func() { a.socket.Close() })
	pulse, outbox := remote.NewPulse(a.input), &sys.Outbox{Socket: a.socket}
	a.input = pulse
	if d.update(func() {
		d.l.stream = stream{socket: a.socket, calls: &frame.Calls{}, outbox: outbox, pulse: pulse}
		d.connected(ctx, conn, result)
	}) {
		ping := frame.JSON(frame.KindRequest, wire.Request{ID: "0", Op: wire.Identify.Name})
		d.w.spawn(func() { cancel(pulse.Watch(ctx, func() { outbox.Send(ping) }, func() { d.update(func() {}) })) })
	}
	switch err = d.w.readStream(d.l, a); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return remote.AsFailure(context.Cause(ctx))
	case errors.Is(err, errBadMessage):
		return conn.Explain(errors.New(err.Error())) // whatever it wraps, the connection was sound
	}
	a.socket.Close()
	d.update(d.l.detached)
	return conn.Explain(err)
}

func (d *dialer) connected(ctx context.Context, conn *remote.Conn, result wire.AttachResult) {
	w, l, h := d.w, d.l, d.l.host
	h.resumed, l.sessionID = conn.Identity.SessionID == l.sessionID, conn.Identity.SessionID
	h.failure, h.connected, d.attempt = nil, ctx, 0
	h.older, h.replaced = conn.Older(), result.Outdated
	if notice := cmp.Or(result.Notice, conn.Warning); notice != "" {
		w.relayNotice(l, notice)
	}
	w.noteConnected(l)
	w.background(func() { w.raiseHosts([]*link{l}) })
	d.offer()
}

// fail records how a connection, or an attempt at one, ended. A lost host's
// tabs stay on show, so that keys meant for one do not fall into another.
func (d *dialer) fail(failure *remote.Failure) {
	h := d.l.host
	d.l.detached()
	h.state, h.failure = wire.HostDisconnected, failure
	switch {
	case failure == nil:
		h.state = wire.HostStopped
		d.w.forget(d.l)
		d.w.say("The session on %s has stopped.", d.l.label)
	case failure.Cause == remote.Incompatible:
		h.state = wire.HostNeedsRestart
	}
	if failure != nil && (d.byPerson || !failure.Retries()) {
		d.w.warn(noticeSession, d.l.label+": "+failure.Error())
	}
	d.w.merge()
	d.offer()
}

// offer follows the first outcome of a person's asking.
func (d *dialer) offer() {
	if d.byPerson && d.l.host.remedy() != nil {
		inputs := d.inputs
		// A question that came up under somebody's typing would get any answer.
		d.w.offerRemedy(d.l, func() bool { return d.w.overlay == nil && d.w.inputs() == inputs })
	}
	d.byPerson = false
}

// arm returns the wait before the next attempt, or 0 if none is left.
func (d *dialer) arm() time.Duration {
	h := d.l.host
	if d.attempt++; d.attempt > remote.Budget {
		d.w.warn(noticeSession, "Gave up on "+d.l.label+": "+h.failure.Reason+".")
		return 0
	}
	now, delay := time.Now(), remote.Delay(d.attempt)
	h.retryAt, h.retry = now.Add(delay), &wire.HostRetry{
		DelayMS: delay.Milliseconds(), ArmedAt: now.UTC().Format(time.RFC3339), Attempt: d.attempt, Budget: remote.Budget, Reason: h.failure.Reason,
	}
	return delay
}

// wait counts down on the screen, and reports whether to go on.
func (d *dialer) wait(delay time.Duration) bool {
	due, seconds := time.After(delay), time.NewTicker(time.Second)
	defer seconds.Stop()
	for {
		select {
		case <-d.ctx.Done():
			return false
		case <-due:
			return true
		case <-seconds.C:
			d.update(func() {})
		}
	}
}
