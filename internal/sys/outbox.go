package sys

import (
	"slices"
	"sync"
	"time"
)

// A peer this far behind is disconnected, since nothing may be skipped and
// nobody may wait. Frames never get there: a slow window is sent fewer.
const (
	maxQueuedMessages = 4096
	maxQueuedBytes    = 16 << 20
)

// Outbox sends to a stream without ever blocking the sender.
type Outbox struct {
	Socket *Socket

	mu      sync.Mutex
	queue   [][]byte
	queued  int           // bytes
	flushed chan struct{} // set while a goroutine writes the queue, which it closes when done
	broken  bool
}

// Send writes on the caller's own thread if the socket has room.
func (o *Outbox) Send(message []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.broken || len(message) == 0 {
		return
	}
	if o.flushed == nil {
		n, err := o.Socket.TryWrite(message)
		if message, o.broken = message[n:], err != nil; o.broken || len(message) == 0 {
			return
		}
		o.flushed = make(chan struct{})
		go o.flush()
	}
	if len(o.queue) >= maxQueuedMessages || o.queued > maxQueuedBytes {
		o.broken, o.queue = true, nil
		go o.Socket.Close()
		return
	}
	o.queue, o.queued = append(o.queue, slices.Clone(message)), o.queued+len(message)
}

func (o *Outbox) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.queue) > 0 && !o.broken {
		batch := o.queue
		o.queue, o.queued = nil, 0
		o.mu.Unlock()
		_, err := o.Socket.Write(slices.Concat(batch...))
		o.mu.Lock()
		o.broken = o.broken || err != nil
	}
	close(o.flushed)
	o.flushed = nil
}

// Finish closes the stream once the peer has read the queue, or has had its chance to.
func (o *Outbox) Finish(patience time.Duration) {
	o.mu.Lock()
	flushed := o.flushed
	o.mu.Unlock()
	if flushed != nil {
		select {
		case <-flushed:
		case <-time.After(patience):
		}
	}
	o.Socket.Close()
}
