// Package work does the nodes that reach outside the engine: model calls,
// commands, agents and tasks. A job is plain data, so any worker can do it.
package work

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"roost/internal/wire"
	"roost/internal/workflow/format"
	"roost/internal/workflow/model"
	"roost/internal/workflow/runs"
)

// MaxOutput bounds one node's output, as JSON.
const MaxOutput = format.MaxValue

// ErrStopped is the cause with which to cancel a job that is no longer wanted.
// After any other, as when the server stops, an agent is left to work on.
var ErrStopped = errors.New("stopped")

var errTimeout = fmt.Errorf("%w by its timeout", ErrStopped)

// Job is a node with its expressions worked out. It has one of the four kinds of work.
type Job struct {
	Ask     *Ask     `json:"ask,omitempty"`
	Command *Command `json:"command,omitempty"`
	Turn    *Turn    `json:"turn,omitempty"`
	Task    *Task    `json:"task,omitempty"`

	Node    int64         `json:"node"`
	Dir     string        `json:"dir"`
	Timeout time.Duration `json:"timeout,omitempty"`
	Backend model.Billing `json:"backend,omitempty"`
	// Cap is the run's. Capped and CappedInUSD also go by the child workflows around the node.
	Cap         runs.Cap `json:"cap,omitzero"`
	Capped      bool     `json:"capped,omitempty"`
	CappedInUSD bool     `json:"cappedInUsd,omitempty"`
	// Crashed says that it was begun before, by a process that died.
	Crashed bool `json:"crashed,omitempty"`
}

// Spends reports whether the job would begin something that costs money.
func (j *Job) Spends() bool { return j.Ask != nil || j.Turn != nil && !j.UnderWay() }

// UnderWay reports whether its agent is at work already. Only doing the job can then stop it.
func (j *Job) UnderWay() bool {
	return j.Turn != nil && j.Turn.Seat != nil && j.Turn.Seat.Turn == j.Turn.Key
}

// Outcome is how a job has ended, or with Interim, how far it has come.
type Outcome struct {
	Interim    bool            `json:"interim,omitempty"`
	Output     json.RawMessage `json:"output,omitempty"`
	Transition string          `json:"transition,omitempty"`
	Error      string          `json:"error,omitempty"`
	TimedOut   bool            `json:"timedOut,omitempty"`
	// Transient says that the failure may well not happen again.
	Transient bool `json:"transient,omitempty"`
	// OverCap says that the job was not begun, as nothing is left to spend.
	OverCap bool `json:"overCap,omitempty"`
	// Pause leaves the decision to a person. Output then stands if they skip the node.
	Pause *runs.Pause `json:"pause,omitempty"`
	// Cost is what was spent since the outcome before.
	Cost runs.Cost `json:"cost,omitzero"`
	// Seat is an agent's.
	Seat *Seat `json:"seat,omitempty"`
}

// Result is the outcome of a node that is done.
func Result(output any) Outcome {
	encoded, err := runs.Encode(output)
	if err != nil {
		return Failure(err)
	} else if len(encoded) > MaxOutput {
		return Failure(ErrTooLarge)
	}
	return Outcome{Output: encoded, Transition: format.Done}
}

// ErrTooLarge is the failure of a node whose output is past the limit.
var ErrTooLarge = errors.New("the output is over 16 MiB")

// Failure is the outcome of a node that has failed. A refusal of the session loses its code.
func Failure(err error) Outcome { return Outcome{Error: wire.AsError(err).Message} }

// TimedOut is the error of a node whose time is up.
func TimedOut(timeout time.Duration) string { return "timed out after " + timeout.String() }

// Observer hears of a job while it runs.
type Observer struct {
	// Text gets what the job writes.
	Text func(string)
	// Interim returns once the outcome is stored.
	Interim func(Outcome) error
}

// Site is an environment in which jobs are done. It exists only in memory.
type Site struct {
	env     []string
	secrets secrets

	mu       sync.Mutex
	backends map[model.Billing]model.Backend
}

// NewSite makes a site of an environment.
func NewSite(env []string) *Site {
	return &Site{env: env, secrets: findSecrets(env), backends: map[model.Billing]model.Backend{}}
}

// Backend returns the way to a model for which that party is billed.
func (s *Site) Backend(billing model.Billing) (backend model.Backend, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if backend = s.backends[billing]; backend == nil {
		if backend, err = model.Open(billing, s.env); err == nil {
			s.backends[billing] = backend
		}
	}
	return backend, err
}

// Billing says who would be billed for a new run's model calls.
func (s *Site) Billing() (model.Billing, error) {
	backend, err := model.Choose(s.env)
	if err != nil {
		return "", err
	}
	return backend.Billing(), nil
}

// Do does a job, until the context ends at the latest.
func (s *Site) Do(ctx context.Context, job *Job, observer Observer) (outcome Outcome) {
	if doubt, doubtful := job.InDoubt(); doubtful {
		return doubt
	}
	if job.Timeout > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, job.Timeout, errTimeout)
		defer cancel()
	}
	switch {
	case job.Ask != nil:
		outcome = s.ask(ctx, job, observer)
	case job.Command != nil:
		outcome = s.run(ctx, job, observer)
	case job.Turn != nil:
		outcome = s.takeTurn(ctx, job, observer)
	case job.Task != nil:
		outcome = s.actOnTask(ctx, job)
	}
	if outcome.Error != "" && errors.Is(context.Cause(ctx), errTimeout) {
		outcome.Error, outcome.TimedOut, outcome.Transient = TimedOut(job.Timeout), true, false
	}
	outcome.Error = s.Hide(outcome.Error)
	return outcome
}

// InDoubt returns the pause for a job that may or may not have had its effect.
func (j *Job) InDoubt() (Outcome, bool) {
	if !j.Crashed || j.Command == nil || j.Command.Idempotent {
		return Outcome{}, false
	}
	outcome := Result(commandOutput{ExitCode: noExitCode})
	outcome.Pause = decision(runs.Crashed, "This command was running when its server stopped, so it may or may not have done its work:\n\n"+j.Command.String())
	return outcome, true
}

func decision(kind runs.PauseKind, prompt string) *runs.Pause {
	return &runs.Pause{Kind: kind, Prompt: prompt, Transitions: []string{runs.Retry, runs.Skip, runs.Fail}}
}

// Sleep reports whether the time has passed before the context ended.
func Sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-time.After(pause):
		return true
	case <-ctx.Done():
		return false
	}
}
