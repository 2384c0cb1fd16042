package workflow

import (
	"cmp"
	"fmt"
	"slices"

	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
	"roost/internal/workflow/work"
)

// machine runs the states of a workflow, one after another.
type machine struct {
	driver   *driver
	node     *node
	workflow *format.Workflow
	scope    format.Scope
	// last is the state that has ended last.
	last *runs.Entry
	// exhausted has the states passed over since one ran.
	exhausted []string
}

func (m *machine) define(name string) *node {
	state, _ := m.workflow.States.Get(name)
	return &node{def: &state.Node, scope: &m.scope}
}

func (m *machine) ended(child *runs.Entry) {
	m.last = child
	state, _ := m.workflow.States.Get(child.Name)
	if _, handled := state.Transitions.Get(format.Timeout); child.Transition == format.Timeout && !handled {
		child.Transition = format.Error
	}
	if child.Next == "" {
		child.Next, _ = state.Transitions.Get(child.Transition)
	}
	if child.Status == runs.Cancelled {
		// It did not run, so what its last visit gave still stands.
		if result := m.scope.States[child.Name]; result != nil {
			result.Transition = child.Transition
		}
		return
	}
	result := &format.Result{Name: child.Name, Output: decode(child.Output), Transition: child.Transition, Visits: child.Visit}
	if child.Status == runs.Failed {
		result.Error = &child.Error
	}
	m.scope.States[child.Name], m.scope.Previous, m.exhausted = result, result, nil
}

func (m *machine) advance() {
	d := m.driver
	switch {
	case len(m.node.children) > 0:
	case m.last == nil:
		m.enter(m.workflow.Initial)
	case m.last.Next != "":
		m.enter(m.last.Next)
	default:
		d.conclude(m.node, m.outcome())
	}
}

func (m *machine) enter(name string) {
	d := m.driver
	if slices.Contains(m.exhausted, name) {
		d.conclude(m.node, work.Failure(fmt.Errorf("state %s is past its max_visits, and so is every state that exhausted leads to", name)))
		return
	}
	if m.node == d.root {
		d.run.State = name
	}
	state, _ := m.workflow.States.Get(name)
	visits := cmp.Or(m.scope.States[name], &format.Result{}).Visits
	n := d.spawn(m.node, name, visits+1)
	if visits < state.MaxVisits {
		d.begin(n)
		return
	}
	m.exhausted = append(m.exhausted, name)
	n.Status, n.Transition = runs.Cancelled, format.Exhausted
	d.touch(n)
	d.leave(n)
}

// outcome is that of a workflow whose last state leads nowhere.
func (m *machine) outcome() work.Outcome {
	last := m.last
	state, _ := m.workflow.States.Get(last.Name)
	end, isEnd := state.Spec.(*format.End)
	switch {
	case last.Status == runs.Failed:
		return work.Failure(fmt.Errorf("%s: %s", last.Name, last.Error))
	case last.Transition == format.Exhausted:
		return work.Failure(fmt.Errorf("state %s has run %d times, which is its max_visits, and has no exhausted transition", last.Name, state.MaxVisits))
	case !isEnd:
		return work.Failure(fmt.Errorf("state %s ended with %s, for which it has no transition", last.Name, last.Transition))
	case end.Status == string(runs.Failed):
		return work.Outcome{Output: last.Output, Error: fmt.Sprintf("%s ended at %s", m.workflow.ID, last.Name)}
	}
	return work.Outcome{Output: last.Output, Transition: format.Done}
}
