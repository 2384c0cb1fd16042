package session

import (
	"encoding/json"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"roost/internal/sys"
	"roost/internal/wire"
)

var errNoWindow = wire.Errorf(wire.Internal, "no UI attached")

// forward makes the session pass an op on to a window.
func forward[P, R any](op wire.Op[P, R]) {
	handlers[op.Name] = handler{ungated | needsWindow | slow, func(s *Session, c *call, params json.RawMessage) (json.RawMessage, error) {
		if _, err := op.DecodeParams(params); err != nil {
			return nil, err
		}
		return s.askWindow(c, op.Name, params)
	}}
}

// askWindow asks the window used last; on a window socket, of those that have it.
func (s *Session) askWindow(c *call, op string, params json.RawMessage) (json.RawMessage, error) {
	var w *window
	s.mu.Lock()
	for _, candidate := range slices.Backward(s.windows) {
		if c.socket.profile == "" || candidate.socketPath == c.socket.path {
			w = candidate
			break
		}
	}
	s.mu.Unlock()
	if w == nil && op == wire.AgentSetHooks.Name {
		return nil, wire.Errorf(wire.UnknownOp, "only a window serves %s, and none is open", op)
	} else if w == nil {
		return nil, errNoWindow
	}
	request, reply := w.asked.Begin(op, params)
	w.out.send(request)
	if op == wire.PalettePresent.Name && c.client != nil {
		// Nobody would hear the person's choice.
		defer c.client.onHangUp(func() {
			dismissal, _ := w.asked.Begin(wire.PaletteDismiss.Name, nil)
			w.out.send(dismissal)
		})()
	}
	response, answered := <-reply
	if !answered {
		return nil, wire.Errorf(wire.Internal, "the window closed before it answered")
	}
	return response.Outcome()
}

// onHangUp calls gone if the client closes its connection before stop is
// called. One that has only finished writing still awaits its answer.
func (c *client) onHangUp(gone func()) (stop func()) {
	var watching sync.WaitGroup
	if raw, err := c.conn.SyscallConn(); err == nil {
		watching.Go(func() {
			hungUp := func(fd uintptr) bool {
				n, _ := sys.Poll([]unix.PollFd{{Fd: int32(fd)}}, 0)
				return n > 0
			}
			if raw.Read(hungUp) == nil {
				gone()
			}
		})
	}
	return func() {
		_ = c.conn.SetReadDeadline(time.Unix(1, 0))
		watching.Wait()
		_ = c.conn.SetReadDeadline(time.Time{})
	}
}

// activate raises a window if there is one, and is no error if there is not.
func (s *Session) activate(c *call, _ wire.Empty) (wire.Empty, error) {
	_, _ = s.askWindow(c, wire.AppActivate.Name, nil)
	return wire.Empty{}, nil
}
