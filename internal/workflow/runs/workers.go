package runs

import (
	"context"
	"time"
)

// Silence is how long a worker may miss its beats and still count as alive.
const Silence = 15 * time.Second

// Times are the database's, so that the machines' clocks need not agree.
const nowMS = "(extract(epoch FROM clock_timestamp()) * 1000)::bigint"

// Worker is an engine that shares a PostgreSQL database: a server, or roscoe worker.
type Worker struct {
	ID     string
	Queues []string
	// Alive says that it has a connection, and has been heard lately.
	Alive bool
}

// Beat records that this engine is alive and takes work from those queues, and lists all workers.
func (s *Store) Beat(ctx context.Context, queues []string) ([]Worker, error) {
	t := s.reader(ctx)
	_, err := t.exec(`INSERT INTO workers (id, queues, seen_at) VALUES ($1, $2, `+nowMS+`)
		ON CONFLICT (id) DO UPDATE SET queues = excluded.queues, seen_at = excluded.seen_at`, s.self, asJSON{queues})
	if err != nil {
		return nil, err
	}
	return listWorkers(t)
}

func listWorkers(t *tx) ([]Worker, error) {
	return collect(t, func(w *Worker) []any { return []any{&w.ID, asJSON{&w.Queues}, &w.Alive} },
		`SELECT id, queues, seen_at > `+nowMS+` - $1 AND EXISTS (SELECT 1 FROM pg_stat_activity WHERE application_name = $2 || id)
		FROM workers ORDER BY id`, Silence.Milliseconds(), schema+" ")
}

// Bury forgets a dead worker, once takeOver has moved its work. Of several
// engines that try at once, only one gets to call takeOver.
func (s *Store) Bury(ctx context.Context, id string, takeOver func() error) error {
	return s.transact(ctx, true, func(t *tx) error {
		if removed, err := t.exec("DELETE FROM workers WHERE id = $1", id); removed == 0 {
			return err
		}
		return takeOver()
	})
}
