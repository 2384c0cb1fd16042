package runs

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

const (
	// schema holds the tables, and names the channel of signals.
	schema = "roscoe"
	// statementPatience ends a transaction whose connection has gone silent.
	statementPatience = time.Minute
)

type postgres struct {
	db     *sql.DB
	config *pgx.ConnConfig
}

func openPostgres(ctx context.Context, self, databaseURL string) (*Store, error) {
	config, err := pgx.ParseConfig(databaseURL)
	if err != nil {
		// The library's message quotes the URL, which may hold a password.
		return nil, errors.New("ROSCOE_DATABASE_URL is not a PostgreSQL URL such as postgres://user:password@host/database")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	config.RuntimeParams["search_path"] = schema
	config.RuntimeParams["application_name"] = schema + " " + self
	config.RuntimeParams["idle_in_transaction_session_timeout"] = fmt.Sprint(statementPatience.Milliseconds())
	db := stdlib.OpenDB(*config)
	db.SetMaxOpenConns(8)
	db.SetMaxIdleConns(8)
	store := &Store{db, &postgres{db, config}, self}
	if err := store.migrate(ctx, goose.DialectPostgres); err != nil {
		db.Close()
		return nil, fmt.Errorf("cannot open the database of ROSCOE_DATABASE_URL: %w", err)
	}
	return store, nil
}

func (p *postgres) lock(ctx context.Context) (func(), error) {
	conn, err := pgx.ConnectConfig(ctx, p.config)
	if err != nil {
		return nil, err
	}
	unlock := func() { _ = conn.Close(ctx) }
	// A statement that waited for the lock would hold up an index that its holder builds.
	for locked := false; err == nil && !locked; {
		err = conn.QueryRow(ctx, "SELECT pg_try_advisory_lock(hashtext($1))", schema).Scan(&locked)
		if !locked {
			time.Sleep(20 * time.Millisecond)
		}
	}
	if err == nil {
		_, err = conn.Exec(ctx, "CREATE SCHEMA IF NOT EXISTS "+schema)
	}
	if err != nil {
		unlock()
	}
	return unlock, err
}

func (p *postgres) transact(ctx context.Context, _ bool, do func(*tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, statementPatience)
	defer cancel()
	transaction, err := p.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := do(&tx{ctx, transaction}); err != nil {
		_ = transaction.Rollback()
		return err
	}
	return transaction.Commit()
}

func (p *postgres) announce(t *tx, signal Signal) error {
	_, err := t.exec("SELECT pg_notify($1, $2)", schema, asJSON{signal})
	return err
}

func (p *postgres) served(ctx context.Context) (bool, error) {
	workers, err := listWorkers(&tx{ctx, p.db})
	return slices.ContainsFunc(workers, func(w Worker) bool { return w.Alive }), err
}

func (p *postgres) close() error { return p.db.Close() }

// Signal is a hint that something has changed. The rows are the truth.
type Signal struct {
	From string `json:"from"`
	// Run is empty if anything may have changed.
	Run string `json:"run"`
	// Changed is a new revision. With it, Settled says that the run is no
	// longer running, Ended that it never will be, and Pauses that one has come or gone.
	Changed bool `json:"changed,omitempty"`
	Settled bool `json:"settled,omitempty"`
	Ended   bool `json:"ended,omitempty"`
	Pauses  bool `json:"pauses,omitempty"`
	// Letter is news for the run's driver, and Withdrawn for those who do its jobs.
	Letter    bool `json:"letter,omitempty"`
	Withdrawn bool `json:"withdrawn,omitempty"`
	// Node has written Text, or without any, has stopped writing. Text is never stored.
	Node int64  `json:"node,omitempty"`
	Text []byte `json:"text,omitempty"`
}

// MaxSignalText is how much text fits in one signal.
const MaxSignalText = 5000

// Announce sends a signal to the other engines.
func (s *Store) Announce(ctx context.Context, signal Signal) error {
	signal.From = s.self
	return s.announce(s.reader(ctx), signal)
}

// Listen passes on the other engines' signals until its connection fails. The
// first signal, which names no run, says that it has begun. It needs PostgreSQL.
func (s *Store) Listen(ctx context.Context, hear func(Signal)) error {
	conn, err := pgx.ConnectConfig(ctx, s.backend.(*postgres).config)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, "LISTEN "+schema); err != nil {
		return err
	}
	hear(Signal{})
	for {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		var signal Signal
		if json.Unmarshal([]byte(notification.Payload), &signal) == nil && signal.From != s.self {
			hear(signal)
		}
	}
}
