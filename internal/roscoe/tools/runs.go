package tools

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"slices"
	"time"

	"roost/internal/dotfile"
	"roost/internal/roscoe/local"
	"roost/internal/web/api"
	"roost/internal/workflow"
	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
)

const (
	// patience stays under the minute after which clients give a call up.
	patience   = 50 * time.Second
	traceNodes = 50
	listedRuns = 20
)

// progress is a run, and what the agent should do about it.
type progress struct {
	Next string `json:"next"`
	local.Report
}

func progressOf(run runs.Run) progress {
	p := progress{Report: local.NewReport(run)}
	p.Prompt = "" // it is in the pauses, and may be long
	switch {
	case run.Status.Ended():
		p.Next = "The run has ended. Tell the user the outcome."
	case slices.ContainsFunc(run.Pauses, func(p runs.Pause) bool { return p.Kind == runs.ForCaller }):
		p.Next = "For each pause of kind ai: do what its prompt asks, then call advance with its node, your output and one of its transitions."
	case len(run.Pauses) > 0:
		p.Next = "The run waits for a person. Show the user the prompt and the transitions, then pass on their decision with answer."
	default:
		p.Next = "The run is under way. Call wait_run."
	}
	return p
}

// settle does something through the server, and waits for the run that it concerns.
func (s server) settle(ctx context.Context, act func(*api.Client) (runs.Run, error)) (progress, error) {
	client, err := s.Connect(ctx)
	if err != nil {
		return progress{}, err
	}
	run, err := act(client)
	if err != nil {
		return progress{}, err
	}
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	settled, err := client.Wait(brief, run.ID)
	if errors.Is(err, context.DeadlineExceeded) {
		settled, err = client.Run(ctx, run.ID)
	}
	return progressOf(settled), err
}

type startInput struct {
	workflowRef
	Inputs    map[string]any `json:"inputs,omitempty" jsonschema:"the workflow's inputs, by name"`
	OwnModels bool           `json:"ownModels,omitempty" jsonschema:"let the run ask its own models for its ai nodes, instead of handing them to you"`
	USD       float64        `json:"spendingCapUsd,omitempty" jsonschema:"stop the run once it has spent this many dollars"`
	Tokens    int64          `json:"spendingCapTokens,omitempty" jsonschema:"stop the run once it has used this many tokens"`
}

func (s server) start(ctx context.Context, in startInput) (progress, error) {
	w, err := s.Load(in.Workflow, in.Source)
	if err != nil {
		return progress{}, err
	}
	inputs, err := w.CheckInputs(in.Inputs)
	if err != nil {
		return progress{}, err
	}
	request := s.Request(w, inputs, format.Cap{USD: in.USD, Tokens: in.Tokens})
	request.HandAI = !in.OwnModels
	return s.settle(ctx, func(c *api.Client) (runs.Run, error) { return c.Start(ctx, request) })
}

type runRef struct {
	RunID string `json:"runId"`
}

type pauseRef struct {
	runRef
	Node  string `json:"node,omitempty" jsonschema:"the pause's node; needed if there are several"`
	Pause string `json:"pause,omitempty" jsonschema:"the pause's id, so that a late call cannot reach a later question"`
}

type advanceInput struct {
	pauseRef
	Output     any    `json:"output" jsonschema:"text, or a value that fits the pause's outputSchema if it has one"`
	Transition string `json:"transition,omitempty" jsonschema:"one of the pause's transitions; needed if there are several"`
}

func (s server) advance(ctx context.Context, in advanceInput) (progress, error) {
	answer := workflow.Answer{Node: in.Node, Pause: in.Pause, Transition: in.Transition, Output: dotfile.Compact(in.Output), Env: os.Environ()}
	return s.settle(ctx, func(c *api.Client) (runs.Run, error) {
		run, err := c.Advance(ctx, in.RunID, answer)
		// Models often give an object as the text of its JSON.
		// Only a refusal is sure to have left the run at the same node.
		refusal, refused := errors.AsType[*api.Error](err)
		if text, _ := in.Output.(string); refused && refusal.Status == http.StatusBadRequest && json.Valid([]byte(text)) {
			answer.Output = json.RawMessage(text)
			return c.Advance(ctx, in.RunID, answer)
		}
		return run, err
	})
}

type answerInput struct {
	pauseRef
	Transition string `json:"transition" jsonschema:"the one of the pause's transitions that the user chose"`
	Note       string `json:"note,omitempty" jsonschema:"what else the user said"`
}

func (s server) answer(ctx context.Context, in answerInput) (progress, error) {
	answer := workflow.Answer{Node: in.Node, Pause: in.Pause, Transition: in.Transition, Note: in.Note, Env: os.Environ()}
	return s.settle(ctx, func(c *api.Client) (runs.Run, error) { return c.Resume(ctx, in.RunID, answer) })
}

func (s server) wait(ctx context.Context, in runRef) (progress, error) {
	return s.settle(ctx, func(*api.Client) (runs.Run, error) { return runs.Run{ID: in.RunID}, nil })
}

func (s server) cancel(ctx context.Context, in runRef) (progress, error) {
	return s.settle(ctx, func(c *api.Client) (runs.Run, error) { return c.Cancel(ctx, in.RunID) })
}

func (s server) get(ctx context.Context, in runRef) (progress, error) {
	snapshot, err := s.Snapshot(ctx, in.RunID)
	p := progressOf(snapshot.Run)
	p.Nodes = snapshot.Nodes[max(0, len(snapshot.Nodes)-traceNodes):]
	return p, err
}

func (s server) listRuns(ctx context.Context, _ struct{}) ([]runs.Run, error) {
	return s.History(ctx, listedRuns, false)
}
