package session

import (
	"slices"
	"sync"
	"time"

	"roost/internal/sys"
)

// A client this far behind is disconnected, since nothing may be skipped and
// nobody may wait. Frames never get there: a slow window is sent fewer.
const (
	maxQueuedMessages = 4096
	maxQueuedBytes    = 16 << 20
)

// outbox sends to a stream without ever blocking the sender.
type outbox struct {
	socket *sys.Socket

	mu      sync.Mutex
	queue   [][]byte
	queued  int           // bytes
	flushed chan struct{} // set while a goroutine writes the queue, which it closes when done
	broken  bool
}

// send writes on the caller's own thread if the socket has room.
func (o *outbox) send(message []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.broken || len(message) == 0 {
		return
	}
	if o.flushed == nil {
		n, err := o.socket.TryWrite(message)
		if message, o.broken = message[n:], err != nil; o.broken || len(message) == 0 {
			return
		}
		o.flushed = make(chan struct{})
		go o.flush()
	}
	if len(o.queue) >= maxQueuedMessages || o.queued > maxQueuedBytes {
		o.broken, o.queue = true, nil
		go o.socket.Close()
		return
	}
	o.queue, o.queued = append(o.queue, slices.Clone(message)), o.queued+len(message)
}

func (o *outbox) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.queue) > 0 && !o.broken {
		batch := o.queue
		o.queue, o.queued = nil, 0
		o.mu.Unlock()
		_, err := o.socket.Write(slices.Concat(batch...))
		o.mu.Lock()
		o.broken = o.broken || err != nil
	}
	close(o.flushed)
	o.flushed = nil
}

// finish closes the stream once the client has read the queue, or has had its chance to.
func (o *outbox) finish() {
	o.mu.Lock()
	flushed := o.flushed
	o.mu.Unlock()
	if flushed != nil {
		select {
		case <-flushed:
		case <-time.After(flushPatience):
		}
	}
	o.socket.Close()
}
