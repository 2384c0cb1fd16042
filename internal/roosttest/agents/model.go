// Package agents runs the real coding agents in tests, against a scripted
// model on the loopback interface.
package agents

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"roost/internal/roosttest"
)

// unscripted answers what no script does, such as a request for a title.
const unscripted = "Scripted session"

// Reply is what the model does in one turn.
type Reply struct {
	// Command, if any, is a shell command that the agent is told to run first.
	// One that writes a file makes both agents ask for permission.
	Command string
	// Subagent, if any, is the prompt of a subagent to start instead. Codex ignores it.
	Subagent string
	// Tool, if any, is another tool to call instead, with Input as its JSON. Codex ignores it.
	Tool, Input string
	// Text ends the turn.
	Text string
}

// Script is the reply to the prompts that contain a keyword.
type Script struct {
	keyword string
	reply   Reply
	gate    atomic.Pointer[chan struct{}]
	held    atomic.Int64
}

// Hold keeps back the script's replies, and so keeps the agent working.
func (s *Script) Hold() {
	gate := make(chan struct{})
	s.gate.CompareAndSwap(nil, &gate)
}

// WaitHeld waits until an agent has asked for a reply that Hold keeps back.
func (s *Script) WaitHeld(t testing.TB) {
	t.Helper()
	roosttest.Eventually(t, func() error {
		if s.held.Load() == 0 {
			return fmt.Errorf("no agent waits for the reply to %q", s.keyword)
		}
		return nil
	})
}

// Release lets the held replies go, and later ones too.
func (s *Script) Release() {
	if gate := s.gate.Swap(nil); gate != nil {
		close(*gate)
	}
}

// Model stands in for the Anthropic Messages and OpenAI Responses APIs.
type Model struct {
	URL string

	t       testing.TB
	lastID  atomic.Int64
	mu      sync.Mutex
	scripts []*Script
}

// NewModel serves a model until the test ends.
func NewModel(t testing.TB) *Model {
	m := &Model{t: t}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", m.serveMessages)
	mux.HandleFunc("POST /v1/responses", m.serveResponses)
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.CloseClientConnections() // ends the held requests
		server.Close()
	})
	m.URL = server.URL
	return m
}

// On scripts the reply to a prompt that contains keyword.
func (m *Model) On(keyword string, reply Reply) *Script {
	m.mu.Lock()
	defer m.mu.Unlock()
	script := &Script{keyword: keyword, reply: reply}
	m.scripts = append(m.scripts, script)
	return script
}

type entryKind int

const (
	userText entryKind = iota
	modelText
	toolResult
)

// entry is one piece of a conversation, in either API.
type entry struct {
	kind entryKind
	text string
}

// match finds the script for the newest prompt, and says whether its command
// has run. Agents add texts of their own after a prompt, so it looks past those.
func (m *Model) match(conversation []entry) (script *Script, ran bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, e := range slices.Backward(conversation) {
		switch e.kind {
		case modelText:
			return nil, false
		case toolResult:
			ran = true
		case userText:
			for _, script := range m.scripts {
				if strings.Contains(e.text, script.keyword) {
					return script, ran
				}
			}
		}
	}
	return nil, false
}

// next returns the command or else the text to send, once it is not held.
// Requests that offer no tools are an agent's errands, not the turn itself.
func (m *Model) next(r *http.Request, conversation []entry, hasTools bool) Reply {
	script, ran := m.match(conversation)
	if script == nil || !hasTools {
		return Reply{Text: unscripted}
	}
	if gate := script.gate.Load(); gate != nil {
		script.held.Add(1)
		defer script.held.Add(-1)
		select {
		case <-*gate:
		case <-r.Context().Done():
		}
	}
	if ran {
		return Reply{Text: script.reply.Text}
	}
	return script.reply
}

func (m *Model) newID(prefix string) string { return fmt.Sprintf("%s_%d", prefix, m.lastID.Add(1)) }
