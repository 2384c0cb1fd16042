package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"roost/internal/wire"
)

// Repo runs git in one directory.
type Repo struct {
	Dir string
	// Env is added to git's environment, and Input is its standard input.
	Env   []string
	Input string
}

// In returns the Repo for a directory.
func In(dir string) Repo { return Repo{Dir: dir} }

// maxMessageBytes keeps the end of what a talkative hook has said.
const maxMessageBytes = 4096

// Error is git's own account of a failure.
type Error struct {
	Code    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// ExitCode returns the status that git failed with, or 0 if err is not that.
func ExitCode(err error) int {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Code
	}
	return 0
}

// redirects would send git to another repository than the directory's. A
// process has them when a hook of git's started it.
var redirects = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"}

// command takes no lock that an agent's own git could trip over, starts no
// monitor that a repository names, and never asks for a password.
func (r Repo) command(ctx context.Context, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", r.Dir, "--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(redirects, name)
	})
	cmd.Env = slices.Concat(inherited, []string{"GIT_TERMINAL_PROMPT=0"}, r.Env)
	cmd.Stderr, cmd.WaitDelay = &bytes.Buffer{}, time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it removes its locks
	if r.Input != "" {
		cmd.Stdin = strings.NewReader(r.Input)
	}
	return cmd
}

func failure(ctx context.Context, err error, said string) error {
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay): // a filter may leave a process behind
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("git did not finish: %w", ctx.Err())
	case !exited:
		return err
	}
	message := cmp.Or(strings.TrimSpace(said[max(0, len(said)-maxMessageBytes):]), "git failed with "+exit.String())
	return &Error{Code: exit.ExitCode(), Message: strings.TrimPrefix(message, "fatal: ")}
}

// Run returns git's output less its last newline, even if it fails.
func (r Repo) Run(ctx context.Context, args ...string) (string, error) {
	cmd := r.command(ctx, args)
	out, err := cmd.Output()
	return strings.TrimSuffix(string(out), "\n"), failure(ctx, err, fmt.Sprint(cmd.Stderr))
}

// Change is Run for a command that must not be cut short. Its output goes to a
// file, since a pipe would kill it if this process died.
func (r Repo) Change(ctx context.Context, args ...string) error {
	output, err := os.CreateTemp("", "roost-git")
	if err != nil {
		return err
	}
	defer output.Close()
	_ = os.Remove(output.Name())
	cmd := r.command(ctx, args)
	cmd.Stdout, cmd.Stderr = output, output
	err = cmd.Run()
	said, _ := io.ReadAll(io.NewSectionReader(output, 0, math.MaxInt64))
	return failure(ctx, err, string(said))
}

// Ask is Run for a question to which a failure means "none".
func (r Repo) Ask(ctx context.Context, args ...string) string {
	out, err := r.Run(ctx, args...)
	if err != nil {
		return ""
	}
	return out
}

// List is Run for output in which each entry ends with a NUL.
func (r Repo) List(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Run(ctx, args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}

// Commit returns the id of the commit that a revision names, or "".
func (r Repo) Commit(ctx context.Context, revision string) string {
	return r.Ask(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
}

// Branch returns the branch that is checked out, or "" if none is.
func (r Repo) Branch(ctx context.Context) string { return r.Ask(ctx, "branch", "--show-current") }

// Top returns the top of the working tree.
func (r Repo) Top(ctx context.Context) (string, error) {
	if !mayBeRepository(r.Dir) {
		return "", wire.Errorf(wire.InvalidParam, "%s is not a git repository.", r.Dir)
	}
	return r.Run(ctx, "rev-parse", "--show-toplevel")
}
