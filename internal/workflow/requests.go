package workflow

import (
	"encoding/json"
	"errors"
	"log/slog"

	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
)

// The kinds of refusal, beside [runs.ErrNotFound].
var (
	// ErrInvalid is a request that could never be right.
	ErrInvalid = errors.New("invalid")
	// ErrConflict is a request that does not fit where the run stands now.
	ErrConflict = errors.New("conflict")
)

// Options say how to open an engine.
type Options struct {
	// Home is $ROSCOE_HOME, and DatabaseURL is $ROSCOE_DATABASE_URL or empty.
	Home, DatabaseURL string
	// Worker makes it take map items and labelled nodes from the queues. It needs a DatabaseURL.
	Worker bool
	Labels []string
	// Env is the environment of the runs that bring none.
	Env []string
	Log *slog.Logger
}

// Start is a request for a new run.
type Start struct {
	Workflow *format.Workflow
	Inputs   map[string]any
	// Project is the root of Dir's repository, if it has one.
	Project, Dir string
	// Env may be nil, for the server's.
	Env []string
	// Cap overrides the workflow's, each limit by itself.
	Cap runs.Cap
	// HandAI pauses at each ai node, for [Engine.Advance].
	HandAI bool
}

// Answer ends a pause.
type Answer struct {
	// Node, a path, may be empty while only one is paused.
	Node string `json:"node,omitempty"`
	// Pause, an id, has the answer refused if the question is no longer that one.
	Pause string `json:"pause,omitempty"`
	// Transition may be empty for [Engine.Advance], if there is only one.
	Transition string `json:"transition,omitempty"`
	Note       string `json:"note,omitempty"`
	// Output is only for [Engine.Advance].
	Output json.RawMessage `json:"output,omitempty"`
	// Env is taken if the run has lost its own to a restart.
	Env []string `json:"env,omitempty"`
}

// Update is what has changed in a run since the update before.
type Update struct {
	// Run is nil if only text has come.
	Run *runs.Run `json:"run,omitempty"`
	// Nodes replace those with the same id.
	Nodes []runs.Node `json:"nodes,omitempty"`
	Texts []Text      `json:"texts,omitempty"`
}

// Text is a piece of what a running node writes: a model's reply, a command's output.
type Text struct {
	Node int64  `json:"node"`
	Text string `json:"text"`
	// Reset says that Text replaces what the node has written so far.
	Reset bool `json:"reset,omitempty"`
}
