package keeper

import "sync"

// queue is the work that waits for the keeper's loop. It has no bound, so the
// keeper always reads its link, and the two processes never both wait to write.
type queue struct {
	filled chan struct{}

	mu    sync.Mutex
	items []func()
}

func newQueue() *queue { return &queue{filled: make(chan struct{}, 1)} }

func (q *queue) add(do func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.items = append(q.items, do)
	nudge(q.filled)
}

func (q *queue) run() {
	q.mu.Lock()
	items := q.items
	q.items = nil
	q.mu.Unlock()
	for _, do := range items {
		do()
	}
}

// nudge fills a channel of one, unless it is full.
func nudge(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
