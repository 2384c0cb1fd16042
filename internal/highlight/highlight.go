// Package highlight asks roost-highlight which parts of a source text are what.
// That is a program of its own because its lexers take 4 ms to register, which
// every start of a window would otherwise pay.
package highlight

import (
	"encoding/json"
	"os/exec"
	"sync"

	"roost/internal/config"
)

// Class is a kind of token that has its own colour.
type Class uint8

const (
	Plain Class = iota
	Keyword
	Type
	Function
	String
	Number
	Comment
)

// Request is one line to the program. Path only says which language Text is in.
type Request struct{ Path, Text string }

// Run is the next bytes of the text. A list of them answers a request.
type Run struct {
	Bytes int
	Class Class
}

// Client runs the program from its first request on. The program ends with its input.
type Client struct {
	mu       sync.Mutex
	requests *json.Encoder
	replies  *json.Decoder
}

// Runs returns nothing for a language that is not known.
func (c *Client) Runs(request Request) (runs []Run, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.requests == nil {
		if err := c.start(); err != nil {
			return nil, err
		}
	}
	if err = c.requests.Encode(request); err == nil {
		err = c.replies.Decode(&runs)
	}
	if err != nil {
		c.requests = nil
	}
	return runs, err
}

func (c *Client) start() error {
	path, err := config.Sibling("roost-highlight")
	if err != nil {
		return err
	}
	cmd := exec.Command(path)
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	c.requests, c.replies = json.NewEncoder(in), json.NewDecoder(out)
	return nil
}
