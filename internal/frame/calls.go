package frame

import (
	"encoding/json"
	"strconv"
	"sync"

	"roost/internal/wire"
)

// Calls matches responses to the requests that one end of a stream has sent.
type Calls struct {
	mu        sync.Mutex
	lastID    int
	waiting   map[string]chan wire.Response
	abandoned bool
}

// Begin returns a request's message, and the channel that its response comes
// on. That is closed instead if the stream ends first.
func (c *Calls) Begin(op string, params json.RawMessage) ([]byte, <-chan wire.Response) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	id, reply := strconv.Itoa(c.lastID), make(chan wire.Response, 1)
	if c.abandoned {
		close(reply)
	} else if c.waiting == nil {
		c.waiting = map[string]chan wire.Response{id: reply}
	} else {
		c.waiting[id] = reply
	}
	return JSON(KindRequest, wire.Request{ID: id, Op: op, Params: params}), reply
}

// Deliver hands a response to whoever waits for it.
func (c *Calls) Deliver(response wire.Response) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if reply := c.waiting[response.ID]; reply != nil {
		delete(c.waiting, response.ID)
		reply <- response
	}
}

// Abandon ends every wait, now and later.
func (c *Calls) Abandon() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, reply := range c.waiting {
		close(reply)
	}
	c.waiting, c.abandoned = nil, true
}
