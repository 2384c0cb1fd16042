package runs

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/pressly/goose/v3"
	"golang.org/x/sys/unix"
	_ "modernc.org/sqlite" // the driver
)

// ServerLock is the file in the home that the server's engine keeps locked.
const ServerLock = "engine.lock"

// sqlite writes through one connection, so writers queue here and never poll.
type sqlite struct {
	home string
	db   *sql.DB

	mu     sync.Mutex
	writer preparing
	synced bool
}

// OpenFile opens an SQLite database, which only this user can read.
func OpenFile(path string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// Only a new file is touched: closing one would drop this process's locks on it.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	}
	options := "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)&_pragma=foreign_keys(ON)"
	return sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
}

func openSQLite(ctx context.Context, self, home string) (_ *Store, err error) {
	path := filepath.Join(home, "roscoe.db")
	db, err := OpenFile(path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			db.Close()
			err = fmt.Errorf("cannot open %s: %w", path, err)
		}
	}()
	db.SetMaxIdleConns(8)
	file := &sqlite{home: home, db: db, writer: preparing{statements: map[string]*sql.Stmt{}}}
	store := &Store{db, file, self}
	// Two that turn a new file to WAL at once would refuse each other.
	if err := store.Exclusively(ctx, func() (err error) { file.writer.conn, err = db.Conn(ctx); return err }); err != nil {
		return nil, err
	}
	if err := store.migrate(ctx, goose.DialectSQLite3); err != nil {
		file.writer.conn.Close()
		return nil, err
	}
	return store, nil
}

func (s *sqlite) lock(context.Context) (func(), error) {
	dir, err := os.Open(s.home)
	if err != nil {
		return nil, err
	}
	return func() { dir.Close() }, unix.Flock(int(dir.Fd()), unix.LOCK_EX)
}

func (s *sqlite) transact(ctx context.Context, synced bool, do func(*tx) error) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := &tx{context.WithoutCancel(ctx), s.writer}
	if synced != s.synced {
		level := map[bool]string{false: "NORMAL", true: "FULL"}[synced]
		// A pragma acts when it is prepared, so it must not be cached.
		if _, err := s.writer.conn.ExecContext(t.ctx, "PRAGMA synchronous = "+level); err != nil {
			return err
		}
		s.synced = synced
	}
	if _, err := t.exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	if err = do(t); err == nil {
		_, err = t.exec("COMMIT")
	}
	if err != nil {
		_, _ = t.exec("ROLLBACK")
	}
	return err
}

func (s *sqlite) announce(*tx, Signal) error { return nil }

func (s *sqlite) served(context.Context) (bool, error) {
	lock, err := os.OpenFile(filepath.Join(s.home, ServerLock), os.O_CREATE, 0o600)
	if err != nil {
		return false, err
	}
	defer lock.Close()
	// Shared, so that one reader does not take another for a server.
	return unix.Flock(int(lock.Fd()), unix.LOCK_SH|unix.LOCK_NB) != nil, nil
}

func (s *sqlite) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, statement := range s.writer.statements {
		statement.Close()
	}
	return errors.Join(s.writer.conn.Close(), s.db.Close())
}

// preparing is a connection that compiles each statement once.
type preparing struct {
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

func (p preparing) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, ok := p.statements[query]
	if !ok {
		var err error
		if statement, err = p.conn.PrepareContext(ctx, query); err != nil {
			return nil, err
		}
		p.statements[query] = statement
	}
	return statement.ExecContext(ctx, args...)
}

func (p preparing) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return p.conn.QueryContext(ctx, query, args...)
}
