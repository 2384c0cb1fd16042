package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"roost/internal/web/api"
)

// A starting server writes one of these on the descriptor that --ready-fd
// names, or else the reason why it cannot start.
const (
	Started        = "started"
	AlreadyRunning = "already-running"
)

const startPatience = time.Minute

// LogPath is where a server in the background writes.
func (p Place) LogPath() string { return filepath.Join(p.Home, "serve.log") }

// OpenLog opens that file to add to it.
func (p Place) OpenLog() (*os.File, error) {
	if err := os.MkdirAll(p.Home, 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(p.LogPath(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
}

// Connect finds the server, or else starts one and says so on stderr.
func (p Place) Connect(ctx context.Context) (*api.Client, error) {
	client, err := api.Connect(ctx, p.Home)
	if !errors.Is(err, api.ErrNoServer) {
		return client, err
	}
	outcome, err := p.startServer()
	if err != nil {
		return nil, fmt.Errorf("cannot start the server: %w (its log is %s)", err, p.LogPath())
	}
	if client, err = api.Connect(ctx, p.Home); err == nil && outcome == Started {
		fmt.Fprintf(os.Stderr, "roscoe: started a server at %s; `roscoe serve` prints its sign-in link, and `roscoe serve --stop` ends it\n", client.URL())
	}
	return client, err
}

func (p Place) startServer() (outcome string, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	log, err := p.OpenLog()
	if err != nil {
		return "", err
	}
	defer log.Close()
	verdict, ready, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer verdict.Close()
	// The shell exits at once, so the server is no descendant of the caller.
	// Roost would otherwise take it for the agent that ran this command.
	cmd := exec.Command("/bin/sh", "-c", `"$0" serve --ready-fd 3 &`, self)
	cmd.Stderr, cmd.ExtraFiles, cmd.SysProcAttr = log, []*os.File{ready}, &syscall.SysProcAttr{Setsid: true}
	if err := errors.Join(cmd.Run(), ready.Close()); err != nil {
		return "", err
	}
	_ = verdict.SetReadDeadline(time.Now().Add(startPatience))
	said, err := io.ReadAll(verdict)
	if outcome = strings.TrimSpace(string(said)); err == nil && outcome != Started && outcome != AlreadyRunning {
		err = errors.New(cmp.Or(outcome, "it exited without a word"))
	}
	return outcome, err
}
