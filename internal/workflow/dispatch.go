package workflow

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/oklog/ulid/v2"

	"roost/internal/workflow/queue"
	"roost/internal/workflow/runs"
	"roost/internal/workflow/work"
)

// dispatch has a node's job done, here or by a worker, once the step is committed.
func (d *driver) dispatch(n *node, crashed bool) error {
	job, err := d.jobOf(n)
	if err != nil {
		return err
	}
	d.touch(n)
	job.Crashed = crashed
	if doubt, doubtful := job.InDoubt(); doubtful {
		d.take(n, doubt)
		return nil
	}
	switch name := d.placeOf(n, job); {
	case job.Ask != nil && d.run.HandAI && !n.isVoice():
		return d.handOver(n, job.Ask)
	case job.Spends() && n.capped(runs.Cap.Reached):
		d.stopRun(runs.OverCap)
	case name != "":
		body, err := runs.Encode(job)
		if err != nil {
			return err
		}
		n.Status, n.Ticket, n.Queue, n.WaitsFor = runs.Waiting, ulid.Make().String(), name, describeQueue(name)
		d.step.Jobs = append(d.step.Jobs, runs.Job{Ticket: n.Ticket, Body: body})
		d.expect(n)
	default:
		d.doHere(n, job)
	}
	return nil
}

func (d *driver) doHere(n *node, job *work.Job) {
	ctx, stop := context.WithCancelCause(d.ctx)
	n.stop, d.busy[n] = stop, true
	n.Worker = ""
	if d.team != nil && d.id != d.origin {
		n.Worker = d.id
	}
	// A model call may be repeated, but not what follows from a command.
	d.step.Synced = d.step.Synced || job.Ask == nil
	id := d.run.ID
	interim := func(o work.Outcome) error {
		stored := make(chan struct{})
		d.tell(func() {
			d.take(n, o)
			d.after = append(d.after, func() { close(stored) })
		})
		select {
		case <-stored:
			return nil
		case <-d.ctx.Done():
			return d.ctx.Err()
		}
	}
	d.after = append(d.after, func() {
		d.jobs.Go(func() {
			defer stop(nil)
			outcome := work.Outcome{}
			if ctx.Err() == nil || job.UnderWay() {
				outcome = d.perform(ctx, id, job, interim)
			}
			if d.ctx.Err() == nil {
				d.tell(func() { d.take(n, outcome) })
			}
		})
	})
}

// perform does a job, and shows watchers what it writes.
func (e *Engine) perform(ctx context.Context, id string, job *work.Job, interim func(work.Outcome) error) work.Outcome {
	show := func(text []byte) {
		signal := runs.Signal{Run: id, Node: job.Node, Text: text}
		e.feed.publish(signal)
		if e.team != nil {
			e.team.relay(signal)
		}
	}
	var wrote atomic.Bool
	outcome := e.siteOf(id).Do(ctx, job, work.Observer{Interim: interim, Text: func(text string) {
		if text != "" {
			wrote.Store(true)
			show([]byte(text))
		}
	}})
	if wrote.Load() {
		show(nil)
	}
	return outcome
}

// take deals with what a job has to report.
func (d *driver) take(n *node, o work.Outcome) {
	d.touch(n)
	d.spend(n, o.Cost)
	if o.Seat != nil {
		seat, _ := runs.Encode(o.Seat)
		d.hold(n.Seat, seat)
		n.TabID, d.step.Synced = o.Seat.Tab.String(), true
	}
	switch {
	case o.Interim:
	case o.OverCap:
		n.Halt = &runs.Halt{}
		d.conclude(n, o)
	case o.Pause != nil && n.Halt == nil:
		d.pause(n, *o.Pause)
		n.Output = o.Output
	default:
		d.conclude(n, o)
	}
	if o.OverCap || n.capped(runs.Cap.Exceeded) {
		d.stopRun(runs.OverCap)
	}
}

// expect puts a node's job on its queue, if it is not there yet, and listens for letters about it.
func (d *driver) expect(n *node) {
	d.tickets[n.Ticket], d.busy[n] = n, true
	name, item := n.Queue, queue.Item{Ticket: n.Ticket}
	if d.team != nil {
		d.after = append(d.after, func() { d.team.offer(name, item) })
	}
}

func (d *driver) reported(n *node, letter runs.Letter) {
	d.touch(n)
	n.Status, n.WaitsFor, n.Worker = runs.Running, "", letter.Worker
	if letter.Worker == d.origin {
		n.Worker = ""
	}
	var outcome work.Outcome
	if letter.Body != nil && json.Unmarshal(letter.Body, &outcome) == nil {
		d.take(n, outcome)
	}
}

// reportedLate counts what a job has spent whose node has ended without it.
func (d *driver) reportedLate(letter runs.Letter) {
	var outcome work.Outcome
	if json.Unmarshal(letter.Body, &outcome) == nil {
		d.take(d.root, work.Outcome{Interim: true, Cost: outcome.Cost})
	}
}

// withdraw takes a node's job away from the workers, if they have it.
func (d *driver) withdraw(n *node) {
	if n.Ticket != "" {
		d.step.Withdrawn = append(d.step.Withdrawn, n.Ticket)
		d.step.Signal.Withdrawn = true
	}
}

// dropUnclaimed cancels the jobs that are only queued.
func (d *driver) dropUnclaimed() {
	if d.team == nil {
		return
	}
	// If this fails, the workers refuse them one by one.
	tickets, _ := d.Unclaimed(d.ctx, d.run.ID)
	for _, ticket := range tickets {
		if n := d.tickets[ticket]; n != nil {
			d.withdraw(n)
			d.conclude(n, work.Outcome{})
		}
	}
}

// recallJobs places anew the model calls that were left for workers of whom none remains.
func (d *driver) recallJobs() {
	name := modelQueue(d.run.Backend)
	if d.team == nil || d.team.serves(name) {
		return
	}
	for _, n := range slices.Collect(maps.Values(d.tickets)) {
		if n.Queue != name {
			continue
		}
		d.withdraw(n)
		if n.Halt != nil {
			d.conclude(n, work.Outcome{})
		} else {
			d.begin(n)
		}
	}
}

// placeOf names the queue for a job, or none if it is done here.
func (d *driver) placeOf(n *node, job *work.Job) string {
	if d.team == nil {
		return ""
	}
	label, fanned := "", false
	for above := n; above != nil; above = above.parent {
		f, isFan := above.group.(*fan)
		label, fanned = cmp.Or(label, above.def.RunsOn), fanned || isFan && f.width > 1
	}
	models := modelQueue(d.run.Backend)
	switch {
	case label != "":
		return labelQueue(label)
	case job.Ask != nil && fanned && d.team.serves(models):
		return models
	case d.id == d.origin || job.Ask != nil && slices.Contains(d.team.takes, models):
		return ""
	}
	return homeQueue(d.origin)
}
