package workflow

import (
	"context"
	"errors"
	"iter"
	"time"

	"roost/internal/workflow/runs"
	"roost/internal/workflow/work"
)

const (
	// watchPace gathers a busy run's changes, so that watching hardly slows it.
	watchPace   = 20 * time.Millisecond
	updateNodes = 1000
)

var errClosed = errors.New("the server is stopping")

// await returns the runs that have changed, once one has.
func (e *Engine) await(ctx context.Context, changes *subscription) ([]string, error) {
	select {
	case <-changes.ready:
		return changes.take(), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-e.ctx.Done():
		return nil, errClosed
	}
}

// read outlasts a restart of the database.
func (e *Engine) read(ctx context.Context, id string) (run runs.Run, err error) {
	err = e.persist(ctx, "read a run", func() (err error) {
		if e.ctx.Err() != nil {
			return nil
		}
		run, err = e.Run(ctx, id)
		return err
	})
	if err == nil && e.ctx.Err() != nil {
		err = errClosed
	}
	return run, err
}

// Wait returns the run once it has paused or ended.
func (e *Engine) Wait(ctx context.Context, id string) (runs.Run, error) {
	changes := e.feed.subscribe(func(s runs.Signal) bool { return s.Run == id && s.Settled })
	defer changes.close()
	for {
		run, err := e.read(ctx, id)
		if err != nil || run.Status != runs.Running {
			return run, err
		}
		if _, err := e.await(ctx, changes); err != nil {
			return run, err
		}
	}
}

// Watch yields what has changed in a run after a revision, or with 0 all of
// it, and then each change until the run ends. A slow reader gets fewer, larger updates.
func (e *Engine) Watch(ctx context.Context, id string, since int64) iter.Seq2[Update, error] {
	return func(yield func(Update, error) bool) {
		changes := e.feed.subscribe(func(s runs.Signal) bool { return s.Run == id && (s.Changed || s.Node != 0) })
		defer changes.close()
		var marks bookmarks
		for first := true; ; first = false {
			var update Update
			run, err := e.read(ctx, id)
			if first || run.Revision > since {
				update.Run = &run
			}
			for page := (runs.Page{Since: since, Limit: updateNodes}); err == nil && update.Run != nil; page.After = update.Nodes[updateNodes-1].ID {
				if update.Nodes, err = e.Nodes(ctx, id, page); len(update.Nodes) < updateNodes {
					break
				} else if !yield(Update{Nodes: update.Nodes}, nil) {
					return
				}
			}
			if err == nil {
				since = run.Revision
				update.Texts, marks = e.feed.unread(id, marks)
				if (update.Run != nil || update.Texts != nil) && !yield(update, nil) || run.Status.Ended() {
					return
				}
				work.Sleep(ctx, watchPace)
				_, err = e.await(ctx, changes)
			}
			if err != nil {
				yield(Update{}, err)
				return
			}
		}
	}
}

// WatchRuns yields each run that changes after this call, without its output, until the context ends.
func (e *Engine) WatchRuns(ctx context.Context) iter.Seq[runs.Run] {
	changes := e.feed.subscribe(func(s runs.Signal) bool { return s.Changed })
	context.AfterFunc(ctx, changes.close)
	return func(yield func(runs.Run) bool) {
		defer changes.close()
		for ids, err := e.await(ctx, changes); err == nil; ids, err = e.await(ctx, changes) {
			for _, id := range ids {
				if id == "" {
					return // changes were missed, so the reader must list the runs again
				}
				run, err := e.read(ctx, id)
				run.Output = nil
				if err != nil || !yield(run) {
					return
				}
			}
			work.Sleep(ctx, 2*watchPace)
		}
	}
}
