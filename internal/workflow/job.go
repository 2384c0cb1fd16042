package workflow

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"roost/internal/workflow/format"
	"roost/internal/workflow/model"
	"roost/internal/workflow/runs"
	"roost/internal/workflow/work"
)

// filler works out templates, and keeps the first error.
type filler struct {
	scope *format.Scope
	room  format.Room
	err   error
}

func (f *filler) text(t format.Template) string {
	if f.err != nil {
		return ""
	}
	text, err := t.Text(f.scope)
	f.err = cmp.Or(err, f.room.Take(text))
	return text
}

func (f *filler) list(templates []format.Template) (texts []string) {
	for _, t := range templates {
		texts = append(texts, f.text(t))
	}
	return texts
}

// jobOf works out a node's expressions, and notes them as its input.
func (d *driver) jobOf(n *node) (job *work.Job, err error) {
	job = &work.Job{Node: n.ID, Dir: d.run.Dir, Timeout: n.def.Timeout, Backend: model.Billing(d.run.Backend), Cap: d.run.Cap}
	job.Capped = n.capped(func(c runs.Cap, _ runs.Cost) bool { return c != runs.Cap{} })
	job.CappedInUSD = n.capped(func(c runs.Cap, _ runs.Cost) bool { return c.USD > 0 })
	f := filler{scope: n.scope, room: format.MaxValue}
	var input any
	switch spec := n.def.Spec.(type) {
	case *format.AI:
		job.Ask = &work.Ask{
			Model: spec.Model, System: f.text(spec.System), Prompt: f.text(spec.Prompt) + n.postscript,
			Schema: spec.OutputSchema, Choices: spec.Choices, MaxTokens: spec.MaxTokens,
		}
		input = job.Ask
	case *format.Shell:
		job.Command = &work.Command{
			Script: spec.Run.Script, Args: f.list(spec.Run.Args), Cwd: f.text(spec.Cwd), Stdin: f.text(spec.Stdin),
			Env: map[string]string{}, Idempotent: spec.Idempotent,
		}
		for name, value := range spec.Env.All() {
			job.Command.Env[name] = f.text(value)
		}
		input = job.Command
	case *format.Agent:
		job.Turn = &work.Turn{
			Agent: f.text(spec.Agent), Prompt: f.text(spec.Prompt), Model: f.text(spec.Model), Args: f.list(spec.Args),
			Worktree: f.text(spec.Worktree), Task: f.text(spec.Task),
		}
		input = job.Turn
	case *format.Task:
		job.Task = &work.Task{Action: spec.Action, Task: f.text(spec.Task), Commit: f.text(spec.Commit)}
		input = job.Task
	}
	if f.err != nil {
		return nil, f.err
	}
	if n.Input, err = runs.Encode(input); len(n.Input) > work.MaxOutput {
		n.Input = nil
		return nil, errInputTooLarge
	}
	if job.Turn != nil && err == nil {
		err = d.seat(n, job.Turn)
	}
	return job, err
}

var errInputTooLarge = errors.New("its input is over 16 MiB")

// seat finds the agent of the node's earlier visits: the one with the same path and the same settings.
func (d *driver) seat(n *node, turn *work.Turn) error {
	settings := fmt.Sprintf("%q", []any{turn.Agent, turn.Model, turn.Args, turn.Worktree, turn.Task})
	n.Seat = fmt.Sprintf("seat %s %.8x", n.Path, sha256.Sum256([]byte(settings)))
	turn.Key = fmt.Sprintf("%s-%d-%d", d.run.ID, n.ID, n.Attempt)
	held, err := d.held(n.Seat)
	if held == nil {
		return err
	}
	return json.Unmarshal(held, &turn.Seat)
}

// handOver pauses an ai node for the agent that started the run.
func (d *driver) handOver(n *node, ask *work.Ask) (err error) {
	pause := runs.Pause{Kind: runs.ForCaller, Prompt: ask.Prompt, System: ask.System, Transitions: ask.Choices}
	if len(ask.Choices) == 0 {
		pause.Transitions = []string{format.Done}
	}
	if ask.Schema != nil {
		if pause.Schema, err = runs.Encode(ask.Schema); err != nil {
			return err
		}
	}
	d.pause(n, pause)
	d.limitTime(n)
	return nil
}

// isVoice reports whether an ai node is a vote or a turn, which must not all come from one caller.
func (n *node) isVoice() bool {
	switch n.parent.def.Spec.(type) {
	case *format.Consensus, *format.RoundRobin:
		return true
	}
	return false
}
