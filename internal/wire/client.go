package wire

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// ErrConnection marks a failure of the socket, as opposed to a refusal.
var ErrConnection = errors.New("connection")

type connectionError struct{ error }

func (e connectionError) Unwrap() []error { return []error{ErrConnection, e.error} }

// Client is one connection, which serves one request at a time.
type Client struct {
	conn   net.Conn
	reader *bufio.Reader
	lastID int64
	// path, if set, is dialled again when a request dies unread with its session.
	path     string
	deadline time.Time
}

// Dial connects to the Unix socket at path.
func Dial(path string) (*Client, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return nil, connectionError{err}
	}
	c := NewClient(conn)
	c.path = path
	return c, nil
}

// NewClient speaks the protocol over any connection.
func NewClient(conn net.Conn) *Client {
	return &Client{conn: conn, reader: bufio.NewReader(conn)}
}

// Close closes the connection.
func (c *Client) Close() error { return c.conn.Close() }

// SetDeadline bounds all later calls and reads; past it they fail with
// os.ErrDeadlineExceeded. The zero time lifts the bound.
func (c *Client) SetDeadline(t time.Time) {
	c.deadline = t
	_ = c.conn.SetDeadline(t)
}

// Do implements [Caller].
func (c *Client) Do(op string, params json.RawMessage) (json.RawMessage, error) {
	c.lastID++
	line, err := json.Marshal(Request{strconv.FormatInt(c.lastID, 10), op, params})
	if err != nil {
		return nil, fmt.Errorf("parameters of %s: %w", op, err)
	}
	for attempt := 1; ; attempt++ {
		var response Response
		if _, err = c.conn.Write(append(line, '\n')); err != nil {
			err = connectionError{err}
		} else if err = c.read(&response); err == nil {
			return response.Outcome()
		}
		if attempt == maxAttempts || !safeToRepeat(op, err) || !c.redial() {
			return nil, err
		}
	}
}

const maxAttempts = 4

var errClosed = errors.New("the server closed the connection")

// safeToRepeat holds if the server died without reading the request, which the
// kernel tells apart from dying after it, or if the op changes nothing.
func safeToRepeat(op string, err error) bool {
	readOnly := []string{Identify.Name, SessionIdentify.Name, TabList.Name, TabDump.Name, TabDumpResolved.Name, EventsSubscribe.Name, WindowAttach.Name}
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET) ||
		errors.Is(err, errClosed) && slices.Contains(readOnly, op)
}

// redial reaches the session that follows one which crashed or was upgraded.
// The keeper holds the socket open meanwhile, so there is nothing to wait for.
func (c *Client) redial() bool {
	if c.path == "" {
		return false
	}
	next, err := Dial(c.path)
	if err != nil {
		return false
	}
	c.conn.Close()
	c.conn, c.reader = next.conn, next.reader
	c.SetDeadline(c.deadline)
	return true
}

// Push is a line of an event stream: a batch, or the event that ends the stream.
type Push struct {
	Batch
	Event
}

// Terminal reports whether the push is the stream's last line.
func (p *Push) Terminal() bool { return p.Name != "" }

// Next reads the next push of a connection that has called [EventsSubscribe].
func (c *Client) Next() (Push, error) {
	var push Push
	err := c.read(&push)
	return push, err
}

// Hijack gives up the connection, with the bytes that were read ahead.
func (c *Client) Hijack() (net.Conn, []byte) {
	ahead, _ := c.reader.Peek(c.reader.Buffered())
	return c.conn, ahead
}

func (c *Client) read(into any) error {
	line, err := c.reader.ReadBytes('\n')
	if errors.Is(err, io.EOF) {
		return connectionError{errClosed}
	} else if err != nil {
		return connectionError{err}
	}
	if err := json.Unmarshal(line, into); err != nil {
		return fmt.Errorf("undecodable reply: %w", err)
	}
	return nil
}
