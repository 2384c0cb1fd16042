package session

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"roost/internal/sys"
	"roost/internal/wire"
)

// maxStreams bounds subscribers and windows, each of which has a thread.
const maxStreams = 2000

// client is one connection. It carries lines until it becomes a stream.
type client struct {
	all   *clients
	conn  *net.UnixConn
	lines *bufio.Reader
	// out is set, under all.mu, when the connection becomes a stream.
	out      *sys.Outbox
	asStream func()
	// pid is the peer's, once known, and owns says that the connection's end takes something with it.
	pid  int
	owns bool
}

// clients is the set of open connections.
type clients struct {
	mu       sync.Mutex
	open     map[*client]struct{}
	streams  int
	finished bool
	closing  chan struct{} // closed with that
	serving  sync.WaitGroup
}

func (all *clients) serve(conn *net.UnixConn, converse func(*client)) {
	c := &client{all: all, conn: conn, lines: bufio.NewReader(conn)}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.open == nil {
		all.open = map[*client]struct{}{}
	}
	if all.finished {
		return // unread, so the client will ask the next session
	}
	all.open[c] = struct{}{}
	all.serving.Go(func() {
		converse(c)
		conn.Close()
		all.mu.Lock()
		defer all.mu.Unlock()
		delete(all.open, c)
		if c.out != nil {
			all.streams--
		}
	})
}

// finish answers the requests that have arrived, and accepts no more. A client
// whose write then fails knows that it is safe to ask the next session.
func (all *clients) finish() {
	all.mu.Lock()
	already := all.finished
	all.finished = true
	if !already {
		close(all.closing)
	}
	for c := range all.open {
		if c.out != nil {
			c.out.Socket.CloseRead()
		} else {
			_ = c.conn.CloseRead()
		}
	}
	all.mu.Unlock()
	done := make(chan struct{})
	go func() {
		all.serving.Wait()
		close(done)
	}()
	if !already {
		select {
		case <-done:
		case <-time.After(flushPatience):
		}
	}
}

// converse answers requests, one at a time, until the client leaves or asks for a stream.
func (s *Session) converse(c *client, k *socket) {
	defer s.forget(c)
	for {
		text, err := c.readLine()
		request := wire.Request{ID: "0"}
		var result json.RawMessage
		switch tooLarge := errors.Is(err, errTooLarge); {
		case tooLarge:
		case len(text) == 0:
			return
		default:
			if request, err = wire.ParseRequest(text); err == nil {
				result, err = s.dispatch(&call{socket: k, client: c, id: request.ID}, request)
			}
		}
		if c.asStream != nil {
			c.asStream()
			return
		}
		if _, writeErr := c.conn.Write(respond(request.ID, result, err)); writeErr != nil {
			return
		}
		if errors.Is(err, errTooLarge) && len(text) > 0 {
			c.skipLine()
		}
	}
}

var errTooLarge = wire.Errorf(wire.FrameTooLarge, "a request is at most 16 MiB")

// readLine returns a line, which is valid until the next read. With errTooLarge
// it returns something only if the rest of the line is still to come.
func (c *client) readLine() ([]byte, error) {
	var long []byte
	for {
		part, err := c.lines.ReadSlice('\n')
		unfinished := errors.Is(err, bufio.ErrBufferFull)
		switch {
		case len(long)+len(bytes.TrimSuffix(part, []byte("\n"))) > wire.MaxLine && unfinished:
			return part, errTooLarge
		case len(long)+len(bytes.TrimSuffix(part, []byte("\n"))) > wire.MaxLine:
			return nil, errTooLarge
		case long == nil && !unfinished:
			return part, nil
		}
		long = append(long, part...)
		if !unfinished {
			return long, nil
		}
	}
}

func (c *client) skipLine() {
	for {
		if _, err := c.lines.ReadSlice('\n'); !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
	}
}

// respond returns a response's line.
func respond(id string, result json.RawMessage, err error) []byte {
	if err != nil {
		return line(wire.Response{ID: id, Error: wire.AsError(err)})
	}
	// Put together by hand, as marshalling would scan the whole result again.
	// ParseRequest has made sure that the id needs no escaping.
	text := make([]byte, 0, len(result)+64)
	text = append(append(append(text, `{"id":"`...), id...), `","ok":true,"result":`...)
	return append(append(text, result...), '}', '\n')
}

// stream answers the call and turns its connection into a stream. Once the
// handler has returned, read runs until the client is gone.
func stream[R any](call *call, result R, read func(*sys.Outbox, io.Reader)) (*sys.Outbox, error) {
	c := call.client
	if c == nil {
		return nil, wire.Errorf(wire.NotSupported, "this connection is a stream already")
	}
	encoded, err := json.Marshal(result)
	if err == nil {
		err = c.becomeStream()
	}
	if err != nil {
		return nil, err
	}
	c.out.Send(respond(call.id, encoded, nil))
	ahead, _ := c.lines.Peek(c.lines.Buffered())
	c.asStream = func() {
		read(c.out, io.MultiReader(bytes.NewReader(ahead), c.out.Socket))
		c.out.Finish(flushPatience)
	}
	return c.out, nil
}

// becomeStream gives the connection an outbox, and a thread of its own to read it.
func (c *client) becomeStream() error {
	c.all.mu.Lock()
	defer c.all.mu.Unlock()
	if c.all.streams >= maxStreams {
		return wire.Errorf(wire.TooLarge, "the session already has %d subscribers and windows", maxStreams)
	}
	socket, err := sys.TakeSocket(c.conn)
	if err != nil {
		return err
	}
	c.all.streams++
	c.out = &sys.Outbox{Socket: socket}
	return nil
}

// owner is the caller's connection, whose end will take something with it.
func (c *call) owner() *client {
	if c.client != nil {
		c.client.owns = true
	}
	return c.client
}

// forget removes what lasts only as long as a connection.
func (s *Session) forget(c *client) {
	if !c.owns {
		return
	}
	_ = s.commit(func(tx *tx) error {
		for id, life := range tx.segments {
			if life.owner == c {
				tx.removeSegment(id)
			}
		}
		for id, ask := range tx.asks {
			if ask.owner == c {
				tx.resolveAsk(wire.AskResolution{ID: id})
			}
		}
		return nil
	})
}
