package local

import (
	"encoding/json"

	"roost/internal/workflow/runs"
)

// Report is a run as one flat object, for scripts and agents.
type Report struct {
	runs.Run
	// Output is always there, if only as null.
	Output json.RawMessage `json:"output"`
	// Node, Prompt and Transitions are those of the first of the run's pauses.
	Node        string      `json:"node,omitempty"`
	Prompt      string      `json:"prompt,omitempty"`
	Transitions []string    `json:"transitions,omitempty"`
	Nodes       []runs.Node `json:"nodes,omitzero"`
}

// NewReport has no trace.
func NewReport(run runs.Run) Report {
	report := Report{Run: run, Output: run.Output}
	if len(run.Pauses) > 0 {
		first := run.Pauses[0]
		report.Node, report.Prompt, report.Transitions = first.Node, first.Prompt, first.Transitions
	}
	return report
}
