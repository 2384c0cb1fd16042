package workflow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/oklog/ulid/v2"

	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
	"roost/internal/workflow/work"
)

// shownInput bounds what the trace shows of the input of a map or a child
// workflow, whose row is written again and again.
const shownInput = 2 << 10

// begin starts one attempt of a node.
func (d *driver) begin(n *node) {
	d.rest(n)
	n.Status, n.Error, n.Output = runs.Running, "", nil
	if err := d.act(n); err != nil {
		d.conclude(n, work.Failure(err))
	}
}

func (d *driver) act(n *node) error {
	switch spec := n.def.Spec.(type) {
	case *format.Set:
		return d.evaluate(n, spec.Value)
	case *format.End:
		return d.evaluate(n, spec.Output)
	case *format.Branch:
		return d.branch(n, spec)
	case *format.Human:
		prompt, err := spec.Prompt.Text(n.scope)
		if err == nil {
			n.Input, err = runs.Encode(map[string]string{"prompt": prompt})
		}
		if err == nil {
			d.pause(n, runs.Pause{Kind: runs.ForPerson, Prompt: prompt, Transitions: spec.Choices})
			d.limitTime(n)
		}
		return err
	case *format.AI, *format.Shell, *format.Agent, *format.Task:
		return d.dispatch(n, false)
	}
	return d.open(n)
}

func (d *driver) evaluate(n *node, v format.Value) error {
	value, err := v.Eval(n.scope)
	if err == nil {
		d.conclude(n, work.Result(value))
	}
	return err
}

func (d *driver) branch(n *node, spec *format.Branch) error {
	transition := format.Done
	for _, c := range spec.Cases {
		holds, err := c.When.Bool(n.scope)
		if err != nil {
			return err
		} else if holds {
			transition, n.Next = c.To, c.To
			break
		}
	}
	d.conclude(n, work.Outcome{Transition: transition})
	return nil
}

// open begins a node that has nodes below it. What they start from is put by,
// since an expression need not give the same value after a restart.
func (d *driver) open(n *node) error {
	if fan, again := n.group.(*fan); again {
		fan.again()
	} else {
		input, err := groupInput(n)
		if err != nil {
			return err
		}
		if input != nil {
			result := work.Result(input)
			if result.Error != "" {
				return errInputTooLarge
			}
			if d.hold(inputName(n.ID), result.Output); len(result.Output) <= shownInput {
				n.Input = result.Output
			}
		}
		d.form(n, input)
	}
	d.limitTime(n)
	d.wake(n)
	return nil
}

func inputName(id int64) string { return "input " + strconv.FormatInt(id, 10) }

// groupInput is a map's items or a child workflow's inputs.
func groupInput(n *node) (any, error) {
	switch spec := n.def.Spec.(type) {
	case *format.Map:
		items, err := spec.Over.List(n.scope)
		if len(items) > maxItems {
			return nil, fmt.Errorf("a map takes at most 100,000 items, and %s has %d", spec.Over, len(items))
		}
		return append([]any{}, items...), err
	case *format.Call:
		given, room := map[string]any{}, format.Room(format.MaxValue)
		for name, value := range spec.Inputs.All() {
			input, err := value.Eval(n.scope)
			if err := cmp.Or(err, room.Take(input)); err != nil {
				return nil, err
			}
			given[name] = input
		}
		return spec.Child.CheckInputs(given)
	}
	return nil, nil
}

// form gives a node its group.
func (d *driver) form(n *node, input any) {
	call, isCall := n.def.Spec.(*format.Call)
	if !isCall {
		items, _ := input.([]any)
		n.group = newFan(d, n, items)
		return
	}
	if n != d.root {
		n.limit = runs.Cap(call.Child.SpendingCap)
	}
	inputs, _ := input.(map[string]any)
	n.group = &machine{driver: d, node: n, workflow: call.Child, scope: format.Scope{
		Inputs: inputs, States: map[string]*format.Result{}, Run: format.RunInfo{ID: d.run.ID},
	}}
}

func (d *driver) pause(n *node, pause runs.Pause) {
	d.rest(n)
	pause.ID, pause.Node, pause.Since = ulid.Make().String(), n.Path, time.Now()
	n.Status, n.Pause = runs.Paused, &pause
	d.tickets[pause.ID] = n
	d.step.Signal.Pauses = true
}

func (d *driver) answered(n *node, body json.RawMessage) {
	var r reply
	_ = json.Unmarshal(body, &r) // this package has written it
	switch kind := n.Pause.Kind; {
	case kind == runs.ForPerson:
		outcome := work.Result(map[string]string{"choice": r.Transition, "note": r.Note})
		outcome.Transition = r.Transition
		d.conclude(n, outcome)
	case kind == runs.ForCaller:
		d.conclude(n, work.Outcome{Output: r.Output, Transition: r.Transition})
	case r.Transition == runs.Retry:
		n.Attempt++
		d.begin(n)
	case r.Transition == runs.Skip:
		d.conclude(n, work.Outcome{Output: n.Output, Transition: format.Done})
	default:
		d.rest(n)
		n.Status, n.Transition, n.Error = runs.Failed, format.Error, cmp.Or(r.Note, "a person chose to fail it")
		d.leave(n)
	}
}
