// Package queue is all that the engine asks of DBOS Transact: to run an item
// of work until it is done, here or on whichever machine takes it from a queue.
//
// An item is a DBOS workflow without steps. Its progress is in the engine's own
// rows, so nothing is replayed by position and any version can carry it on.
package queue

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	_ "github.com/dbos-inc/dbos-transact-golang/dbos/driver/sqlite" // the driver

	"roost/internal/workflow/runs"
)

const (
	// Runs is the queue that every engine takes from.
	Runs = "runs"
	// Slots is how many items of one queue, other than Runs, an engine works on at once.
	Slots = 16

	name = "roscoe"
	// appVersion never changes: DBOS abandons the work of other versions.
	appVersion   = "1"
	pollInterval = 50 * time.Millisecond
	stopPatience = 10 * time.Second
)

// Item is a stretch of a run to drive, or the ticket of a job to do.
type Item struct {
	Stretch runs.Stretch `json:"stretch,omitzero"`
	Ticket  string       `json:"ticket,omitempty"`
}

// Queues runs each item at least once. Giving it the same item again does nothing.
type Queues interface {
	// Launch starts to take items, first of all those that this engine left unfinished.
	Launch() error
	// Start runs an item here, at once.
	Start(Item) error
	Enqueue(queue string, item Item) error
	// TakeOver puts what a dead engine had begun back on the queues.
	TakeOver(engine string) error
	// Close cancels the items under way, which stay unfinished.
	Close() error
}

// Options say where the queues are, and who takes from them.
type Options struct {
	Home, DatabaseURL string
	// Self is the engine's id, the same after a restart.
	Self string
	// Listen names the queues to take from.
	Listen []string
	// Do returns when the item is done or the context has ended.
	Do  func(context.Context, Item)
	Log *slog.Logger
}

type transact struct {
	dbos    dbos.Context
	closing atomic.Bool
	Options
}

// Open connects to the queues.
func Open(o Options) (Queues, error) {
	// These would override the configuration, and could turn on DBOS's cloud features.
	for _, variable := range os.Environ() {
		if key, _, _ := strings.Cut(variable, "="); strings.HasPrefix(key, "DBOS__") {
			_ = os.Unsetenv(key)
		}
	}
	t := &transact{Options: o}
	config := dbos.Config{
		AppName: name, ApplicationVersion: appVersion, ExecutorID: o.Self, DatabaseURL: o.DatabaseURL,
		DatabaseSchema: name + "_queues", Logger: slog.New(warnings{o.Log.Handler(), &t.closing}),
	}
	var err error
	if o.DatabaseURL == "" {
		// A file of its own, so that its writes never wait for a busy run's.
		if config.SQLiteSystemDB, err = runs.OpenFile(filepath.Join(o.Home, "queues.db")); err != nil {
			return nil, err
		}
	}
	if t.dbos, err = dbos.NewContext(context.Background(), config); err != nil {
		return nil, err
	}
	dbos.RegisterWorkflow(t.dbos, t.do, dbos.WithWorkflowName(name), dbos.WithMaxRecoveryAttempts(-1))
	return t, nil
}

func (t *transact) do(ctx dbos.Context, item Item) (bool, error) {
	t.Do(ctx, item)
	return true, ctx.Err()
}

func (t *transact) Launch() error {
	for _, queue := range t.Listen {
		options := []dbos.QueueOption{dbos.WithQueueBasePollingInterval(pollInterval)}
		if queue != Runs {
			options = append(options, dbos.WithWorkerConcurrency(Slots))
		}
		if _, err := dbos.RegisterQueue(t.dbos, queue, options...); err != nil {
			return err
		}
	}
	dbos.ListenQueues(t.dbos, t.Listen...)
	return t.dbos.Launch()
}

func (i Item) id() string {
	return cmp.Or(i.Ticket, i.Stretch.Run+"-"+strconv.FormatInt(i.Stretch.Number, 10))
}

func (t *transact) Start(item Item) error {
	_, err := dbos.RunWorkflow(t.dbos, t.do, item, dbos.WithWorkflowID(item.id()))
	return err
}

func (t *transact) Enqueue(queue string, item Item) error {
	_, err := dbos.Enqueue[bool](t.dbos, queue, name, item, dbos.WithEnqueueWorkflowID(item.id()))
	return err
}

func (t *transact) TakeOver(engine string) error {
	begun, err := dbos.ListWorkflows(t.dbos, dbos.WithFilterExecutorIDs(engine),
		dbos.WithFilterStatus(dbos.WorkflowStatusPending), dbos.WithFilterLoadInput(false), dbos.WithFilterLoadOutput(false))
	for _, item := range begun {
		_, failure := dbos.ResumeWorkflow[bool](t.dbos, item.ID, dbos.WithResumeQueue(cmp.Or(item.QueueName, Runs)))
		err = errors.Join(err, failure)
	}
	return err
}

func (t *transact) Close() error {
	t.closing.Store(true)
	return t.dbos.Shutdown(t.dbos, stopPatience)
}

// warnings keeps out of the log DBOS's account of its every move, which has the
// database's URL, and its complaints about being shut down.
type warnings struct {
	slog.Handler
	closing *atomic.Bool
}

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && !w.closing.Load() && w.Handler.Enabled(ctx, level)
}

func (w warnings) WithAttrs(attrs []slog.Attr) slog.Handler {
	return warnings{w.Handler.WithAttrs(attrs), w.closing}
}
