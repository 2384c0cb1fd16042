package workflow

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"roost/internal/workflow/queue"
	"roost/internal/workflow/runs"
	"roost/internal/workflow/work"
)

const (
	beatPause = time.Second
	// missedBeats is how often in a row a worker must be found dead before its work is moved.
	missedBeats = 3
)

// The queues, beside [queue.Runs]: a server's own, one for each way to pay for a model, and one for each label.
func homeQueue(server string) string   { return "home:" + server }
func modelQueue(billing string) string { return "model:" + billing }
func labelQueue(label string) string   { return "label:" + label }

func describeQueue(name string) string {
	switch kind, which, _ := strings.Cut(name, ":"); kind {
	case "home":
		return "the server on which the run began, " + which
	case "label":
		return "a worker with the label " + which
	}
	return "a worker"
}

// team is an engine's part among those that share a PostgreSQL database.
type team struct {
	*Engine
	// takes names the queues that it takes from.
	takes  []string
	offers chan offer
	texts  chan runs.Signal

	mu sync.Mutex
	// served has the queues that some living engine takes from.
	served map[string]bool
}

type offer struct {
	queue string
	item  queue.Item
}

func newTeam(e *Engine) *team {
	t := &team{Engine: e, takes: []string{queue.Runs}, offers: make(chan offer, maxItems), texts: make(chan runs.Signal, 4096)}
	if !e.options.Worker {
		t.takes = append(t.takes, homeQueue(e.id))
		return t
	}
	// Every worker stands for the runs that need no model.
	t.takes = append(t.takes, modelQueue(""))
	if billing, err := e.site.Billing(); err == nil {
		t.takes = append(t.takes, modelQueue(string(billing)))
	}
	for _, label := range e.options.Labels {
		t.takes = append(t.takes, labelQueue(label))
	}
	return t
}

func (t *team) join(ctx context.Context) error {
	if _, err := t.beat(ctx, map[string]int{}); err != nil {
		return err
	}
	listening := t.feed.subscribe(func(runs.Signal) bool { return false })
	defer listening.close()
	t.loops.Go(func() {
		_ = t.persist(t.ctx, "listen to the database", func() error { return t.Listen(t.ctx, t.hear) })
	})
	if _, err := t.await(ctx, listening); err != nil {
		return err
	}
	t.loops.Go(t.keepBeating)
	t.loops.Go(t.relayTexts)
	t.loops.Go(func() {
		for {
			select {
			case o := <-t.offers:
				_ = t.enqueue(o.queue, o.item)
			case <-t.ctx.Done():
				return
			}
		}
	})
	return nil
}

// offer queues a job, without holding up its driver.
func (t *team) offer(name string, item queue.Item) {
	select {
	case t.offers <- offer{name, item}:
	case <-t.ctx.Done():
	}
}

func (t *team) serves(name string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.served[name]
}

func (t *team) keepBeating() {
	missed := map[string]int{}
	for work.Sleep(t.ctx, beatPause) {
		dead, err := t.beat(t.ctx, missed)
		if err != nil && t.ctx.Err() == nil {
			t.log.Warn("cannot reach the database", "error", err)
			// The others, too, need a while to find their way back.
			for id := range missed {
				missed[id] = -missedBeats
			}
		}
		for _, id := range dead {
			if err := t.Bury(t.ctx, id, func() error { return t.takeOver(id) }); err != nil {
				t.log.Warn("cannot take over from a worker", "worker", id, "error", err)
			}
		}
	}
}

// beat shows that this engine lives, and returns those that have now missed too many.
func (t *team) beat(ctx context.Context, missed map[string]int) (dead []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, runs.Silence)
	defer cancel()
	workers, err := t.Beat(ctx, t.takes)
	if err != nil {
		return nil, err
	}
	served := map[string]bool{}
	for _, w := range workers {
		if w.Alive {
			missed[w.ID] = 0
		} else if missed[w.ID]++; missed[w.ID] >= missedBeats {
			dead = append(dead, w.ID)
			continue
		}
		for _, name := range w.Queues {
			served[name] = true
		}
	}
	t.mu.Lock()
	lost := slices.ContainsFunc(slices.Collect(maps.Keys(t.served)), func(name string) bool { return !served[name] })
	t.served = served
	t.mu.Unlock()
	if lost {
		t.feed.publish(runs.Signal{}) // drivers look for jobs that nobody will do
	}
	return dead, nil
}

func (t *team) takeOver(dead string) error {
	t.log.Info("taking over the work of a worker that has gone", "worker", dead)
	if err := t.queues.TakeOver(dead); err != nil {
		return err
	}
	stretches, err := t.Renew(t.ctx, dead)
	for _, stretch := range stretches {
		err = errors.Join(err, t.queues.Enqueue(queue.Runs, queue.Item{Stretch: stretch}))
	}
	return err
}

// relay passes a node's text on to the other engines. In a flood some is dropped; the node's output has it all.
func (t *team) relay(signal runs.Signal) {
	select {
	case t.texts <- signal:
	default:
	}
}

func (t *team) relayTexts() {
	for {
		var batch []runs.Signal
		select {
		case signal := <-t.texts:
			batch = append(batch, signal)
		case <-t.ctx.Done():
			return
		}
		work.Sleep(t.ctx, watchPace)
		for range len(t.texts) {
			batch = joinText(batch, <-t.texts)
		}
		for _, signal := range batch {
			signal.Text = signal.Text[max(0, len(signal.Text)-runs.MaxSignalText):]
			_ = t.Announce(t.ctx, signal)
		}
	}
}

// joinText adds to the last signal of the same node, unless either is the end of its text.
func joinText(batch []runs.Signal, next runs.Signal) []runs.Signal {
	for i, signal := range slices.Backward(batch) {
		if signal.Run != next.Run || signal.Node != next.Node {
			continue
		} else if len(signal.Text) == 0 || len(next.Text) == 0 {
			break
		}
		batch[i].Text = append(signal.Text, next.Text...)
		return batch
	}
	return append(batch, next)
}
