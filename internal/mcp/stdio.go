package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"roost/internal/wire"
)

// lastAnswers is how long the calls in flight may take once the input has ended.
const lastAnswers = 2 * time.Second

// stdio is the SDK's transport, less two of its habits: that one ends the
// server at a line that is not JSON, and drops the answers still due at the end of a pipe.
type stdio struct {
	lines *bufio.Scanner

	mu       sync.Mutex
	out      io.Writer
	due      int
	answered chan struct{}
}

// NewStdio returns a transport with one message on each line.
func NewStdio(in io.Reader, out io.Writer) sdk.Transport {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, wire.MaxLine)
	return &stdio{lines: lines, out: out, answered: make(chan struct{}, 1)}
}

func (s *stdio) Connect(context.Context) (sdk.Connection, error) { return s, nil }
func (s *stdio) SessionID() string                               { return "" }
func (s *stdio) Close() error                                    { return nil }

func (s *stdio) Read(context.Context) (jsonrpc.Message, error) {
	for s.lines.Scan() {
		line := bytes.TrimSpace(s.lines.Bytes())
		if len(line) == 0 {
			continue
		}
		message, err := jsonrpc.DecodeMessage(bytes.Clone(line))
		if err != nil {
			s.refuse(line)
			continue
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			s.owe(1)
		}
		return message, nil
	}
	if err := s.lines.Err(); err != nil {
		return nil, fmt.Errorf("reading a request of at most %d MiB: %w", wire.MaxLine>>20, err)
	}
	for limit := time.After(lastAnswers); s.owe(0) > 0; {
		select {
		case <-s.answered:
		case <-limit:
			return nil, io.EOF
		}
	}
	return nil, io.EOF
}

func (s *stdio) refuse(line []byte) {
	code, text := jsonrpc.CodeParseError, "parse error"
	if json.Valid(line) {
		code, text = jsonrpc.CodeInvalidRequest, "invalid request"
	}
	_ = s.writeLine(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, code, text))
}

func (s *stdio) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err == nil {
		err = s.writeLine(line)
	}
	if _, isAnswer := message.(*jsonrpc.Response); isAnswer {
		s.owe(-1)
		select {
		case s.answered <- struct{}{}:
		default:
		}
	}
	return err
}

func (s *stdio) writeLine(line []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.out.Write(append(line, '\n'))
	return err
}

// owe changes the number of calls that have no answer yet, and returns it.
func (s *stdio) owe(change int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.due += change
	return s.due
}
