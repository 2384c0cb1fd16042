// Package agent is the state machine that says what the agent in a tab is
// doing. It has no I/O and no clock: callers pass in the time.
package agent

import "slices"

// Shell is what the tab's shell last said through OSC 133.
type Shell string

const (
	ShellUnknown    Shell = "unknown"
	ShellAtPrompt   Shell = "at_prompt"
	ShellForeground Shell = "foreground_process"
)

// Lifecycle is where an agent stands in its turn.
type Lifecycle string

const (
	Inactive Lifecycle = "inactive"
	Finished Lifecycle = "finished"
	Working  Lifecycle = "working"
	Waiting  Lifecycle = "waiting"
	Failed   Lifecycle = "failed"
)

// Lifecycles lists every lifecycle, least urgent first.
var Lifecycles = []Lifecycle{Inactive, Finished, Working, Waiting, Failed}

// State is the four-valued summary that scripts wait on.
type State string

const (
	StateNone       State = "none"
	StateRunning    State = "running"
	StateNeedsInput State = "needs_input"
	StateIdle       State = "idle"
)

// States lists every state.
var States = []State{StateNone, StateRunning, StateNeedsInput, StateIdle}

// Sources that stand for a person or a script rather than an agent.
const (
	SourceManual = "manual"
	SourceLegacy = "legacy"
)

// Owner is the agent session that a tab belongs to.
type Owner struct {
	Source      string            `json:"source"`
	SessionID   string            `json:"session_id"`
	LastEventAt int64             `json:"last_event_at"`
	Detail      string            `json:"detail"`
	Metadata    map[string]string `json:"metadata"`
}

// Record is a tab's agent state. What Owner and Dropped point to is replaced,
// never changed, so a copy of either pointer is a snapshot.
type Record struct {
	Shell     Shell     `json:"shell"`
	Lifecycle Lifecycle `json:"lifecycle"`
	Owner     *Owner    `json:"ownership,omitempty"`
	Dropped   *Dropped  `json:"dropped,omitempty"`
	Program   *Program  `json:"program,omitempty"`

	// Typed says that the owner was reported from the tab's own prompt, so a
	// prompt does not show that it has gone.
	Typed bool `json:"typed,omitempty"`

	Process      Process      `json:"process,omitzero"`
	Conversation Conversation `json:"conversation,omitzero"`

	// Transcript is the path of the last conversation's, which outlives its agent.
	Transcript string `json:"transcript,omitempty"`
	Budget     Budget `json:"budget,omitzero"`
}

// NewRecord returns the state of a tab that nothing has reported on.
func NewRecord() Record {
	return Record{Shell: ShellUnknown, Lifecycle: Inactive}
}

// Owned reports whether an agent has claimed the tab.
func (r *Record) Owned() bool { return r.Owner != nil && r.Owner.Source != "" }

// Driven reports whether the agent, not the shell, decides the tab's state.
func (r *Record) Driven() bool { return r.Owned() && r.Lifecycle != Inactive }

// Effective is the lifecycle that the tab shows.
func (r *Record) Effective() Lifecycle {
	switch {
	case r.Driven():
		return r.Lifecycle
	case r.Shell == ShellForeground:
		return Working
	}
	return Inactive
}

// Mark applies the body of an OSC 133 sequence and reports whether it was a
// mark that we know. A prompt proves that the agent is gone, even a killed one.
func (r *Record) Mark(body string) bool {
	if body == "" {
		return false
	}
	switch body[0] {
	case 'C':
		r.Shell = ShellForeground
	case 'A', 'B', 'D':
		r.Shell = ShellAtPrompt
		if !r.Typed {
			r.Lifecycle = Inactive
		}
		r.forgetProgram()
	default:
		return false
	}
	return true
}

// Rank orders lifecycles by how much they need a person, from 0 to 4.
func (l Lifecycle) Rank() int { return slices.Index(Lifecycles, l) }

// State projects a lifecycle onto the four states.
func (l Lifecycle) State() State {
	switch l {
	case Failed, Waiting:
		return StateNeedsInput
	case Working:
		return StateRunning
	case Finished:
		return StateIdle
	}
	return StateNone
}
