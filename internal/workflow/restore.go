package workflow

import (
	"encoding/json"
	"time"

	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
	"roost/internal/workflow/work"
)

// restore builds the tree again from its rows, and sets going what a crash has cut off.
func (d *driver) restore(inputs json.RawMessage, entries []runs.Entry) error {
	d.root.Cost = d.run.Cost
	d.form(d.root, decode(inputs))
	d.wake(d.root)
	var revived []*node
	for _, entry := range entries {
		parent := d.live[entry.Parent]
		if entry.Parent == 0 {
			parent = d.root
		}
		switch {
		case parent == nil || parent.group == nil || !belongs(&entry, parent):
		case entry.Status.Ended():
			parent.group.ended(&entry)
		default:
			n := parent.group.define(entry.Name)
			n.Entry = entry
			d.adopt(parent, n)
			revived = append(revived, n)
			if isGroup(n.def) {
				if err := d.reform(n); err != nil {
					return err
				}
			}
		}
	}
	for _, n := range revived {
		d.revive(n)
	}
	if d.run.StopReason != "" {
		d.halt(d.root, runs.Halt{})
	}
	return nil
}

// belongs leaves out the earlier attempts of a parent, all but the finished parts of a fan-out.
func belongs(entry *runs.Entry, parent *node) bool {
	_, isFan := parent.group.(*fan)
	return entry.ParentAttempt == parent.Attempt || isFan && entry.Status == runs.Completed
}

func isGroup(def *format.Node) bool {
	switch def.Spec.(type) {
	case *format.Map, *format.Parallel, *format.Consensus, *format.RoundRobin, *format.Call:
		return true
	}
	return false
}

func (d *driver) reform(n *node) error {
	input, err := d.held(inputName(n.ID))
	// A map that could not work out its items has no group yet.
	if _, isMap := n.def.Spec.(*format.Map); err == nil && (input != nil || !isMap) {
		d.form(n, decode(input))
	}
	return err
}

func (d *driver) revive(n *node) {
	switch {
	case n.Status.Ended():
		return
	case n.Pause != nil:
		d.tickets[n.Pause.ID] = n
	case n.Ticket != "":
		d.expect(n)
	case n.Status == runs.Waiting:
		d.busy[n] = true
	case n.group != nil:
		d.wake(n)
	case n.Halt != nil && n.TabID == "":
		d.conclude(n, work.Outcome{})
	default:
		if err := d.dispatch(n, true); err != nil {
			d.conclude(n, work.Failure(err))
		} else if n.Halt != nil {
			d.halt(n, *n.Halt) // its agent has yet to be interrupted
		}
	}
	if !n.Due.IsZero() && n.alarm == nil {
		// A run that an alarm has woken must not pause again before the timer fires.
		if !time.Now().Before(n.Due) {
			d.busy[n] = true
		}
		d.arm(n)
	}
}

// decode reads JSON that this package has written.
func decode(value json.RawMessage) any {
	decoded, _ := format.DecodeJSON(value)
	return decoded
}
