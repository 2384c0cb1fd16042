// Package postgres runs a private PostgreSQL for tests and benchmarks. It
// listens only on a socket in a directory of its own.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// ErrMissing says that PostgreSQL is not installed.
var ErrMissing = errors.New("PostgreSQL is not installed")

// Server is a running PostgreSQL.
type Server struct {
	bin, dir  string
	owner     *syscall.Credential
	process   *exec.Cmd
	databases atomic.Int64
}

// Start makes a cluster and serves it.
func Start() (_ *Server, err error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // Debian keeps it off PATH
	if path, err := exec.LookPath("initdb"); err == nil {
		found = append(found, path)
	}
	if len(found) == 0 {
		return nil, ErrMissing
	}
	s := &Server{bin: filepath.Dir(found[len(found)-1])}
	if s.dir, err = os.MkdirTemp("/tmp", "roost-pg"); err != nil {
		return nil, err
	}
	if err = s.disown(); err == nil {
		err = s.initialise()
	}
	if err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// disown hands the cluster to nobody, as PostgreSQL refuses to run as root.
func (s *Server) disown() error {
	if os.Getuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	s.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return os.Chown(s.dir, uid, gid)
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.bin, program), append(args, "-D", s.dir+"/data")...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.dir, []string{"LC_ALL=C"}, &syscall.SysProcAttr{Credential: s.owner}
	return cmd
}

func (s *Server) initialise() error {
	if out, err := s.command("initdb", "--no-sync", "--auth=trust", "--username=roscoe", "--encoding=UTF8").CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, out)
	}
	return s.serve()
}

func (s *Server) serve() error {
	s.process = s.command("postgres", "-k", s.dir, "-c", "listen_addresses=", "-c", "max_connections=300")
	err := s.process.Start()
	for end := time.Now().Add(time.Minute); err == nil; time.Sleep(20 * time.Millisecond) {
		if failure := s.exec("SELECT 1"); failure == nil {
			break
		} else if time.Now().After(end) {
			err = failure
		}
	}
	return err
}

func (s *Server) url(database string) string {
	return "postgres://roscoe@/" + database + "?host=" + url.QueryEscape(s.dir)
}

func (s *Server) exec(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, s.url("postgres"))
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

// NewDatabase returns the URL of an empty database.
func (s *Server) NewDatabase() (string, error) {
	name := fmt.Sprint("d", s.databases.Add(1))
	return s.url(name), s.exec("CREATE DATABASE " + name)
}

// Restart ends the server as a crash would, and serves again after recovery.
func (s *Server) Restart() error {
	s.abort()
	return s.serve()
}

func (s *Server) abort() {
	if s.process != nil && s.process.Process != nil {
		_ = s.process.Process.Signal(syscall.SIGQUIT)
		_ = s.process.Wait()
	}
}

// Stop ends the server and removes its files.
func (s *Server) Stop() {
	s.abort()
	_ = os.RemoveAll(s.dir)
}
