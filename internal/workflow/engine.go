// Package workflow runs workflows durably.
//
// A run is a tree of nodes, kept in package runs. One driver at a time moves it
// on, step by step, and commits each step before anything that follows from it
// is done. Package work does what reaches outside; package queue sees to it
// that a driver or a job which a crash has cut off is begun again.
package workflow

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"roost/internal/sys"
	"roost/internal/workflow/queue"
	"roost/internal/workflow/runs"
	"roost/internal/workflow/work"
)

// lockPatience outlasts a reader's look at the lock, and a server that is exiting.
const lockPatience = 3 * time.Second

// Engine runs workflows, and reads their record.
type Engine struct {
	*runs.Store
	options Options
	log     *slog.Logger
	// id is the same at each start.
	id     string
	lock   sys.FD
	queues queue.Queues
	feed   feed
	// team is nil with SQLite.
	team *team

	ctx   context.Context
	stop  func()
	loops sync.WaitGroup
	close func() error

	site *work.Site
	mu   sync.Mutex
	// kept has what is held in memory of the unfinished runs.
	kept map[string]kept
}

// Open starts an engine, which carries on with the runs that were under way.
func Open(ctx context.Context, o Options) (_ *Engine, err error) {
	if o.Worker && o.DatabaseURL == "" {
		return nil, errors.New("a worker needs PostgreSQL: set ROSCOE_DATABASE_URL")
	}
	e := &Engine{options: o, log: cmp.Or(o.Log, slog.New(slog.DiscardHandler)), site: work.NewSite(o.Env), kept: map[string]kept{}}
	if err := e.identify(ctx); err != nil {
		return nil, err
	}
	e.ctx, e.stop = context.WithCancel(context.Background())
	e.close = sync.OnceValue(e.shutDown)
	defer func() {
		if err != nil {
			e.Close()
		}
	}()
	if e.Store, err = runs.OpenAs(ctx, e.id, o.Home, o.DatabaseURL); err != nil {
		return nil, err
	}
	listen := []string{queue.Runs}
	if o.DatabaseURL != "" {
		e.team = newTeam(e)
		listen = e.team.takes
	}
	err = e.Exclusively(ctx, func() (err error) {
		e.queues, err = queue.Open(queue.Options{Home: o.Home, DatabaseURL: o.DatabaseURL, Self: e.id, Listen: listen, Do: e.do, Log: e.log})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot open the queues: %s", e.site.Hide(err.Error()))
	}
	return e, e.launch(ctx)
}

// identify takes the lock of the home's server, or the first free one of its
// workers. The file holds the id of whoever has it.
func (e *Engine) identify(ctx context.Context) (err error) {
	if err := os.MkdirAll(e.options.Home, 0o700); err != nil {
		return err
	}
	path := filepath.Join(e.options.Home, runs.ServerLock)
	for slot, end := 1, time.Now().Add(lockPatience); ; slot++ {
		if e.options.Worker {
			path = filepath.Join(e.options.Home, fmt.Sprintf("worker-%d.lock", slot))
		}
		if e.lock, err = sys.Lock(path); err == nil {
			break
		} else if !errors.Is(err, sys.ErrLocked) {
			return err
		} else if !e.options.Worker && (time.Now().After(end) || !work.Sleep(ctx, 5*time.Millisecond)) {
			return fmt.Errorf("another server is using %s", e.options.Home)
		}
	}
	id, err := os.ReadFile(path)
	if e.id = string(id); err == nil && e.id == "" {
		host, _ := os.Hostname()
		e.id = fmt.Sprintf("%.40s-%s", host, strings.ToLower(rand.Text()[:6]))
		err = os.WriteFile(path, []byte(e.id), 0o600)
	}
	if err != nil {
		e.lock.Close()
	}
	return err
}

func (e *Engine) launch(ctx context.Context) error {
	if e.team != nil {
		if err := e.team.join(ctx); err != nil {
			return err
		}
	}
	stretches, err := e.Renew(ctx, e.ownID())
	if err == nil {
		err = e.queues.Launch()
	}
	if err != nil {
		return err
	}
	for _, stretch := range stretches {
		err = errors.Join(err, e.queues.Start(queue.Item{Stretch: stretch}))
	}
	e.loops.Go(e.ringAlarms)
	if !e.options.Worker {
		e.loops.Go(e.keepAsking)
	}
	return err
}

// ID names the engine among those that share a database.
func (e *Engine) ID() string { return e.id }

// ownID picks this engine's runs. With SQLite all are, wherever the file came from.
func (e *Engine) ownID() string {
	if e.team == nil {
		return ""
	}
	return e.id
}

// Close stops all work. The next start carries it on, as it would after a crash.
func (e *Engine) Close() error { return e.close() }

func (e *Engine) shutDown() (err error) {
	e.stop()
	if e.queues != nil {
		err = e.queues.Close()
	}
	e.loops.Wait()
	if e.Store != nil {
		err = errors.Join(err, e.Store.Close())
	}
	e.lock.Close()
	return err
}

func (e *Engine) do(ctx context.Context, item queue.Item) {
	if item.Ticket != "" {
		e.team.doJob(ctx, item.Ticket)
	} else {
		e.drive(ctx, item.Stretch)
	}
}

// persist tries until the database takes it, has a final answer, or the context ends.
func (e *Engine) persist(ctx context.Context, what string, try func() error) error {
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		err := try()
		if err == nil || runs.Final(err) {
			return err
		}
		if ctx.Err() == nil {
			e.log.Warn("cannot "+what+"; trying again", "error", err)
		}
		if !work.Sleep(ctx, pause) {
			return ctx.Err()
		}
	}
}

// ringAlarms wakes each paused run when one of its nodes times out.
func (e *Engine) ringAlarms() {
	changes := e.feed.subscribe(func(s runs.Signal) bool { return s.Settled })
	defer changes.close()
	for e.ctx.Err() == nil {
		var id string
		var due time.Time
		var alarm <-chan time.Time
		if e.persist(e.ctx, "read the timeouts", func() (err error) { id, due, err = e.NextAlarm(e.ctx); return err }) == nil {
			// A timer stands still while the machine sleeps.
			alarm = time.After(min(time.Until(due), time.Minute))
		}
		select {
		case <-e.ctx.Done():
		case <-changes.ready:
			changes.take()
		case <-alarm:
			if !time.Now().Before(due) {
				_ = e.persist(e.ctx, "wake a run", func() error { return e.post(e.ctx, id, runs.Letter{}) })
			}
		}
	}
}
