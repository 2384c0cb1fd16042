// Package format reads and checks workflow files. The struct tags here are the
// format's one definition: the decoder and the JSON Schema both follow them.
package format

import "time"

const (
	// Suffix ends the name of a workflow's file.
	Suffix = ".workflow.yaml"
	// MaxFileSize bounds a file, with its aliases expanded.
	MaxFileSize = 1 << 20
	// MaxDepth bounds how deep workflows run each other.
	MaxDepth = 16

	defaultModel       = "sonnet"
	defaultMaxVisits   = 25
	defaultConcurrency = 4
)

// The transitions that mean something to the engine.
const (
	Done        = "done"
	Error       = "error"
	Exhausted   = "exhausted"
	Timeout     = "timeout"
	NoConsensus = "no_consensus"
)

// Workflow is a checked file, with every default filled in. It is never
// changed after that, so goroutines may share it.
type Workflow struct {
	ID          string        `key:"id,required" doc:"The name to run it by, and of its file."`
	Description string        `key:"description" doc:"What it is for, as lists show it."`
	Inputs      Named[*Input] `key:"inputs" doc:"What a run is given. Each is a JSON Schema, plus required."`
	Model       Model         `key:"model" doc:"The model of the nodes that name none."`
	SpendingCap Cap           `key:"spending_cap" doc:"Stops a run that spends more. A flag overrides it."`
	Initial     string        `key:"initial,required" doc:"The state that runs first."`
	States      Named[*State] `key:"states,required" doc:"The states, by name."`

	// Path and Text are those of the file.
	Path, Text string
	children   map[string]*Workflow
	height     int // of the tree of children
}

// Cap is a ceiling on a run's spending. Zero is none.
type Cap struct {
	USD    float64 `key:"usd,positive" doc:"US dollars, metered and subscription-equivalent together."`
	Tokens int64   `key:"tokens,positive" doc:"Input and output tokens together."`
}

// Model is an alias or an API id, as written; package price resolves it.
type Model string

// State is a node and where to go after it.
type State struct {
	Node
	Transitions Named[string] `key:"transitions" doc:"The next state for each way in which the node can end."`
	MaxVisits   int           `key:"max_visits,positive" doc:"How often it may run; after that it takes exhausted. Default 25."`
	// Next is in Transitions too, as done.
	Next string `key:"next" doc:"Short for transitions: {done: NEXT}."`
}

// Node is a piece of work: a state's, or one inside a map or parallel.
type Node struct {
	Type        string        `key:"type,required"`
	Description string        `key:"description" doc:"What the node is for."`
	Timeout     time.Duration `key:"timeout" doc:"How long one attempt may take, such as 90s or 2h."`
	Retry       Retry         `key:"retry" doc:"Tries a failed node again."`
	RunsOn      string        `key:"runs_on" doc:"The label of the workers that may run it."`

	// Spec holds the keys of its type.
	Spec Spec
}

// Retry says how a failed node is tried again.
type Retry struct {
	Attempts int           `key:"attempts,required,positive" doc:"Tries in all, counting the first."`
	Backoff  time.Duration `key:"backoff" doc:"The wait before the second try. It doubles after each."`
}

// Edge is a way out of a state.
type Edge struct {
	// Label is a transition's name, or the condition of a branch's case.
	Label string
	To    string
}

// Edges lists the ways out of the state, in the file's order.
func (s *State) Edges() []Edge {
	var edges []Edge
	if branch, ok := s.Spec.(*Branch); ok {
		for _, c := range branch.Cases {
			edges = append(edges, Edge{c.When.String(), c.To})
		}
	}
	for name, to := range s.Transitions.All() {
		edges = append(edges, Edge{name, to})
	}
	return edges
}
