package remote

import (
	"context"
	"io"
	"sync/atomic"
	"time"
)

// A link can die without a word. These count from the first thing that was
// sent and not followed by anything from the host.
const (
	pingAfter = time.Second
	// QuietAfter is when the person is told, and nothing waits for the host any more.
	QuietAfter = 3 * time.Second
	deadAfter  = 20 * time.Second
	// idlePing finds a dead link that nobody is using, over which an agent could not call.
	idlePing = 15 * time.Second
)

// Pulse reads a stream, and notices when it has fallen silent.
type Pulse struct {
	input io.Reader
	// awaited is since when an answer has been due, or nil.
	awaited atomic.Pointer[time.Time]
	quiet   atomic.Bool
	wake    chan struct{}
}

// NewPulse reads input.
func NewPulse(input io.Reader) *Pulse { return &Pulse{input: input, wake: make(chan struct{}, 1)} }

func (p *Pulse) Read(buf []byte) (int, error) {
	n, err := p.input.Read(buf)
	if n > 0 && p.awaited.Swap(nil) != nil && p.Quiet() {
		p.stir()
	}
	return n, err
}

// Expect notes that something has been sent which the host is likely to answer.
func (p *Pulse) Expect() {
	if p.awaited.CompareAndSwap(nil, new(time.Now())) {
		p.stir()
	}
}

func (p *Pulse) stir() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// Quiet reports whether an answer is overdue.
func (p *Pulse) Quiet() bool { return p.quiet.Load() }

// Watch returns a failure once the link is dead, or nil when ctx ends. It calls
// ping to ask for any answer, and changed when Quiet has.
func (p *Pulse) Watch(ctx context.Context, ping, changed func()) *Failure {
	timer := time.NewTimer(idlePing)
	defer timer.Stop()
	var pinged *time.Time
	for idle := true; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-p.wake:
		case <-timer.C:
			if now := time.Now(); idle && p.awaited.CompareAndSwap(nil, &now) {
				pinged = &now
				ping()
			}
		}
		since, waited, next := p.awaited.Load(), time.Duration(0), idlePing
		if idle = since == nil; !idle {
			waited = time.Since(*since)
		}
		switch {
		case idle:
		case waited < pingAfter:
			next = pingAfter - waited
		case waited < QuietAfter:
			next = QuietAfter - waited
		case waited < deadAfter:
			next = deadAfter - waited
		default:
			return &Failure{Cause: Passing, Reason: "it stopped answering"}
		}
		if waited >= pingAfter && pinged != since {
			pinged = since
			ping()
		}
		if quiet := waited >= QuietAfter; p.quiet.Swap(quiet) != quiet {
			changed()
			p.stir() // an answer may have come just before
		}
		timer.Reset(next)
	}
}
