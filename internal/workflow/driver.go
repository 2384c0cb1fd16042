package workflow

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"runtime/debug"
	"sync"
	"time"

	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
)

// driver moves one run on until it pauses or ends. One goroutine does all its
// thinking. In each step it takes in what has happened, begins what can begin,
// commits all that, and only then sets any work going.
type driver struct {
	*Engine
	ctx    context.Context
	run    runs.Run
	origin string
	root   *node
	lastID int64

	// live has the nodes that have not ended, and tickets those of them that a letter can name.
	live    map[int64]*node
	tickets map[string]*node
	// busy has those that will move on without a person, and so keep the run from pausing.
	busy map[*node]bool
	// ready has those that may begin more nodes below them.
	ready []*node

	step  runs.Commit
	after []func()

	events  chan func()
	letters *subscription
	jobs    sync.WaitGroup
}

func (e *Engine) drive(ctx context.Context, stretch runs.Stretch) {
	ctx, cancel := context.WithCancel(ctx)
	d := &driver{
		Engine: e, ctx: ctx, live: map[int64]*node{}, tickets: map[string]*node{}, busy: map[*node]bool{},
		step: runs.Commit{Lease: rand.Text()}, events: make(chan func(), 256),
		letters: e.feed.subscribe(func(s runs.Signal) bool { return s.Run == stretch.Run && s.Letter }),
	}
	defer d.jobs.Wait()
	defer cancel()
	defer d.letters.close()
	defer d.failOnPanic()
	err := d.load(stretch)
	for err == nil {
		for range min(len(d.ready), maxReady) {
			n := d.ready[0]
			d.ready = d.ready[1:]
			d.advance(n)
		}
		if err = d.commit(); errors.Is(err, runs.ErrUnread) {
			err = d.readLetters()
		} else if d.run.Status != runs.Running {
			return
		} else if err == nil {
			err = d.listen()
		}
	}
}

// failOnPanic ends a run that would otherwise show as running for ever.
func (d *driver) failOnPanic() {
	if fault := recover(); fault != nil {
		d.log.Error("a run's driver has panicked", "run", d.run.ID, "panic", fault, "stack", string(debug.Stack()))
		d.step, d.after = runs.Commit{Lease: d.step.Lease}, nil
		d.end(runs.Failed, "a fault in roscoe has ended the run; the server's log has the details", nil)
		_ = d.commit()
	}
}

// maxReady bounds a step, so that a cancel or an answer never waits long.
const maxReady = 1000

// load finds the run as its last commit left it.
func (d *driver) load(stretch runs.Stretch) error {
	var at runs.Position
	var source runs.Source
	err := d.persist(d.ctx, "load a run", func() (err error) {
		if at, err = d.Take(d.ctx, stretch, d.step.Lease); err == nil {
			source, err = d.Source(d.ctx, stretch.Run)
		}
		return err
	})
	if err != nil {
		return err
	}
	d.run, d.origin, d.lastID = at.Run, at.Origin, at.LastID
	d.root = &node{def: &format.Node{}, Entry: runs.Entry{Node: runs.Node{Status: runs.Running, Attempt: 1}}}
	w := d.recall(d.run.ID).workflow
	if w == nil {
		if w, err = openBundle(source); err != nil {
			d.end(runs.Failed, "the run's workflow cannot be read: "+err.Error(), nil)
			return nil
		}
		d.keep(d.run.ID, func(k *kept) { k.workflow = w })
	}
	d.root.def.Spec, d.root.limit = &format.Call{Child: w}, d.run.Cap
	if err := d.restore(source.Inputs, at.Entries); err != nil {
		return err
	}
	return d.readLetters()
}

// commit stores the step, and then does what had to wait for that.
func (d *driver) commit() error {
	step := &d.step
	step.Run, step.WakeAt = d.run, time.Time{}
	if d.run.Status == runs.Running && len(d.ready)+len(d.busy) == 0 {
		step.Run.Status = runs.Paused
		for _, n := range d.live {
			if !n.Due.IsZero() && (step.WakeAt.IsZero() || n.Due.Before(step.WakeAt)) {
				step.WakeAt = n.Due
			}
		}
	}
	settled := step.Run.Status != runs.Running
	if len(step.Entries)+len(step.Read) == 0 && len(d.after) == 0 && !settled {
		return nil
	}
	step.Run.Revision++
	step.Signal.Run, step.Signal.Changed, step.Signal.Settled = d.run.ID, true, settled
	step.Signal.Ended = d.run.Status.Ended()
	if err := d.persist(d.ctx, "record a step", func() error { return d.Commit(d.ctx, step) }); err != nil {
		return err
	}
	d.run = step.Run
	d.hear(step.Signal)
	*step = runs.Commit{Lease: step.Lease}
	for _, do := range d.after {
		do()
	}
	d.after = nil
	return nil
}

// hear takes in a signal of this engine's or of another's.
func (e *Engine) hear(signal runs.Signal) {
	if signal.Ended {
		e.forget(signal.Run)
	}
	e.feed.publish(signal)
}

// listen takes in what has happened. With nothing else to do, it waits for something to.
func (d *driver) listen() (err error) {
	if len(d.ready) == 0 || len(d.letters.ready) > 0 {
		select {
		case <-d.ctx.Done():
		case event := <-d.events:
			event()
		case <-d.letters.ready:
			d.letters.take()
			err = d.readLetters()
		}
	}
	for range len(d.events) {
		(<-d.events)()
	}
	return errors.Join(err, d.ctx.Err())
}

// tell has the driver's goroutine run a function, unless the driver has stopped.
func (d *driver) tell(event func()) {
	select {
	case d.events <- event:
	case <-d.ctx.Done():
	}
}

func (d *driver) readLetters() error {
	var letters []runs.Letter
	if err := d.persist(d.ctx, "read a run's letters", func() (err error) { letters, err = d.Letters(d.ctx, d.run.ID); return err }); err != nil {
		return err
	}
	// A refused commit leaves letters that have been dealt with.
	read := map[string]bool{}
	for _, id := range d.step.Read {
		read[id] = true
	}
	for _, letter := range letters {
		if read[letter.ID] {
			continue
		}
		d.step.Read = append(d.step.Read, letter.ID)
		switch n := d.tickets[letter.Ticket]; {
		case letter.Cancel:
			d.stopRun(runs.ByUser)
		case n == nil:
			d.reportedLate(letter)
		case n.Pause != nil:
			d.answered(n, letter.Body)
		default:
			d.reported(n, letter)
		}
	}
	d.recallJobs()
	return nil
}

// touch has the node written with the step.
func (d *driver) touch(n *node) {
	if n != d.root && n.written <= d.run.Revision {
		n.written = d.run.Revision + 1
		d.step.Entries = append(d.step.Entries, &n.Entry)
	}
}

func (d *driver) hold(name string, value json.RawMessage) {
	if d.step.Holds == nil {
		d.step.Holds = map[string]json.RawMessage{}
	}
	d.step.Holds[name] = value
}

// held returns a value that this step or an earlier one has put by, or nil.
func (d *driver) held(name string) (value json.RawMessage, err error) {
	if value = d.step.Holds[name]; value == nil {
		err = d.persist(d.ctx, "load a run", func() (err error) { value, err = d.Held(d.ctx, d.run.ID, name); return err })
	}
	return value, err
}

func (d *driver) end(status runs.Status, failure string, output json.RawMessage) {
	d.run.Status, d.run.Error, d.run.EndedAt = status, failure, time.Now()
	if output != nil {
		d.hold(runs.HeldOutput, output)
	}
}
