package session

import (
	"encoding/json"
	"slices"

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
	if w == nil {
		return nil, errNoWindow
	}
	request, reply := w.asked.Begin(op, params)
	w.out.send(request)
	response, answered := <-reply
	if !answered {
		return nil, wire.Errorf(wire.Internal, "the window closed before it answered")
	}
	return response.Outcome()
}

// activate raises a window if there is one, and is no error if there is not.
func (s *Session) activate(c *call, _ wire.Empty) (wire.Empty, error) {
	_, _ = s.askWindow(c, wire.AppActivate.Name, nil)
	return wire.Empty{}, nil
}
