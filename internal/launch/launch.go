// Package launch starts the session, for every program that needs one.
package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"roost/internal/config"
	"roost/internal/wire"
)

// A starting session writes one of these on the descriptor that --ready-fd
// names, or else the reason why it cannot start.
const (
	Started        = "started"
	AlreadyRunning = "already-running"
)

const (
	startTimeout = 20 * time.Second
	// probePatience is short: a session that is slow to answer is not stopping.
	probePatience = time.Second
)

// Session is a connection to a session that is running.
type Session struct {
	*wire.Client
	Outcome string // Started or AlreadyRunning
	PID     int    // of the process that was started, if one was
	// Warning is set if the new session will not outlive a logout.
	Warning string
}

// Connect dials the session, and starts it first if none is serving. A new
// session with no saved layout opens a shell in the current directory.
func Connect(paths config.Paths) (Session, error) { return ConnectWith(paths, nil) }

// ConnectWith gives a new session that environment, or with nil this process's.
func ConnectWith(paths config.Paths, env []string) (Session, error) {
	if err := config.CheckSocket(paths.Socket); err != nil {
		return Session{}, err
	}
	if wire.CodeOf(Probe(paths.Socket, probePatience)) != wire.ShuttingDown {
		if client, err := wire.Dial(paths.Socket); err == nil {
			return Session{Client: client, Outcome: AlreadyRunning}, nil
		}
	}
	session, err := start(env)
	if err != nil {
		return Session{}, fmt.Errorf("cannot start the session: %w (its log is %s)", err, paths.Log)
	}
	session.Client, err = wire.Dial(paths.Socket)
	return session, err
}

// Dial connects to a session for as long as the context lasts. It starts none.
func Dial(ctx context.Context, socket string) (*wire.Client, error) {
	if err := config.CheckSocket(socket); err != nil {
		return nil, err
	}
	return wire.DialWith(func() (wire.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
		if err == nil {
			context.AfterFunc(ctx, func() { conn.Close() })
		}
		return conn, err
	})
}

// Probe returns nil if a session serves the socket and is not stopping.
func Probe(socket string, patience time.Duration) error {
	client, err := wire.Dial(socket)
	if err != nil {
		return err
	}
	defer client.Close()
	client.SetDeadline(time.Now().Add(patience))
	// One that is stopping still answers most ops, but not this.
	_, err = wire.EventsSubscribe.Call(client, wire.SubscribeParams{})
	return err
}

func start(env []string) (Session, error) {
	binary := os.Getenv("ROOST_SESSION_BIN")
	if binary == "" {
		var err error
		if binary, err = config.Sibling("roost-session"); err != nil {
			return Session{}, err
		}
	}
	verdict, ready, err := os.Pipe()
	if err != nil {
		return Session{}, err
	}
	defer verdict.Close()
	cmd := exec.Command(binary, "serve", "--ready-fd", "3")
	cmd.Env, cmd.ExtraFiles = env, []*os.File{ready}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	err = cmd.Start()
	ready.Close()
	if err != nil {
		return Session{}, err
	}
	go func() { _ = cmd.Wait() }() // leaves no zombie under a long-lived window

	_ = verdict.SetReadDeadline(time.Now().Add(startTimeout))
	said, err := io.ReadAll(verdict)
	switch outcome := strings.TrimSpace(string(said)); {
	case outcome == Started:
		return Session{Outcome: Started, PID: cmd.Process.Pid, Warning: logoutWarning(os.DirFS("/"), askLogind)}, nil
	case outcome == AlreadyRunning:
		return Session{Outcome: AlreadyRunning}, nil
	case outcome != "":
		return Session{}, errors.New(outcome)
	case err != nil:
		return Session{}, fmt.Errorf("%s did not answer within %s", binary, startTimeout)
	}
	return Session{}, fmt.Errorf("%s exited without a word", binary)
}
