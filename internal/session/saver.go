package session

import (
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"roost/internal/store"
	"roost/internal/wire"
)

const (
	saveGap = 100 * time.Millisecond // between two saves of the layout
	// idleSaveDelay is for titles that programs set, which may change ten times a second.
	idleSaveDelay = 15 * time.Second
	retryDelay    = 2 * time.Second

	// shutdownLead is how long before it ends the session a shutdown may hang up its tabs.
	shutdownLead = 5 * time.Second

	// A screen is saved this soon after it changes, or later if it is large.
	minScreenDelay, maxScreenDelay = time.Second, time.Minute
	screenBytesPerSecond           = 20 << 10
)

// saver schedules writes to the disk, which no commit waits for. Apart from
// writing, its fields are under the session's lock.
type saver struct {
	writing sync.Mutex // comes before the session's lock

	timer     *time.Timer
	due, last time.Time
	whole     *savedLayout
	failures  map[wire.ID]string // why a tab's screen, or under layoutFailure the layout, is not saved
}

const layoutFailure wire.ID = 0

type savedLayout struct {
	encoded []byte
	tabs    map[wire.ID]bool
	until   time.Time
	hungUp  bool // some tab has closed since without being told to
}

func (s *Session) encodeLayout() *savedLayout {
	layout := &savedLayout{encoded: store.Encode(s.ws), tabs: map[wire.ID]bool{}}
	for id := range s.ws.Tabs {
		layout.tabs[id] = true
	}
	return layout
}

// keepWhole saves the layout as it is now, rather than as it becomes, until it
// is clear that a tab which is about to close was not hung up by a shutdown.
func (s *Session) keepWhole(hungUp bool) {
	if s.saver.whole == nil {
		s.saver.whole = s.encodeLayout()
	}
	s.saver.whole.hungUp = s.saver.whole.hungUp || hungUp
	s.saver.whole.until = time.Now().Add(shutdownLead)
}

func (s *Session) saveSoon(delay time.Duration) {
	v := &s.saver
	delay = max(delay, time.Until(v.last.Add(saveGap)))
	due := time.Now().Add(delay)
	switch {
	case !v.due.IsZero() && !due.Before(v.due):
		return
	case v.timer == nil:
		v.timer = time.AfterFunc(delay, s.saveLayout)
	default:
		v.timer.Reset(delay)
	}
	v.due = due
}

func (s *Session) saveLayout() {
	v := &s.saver
	v.writing.Lock()
	defer v.writing.Unlock()
	s.mu.Lock()
	v.due, v.last = time.Time{}, time.Now()
	if v.whole != nil && !s.stopping && v.last.After(v.whole.until) {
		v.whole = nil
	}
	layout := v.whole
	if layout == nil {
		layout = s.encodeLayout()
	} else if !s.stopping {
		s.saveSoon(time.Until(layout.until))
	}
	lastID := s.ws.LastID
	s.mu.Unlock()

	err := s.store.SaveLayout(layout.encoded)
	if keep := s.reloadSettings().RestoreScrollback; err == nil || !keep {
		s.store.PruneScreens(func(tab wire.ID) bool { return keep && (layout.tabs[tab] || tab > lastID) })
	}
	s.noteSave(layoutFailure, "the layout", err)
}

// screenSaver returns the function that a tab's terminal calls when its saved
// screen falls behind.
func (s *Session) screenSaver(id wire.ID) func() {
	var size atomic.Int64
	var scheduled atomic.Bool // or retries and new output would each start a chain of saves
	var later func()
	later = func() {
		if scheduled.Swap(true) {
			return
		}
		delay := time.Duration(size.Load()) * time.Second / screenBytesPerSecond
		time.AfterFunc(min(max(delay, minScreenDelay), maxScreenDelay), func() {
			scheduled.Store(false)
			if tab, err := s.terminal(id); err == nil {
				n, err := s.saveScreen(id, tab)
				size.Store(int64(n))
				if err != nil {
					later()
				}
			}
		})
	}
	return later
}

func (s *Session) saveScreen(id wire.ID, tab *liveTab) (size int, err error) {
	v := &s.saver
	v.writing.Lock()
	defer v.writing.Unlock()
	if export := tab.Export(s.reloadSettings().RestoreScrollback); export != nil {
		size, err = len(export), s.store.SaveScreen(id, export)
	}
	s.noteSave(id, "a screen", err)
	return size, err
}

func (s *Session) saveAll(tabs map[wire.ID]*liveTab) {
	s.saveLayout()
	for id, tab := range tabs {
		_, _ = s.saveScreen(id, tab) // it has logged any failure
	}
}

func (s *Session) persistError() string {
	if len(s.saver.failures) == 0 {
		return ""
	}
	return s.saver.failures[slices.Min(slices.Collect(maps.Keys(s.saver.failures)))]
}

// noteSave records how a save went, and tells clients when saving starts or stops failing.
func (s *Session) noteSave(id wire.ID, what string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.persistError()
	maps.DeleteFunc(s.saver.failures, func(other wire.ID, _ string) bool {
		return other == id || other != layoutFailure && s.live[other] == nil
	})
	if err != nil && id == layoutFailure {
		s.saveSoon(retryDelay)
	}
	if err != nil && (id == layoutFailure || s.live[id] != nil) {
		s.saver.failures[id] = fmt.Sprintf("cannot save %s: %v", what, err)
	}
	after := s.persistError()
	if (after == "") == (before == "") {
		return
	}
	var durability wire.Durability
	if after != "" {
		slog.Error(after)
		durability.Error = &after
	}
	_ = s.commitLocked(func(tx *tx) error {
		tx.emit(wire.DurabilityChanged.Event(durability))
		return nil
	})
}
