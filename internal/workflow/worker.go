package workflow

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"

	"github.com/oklog/ulid/v2"

	"roost/internal/workflow/runs"
	"roost/internal/workflow/work"
)

// doJob does a job from a queue, and writes to its run's driver how it went.
func (t *team) doJob(ctx context.Context, ticket string) {
	withdrawals := t.feed.subscribe(func(s runs.Signal) bool { return s.Withdrawn })
	defer withdrawals.close()
	var claim runs.Claim
	var job work.Job
	// The token tells a claim whose answer was lost from one by a worker that died.
	token := rand.Text()
	if t.persist(ctx, "claim a job", func() (err error) { claim, err = t.ClaimJob(ctx, ticket, token); return err }) != nil {
		return
	}
	// The database signals only to the other engines, and the driver may be on this one.
	posted := runs.Signal{Run: claim.Run, Letter: true}
	t.feed.publish(posted)
	report := func(outcome work.Outcome) (err error) {
		defer t.feed.publish(posted)
		letter := runs.Letter{ID: ulid.Make().String(), Ticket: ticket, Cost: outcome.Cost}
		letter.Body, _ = runs.Encode(outcome)
		var rest json.RawMessage
		if outcome.Interim {
			// Whoever takes the job over must find the agent's tab.
			job.Turn.Seat = outcome.Seat
			rest, _ = runs.Encode(&job)
		}
		return t.persist(ctx, "report on a job", func() error { return t.Report(ctx, letter, rest) })
	}
	var outcome work.Outcome
	if err := json.Unmarshal(claim.Body, &job); err != nil {
		outcome = work.Failure(err)
	} else if job.Spends() && job.Cap.Reached(claim.Spent) {
		outcome.OverCap = true
	} else {
		job.Crashed = job.Crashed || claim.Repeated
		if _, err := os.Stat(job.Dir); errors.Is(err, os.ErrNotExist) && t.options.Worker {
			job.Dir, _ = os.Getwd()
		}
		wanted, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		go t.stopIfWithdrawn(wanted, ticket, withdrawals, stop)
		outcome = t.perform(wanted, claim.Run, &job, report)
		if errors.Is(context.Cause(wanted), work.ErrStopped) {
			t.charge(ctx, claim.Run, outcome.Cost)
			return
		}
	}
	if ctx.Err() == nil {
		_ = report(outcome)
	}
}

// charge tells a run what a job had spent by the time it was withdrawn.
func (t *team) charge(ctx context.Context, id string, cost runs.Cost) {
	if cost.Tokens() > 0 {
		letter := runs.Letter{ID: ulid.Make().String(), Cost: cost}
		letter.Body, _ = runs.Encode(work.Outcome{Cost: cost})
		_ = t.persist(ctx, "report on a job", func() error { return t.post(ctx, id, letter) })
	}
}

func (t *team) stopIfWithdrawn(ctx context.Context, ticket string, withdrawals *subscription, stop context.CancelCauseFunc) {
	for _, err := t.await(ctx, withdrawals); err == nil; _, err = t.await(ctx, withdrawals) {
		wanted := true
		err := t.persist(ctx, "check on a job", func() (err error) { wanted, err = t.Wanted(ctx, ticket); return err })
		if err == nil && !wanted {
			stop(work.ErrStopped)
		}
	}
}
