package workflow

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"roost/internal/workflow/runs"
)

// liveText is how much of the end of a running node's text is kept for watchers.
const liveText = 64 << 10

// feed tells subscribers which runs to look at again. It never waits for one.
type feed struct {
	mu          sync.Mutex
	subscribers map[*subscription]bool
	// texts has, by run and node, what the running nodes have written.
	texts map[string]map[int64]*writing
}

type writing struct {
	end     []byte
	dropped int
}

type subscription struct {
	feed  *feed
	wants func(runs.Signal) bool
	// ready has a value when there is something to take.
	ready chan struct{}
	runs  map[string]bool
}

// subscribe gets the signals that it wants, and those that name no run.
func (f *feed) subscribe(wants func(runs.Signal) bool) *subscription {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.subscribers == nil {
		f.subscribers = map[*subscription]bool{}
	}
	s := &subscription{f, wants, make(chan struct{}, 1), map[string]bool{}}
	f.subscribers[s] = true
	return s
}

func (s *subscription) close() {
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	delete(s.feed.subscribers, s)
}

// take returns the runs that signals have named since the last call.
func (s *subscription) take() []string {
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	defer clear(s.runs)
	return slices.Sorted(maps.Keys(s.runs))
}

func (f *feed) publish(signal runs.Signal) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if signal.Node != 0 {
		f.write(signal)
	} else if signal.Settled {
		delete(f.texts, signal.Run)
	}
	for s := range f.subscribers {
		if signal.Run == "" || s.wants(signal) {
			s.runs[signal.Run] = true
			select {
			case s.ready <- struct{}{}:
			default:
			}
		}
	}
}

func (f *feed) write(signal runs.Signal) {
	if len(signal.Text) == 0 {
		delete(f.texts[signal.Run], signal.Node)
		return
	}
	if f.texts == nil {
		f.texts = map[string]map[int64]*writing{}
	}
	if f.texts[signal.Run] == nil {
		f.texts[signal.Run] = map[int64]*writing{}
	}
	w := f.texts[signal.Run][signal.Node]
	if w == nil {
		w = &writing{}
		f.texts[signal.Run][signal.Node] = w
	}
	if w.end = append(w.end, signal.Text...); len(w.end) > 2*liveText {
		w.dropped += len(w.end) - liveText
		w.end = slices.Clone(w.end[len(w.end)-liveText:])
	}
}

// bookmarks say how much of each text a watcher has had.
type bookmarks map[*writing]int

// unread returns what a run's nodes have written beyond the bookmarks, and new ones.
func (f *feed) unread(run string, old bookmarks) (texts []Text, marks bookmarks) {
	f.mu.Lock()
	defer f.mu.Unlock()
	marks = bookmarks{}
	for node, w := range f.texts[run] {
		mark, known := old[w]
		from := max(mark-w.dropped, 0)
		fresh := wholeRunes(w.end[from:])
		if len(fresh) > 0 {
			texts = append(texts, Text{node, strings.ToValidUTF8(string(fresh), "\uFFFD"), !known || mark < w.dropped})
		}
		if known || len(fresh) > 0 {
			marks[w] = w.dropped + from + len(fresh)
		}
	}
	return texts, marks
}

// wholeRunes leaves out a last character whose other bytes have yet to come.
func wholeRunes(text []byte) []byte {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRune(text[i:]) {
			return text[:i]
		}
	}
	return text
}
