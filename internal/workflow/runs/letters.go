package runs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/oklog/ulid/v2"
)

// ErrTooLate refuses a letter to a run that has ended, or an answer to a pause that has.
var ErrTooLate = errors.New("too late")

// Letter is news for a run's driver, kept until the commit that deals with it.
// One that says nothing only wakes the run.
type Letter struct {
	ID     string `json:"-"`
	Cancel bool   `json:"cancel,omitempty"`
	// Ticket is the id of the pause that it answers, or of the job that it reports on.
	Ticket string          `json:"ticket,omitempty"`
	Worker string          `json:"worker,omitempty"`
	Body   json.RawMessage `json:"body,omitempty"`
	// Cost counts against the cap before the driver has read it.
	Cost Cost `json:"-"`
}

// Letters returns the unread ones, oldest first.
func (s *Store) Letters(ctx context.Context, id string) ([]Letter, error) {
	return collect(s.reader(ctx), func(l *Letter) []any { return []any{&l.ID, asJSON{l}} }, "SELECT id, body FROM letters WHERE run_id = $1 ORDER BY id", id)
}

func (s *Store) insertLetter(t *tx, id string, letter Letter, changed bool) error {
	_, err := t.exec("INSERT INTO letters (run_id, id, usd, tokens, body) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
		id, cmp.Or(letter.ID, ulid.Make().String()), letter.Cost.TotalUSD, letter.Cost.Tokens(), asJSON{letter})
	if err != nil {
		return err
	}
	return s.announce(t, Signal{From: s.self, Run: id, Letter: true, Changed: changed})
}

// Post leaves a letter. If that wakes a paused run, it returns the stretch to start.
func (s *Store) Post(ctx context.Context, id string, letter Letter) (woken *Stretch, err error) {
	err = s.transact(ctx, true, func(t *tx) error {
		status, err := first(t, plain[Status], "UPDATE runs SET wake_at = 0 WHERE id = $1 RETURNING status", id)
		if err != nil {
			return fmt.Errorf("run %s %w", id, err)
		} else if status.Ended() {
			return ErrTooLate
		}
		if letter.Ticket != "" {
			if err := closePause(t, id, letter.Ticket); err != nil {
				return err
			}
		}
		if status == Paused {
			number, err := first(t, plain[int64], `UPDATE runs SET status = 'running', stretch = stretch + 1, revision = revision + 1, driver = $1
				WHERE id = $2 RETURNING stretch`, s.self, id)
			if err != nil {
				return err
			}
			woken = &Stretch{id, number}
		}
		return s.insertLetter(t, id, letter, woken != nil)
	})
	return woken, err
}

// closePause sees to it that a pause takes one answer.
func closePause(t *tx, id, pause string) error {
	paused, err := collect(t, decoded[Node], "SELECT record FROM nodes WHERE run_id = $1 AND status = 'paused'", id)
	if err != nil {
		return err
	}
	for _, node := range paused {
		if node.Pause.ID == pause {
			_, err := t.exec("UPDATE nodes SET status = 'running' WHERE run_id = $1 AND id = $2", id, node.ID)
			return err
		}
	}
	return ErrTooLate
}

// Job is a node's work, put by for a worker.
type Job struct {
	Ticket string
	Body   json.RawMessage
}

// Claim is a job in a worker's hands.
type Claim struct {
	Run  string
	Body json.RawMessage
	// Repeated says that it was claimed before, by a worker that did not finish it.
	Repeated bool
	// Spent is the run's total with what its driver has yet to read.
	Spent Cost
}

// ClaimJob takes a job, and tells the driver. It returns ErrNotFound if the job is done or withdrawn.
func (s *Store) ClaimJob(ctx context.Context, ticket, claimant string) (claim Claim, err error) {
	err = s.transact(ctx, true, func(t *tx) error {
		claim, err = first(t, func(c *Claim) []any {
			return []any{&c.Run, asJSON{&c.Body}, &c.Repeated, &c.Spent.TotalUSD, &c.Spent.InputTokens}
		}, `UPDATE jobs SET repeated = repeated OR claimant NOT IN ('', $2), claimant = $2
			FROM runs WHERE ticket = $1 AND runs.id = jobs.run_id RETURNING run_id, body, repeated,
			usd + (SELECT coalesce(sum(usd), 0) FROM letters WHERE run_id = runs.id),
			tokens + (SELECT coalesce(sum(tokens), 0) FROM letters WHERE run_id = runs.id)`, ticket, claimant)
		if err != nil {
			return err
		}
		return s.insertLetter(t, claim.Run, Letter{Ticket: ticket, Worker: s.self}, false)
	})
	return claim, err
}

// Report posts a letter about a job, and replaces its body or, with nil, ends
// it. So of two workers that finish one job, the second gets ErrNotFound.
func (s *Store) Report(ctx context.Context, letter Letter, body json.RawMessage) error {
	return s.transact(ctx, true, func(t *tx) error {
		query, args := "DELETE FROM jobs WHERE ticket = $1", []any{letter.Ticket}
		if body != nil {
			query, args = "UPDATE jobs SET body = $2 WHERE ticket = $1", append(args, asJSON{body})
		}
		id, err := first(t, plain[string], query+" RETURNING run_id", args...)
		if err != nil {
			return err
		}
		letter.Worker = s.self
		return s.insertLetter(t, id, letter, false)
	})
}

// Wanted reports whether a job is still to be done.
func (s *Store) Wanted(ctx context.Context, ticket string) (bool, error) {
	return first(s.reader(ctx), plain[bool], "SELECT EXISTS (SELECT 1 FROM jobs WHERE ticket = $1)", ticket)
}

// Unclaimed lists the tickets of a run's jobs that no worker has begun.
func (s *Store) Unclaimed(ctx context.Context, id string) ([]string, error) {
	return collect(s.reader(ctx), plain[string], "SELECT ticket FROM jobs WHERE run_id = $1 AND claimant = ''", id)
}

// Final reports whether an error is the database's answer, and not its failure to give one.
func Final(err error) bool {
	return errors.Is(err, ErrNotFound) || errors.Is(err, ErrTooLate) || errors.Is(err, ErrSuperseded) || errors.Is(err, ErrUnread)
}
