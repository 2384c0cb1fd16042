package workflow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
	"roost/internal/workflow/work"
)

const (
	// A model call that fails for a passing reason is tried this often, and with this backoff, also without retry.
	modelAttempts = 3
	modelBackoff  = 250 * time.Millisecond
	maxBackoff    = time.Hour
)

// node is a node that is under way.
type node struct {
	runs.Entry
	def    *format.Node
	scope  *format.Scope
	parent *node
	// postscript is added to the prompt of a vote or a turn.
	postscript string

	// group runs the nodes below it, if it is of a type that has any.
	group    group
	children map[int64]*node
	limit    runs.Cap

	// stop cancels its job, if this engine is doing one.
	stop  context.CancelCauseFunc
	alarm *time.Timer
	// written is the revision that it was last written with.
	written int64
}

// group is a state machine or a fan-out.
type group interface {
	// advance begins the nodes that can begin, or concludes the group's own.
	advance()
	// ended takes in a child that has ended, now or before a restart.
	ended(child *runs.Entry)
	// define returns a child with that name, ready to begin.
	define(name string) *node
}

// adopt makes a node a live child.
func (d *driver) adopt(parent, n *node) {
	n.parent = parent
	if parent.children == nil {
		parent.children = map[int64]*node{}
	}
	parent.children[n.ID], d.live[n.ID] = n, n
}

// spawn adds a child to the trace.
func (d *driver) spawn(parent *node, name string, visit int) *node {
	n := parent.group.define(name)
	d.lastID++
	n.Node = runs.Node{ID: d.lastID, Parent: parent.ID, Name: name, Path: name, Type: n.def.Type, Visit: visit, Attempt: 1, StartedAt: time.Now()}
	n.ParentAttempt = parent.Attempt
	if parent != d.root {
		n.Path = parent.Path + "/" + name
	}
	d.adopt(parent, n)
	return n
}

// wake has a group look at its children in the next step.
func (d *driver) wake(n *node) {
	if len(d.ready) == 0 || d.ready[len(d.ready)-1] != n {
		d.ready = append(d.ready, n)
	}
}

func (d *driver) advance(n *node) {
	switch {
	case n.Status != runs.Running || n.group == nil:
	case n.Halt == nil:
		n.group.advance()
	case len(n.children) == 0:
		d.conclude(n, work.Outcome{})
	}
}

// rest clears what a node was waiting on.
func (d *driver) rest(n *node) {
	d.touch(n)
	if n.Pause != nil {
		delete(d.tickets, n.Pause.ID)
		d.step.Signal.Pauses = true
	}
	if n.alarm != nil {
		n.alarm.Stop()
	}
	delete(d.tickets, n.Ticket)
	delete(d.busy, n)
	n.Pause, n.Ticket, n.Queue, n.WaitsFor, n.Due, n.stop, n.alarm = nil, "", "", "", time.Time{}, nil, nil
}

// conclude ends one attempt of a node.
func (d *driver) conclude(n *node, o work.Outcome) {
	d.rest(n)
	n.Status, n.Output, n.Error, n.Transition = runs.Completed, o.Output, o.Error, o.Transition
	halt := n.Halt
	n.Halt = nil
	switch {
	case halt != nil && halt.Error != "":
		n.Error, o.TimedOut = halt.Error, halt.TimedOut
	case halt != nil && (o.Error != "" || o.Transition == "" || o.Pause != nil):
		n.Status, n.Error, n.Transition = runs.Cancelled, "", ""
	}
	if n.Error != "" {
		n.Status, n.Transition = runs.Failed, format.Error
		if o.TimedOut {
			n.Transition = format.Timeout
		}
		if d.retry(n, o.Transient) {
			return
		}
	}
	d.leave(n)
}

// retry has a failed node wait for its next attempt, if it has one left.
func (d *driver) retry(n *node, transient bool) bool {
	attempts, backoff := n.def.Retry.Attempts, n.def.Retry.Backoff
	if transient && attempts <= 1 {
		attempts, backoff = modelAttempts, modelBackoff
	}
	if n.Attempt >= attempts || n.parent.Halt != nil {
		return false
	}
	for range min(n.Attempt-1, 32) {
		backoff = min(2*backoff, max(backoff, maxBackoff))
	}
	n.Attempt++
	n.Status, n.Transition, n.Output = runs.Waiting, "", nil
	n.WaitsFor, n.Due = fmt.Sprintf("attempt %d of %d", n.Attempt, attempts), time.Now().Add(backoff)
	d.busy[n] = true
	d.arm(n)
	return true
}

// leave hands a node that has ended to its parent.
func (d *driver) leave(n *node) {
	if n == d.root {
		d.end(n.Status, n.Error, n.Output)
		return
	}
	n.EndedAt = time.Now()
	delete(d.live, n.ID)
	delete(n.parent.children, n.ID)
	d.wake(n.parent)
	n.parent.group.ended(&n.Entry)
}

// arm sets the timer for a node's timeout or its next attempt.
func (d *driver) arm(n *node) {
	due := n.Due
	n.alarm = time.AfterFunc(time.Until(due), func() {
		d.tell(func() {
			if n.Due.Equal(due) {
				d.ring(n)
			}
		})
	})
}

func (d *driver) ring(n *node) {
	if n.Status == runs.Waiting {
		d.begin(n)
	} else {
		d.halt(n, runs.Halt{Error: work.TimedOut(n.def.Timeout), TimedOut: true})
	}
}

// limitTime starts the timeout of a node that is no job. A job keeps its own, from when it is begun.
func (d *driver) limitTime(n *node) {
	if n.def.Timeout > 0 {
		n.Due = time.Now().Add(n.def.Timeout)
		d.arm(n)
	}
}

// halt stops a node and all below it. It ends once they have.
func (d *driver) halt(n *node, why runs.Halt) {
	if n.Status.Ended() {
		return
	}
	if n.Halt == nil || why.Error == "" {
		n.Halt = &why
	}
	d.touch(n)
	// A model call that is under way is paid for, so a cap lets it finish and be counted.
	_, asks := n.def.Spec.(*format.AI)
	spared := asks && d.run.StopReason == runs.OverCap
	switch {
	case n.group != nil && n.Status == runs.Running:
		n.Due = time.Time{}
		for _, id := range slices.Sorted(maps.Keys(n.children)) {
			d.halt(d.live[id], runs.Halt{})
		}
		d.wake(n)
	case spared && (n.stop != nil || n.Ticket != ""):
	case n.stop != nil:
		n.stop(work.ErrStopped)
	default:
		d.withdraw(n)
		d.conclude(n, work.Outcome{})
	}
}

func (d *driver) stopRun(reason runs.StopReason) {
	if d.run.Status != runs.Running || d.run.StopReason == runs.ByUser || d.run.StopReason == reason {
		return
	}
	first := d.run.StopReason
	d.run.StopReason = reason
	d.halt(d.root, runs.Halt{})
	d.run.StopReason = cmp.Or(first, reason)
	if reason == runs.OverCap {
		d.dropUnclaimed()
	}
}

// spend adds to the cost of a node, of those above it and of the run.
func (d *driver) spend(n *node, cost runs.Cost) {
	if cost == (runs.Cost{}) {
		return
	}
	d.run.Add(cost)
	for above := n; above != nil; above = above.parent {
		above.Cost.Add(cost)
		d.touch(above)
	}
}

// capped reports whether the run's cap, or that of a child workflow around the node, holds for what it has spent.
func (n *node) capped(holds func(runs.Cap, runs.Cost) bool) bool {
	return n != nil && (holds(n.limit, n.Cost) || n.parent.capped(holds))
}
