package ctl

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"syscall"
	"time"

	"roost/internal/wire"
)

// callPatience is how long a server may leave a call unanswered before it counts as dead.
const callPatience = 30 * time.Second

// scaled stretches or shrinks a time budget, for tests.
func scaled(budget time.Duration) time.Duration {
	if scale, err := strconv.ParseFloat(os.Getenv("ROOST_TEST_TIMEOUT_SCALE"), 64); err == nil && scale > 0 {
		return time.Duration(min(float64(budget)*scale, float64(forever)))
	}
	return budget
}

// server is a [wire.Caller] that never waits without a bound. It dials when
// first used, and again for the call after one that failed.
type server struct {
	socket string
	// deadline bounds every call. While it is zero, each call gets callPatience.
	deadline time.Time
	client   *wire.Client
	identity json.RawMessage // the reply to identify, once asked for
}

// overdue says that a server's deadline passed in the middle of a call.
type overdue struct{ op string }

func (e overdue) Error() string { return e.op + " did not answer" }

func (s *server) dial() (err error) {
	if s.client == nil {
		s.client, err = wire.DialBriefly(s.socket)
	}
	return err
}

func (s *server) close() {
	if s.client != nil {
		_ = s.client.Close()
		s.client = nil
	}
}

// Do implements [wire.Caller].
func (s *server) Do(op string, params json.RawMessage) (json.RawMessage, error) {
	if err := s.dial(); err != nil {
		return nil, err
	}
	deadline := s.deadline
	if deadline.IsZero() {
		deadline = time.Now().Add(scaled(callPatience))
	}
	s.client.SetDeadline(deadline)
	result, err := s.client.Do(op, params)
	if !errors.Is(err, wire.ErrConnection) {
		return result, err
	}
	s.close()
	switch {
	case !errors.Is(err, os.ErrDeadlineExceeded):
		return nil, fmt.Errorf("%s: %w", op, err)
	case s.deadline.IsZero():
		return nil, fail(codeConnection, "%v within %s", overdue{op}, scaled(callPatience))
	}
	return nil, overdue{op}
}

// identify asks once, however many steps of a verb want the answer.
func (s *server) identify() (_ wire.Identity, err error) {
	if s.identity == nil {
		if s.identity, err = wire.Identify.CallRaw(s, wire.IdentifyParams{}); err != nil {
			return wire.Identity{}, err
		}
	}
	return decode[wire.Identity](s.identity)
}

// nothingListens tells a missing or stale socket from one that is at fault.
func nothingListens(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED)
}

// perform is the whole of a verb that is one op and needs no window.
func perform[P, R any](a *app, op wire.Op[P, R], params P, describe func(*plain, R)) error {
	s, err := a.connectEither()
	if err != nil {
		return err
	}
	return performOn(a, s, op, params, describe)
}

// performInWindow is [perform] for an op that only a window can answer.
func performInWindow[P, R any](a *app, op wire.Op[P, R], params P, describe func(*plain, R)) error {
	s, err := a.connect()
	if err != nil {
		return err
	}
	return performOn(a, s, op, params, describe)
}

func performOn[P, R any](a *app, s *server, op wire.Op[P, R], params P, describe func(*plain, R)) error {
	raw, err := op.CallRaw(s, params)
	if err != nil {
		return err
	}
	return showResult(a, raw, describe)
}
