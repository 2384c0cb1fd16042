package session

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"roost/internal/config"
	"roost/internal/frame"
	"roost/internal/sys"
	"roost/internal/wire"
)

// window is an attached window. Its fields are under the session's lock.
type window struct {
	out         *sys.Outbox
	socket      *socket // that it attached through
	socketPath  string  // of its window socket
	sshAuthSock string
	key         string
	selected    wire.ID
	typingIn    wire.ID // differs from that while the keys go to the drawer
	area        frame.Area
	guest       bool
	chosen      bool // since its last update
	// focused stays false for a terminal that never reports focus.
	focused bool
	asked   frame.Calls // has a lock of its own
}

func (s *Session) attach(c *call, p wire.AttachParams) (wire.AttachResult, error) {
	result := wire.AttachResult{Capabilities: []string{frame.Capability}, SessionID: s.id, Outdated: s.outdated()}
	if !slices.Contains(p.Capabilities, frame.Capability) {
		return result, wire.Errorf(wire.NotSupported, "this session speaks only %s", frame.Capability)
	}
	s.reloadSettings()
	err := s.commit(func(tx *tx) (err error) {
		result.Notice, result.SidebarHidden = cmp.Or(s.notice, s.persistError()), s.sidebarHidden
		if p.Socket != "" && !s.upgrading {
			if err := s.serveWindowSocket(p.Socket, config.Profile(p.Profile)); err != nil {
				result.Notice = "roostctl will need --target session: " + err.Error()
			}
		}
		s.dropEarlier(p.Key)
		w := &window{key: p.Key, socket: c.socket, socketPath: p.Socket, sshAuthSock: p.SSHAuthSock, selected: s.ws.Active, guest: p.Guest}
		if w.out, err = stream(c, result, func(_ *sys.Outbox, input io.Reader) { s.serveWindow(w, input) }); err != nil {
			return err
		}
		if w.guest {
			s.guests = append(s.guests, w)
		} else {
			tx.addWindow(w, p.TabID)
		}
		w.out.Send(frame.JSON(frame.KindUpdate, frame.Update{
			Layout: &s.ws.Layout, Tabs: slices.Collect(maps.Values(s.ws.Tabs)), Board: &s.board, Selected: w.selected,
		}))
		return nil
	})
	return result, err
}

func (tx *tx) addWindow(w *window, shown wire.ID) {
	tx.notice = ""
	if tx.ws.Tabs[shown] != nil {
		w.selected = shown
	}
	// A window that has only reconnected does not take over from the one in use.
	tx.windows = slices.Insert(tx.windows, 0, w)
	if len(tx.windows) == 1 || w.selected == tx.ws.Active {
		tx.use(w)
	}
}

// use makes w the window used last, whose selection is the workspace's.
func (tx *tx) use(w *window) {
	tx.windows = append(slices.DeleteFunc(tx.windows, func(other *window) bool { return other == w }), w)
	tx.current.Store(w)
	tx.pointSSHAgent(w.sshAuthSock)
	if w.selected != tx.ws.Active {
		tx.ws.Select(w.selected)
	}
}

// selectTab selects a tab in a window or, given none, in the one used last.
func (tx *tx) selectTab(w *window, id wire.ID) {
	if project := tx.ws.ProjectOf(id); project != nil && project.Drawer {
		return
	}
	if w == nil || w.guest {
		w = tx.current.Load()
	}
	if w != nil {
		tx.arranged, w.selected, w.chosen = true, id, true
		tx.use(w)
	}
	tx.ws.Select(id)
	for _, other := range tx.windows {
		other.selected = cmp.Or(other.selected, id)
	}
}

// inFront reports whether a person is looking at the tab.
func (s *Session) inFront(id wire.ID) bool {
	return slices.ContainsFunc(s.windows, func(w *window) bool {
		return w.focused && (w.selected == id || w.typingIn == id && s.ws.ProjectOf(id).Drawer)
	})
}

func (s *Session) updateWindows(tx *tx) {
	if len(s.windows)+len(s.guests) == 0 {
		return
	}
	update := frame.Update{Tabs: tx.touched}
	for _, e := range tx.emitted {
		if e.Fleeting() {
			update.Events = append(update.Events, e)
		}
	}
	if tx.arranged {
		update.Layout = &s.ws.Layout
	}
	if tx.posted {
		update.Board = &s.board
	}
	for _, w := range s.windows {
		update.Selected, update.Chosen, w.chosen = w.selected, w.chosen, false
		w.out.Send(frame.JSON(frame.KindUpdate, update))
	}
	for _, w := range s.guests {
		update.Selected, update.Events = s.ws.Active, nil
		w.out.Send(frame.JSON(frame.KindUpdate, update))
	}
}

func (s *Session) detach(w *window) {
	if w.guest {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.guests = slices.DeleteFunc(s.guests, func(other *window) bool { return other == w })
		return
	}
	_ = s.commit(func(tx *tx) error {
		if s.upgrading {
			return nil // it will be back
		}
		tx.byProgram = true
		s.windows = slices.DeleteFunc(s.windows, func(other *window) bool { return other == w })
		s.current.Store(nil)
		if len(s.windows) > 0 {
			tx.use(s.windows[len(s.windows)-1])
		}
		return nil
	})
	s.windowsLeft()
}

// windowsLeft ends what lasts only as long as windows do.
func (s *Session) windowsLeft() {
	inProcess := s.reloadSettings().InProcess
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.upgrading || s.stopping {
		return
	}
	for path, socket := range s.forWindow {
		if !slices.ContainsFunc(s.windows, func(w *window) bool { return w.socketPath == path }) {
			s.closeSocket(socket)
		}
	}
	if inProcess && len(s.windows) == 0 {
		go s.stop(bySystem)
	}
}

// dropEarlier ends the stream that a window had before its link was lost, of
// which no word may reach this machine for hours. Until then the session would
// think that somebody was looking, and hold back that tab's notifications.
func (s *Session) dropEarlier(key string) {
	for _, w := range s.windows {
		if key != "" && w.key == key {
			go w.out.Socket.Close()
		}
	}
}
