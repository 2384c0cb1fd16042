package workflow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
	"roost/internal/workflow/work"
)

// reply is the body of a letter that ends a pause.
type reply struct {
	Transition string          `json:"transition"`
	Note       string          `json:"note,omitempty"`
	Output     json.RawMessage `json:"output,omitempty"`
}

// Answer passes on a person's answer. When it returns, the run is running.
func (e *Engine) Answer(ctx context.Context, id string, a Answer) error {
	pause, err := e.findPause(ctx, id, a, false)
	if err != nil {
		return err
	}
	return e.reply(ctx, id, pause, a)
}

// Advance supplies the result of an ai node that was handed to the caller.
func (e *Engine) Advance(ctx context.Context, id string, a Answer) error {
	pause, err := e.findPause(ctx, id, a, true)
	if err != nil {
		return err
	}
	if len(pause.Transitions) == 1 {
		a.Transition = cmp.Or(a.Transition, pause.Transitions[0])
	}
	output := e.siteOf(id).Hide(work.NewSite(a.Env).Hide(string(a.Output)))
	if a.Output, err = checkOutput(pause, json.RawMessage(output)); err != nil {
		return refuse(ErrInvalid, "the output for %s: %w", pause.Node, err)
	}
	return e.reply(ctx, id, pause, a)
}

func checkOutput(pause runs.Pause, output json.RawMessage) (json.RawMessage, error) {
	if len(output) == 0 && pause.Schema == nil && len(pause.Transitions) > 1 {
		return json.RawMessage(`""`), nil // the choice is the answer
	} else if len(output) == 0 {
		return nil, errors.New("it is missing")
	} else if len(output) > work.MaxOutput {
		return nil, work.ErrTooLarge
	}
	value, err := format.DecodeJSON(output)
	if err != nil {
		return nil, err
	}
	if pause.Schema == nil {
		return runs.Encode(format.Display(value))
	}
	var schema format.Schema
	if err := json.Unmarshal(pause.Schema, &schema); err != nil {
		return nil, err
	}
	return output, schema.Check(value)
}

func (e *Engine) findPause(ctx context.Context, id string, a Answer, forCaller bool) (none runs.Pause, err error) {
	run, err := e.Run(ctx, id)
	if err != nil {
		return none, err
	} else if len(run.Pauses) == 0 {
		return none, refuse(ErrConflict, "run %s is %s, and waits for no answer", id, run.Status)
	}
	named := slices.DeleteFunc(slices.Clone(run.Pauses), func(p runs.Pause) bool {
		return a.Node != "" && p.Node != a.Node || a.Pause != "" && p.ID != a.Pause
	})
	fitting := slices.DeleteFunc(slices.Clone(named), func(p runs.Pause) bool { return (p.Kind == runs.ForCaller) != forCaller })
	switch {
	case len(fitting) == 1:
		return fitting[0], nil
	case len(fitting) > 1:
		return none, refuse(ErrInvalid, "several nodes are paused, so name one of %s", paths(fitting))
	case len(named) > 0 && forCaller:
		return none, refuse(ErrInvalid, "%s waits for a person's answer, which advance cannot give", named[0].Node)
	case len(named) > 0:
		return none, refuse(ErrInvalid, "%s waits for the agent that started the run to advance it", named[0].Node)
	case a.Pause != "":
		return none, refuse(ErrConflict, "that question has been answered, or has timed out")
	}
	return none, refuse(ErrInvalid, "%s is not paused; the run waits at %s", a.Node, paths(run.Pauses))
}

func paths(pauses []runs.Pause) string {
	const most = 20
	var list []string
	for _, pause := range pauses[:min(len(pauses), most)] {
		list = append(list, pause.Node)
	}
	if len(pauses) > most {
		list = append(list, "…")
	}
	return strings.Join(list, ", ")
}

func (e *Engine) reply(ctx context.Context, id string, pause runs.Pause, a Answer) error {
	if !slices.Contains(pause.Transitions, a.Transition) {
		return refuse(ErrInvalid, "%s has no transition %q; it takes %s", pause.Node, a.Transition, strings.Join(pause.Transitions, ", "))
	}
	if a.Env != nil {
		e.keep(id, func(k *kept) {
			if k.site == nil || pause.Kind == runs.NoBackend {
				k.site = work.NewSite(a.Env)
			}
		})
	}
	body, err := runs.Encode(reply{a.Transition, e.siteOf(id).Hide(a.Note), a.Output})
	if err == nil {
		err = e.post(ctx, id, runs.Letter{Ticket: pause.ID, Body: body})
	}
	if errors.Is(err, runs.ErrTooLate) {
		return refuse(ErrConflict, "%s has just been answered", pause.Node)
	}
	return err
}

// Cancel stops a run, and returns it once it has ended.
func (e *Engine) Cancel(ctx context.Context, id string) (runs.Run, error) {
	posted := e.post(ctx, id, runs.Letter{Cancel: true})
	if posted != nil && !errors.Is(posted, runs.ErrTooLate) {
		return runs.Run{}, posted
	}
	run, err := e.Wait(ctx, id)
	if err == nil && run.Status != runs.Cancelled {
		err = refuse(ErrConflict, "run %s has already %s", id, run.Status)
	}
	return run, err
}

// post sees a letter through to its run, also if the sender hangs up.
func (e *Engine) post(ctx context.Context, id string, letter runs.Letter) error {
	woken, err := e.Post(context.WithoutCancel(ctx), id, letter)
	if err != nil {
		return err
	}
	e.feed.publish(runs.Signal{Run: id, Letter: true, Changed: woken != nil})
	if woken != nil {
		return e.begin(*woken)
	}
	return nil
}
