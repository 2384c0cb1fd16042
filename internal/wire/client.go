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

	"roost/internal/sys"
)

// ErrConnection marks a failure of the socket, as opposed to a refusal.
var ErrConnection = errors.New("connection")

type connectionError struct{ error }

func (e connectionError) Unwrap() []error { return []error{ErrConnection, e.error} }

// Conn is what a Client needs of a connection.
type Conn interface {
	io.ReadWriteCloser
	SetDeadline(time.Time) error
}

// Client is one connection, which serves one request at a time.
type Client struct {
	conn   Conn
	reader *bufio.Reader
	lastID int64
	// dial is called again when a request dies unread with its session.
	dial     func() (Conn, error)
	deadline time.Time
}

// Dial connects to the Unix socket at path.
func Dial(path string) (*Client, error) {
	return DialWith(func() (Conn, error) { return net.DialUnix("unix", nil, &net.UnixAddr{Name: path, Net: "unix"}) })
}

// DialBriefly is Dial for a program that makes a few calls and exits. It is
// quicker to start, but no other goroutine can interrupt a call.
func DialBriefly(path string) (*Client, error) {
	return DialWith(func() (Conn, error) { return sys.DialTimed(path) })
}

// DialWith speaks the protocol over any kind of connection.
func DialWith(dial func() (Conn, error)) (*Client, error) {
	conn, err := dial()
	if err != nil {
		return nil, connectionError{err}
	}
	return &Client{conn: conn, reader: bufio.NewReader(conn), dial: dial}, nil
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
	next, err := DialWith(c.dial)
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
func (c *Client) Hijack() (Conn, []byte) {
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
