// Package boo is the {"cmd"} protocol. It has no state of the workspace: each
// command is translated to ops, and the events of commits to its own.
package boo

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"roost/internal/config"
	"roost/internal/wire"
)

// Server is what all connections share.
type Server struct {
	paths config.Paths
	// closing ends every wait.
	closing <-chan struct{}

	mu          sync.Mutex
	subscribers []*Conn
	front       struct{ project, pane wire.ID }
	log         waitLog
	plugins     plugins
}

// NewServer returns a server whose waits end when closing is closed.
func NewServer(paths config.Paths, closing <-chan struct{}) *Server {
	return &Server{paths: paths, closing: closing}
}

// Conn is one client.
type Conn struct {
	*Server
	send func(line []byte) // must not block
	// caller returns what performs the ops of one request.
	caller func(cmd, token string) wire.Caller
	topics []string // sorted, and under the server's lock
}

// Connect begins a connection, which must be closed.
func (s *Server) Connect(send func([]byte), caller func(cmd, token string) wire.Caller) *Conn {
	return &Conn{Server: s, send: send, caller: caller}
}

// Listening reports whether the client may yet be sent something that it has not asked for.
func (c *Conn) Listening() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.topics) > 0 || c.plugins.servedBy(c)
}

// EndInput says that the client has finished writing, and so can answer nothing.
func (c *Conn) EndInput() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.plugins.drop(c)
}

// Close ends the client's subscriptions.
func (c *Conn) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.setTopics(nil)
}

// request is one line, with the means to carry it out.
type request struct {
	*Conn
	arguments
	ops wire.Caller
}

// commands has what answers each command with its reply's fields, as a JSON
// object, or with nil if it has sent the reply itself.
var commands = map[string]func(*request) ([]byte, error){}

func command[R any](name string, do func(*request) (R, error)) {
	commands[name] = func(r *request) ([]byte, error) { return marshal(do(r)) }
}

func marshal[R any](reply R, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return json.Marshal(reply)
}

// Handle answers a line.
func (c *Conn) Handle(line []byte) {
	r := &request{Conn: c}
	err := json.Unmarshal(line, &r.arguments)
	name := r.Cmd.Value
	switch do := commands[name]; {
	case err == nil && !r.Cmd.Set && r.RequestID.Set:
		c.deliverAnswer(r.RequestID.ID, line)
	case err != nil || !r.Cmd.Set:
		c.Refuse(errors.New("invalid json"))
	case do != nil:
		r.ops = c.caller(name, r.Token.Value)
		if fields, err := do(r); err != nil {
			c.Refuse(err)
		} else if len(fields) > len("{}") {
			c.send(slices.Concat([]byte(`{"ok":true,`), fields[1:], []byte("\n")))
		} else if fields != nil {
			c.send([]byte(`{"ok":true}` + "\n"))
		}
	case strings.HasPrefix(name, "statusbar."):
		c.Refuse(fmt.Errorf("unknown statusbar command: %.200s", name))
	default:
		c.askPlugin(name, line)
	}
}

// outcome is the reply to a request that was not carried out.
type outcome struct {
	OK         bool    `json:"ok"`
	Error      string  `json:"error,omitempty"`
	Blocker    string  `json:"blocker,omitempty"`
	Status     string  `json:"status,omitempty"`
	ApprovalID wire.ID `json:"approval_id,omitempty"`
	Reason     string  `json:"reason,omitempty"`
}

// Refuse answers a request with an error.
func (c *Conn) Refuse(err error) {
	reply := outcome{Error: err.Error()}
	switch refusal, refused := errors.AsType[*wire.Error](err); {
	case refused && refusal.Code == wire.Pending:
		reply = outcome{OK: true, Status: "pending", ApprovalID: refusal.ApprovalID, Reason: refusal.Reason}
	case refused:
		reply = outcome{Error: refusal.Message, Blocker: refusal.Reason}
	}
	c.send(encode(reply))
}

func encode[T any](value T) []byte {
	line, err := json.Marshal(value)
	if err != nil {
		panic(err) // this package's types always marshal
	}
	return append(line, '\n')
}

// reword gives an op's refusal the text that this protocol has for it.
func reword(err error, code wire.Code, text string) error {
	if wire.CodeOf(err) == code {
		return errors.New(text)
	}
	return err
}
