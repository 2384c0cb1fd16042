package session

import (
	"slices"
	"time"

	"roost/internal/wire"
	"roost/internal/workspace"
)

var errStopping = wire.Errorf(wire.ShuttingDown, "the session is stopping")

// tx is a commit in the making. It holds the session's lock.
type tx struct {
	*Session
	now int64

	emitted []wire.Event
	touched []*workspace.Tab
	// renewed are the tabs whose item in the inbox has changed, and removed those that have closed.
	renewed, removed []*workspace.Tab
	// arranged means that the layout has changed, and mustSave that something
	// else has which should soon be on the disk.
	arranged, mustSave bool
	// posted means that the board has changed.
	posted bool
	// byProgram means that no client asked for the change.
	byProgram bool
	closed    map[wire.ID]*liveTab
	// recorded is called once a kill can no longer lose the commit, and before
	// any client hears of it.
	recorded func()
}

func (tx *tx) emit(e wire.Event) { tx.emitted = append(tx.emitted, e) }

// touch notes that a tab's record has changed.
func (tx *tx) touch(tab *workspace.Tab) {
	if !slices.Contains(tx.touched, tab) {
		tx.touched = append(tx.touched, tab)
	}
}

func (tx *tx) tab(id wire.ID) (*workspace.Tab, error) {
	if tab := tx.ws.Tabs[id]; tab != nil {
		return tab, nil
	}
	return nil, noTab(id)
}

func (tx *tx) project(id wire.ID) (*workspace.Project, error) {
	if project := tx.ws.Project(id); project != nil && !project.Drawer {
		return project, nil
	}
	return nil, wire.Errorf(wire.NotFound, "there is no project %s", id)
}

// commit makes one change to the workspace. A change that fails must do so
// before it has altered anything.
func (s *Session) commit(change func(*tx) error) error {
	var closed map[wire.ID]*liveTab
	s.mu.Lock()
	err := s.commitLocked(func(tx *tx) error {
		err := change(tx)
		closed = tx.closed
		return err
	})
	s.mu.Unlock()
	for id, tab := range closed {
		s.release(id, tab)
	}
	return err
}

// announce tells of a change outside the workspace. If the session is stopping, nobody listens.
func (s *Session) announce(e wire.Event) {
	_ = s.commit(func(tx *tx) error {
		tx.emit(e)
		return nil
	})
}

// commitTab is commit for a change to one tab.
func (s *Session) commitTab(id wire.ID, change func(*tx, *workspace.Tab) error) error {
	return s.commit(func(tx *tx) error {
		tab, err := tx.tab(id)
		if err != nil {
			return err
		}
		return change(tx, tab)
	})
}

func (s *Session) commitLocked(change func(*tx) error) error {
	if s.stopping {
		return errStopping
	}
	tx, active := &tx{Session: s, now: time.Now().Unix()}, s.ws.Active
	if err := change(tx); err != nil {
		return err
	}
	if s.ws.Active != active {
		tx.arranged = true
		s.stirTab(s.ws.Active)
		tx.emit(wire.ActiveChanged.Event(s.selection()))
		if tab := s.ws.Tabs[s.ws.Active]; tab != nil {
			tab.LastActive = tx.now
			tx.touch(tab)
		}
	}
	tx.touched = slices.DeleteFunc(tx.touched, func(tab *workspace.Tab) bool { return s.ws.Tabs[tab.ID] == nil })
	tx.announceInbox()
	tx.dropStaleCards()
	s.record(tx.touched, tx.arranged)
	if tx.recorded != nil {
		tx.recorded()
	}
	if len(tx.emitted)+len(tx.touched) == 0 && !tx.arranged && !tx.posted {
		return nil
	}
	s.events.publish(tx.emitted)
	s.boo.Observe(tx.emitted, s.ws, tx.removed)
	s.updateWindows(tx)
	if tx.arranged || tx.mustSave {
		if !tx.byProgram {
			s.saver.whole = nil
		}
		s.saveSoon(0)
	} else if len(tx.touched) > 0 {
		s.saveSoon(idleSaveDelay)
	}
	return nil
}

func (s *Session) selection() wire.Selection {
	selection := wire.Selection{TabID: s.ws.Active}
	if project := s.ws.ProjectOf(s.ws.Active); project != nil {
		selection.ProjectID = project.ID
	}
	return selection
}
