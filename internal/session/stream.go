package session

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"slices"

	"roost/internal/frame"
	"roost/internal/terminal"
	"roost/internal/vt"
	"roost/internal/wire"
)

// windowStream reads what a window sends. It belongs to one goroutine, and a
// key goes from there to the PTY without the workspace's lock.
type windowStream struct {
	*Session
	window *window
	views  map[wire.ID]*terminal.View
	// focus is the view whose program has been told that it has focus.
	focus   *terminal.View
	first   wire.ID // of the tabs on show: the one that takes the keys
	blurred bool
}

func (s *Session) serveWindow(w *window, input io.Reader) {
	stream := &windowStream{Session: s, window: w, views: map[wire.ID]*terminal.View{}}
	for messages := frame.NewReader(input); ; {
		kind, body, err := messages.Next()
		if err != nil {
			break
		}
		if err := stream.handle(kind, body); err != nil {
			slog.Warn("dropping a window", "error", err)
			break
		}
	}
	w.out.Socket.Done()
	s.mu.Lock()
	upgrading := s.upgrading
	s.mu.Unlock()
	if !upgrading {
		stream.show(nil)
	}
	s.detach(w)
	w.asked.Abandon()
}

func (w *windowStream) handle(kind frame.Kind, body []byte) error {
	switch kind {
	case frame.KindKey, frame.KindMouse, frame.KindPaste, frame.KindAck:
		return w.forTab(kind, body)
	case frame.KindShow:
		var shows []frame.Show
		if err := json.Unmarshal(body, &shows); err != nil {
			return err
		}
		w.show(shows)
	case frame.KindArea:
		var area frame.Area
		if err := json.Unmarshal(body, &area); err != nil {
			return err
		}
		area.Cols, area.Rows = max(1, min(area.Cols, vt.MaxCols)), max(1, min(area.Rows, vt.MaxRows))
		w.mu.Lock()
		w.window.area, w.sidebarHidden = area, area.SidebarHidden
		w.mu.Unlock()
	case frame.KindFocus:
		w.setFocus(slices.Equal(body, []byte{1}))
	case frame.KindRequest:
		request, err := wire.ParseRequest(body)
		if err != nil {
			return err
		} else if handlers[request.Op].traits&slow != 0 {
			go w.answer(request)
		} else {
			w.answer(request)
		}
	case frame.KindResponse:
		var response wire.Response
		if err := json.Unmarshal(body, &response); err != nil {
			return err
		}
		w.window.asked.Deliver(response)
	case frame.KindUsed:
		w.used()
	}
	return nil
}

func (w *windowStream) answer(request wire.Request) {
	result, err := w.dispatch(&call{id: request.ID, socket: w.window.socket, window: w.window}, request)
	w.window.out.Send(frame.Message(frame.KindResponse, respond(request.ID, result, err)))
}

func (w *windowStream) forTab(kind frame.Kind, body []byte) error {
	id, body, err := frame.SplitTab(body)
	view := w.views[id]
	if view == nil {
		return err
	}
	var refusal error
	switch kind {
	case frame.KindAck:
		view.Ack()
		return nil
	case frame.KindKey:
		var key vt.Key
		if key, err = frame.ReadKey(body); err == nil {
			refusal = view.Key(key)
			w.window.out.Socket.Typed()
		}
	case frame.KindMouse:
		var mouse vt.Mouse
		if mouse, err = frame.ReadMouse(body); err == nil {
			refusal = view.Mouse(mouse)
		}
	default:
		refusal = view.Paste(string(body))
	}
	if errors.Is(refusal, terminal.ErrInputFull) {
		w.window.out.Send(frame.Message(frame.KindNotice, []byte("Not sent: "+refusal.Error())))
	}
	w.used()
	return err
}

func (w *windowStream) used() {
	if w.current.Load() != w.window && !w.window.guest {
		_ = w.commit(func(tx *tx) error {
			tx.use(w.window)
			return nil
		})
	}
}

func (w *windowStream) setFocus(focused bool) {
	w.mu.Lock()
	w.window.focused = focused
	w.mu.Unlock()
	w.blurred = !focused
	if focused {
		w.used()
		for _, view := range w.views {
			view.Claim()
		}
	}
	w.reportFocus()
}

// reportFocus tells programs when the keys start and stop going to them.
func (w *windowStream) reportFocus() {
	next := w.views[w.first]
	if w.blurred {
		next = nil
	}
	if next == w.focus {
		return
	}
	if w.focus != nil {
		_ = w.focus.Focus(false) // its tab may have closed
	}
	w.focus = next
	if next != nil {
		_ = next.Focus(true)
	}
}

func (w *windowStream) show(shows []frame.Show) {
	for id, view := range w.views {
		if !slices.ContainsFunc(shows, func(show frame.Show) bool { return show.Tab == id }) {
			view.Close()
			delete(w.views, id)
		}
	}
	w.first = 0
	for _, show := range shows {
		if w.views[show.Tab] == nil {
			tab, err := w.terminal(show.Tab)
			if err != nil {
				continue // it has closed, as the window will hear
			}
			w.views[show.Tab] = tab.Watch(w.window.out.Send)
			w.resumeOnShow(show.Tab)
		}
		if show.Cols != 0 || show.Rows != 0 {
			show.Cols, show.Rows = max(1, min(show.Cols, vt.MaxCols)), max(1, min(show.Rows, vt.MaxRows))
		}
		w.views[show.Tab].Show(show)
		w.first = cmp.Or(w.first, show.Tab)
	}
	w.mu.Lock()
	w.window.typingIn = w.first
	w.mu.Unlock()
	w.reportFocus()
}
