// Package api is the contract of roscoe's server: the types of its requests and
// answers, the lock through which it is found, and the client.
package api

import (
	"encoding/json"

	"roost/internal/workflow"
	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
)

// Error is the body of every refusal.
type Error struct {
	Status  int    `json:"status"`
	Message string `json:"message"`
	// Code is the Roost session's, where the refusal is its own.
	Code string `json:"code,omitempty"`
	// Faults are those of a workflow that is not valid.
	Faults format.Diagnostics `json:"faults,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// GetStatus is the HTTP status.
func (e *Error) GetStatus() int { return e.Status }

// Server describes the process that answers.
type Server struct {
	Version string `json:"version"`
	PID     int    `json:"pid"`
	Home    string `json:"home" doc:"The data directory."`
	Project string `json:"project,omitempty" doc:"The repository in which it was started, if any."`
}

// StartRequest has a Bundle, or else names a Workflow. The server opens no path that it is sent.
type StartRequest struct {
	Bundle   *format.Bundle `json:"bundle,omitempty" doc:"The text of a workflow and of its children."`
	Workflow string         `json:"workflow,omitempty" doc:"The id of a workflow, of the project or global."`
	Source   format.Source  `json:"source,omitempty" enum:"repo,global" doc:"Looks for the id there alone."`
	Project  string         `json:"project,omitempty" doc:"The root of a repository. With an id, it must be registered."`

	Inputs json.RawMessage   `json:"inputs,omitempty" doc:"An object of values."`
	Typed  map[string]string `json:"typed,omitempty" doc:"In place of inputs: text, read as --input reads it."`
	Cap    runs.Cap          `json:"cap,omitzero" doc:"Overrides the workflow's spending cap."`
	HandAI bool              `json:"handAi,omitempty" doc:"Pauses at each ai node, for the caller to advance."`

	Dir string   `json:"dir,omitempty" doc:"Where commands run. The default is the project, or else the home directory."`
	Env []string `json:"env,omitempty" doc:"NAME=value for commands; never stored or returned. The default is the server's."`
}

// Runs is a page of the history, newest first.
type Runs struct {
	Runs []runs.Run `json:"runs"`
}

// Trace is a page of a run's nodes, in the order of starting.
type Trace struct {
	Nodes []runs.Node `json:"nodes"`
}

// SpendingReport has a row for each day and workflow with runs.
type SpendingReport struct {
	Today string          `json:"today" doc:"The server's date."`
	Rows  []runs.Spending `json:"rows"`
}

// Workflows lists a project's workflows and then the global ones.
type Workflows struct {
	Workflows []format.Entry `json:"workflows"`
}

// Workflow is a file with either its faults or its definition.
type Workflow struct {
	format.Entry
	Text       string             `json:"text"`
	Faults     format.Diagnostics `json:"faults,omitempty"`
	Definition *Definition        `json:"definition,omitempty"`
}

// Definition is what a graph and a start form are made from.
type Definition struct {
	Initial string   `json:"initial"`
	States  []State  `json:"states"`
	Inputs  []Input  `json:"inputs"`
	Cap     runs.Cap `json:"cap"`
}

// State is a box of a workflow's graph.
type State struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
	Edges       []Edge `json:"edges"`
}

// Edge is a transition, or a case of a branch.
type Edge struct {
	Label string `json:"label"`
	To    string `json:"to"`
}

// Input is a field of the start form. Default and Choices are as they would be typed.
type Input struct {
	Name        string   `json:"name"`
	Type        string   `json:"type,omitempty"`
	Description string   `json:"description,omitempty"`
	Required    bool     `json:"required"`
	Default     string   `json:"default,omitempty"`
	Choices     []string `json:"choices,omitempty"`
}

// RunSource is what a run was started with, whatever its file says by now.
type RunSource struct {
	Text       string          `json:"text"`
	Definition Definition      `json:"definition"`
	Inputs     json.RawMessage `json:"inputs"`
}

// ProjectRequest names a repository of the registry.
type ProjectRequest struct {
	Path string `json:"path"`
}

// SendRequest sends a task's comments to its agent.
type SendRequest struct {
	Note string `json:"note,omitempty" doc:"Follows the comments."`
}

// MergeRequest merges a task.
type MergeRequest struct {
	Commit string `json:"commit,omitempty" doc:"A message with which uncommitted work is committed first."`
}

// Event is a message of an event stream. One with no part is a heartbeat.
type Event struct {
	Update *workflow.Update `json:"update,omitempty" doc:"What has changed in the run that is followed."`
	Run    *runs.Run        `json:"run,omitempty" doc:"Any run whose status, state or cost has changed."`
	// Changed is one of the topics below.
	Changed string `json:"changed,omitempty" enum:"workflows,roost" doc:"What is to be read again."`
	Error   *Error `json:"error,omitempty" doc:"Why the run cannot be followed further."`
}

// What an Event can say has changed.
const (
	ChangedWorkflows = "workflows"
	ChangedRoost     = "roost"
)
