package runs

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
)

const defaultLimit = 20

// The columns come after the record, since they are the newer where both say something.
const runColumns = "record, status, revision"

func runFields(r *Run) []any { return []any{asJSON{r}, &r.Status, &r.Revision} }

// Run returns a run with its output and its pauses.
func (s *Store) Run(ctx context.Context, id string) (Run, error) {
	snapshot, err := s.db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return Run{}, err
	}
	run, err := readRun(&tx{ctx, snapshot}, id)
	_ = snapshot.Rollback()
	if errors.Is(err, ErrNotFound) {
		return run, fmt.Errorf("run %s %w", id, err)
	} else if err != nil || run.Status != Running {
		return run, err
	}
	stalled, err := s.stalled(ctx)
	if stalled {
		run.stall()
	}
	return run, err
}

func readRun(t *tx, id string) (Run, error) {
	run, err := first(t, runFields, "SELECT "+runColumns+" FROM runs WHERE id = $1", id)
	if err != nil {
		return run, err
	}
	if run.Status.Ended() {
		run.Output, err = held(t, id, HeldOutput)
		return run, err
	}
	paused, err := collect(t, decoded[Node], "SELECT record FROM nodes WHERE run_id = $1 AND status = 'paused' ORDER BY id", id)
	for _, node := range paused {
		run.Pauses = append(run.Pauses, *node.Pause)
	}
	return run, err
}

// stalled reports whether nothing runs the runs that are recorded as running.
func (s *Store) stalled(ctx context.Context) (bool, error) {
	if s.self != "" {
		return false, nil
	}
	served, err := s.served(ctx)
	return !served, err
}

func (r *Run) stall() {
	if r.Status == Running {
		r.Status, r.StopReason = Paused, NoServer
	}
}

// where builds a condition from the parts that apply.
type where struct {
	parts []string
	args  []any
}

func (w *where) and(comparison string, arg any) {
	w.args = append(w.args, arg)
	w.parts = append(w.parts, fmt.Sprintf("%s $%d", comparison, len(w.args)))
}

func (w *where) String() string {
	return " WHERE " + strings.Join(append([]string{"TRUE"}, w.parts...), " AND ")
}

// List returns runs, newest first, without their outputs and pauses.
func (s *Store) List(ctx context.Context, filter Filter) ([]Run, error) {
	stalled, err := s.stalled(ctx)
	if err != nil {
		return nil, err
	}
	var w where
	if filter.Project != nil {
		w.and("project =", *filter.Project)
	}
	if filter.Workflow != "" {
		w.and("workflow =", filter.Workflow)
	}
	if filter.Before != "" {
		w.and("id <", filter.Before)
	}
	if filter.Status != "" && stalled {
		w.and("replace(status, 'running', 'paused') =", filter.Status)
	} else if filter.Status != "" {
		w.and("status =", filter.Status)
	}
	list, err := collect(s.reader(ctx), runFields,
		fmt.Sprintf("SELECT %s FROM runs%s ORDER BY id DESC LIMIT %d", runColumns, &w, cmp.Or(max(filter.Limit, 0), defaultLimit)), w.args...)
	if stalled {
		for i := range list {
			list[i].stall()
		}
	}
	return list, err
}

// Nodes returns a run's trace, in the order of starting.
func (s *Store) Nodes(ctx context.Context, id string, page Page) ([]Node, error) {
	var w where
	w.and("run_id =", id)
	order := "id"
	if page.Since > 0 {
		// Few nodes have changed, so the sum steers the planner to the index of revisions.
		order = "id + 0"
		w.and("revision >", page.Since)
	}
	w.and(order+" >", page.After)
	return collect(s.reader(ctx), decoded[Node],
		fmt.Sprintf("SELECT record FROM nodes%s ORDER BY %s LIMIT %d", &w, order, cmp.Or(max(page.Limit, 0), math.MaxInt32)), w.args...)
}

// Source returns what a run was started with.
func (s *Store) Source(ctx context.Context, id string) (source Source, err error) {
	value, err := s.Held(ctx, id, heldSource)
	if err != nil {
		return source, err
	} else if value == nil {
		return source, fmt.Errorf("run %s %w", id, ErrNotFound)
	}
	err = json.Unmarshal(value, &source)
	return source, err
}

// Spending sums the runs of one project, or with nil of all, from the day of since on.
func (s *Store) Spending(ctx context.Context, project *string, since time.Time) ([]Spending, error) {
	var w where
	w.and("day >=", day(since))
	if project != nil {
		w.and("project =", *project)
	}
	return collect(s.reader(ctx), func(s *Spending) []any { return []any{&s.Day, &s.Workflow, &s.Runs, &s.USD, &s.Tokens} },
		"SELECT day, workflow, count(*), sum(usd), CAST(sum(tokens) AS BIGINT) FROM runs"+w.String()+" GROUP BY day, workflow ORDER BY day, workflow", w.args...)
}
