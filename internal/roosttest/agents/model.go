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

	// The rest is for a workflow's own calls, through the SDK or claude -p.
	// Where one gives a schema, the reply is made to fit it, with Text as its strings.

	// Choice is the transition to pick, instead of the first.
	Choice string
	// JSON is the output, which need not fit.
	JSON string
	// Status, if any, is an HTTP error to answer with, and Text its message.
	Status int
	// Stop, if any, is the stop_reason, such as refusal or max_tokens, or Broken.
	Stop string
	// Pause, if any, keeps the stream open after the text until it is closed.
	Pause chan struct{}
	// InputTokens and OutputTokens are 100 and 10 unless given.
	InputTokens, OutputTokens int
}

// Broken is the Stop of a stream that ends in the middle.
const Broken = "broken"

// Call is a request, as a script sees it.
type Call struct {
	Model, System, Prompt string
	// Key is the API key or login that came with it.
	Key string
	// Results are those of the tools that have run since the prompt.
	Results []string
}

// Script is the reply to the prompts that contain a keyword.
type Script struct {
	keyword string
	reply   func(Call) Reply
	gate    atomic.Pointer[chan struct{}]
	held    atomic.Int64
}

// Held counts the requests that Hold keeps back now.
func (s *Script) Held() int { return int(s.held.Load()) }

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

	server  *httptest.Server
	lastID  atomic.Int64
	mu      sync.Mutex
	scripts []*Script
	calls   []Call
}

// NewModel serves a model until the test ends.
func NewModel(t testing.TB) *Model {
	m := ServeModel()
	t.Cleanup(m.Close)
	return m
}

// ServeModel is NewModel for a benchmark, which closes it itself.
func ServeModel() *Model {
	m := &Model{}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", m.serveMessages)
	mux.HandleFunc("POST /v1/responses", m.serveResponses)
	m.server = httptest.NewServer(mux)
	m.URL = m.server.URL
	return m
}

// Close stops serving, and ends the held requests.
func (m *Model) Close() {
	m.server.CloseClientConnections()
	m.server.Close()
}

// Env is what makes a workflow ask this model through the SDK.
func (m *Model) Env() []string {
	return []string{"ANTHROPIC_BASE_URL=" + m.URL, "ANTHROPIC_API_KEY=" + APIKey}
}

// APIKey is the key in Env.
const APIKey = "sk-ant-dummy-00000000000000000000"

// On scripts the reply to a prompt that contains keyword. For a workflow's
// calls the system prompt counts too, and several replies are given in turn,
// the last from then on. The script that was made first wins.
func (m *Model) On(keyword string, replies ...Reply) *Script {
	var turn atomic.Int64
	return m.OnCall(keyword, func(call Call) Reply {
		reply := replies[min(int(turn.Add(1)), len(replies))-1]
		if len(call.Results) > 0 {
			reply.Command, reply.Subagent, reply.Tool = "", "", ""
		}
		return reply
	})
}

// OnCall is On with a reply that is worked out for each request. Several may be under way at once.
func (m *Model) OnCall(keyword string, reply func(Call) Reply) *Script {
	m.mu.Lock()
	defer m.mu.Unlock()
	script := &Script{keyword: keyword, reply: reply}
	m.scripts = append(m.scripts, script)
	return script
}

// Calls lists the workflows' own calls so far whose prompt contains keyword.
func (m *Model) Calls(keyword string) []Call {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.calls), func(c Call) bool { return !strings.Contains(c.Prompt, keyword) })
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

// find is the first script whose keyword is in a text.
func (m *Model) find(text string) *Script {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, script := range m.scripts {
		if strings.Contains(text, script.keyword) {
			return script
		}
	}
	return nil
}

// next is an agent's reply to the newest prompt. Agents add texts of their own
// after a prompt, so it looks past those. Requests that offer no tools are an
// agent's errands, not the turn itself.
func (m *Model) next(r *http.Request, conversation []entry, hasTools bool) Reply {
	var call Call
	for _, e := range slices.Backward(conversation) {
		if e.kind == modelText || !hasTools {
			break
		} else if e.kind == toolResult {
			call.Results = slices.Insert(call.Results, 0, e.text)
		} else if script := m.find(e.text); script != nil {
			call.Prompt = e.text
			return script.answer(r, call)
		}
	}
	return Reply{Text: unscripted}
}

// answer gives the reply once it is not held.
func (s *Script) answer(r *http.Request, call Call) Reply {
	if gate := s.gate.Load(); gate != nil {
		s.held.Add(1)
		defer s.held.Add(-1)
		select {
		case <-*gate:
		case <-r.Context().Done():
		}
	}
	return s.reply(call)
}

func (m *Model) newID(prefix string) string { return fmt.Sprintf("%s_%d", prefix, m.lastID.Add(1)) }
