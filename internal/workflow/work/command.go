package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"roost/internal/disk"
)

const (
	// grace is how long a command may take to end after SIGTERM, and how long
	// what it has left in the background may keep its output open.
	grace = 2 * time.Second
	// noExitCode stands for a command that a signal or a crash has ended.
	noExitCode = -1
)

// Command is a script for sh, or a program with its arguments.
type Command struct {
	Script     string            `json:"run,omitempty"`
	Args       []string          `json:"args,omitempty"`
	Cwd        string            `json:"cwd,omitempty"`
	Env        map[string]string `json:"env,omitempty"`
	Stdin      string            `json:"stdin,omitempty"`
	Idempotent bool              `json:"idempotent,omitempty"`
}

func (c *Command) String() string {
	return strings.TrimSpace(cmp.Or(c.Script, strings.Join(c.Args, " ")))
}

type commandOutput struct {
	Stdout    string `json:"stdout"`
	Stderr    string `json:"stderr"`
	ExitCode  int    `json:"exit_code"`
	Truncated bool   `json:"truncated"`
}

func (s *Site) run(ctx context.Context, job *Job, observer Observer) Outcome {
	cmd, err := s.command(ctx, job)
	if err != nil {
		return Failure(err)
	}
	var stdout, stderr tail
	capture := func(into *tail) *hider {
		return &hider{secrets: s.secrets, pass: func(text string) { into.add(text); observer.Text(text) }}
	}
	out, errOut := capture(&stdout), capture(&stderr)
	cmd.Stdout, cmd.Stderr = out, errOut
	if err := runGroup(ctx, cmd); cmd.ProcessState == nil {
		return Failure(fmt.Errorf("cannot start the command: %w", err))
	}
	out.flush()
	errOut.flush()

	var outcome Outcome
	output := commandOutput{ExitCode: cmd.ProcessState.ExitCode()}
	// Escapes make JSON longer than its text, by a factor that only encoding tells.
	for keep := MaxOutput - 1024; outcome.Output == nil; keep = keep * 3 / 4 {
		output.Stdout, output.Stderr = stdout.last(keep), stderr.last(keep)
		output.Truncated = stdout.total > keep || stderr.total > keep
		outcome = Result(output)
	}
	switch {
	case ctx.Err() != nil:
		outcome.Error = "the command was stopped"
	case !cmd.ProcessState.Success():
		outcome.Error = "the command ended with " + cmd.ProcessState.String() + lastLine(output.Stderr)
	}
	return outcome
}

func (s *Site) command(ctx context.Context, job *Job) (*exec.Cmd, error) {
	c := job.Command
	args := []string{"-c", c.Script}
	if c.Script == "" {
		// The shell finds the program on the run's PATH, which is not this process's.
		args = append([]string{"-c", `exec "$@"`, "sh"}, c.Args...)
	}
	cmd := exec.CommandContext(ctx, "/bin/sh", args...)
	cmd.Dir = c.Cwd
	if !filepath.IsAbs(c.Cwd) {
		cmd.Dir = filepath.Join(job.Dir, c.Cwd)
	}
	if !disk.IsDir(cmd.Dir) {
		return nil, fmt.Errorf("cannot start the command: there is no directory %s", cmd.Dir)
	}
	cmd.Env = append(slices.Clip(s.env), "PWD="+cmd.Dir)
	for name, value := range c.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	if c.Stdin != "" {
		cmd.Stdin = strings.NewReader(c.Stdin)
	}
	return cmd, nil
}

// runGroup runs a command in a session of its own, all of which ends with the context or with this process.
func runGroup(ctx context.Context, cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = grace
	orphans, err := reaper()
	if err != nil {
		return err
	}
	if err := cmd.Start(); errors.Is(err, syscall.E2BIG) {
		return errors.New("an argument or a variable is too long; pass large values through stdin")
	} else if err != nil {
		return err
	}
	fmt.Fprintln(orphans, "+", cmd.Process.Pid)
	defer fmt.Fprintln(orphans, "-", cmd.Process.Pid)
	err = cmd.Wait()
	if ctx.Err() != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	return err
}

// reaper is the input of a process that outlives this one just long enough to
// kill the groups of the commands that were running. Else a command could
// still be at work while a restarted server repeats it.
var reaper = sync.OnceValues(func() (io.Writer, error) {
	cmd := exec.Command("/bin/sh", "-c", `groups=' '
while read -r sign group; do
	case $sign in
	+) groups="$groups-$group " ;;
	-) groups="${groups%% -$group *} ${groups#* -$group }" ;;
	esac
done
[ "$groups" = ' ' ] || kill -s KILL -- $groups`, "roscoe-reaper")
	cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", []string{}, &syscall.SysProcAttr{Setsid: true}
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	return input, cmd.Start()
})

// tail keeps the end of a stream.
type tail struct {
	kept  []byte
	total int
}

func (t *tail) add(text string) {
	t.total += len(text)
	if t.kept = append(t.kept, text...); len(t.kept) > 2*MaxOutput {
		t.kept = t.kept[:copy(t.kept, t.kept[len(t.kept)-MaxOutput:])]
	}
}

func (t *tail) last(size int) string {
	if t.total <= size {
		return string(t.kept)
	}
	return fmt.Sprintf("[the first %d bytes are left out]\n%s", t.total-size, t.kept[len(t.kept)-size:])
}

// lastLine is what a failed command most likely has to say for itself.
func lastLine(stderr string) string {
	stderr = strings.TrimSpace(stderr)
	if stderr == "" {
		return ""
	}
	return fmt.Sprintf(": %.300s", stderr[strings.LastIndexByte(stderr, '\n')+1:])
}
