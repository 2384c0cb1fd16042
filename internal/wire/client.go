package wire

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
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
}

// Dial connects to the Unix socket at path.
func Dial(path string) (*Client, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return nil, connectionError{err}
	}
	return NewClient(conn), nil
}

// NewClient speaks the protocol over any connection.
func NewClient(conn net.Conn) *Client {
	return &Client{conn: conn, reader: bufio.NewReader(conn)}
}

// Close closes the connection.
func (c *Client) Close() error { return c.conn.Close() }

// SetDeadline bounds all later calls and reads; past it they fail with
// os.ErrDeadlineExceeded. The zero time lifts the bound.
func (c *Client) SetDeadline(t time.Time) { _ = c.conn.SetDeadline(t) }

// Do implements [Caller].
func (c *Client) Do(op string, params json.RawMessage) (json.RawMessage, error) {
	c.lastID++
	line, err := json.Marshal(Request{strconv.FormatInt(c.lastID, 10), op, params})
	if err != nil {
		return nil, fmt.Errorf("parameters of %s: %w", op, err)
	}
	if _, err := c.conn.Write(append(line, '\n')); err != nil {
		return nil, connectionError{err}
	}
	var response Response
	if err := c.read(&response); err != nil {
		return nil, err
	}
	return response.Outcome()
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
		return connectionError{errors.New("the server closed the connection")}
	} else if err != nil {
		return connectionError{err}
	}
	if err := json.Unmarshal(line, into); err != nil {
		return fmt.Errorf("undecodable reply: %w", err)
	}
	return nil
}
