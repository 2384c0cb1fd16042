package session

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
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

// takesRefs has the ops that a window performs on a host, and for each a test
// of whether its parameters name one.
var takesRefs = map[string]func(json.RawMessage) bool{}

func init() {
	forwardRefs(wire.TabFocus)
	forwardRefs(wire.TabDump)
	forwardRefs(wire.TabDumpResolved)
	forwardRefs(wire.TabCapturePTYInput)
	forwardRefs(wire.TabSendFile)
	forwardRefs(wire.TabReorder)
	forwardRefs(wire.ProjectReorder)
}

func forwardRefs[P, R any](op wire.Op[P, R]) {
	takesRefs[op.Name] = func(raw json.RawMessage) bool {
		params, err := op.DecodeParams(raw)
		return err == nil && refuseRefs(params) != nil
	}
}

// isForHost reports whether a request, made of a window, names a host's tab or project.
func (s *Session) isForHost(c *call, request wire.Request) bool {
	namesHost := takesRefs[request.Op]
	return namesHost != nil && bytes.Contains(request.Params, []byte(`"h`)) && c.window == nil &&
		(c.socket.profile != "" || s.settings.Load().InProcess) && namesHost(request.Params)
}

func refuseRefs[P any](params P) (err error) {
	wire.EachID(&params, func(id *wire.ID) {
		if id.Host() != 0 {
			err = wire.Errorf(wire.InvalidParam, "%s is on a host, and here only a bare id will do", *id)
		}
	})
	return err
}

// askWindow asks the window used last; on a window socket, of those that have it.
func (s *Session) askWindow(c *call, op string, params json.RawMessage) (json.RawMessage, error) {
	if err := s.admitToWindow(c, op); err != nil {
		return nil, err
	}
	var w *window
	s.mu.Lock()
	for _, candidate := range slices.Backward(s.windows) {
		// One with no socket is on another machine, and serves nothing.
		if c.socket.profile == "" && candidate.socketPath != "" || candidate.socketPath == c.socket.path {
			w = candidate
			break
		}
	}
	s.mu.Unlock()
	if w == nil && (op == wire.AgentSetHooks.Name || strings.HasPrefix(op, "host.")) {
		return nil, wire.Errorf(wire.UnknownOp, "only a window serves %s, and none is open", op)
	} else if w == nil {
		return nil, errNoWindow
	}
	request, reply := w.asked.Begin(op, params)
	w.out.Send(request)
	if op == wire.PalettePresent.Name && c.client != nil {
		// Nobody would hear the person's choice.
		defer c.client.onHangUp(func() {
			dismissal, _ := w.asked.Begin(wire.PaletteDismiss.Name, nil)
			w.out.Send(dismissal)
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
