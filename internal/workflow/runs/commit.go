package runs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// version is the form of the JSON in the rows of a run.
const version = 1

// Names of holdings.
const (
	heldSource = "source"
	HeldOutput = "output"
)

// ErrSuperseded tells a driver that the run is no longer its own.
var ErrSuperseded = errors.New("another driver has the run")

// Stretch is the part of a run from its start, or from an answer, until it next pauses or ends.
type Stretch struct {
	Run    string `json:"run"`
	Number int64  `json:"number"`
}

// Entry is a node with what its driver must remember.
type Entry struct {
	Node
	// ParentAttempt is the attempt of the parent that it belongs to.
	ParentAttempt int `json:"parentAttempt"`
	// Due is when it times out or, while it waits to be tried again, starts.
	Due time.Time `json:"due,omitzero"`
	// Halt says that it is being stopped, and waits only for the nodes below it.
	Halt *Halt `json:"halt,omitempty"`
	// Ticket is that of its job, while it is on Queue or with a worker.
	Ticket string `json:"ticket,omitempty"`
	Queue  string `json:"queue,omitempty"`
	// Seat names the holding that says where an agent node's agent is.
	Seat string `json:"seat,omitempty"`
}

// Halt is why a node was stopped from outside. Without an error it is cancelled, else failed.
type Halt struct {
	Error    string `json:"error,omitempty"`
	TimedOut bool   `json:"timedOut,omitempty"`
}

// Create records a new run, whose first stretch is then to be started.
func (s *Store) Create(ctx context.Context, run Run, source Source) (Stretch, error) {
	return Stretch{run.ID, 1}, s.transact(ctx, false, func(t *tx) error {
		_, err := t.exec(`INSERT INTO runs (id, version, workflow, project, day, origin, status, revision, stretch, driver, record)
			VALUES ($1, $2, $3, $4, $5, $6, $7, 1, 1, $6, $8)`, run.ID, version, run.Workflow, run.Project, day(run.StartedAt), s.self, Running, asJSON{run})
		if err != nil {
			return err
		}
		if err := hold(t, run.ID, heldSource, source); err != nil {
			return err
		}
		return s.announce(t, Signal{From: s.self, Run: run.ID, Changed: true})
	})
}

func hold(t *tx, id, name string, value any) error {
	_, err := t.exec(`INSERT INTO holdings (run_id, name, value) VALUES ($1, $2, $3)
		ON CONFLICT (run_id, name) DO UPDATE SET value = excluded.value`, id, name, asJSON{value})
	return err
}

// Held returns a value that a commit has put by, or nil.
func (s *Store) Held(ctx context.Context, id, name string) (json.RawMessage, error) {
	return held(s.reader(ctx), id, name)
}

func held(t *tx, id, name string) (json.RawMessage, error) {
	value, err := first(t, plain[[]byte], "SELECT value FROM holdings WHERE run_id = $1 AND name = $2", id, name)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return value, err
}

// Position is all that a driver needs to carry on with a run.
type Position struct {
	Run Run
	// Origin is the server on which it began.
	Origin string
	// Entries has the nodes under way and, below each of those and at the top,
	// the last nodes of each name. They are in the order of starting.
	Entries []Entry
	LastID  int64
}

// Take makes the holder of the lease the only driver of the stretch.
func (s *Store) Take(ctx context.Context, stretch Stretch, lease string) (p Position, err error) {
	err = s.transact(ctx, false, func(t *tx) error {
		var stored int
		p, err = first(t, func(p *Position) []any { return append(runFields(&p.Run), &p.Origin, &stored) },
			"UPDATE runs SET driver = $1, lease = $2 WHERE id = $3 AND stretch = $4 AND status = 'running' RETURNING "+runColumns+", origin, version",
			s.self, lease, stretch.Run, stretch.Number)
		if errors.Is(err, ErrNotFound) {
			return ErrSuperseded
		} else if err != nil {
			return err
		} else if stored != version {
			return fmt.Errorf("run %s is stored in format %d, and this roscoe reads format %d", stretch.Run, stored, version)
		}
		if p.LastID, err = first(t, plain[int64], "SELECT coalesce(max(id), 0) FROM nodes WHERE run_id = $1", stretch.Run); p.LastID == 0 {
			return err
		}
		p.Entries, err = collect(t, decoded[Entry], `SELECT record FROM nodes WHERE run_id = $1 AND id IN (
			SELECT max(id) FROM nodes WHERE run_id = $1 AND (parent = 0 OR parent IN (
				SELECT id FROM nodes WHERE run_id = $1 AND status IN ('running', 'waiting')))
			GROUP BY parent, name, status) ORDER BY id`, stretch.Run)
		return err
	})
	return p, err
}

// Commit is one step of a run. Committing it twice does no more than once.
type Commit struct {
	Lease string
	// Run is written without its output and its pauses.
	Run     Run
	Entries []*Entry
	Holds   map[string]json.RawMessage
	// Read are the letters that it deals with.
	Read      []string
	Jobs      []Job
	Withdrawn []string
	// WakeAt is when a run that pauses has its first timeout.
	WakeAt time.Time
	// Synced is for a commit that a side effect follows: not even a power cut may undo it.
	Synced bool
	Signal Signal
}

// ErrUnread refuses to pause a run for which a letter has come.
var ErrUnread = errors.New("the run has an unread letter")

// Commit writes a step, whole or not at all.
func (s *Store) Commit(ctx context.Context, c *Commit) error {
	return s.transact(ctx, c.Synced, func(t *tx) error {
		id := c.Run.ID
		owned, err := t.exec("UPDATE runs SET revision = $1, usd = $2, tokens = $3, record = $4 WHERE id = $5 AND lease = $6",
			c.Run.Revision, c.Run.TotalUSD, c.Run.Tokens(), asJSON{c.Run}, id, c.Lease)
		if err != nil {
			return err
		} else if owned == 0 {
			return ErrSuperseded
		}
		for _, e := range c.Entries {
			_, err := t.exec(`INSERT INTO nodes (run_id, id, parent, name, status, revision, record) VALUES ($1, $2, $3, $4, $5, $6, $7)
				ON CONFLICT (run_id, id) DO UPDATE SET status = excluded.status, revision = excluded.revision, record = excluded.record`,
				id, e.ID, e.Parent, e.Name, e.Status, c.Run.Revision, asJSON{e})
			if err != nil {
				return err
			}
		}
		for name, value := range c.Holds {
			if err := hold(t, id, name, value); err != nil {
				return err
			}
		}
		if err := c.exchange(t); err != nil {
			return err
		}
		if c.Run.Status != Running {
			if err := c.settle(t); err != nil {
				return err
			}
		}
		c.Signal.From = s.self
		return s.announce(t, c.Signal)
	})
}

// exchange writes what passes between the driver and others.
func (c *Commit) exchange(t *tx) error {
	for _, job := range c.Jobs {
		if _, err := t.exec("INSERT INTO jobs (ticket, run_id, body) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING", job.Ticket, c.Run.ID, asJSON{job.Body}); err != nil {
			return err
		}
	}
	for _, ticket := range c.Withdrawn {
		if _, err := t.exec("DELETE FROM jobs WHERE ticket = $1", ticket); err != nil {
			return err
		}
	}
	for _, letter := range c.Read {
		if _, err := t.exec("DELETE FROM letters WHERE run_id = $1 AND id = $2", c.Run.ID, letter); err != nil {
			return err
		}
	}
	return nil
}

// settle relies on the lock on the run's row, which whoever posts a letter takes too.
func (c *Commit) settle(t *tx) error {
	if c.Run.Status.Ended() {
		if _, err := t.exec("DELETE FROM letters WHERE run_id = $1", c.Run.ID); err != nil {
			return err
		}
	} else if unread, err := first(t, plain[int], "SELECT count(*) FROM letters WHERE run_id = $1", c.Run.ID); err != nil {
		return err
	} else if unread > 0 {
		return ErrUnread
	}
	var wakeAt int64
	if !c.WakeAt.IsZero() {
		wakeAt = c.WakeAt.UnixMilli() + 1
	}
	_, err := t.exec("UPDATE runs SET status = $1, lease = '', wake_at = $2 WHERE id = $3", c.Run.Status, wakeAt, c.Run.ID)
	return err
}

// Renew gives a new stretch to each run that an engine, or with "" any, left running.
// So none depends on what the queues, which are committed apart, last heard of it.
func (s *Store) Renew(ctx context.Context, driver string) (stretches []Stretch, err error) {
	err = s.transact(ctx, true, func(t *tx) error {
		stretches, err = collect(t, func(s *Stretch) []any { return []any{&s.Run, &s.Number} },
			"UPDATE runs SET stretch = stretch + 1 WHERE status = 'running' AND $1 IN ('', driver) RETURNING id, stretch", driver)
		return err
	})
	return stretches, err
}

// NextAlarm returns the paused run whose timeout comes first, or ErrNotFound.
func (s *Store) NextAlarm(ctx context.Context) (id string, at time.Time, err error) {
	var ms int64
	id, err = first(s.reader(ctx), func(id *string) []any { return []any{id, &ms} },
		"SELECT id, wake_at FROM runs WHERE status = 'paused' AND wake_at > 0 ORDER BY wake_at LIMIT 1")
	return id, time.UnixMilli(ms), err
}

// Asking lists the runs with a paused node. The server where they began, and the run, may be "" for any.
func (s *Store) Asking(ctx context.Context, origin, id string) ([]string, error) {
	return collect(s.reader(ctx), plain[string],
		"SELECT id FROM runs WHERE id IN (SELECT run_id FROM nodes WHERE status = 'paused' AND $2 IN ('', run_id)) AND $1 IN ('', origin)", origin, id)
}
