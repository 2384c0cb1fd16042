package remote

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// sshOptions are those that Roost cannot work without, or that would lend the
// host this machine's display. All else is the person's own configuration.
var sshOptions = []string{
	"BatchMode=yes", "RequestTTY=no", "RemoteCommand=none", "PermitLocalCommand=no",
	"ClearAllForwardings=yes", "ForwardX11=no",
	"LogLevel=ERROR", // a quieter one would hide a changed host key
}

// findPrograms makes up for the short PATH of a login that is not interactive.
const findPrograms = `PATH="$HOME/.local/bin:$PATH:$HOME/go/bin:/usr/local/bin:/opt/homebrew/bin"; export PATH; `

const (
	maxStderr = 32 << 10
	// exitPatience is how long an ssh whose output has ended gets to say why.
	exitPatience = 2 * time.Second
)

// ssh is one run of the person's ssh.
type ssh struct {
	destination string
	cmd         *exec.Cmd
	kill        context.CancelFunc
	exited      chan struct{}

	mu       sync.Mutex
	stderr   []byte
	cutShort bool
}

// running has each *ssh that has yet to exit.
var running sync.Map

// HangUp ends every ssh that is still running, for a program that is about to exit.
func HangUp() {
	for process := range running.Range {
		process.(*ssh).stop()
	}
}

// startSSH runs a script on a host. Any login shell must be able to pass it on
// to sh, so it has no single quote, backslash, exclamation mark or line feed.
func startSSH(ctx context.Context, destination, script string, stdin io.Reader, stdout io.Writer, options ...string) (*ssh, error) {
	args := []string{"-T"}
	for _, option := range slices.Concat(sshOptions, options) {
		args = append(args, "-o", option)
	}
	s := &ssh{destination: destination, exited: make(chan struct{})}
	ctx, s.kill = context.WithCancel(ctx)
	s.cmd = exec.CommandContext(ctx, cmp.Or(os.Getenv("ROOST_SSH_BIN"), "ssh"), append(args, "--", destination, "sh -c '"+findPrograms+script+"'")...)
	s.cmd.Stdin, s.cmd.Stdout, s.cmd.Stderr = stdin, stdout, s
	// A session of its own keeps it, and its jump hosts' prompts, off the window's terminal.
	s.cmd.SysProcAttr, s.cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, 200*time.Millisecond
	s.cmd.Cancel = func() error { return syscall.Kill(-s.cmd.Process.Pid, syscall.SIGKILL) }
	if err := s.cmd.Start(); err != nil {
		s.kill()
		return nil, &Failure{Lasting, "ssh cannot be run", err.Error()}
	}
	running.Store(s, nil)
	go func() {
		_ = s.cmd.Wait() // failure reads the outcome
		s.kill()
		running.Delete(s)
		close(s.exited)
	}()
	return s, nil
}

// Write takes ssh's standard error. With StrictHostKeyChecking off, ssh warns
// of a changed key and goes on to log in; we stop it.
func (s *ssh) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	room := maxStderr - len(s.stderr)
	s.stderr, s.cutShort = append(s.stderr, data[:min(room, len(data))]...), s.cutShort || len(data) > room
	if room > 0 && bytes.Contains(s.stderr, []byte(changedKey)) {
		s.kill()
	}
	return len(data), nil
}

// loggedIn drops what the host's start-up files have said, which would be
// taken for the cause of a later failure, and returns any warning of the bridge.
func (s *ssh) loggedIn() (warning string, trusted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if bytes.Contains(s.stderr, []byte(changedKey)) {
		return "", false
	}
	_, warning, _ = strings.Cut(string(s.stderr), warningPrefix)
	s.stderr, s.cutShort = nil, false
	return Clip(Text(strings.TrimSpace(warning)), maxDetail), true
}

func (s *ssh) stop() {
	s.kill()
	<-s.exited
}

// failure ends an ssh that has stopped working, and says why it did.
func (s *ssh) failure() *Failure {
	select {
	case <-s.exited:
	case <-time.After(exitPatience):
		s.stop()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return classify(s.destination, string(s.stderr), s.cutShort, s.cmd.ProcessState.ExitCode())
}
