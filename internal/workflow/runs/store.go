package runs

import (
	"bytes"
	"context"
	"database/sql"
	"database/sql/driver"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Store is a connection to the database. Goroutines may share it.
type Store struct {
	db *sql.DB
	backend
	// self is the engine that has opened it, if one has.
	self string
}

// backend is what differs between SQLite and PostgreSQL.
type backend interface {
	// transact runs a transaction that writes. One that is synced survives a
	// power cut too, and not only the death of the process.
	transact(ctx context.Context, synced bool, do func(*tx) error) error
	// announce tells the other engines of a change, if the transaction commits.
	announce(*tx, Signal) error
	// served reports whether any engine is at work on the database.
	served(context.Context) (bool, error)
	// lock keeps other processes from changing the tables' form meanwhile.
	lock(context.Context) (unlock func(), err error)
	close() error
}

// Open opens the database in home, or the one at databaseURL if that is not
// empty, and brings its tables up to date.
func Open(ctx context.Context, home, databaseURL string) (*Store, error) {
	return OpenAs(ctx, "", home, databaseURL)
}

// OpenAs is Open for the engine with that id.
func OpenAs(ctx context.Context, self, home, databaseURL string) (*Store, error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, err
	}
	if databaseURL == "" {
		return openSQLite(ctx, self, home)
	}
	return openPostgres(ctx, self, databaseURL)
}

// Close closes the database.
func (s *Store) Close() error { return s.close() }

// Exclusively runs a migration while no other process runs one.
func (s *Store) Exclusively(ctx context.Context, migration func() error) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return migration()
}

// migrate takes the lock only if there is something to do.
func (s *Store) migrate(ctx context.Context, dialect goose.Dialect) error {
	files, _ := fs.Sub(migrations, "migrations")
	provider, err := goose.NewProvider(dialect, s.db, files, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	sources := provider.ListSources()
	var stored int64
	// This fails in a new database, which is at version 0.
	_ = s.db.QueryRowContext(ctx, "SELECT max(version_id) FROM "+goose.DefaultTablename).Scan(&stored)
	if known := sources[len(sources)-1].Version; stored > known {
		return fmt.Errorf("a newer roscoe has written it (format %d; this one reads up to %d)", stored, known)
	} else if stored == known {
		return nil
	}
	return s.Exclusively(ctx, func() error {
		_, err := provider.Up(ctx)
		return err
	})
}

type querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// tx runs statements, in a transaction or outside any.
type tx struct {
	ctx context.Context
	querier
}

func (s *Store) reader(ctx context.Context) *tx { return &tx{ctx, s.db} }

// exec returns the number of rows that the statement changed.
func (t *tx) exec(query string, args ...any) (int64, error) {
	result, err := t.ExecContext(t.ctx, query, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// collect returns one T for each row; fields says where in it the columns go.
func collect[T any](t *tx, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := t.QueryContext(t.ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var one T
		if err := rows.Scan(fields(&one)...); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

// first is collect for at most one row. Without any it returns ErrNotFound.
func first[T any](t *tx, fields func(*T) []any, query string, args ...any) (one T, err error) {
	all, err := collect(t, fields, query, args...)
	if err != nil {
		return one, err
	} else if len(all) == 0 {
		return one, ErrNotFound
	}
	return all[0], nil
}

func plain[T any](value *T) []any   { return []any{value} }
func decoded[T any](value *T) []any { return []any{asJSON{value}} }

// asJSON reads and writes a column of JSON text.
type asJSON struct{ value any }

func (j asJSON) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), j.value)
}

func (j asJSON) Value() (driver.Value, error) {
	text, err := Encode(j.value)
	return string(text), err
}

// Encode is the JSON in which values are stored.
func Encode(value any) (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

func day(t time.Time) string { return t.Local().Format(time.DateOnly) }
