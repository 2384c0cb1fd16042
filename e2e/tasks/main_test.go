//go:build linux

// Package tasks_test takes tasks and reviews from start to merge, with the real git.
package tasks_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"roost/internal/roosttest"
	"roost/internal/roosttest/repos"
	"roost/internal/wire"
)

func TestMain(m *testing.M) { roosttest.Main(m) }

const repoName = "mon dépôt"

// rig is a session, and a repository with one commit.
type rig struct {
	*roosttest.Conn
	home *roosttest.Home
	main repos.Repo
}

func newHome(t *testing.T) *roosttest.Home {
	t.Parallel()
	roosttest.Need(t, "git")
	h := roosttest.NewHome(t)
	h.Env = append(h.Env, "GIT_CONFIG_NOSYSTEM=1")
	return h
}

func start(h *roosttest.Home) *rig {
	return &rig{h.Start(), h, repos.New(h.T, h.Path(repoName), "notes.txt", "one\ntwo\nthree\n", ".gitignore", ".env\n")}
}

// startWithStandIn has a script called claude, for tests in which the agent does nothing.
func startWithStandIn(t *testing.T) *rig {
	h := newHome(t)
	h.Write("bin/claude", "#!/bin/bash\nprintf '%s\\0' \"$@\" > ~/args-$ROOST_TAB_ID; echo \"agent on port $ROOST_PORT\"; while read -r; do :; done\n")
	h.Write(".bashrc", "PS1='$ ' PATH=~/bin:$PATH\n")
	return start(h)
}

// newTask runs roostctl task new in the repository.
func (r *rig) newTask(args ...string) (task wire.Task, tree repos.Repo) {
	r.T.Helper()
	out := r.home.Ctl(append([]string{"--json", "task", "new", "--repo", r.main.Dir}, args...)...)
	roosttest.Equal(r.T, "reading "+out, json.Unmarshal([]byte(out), &task), nil)
	return task, repos.Repo{T: r.T, Dir: task.Path}
}

// refused runs roostctl in a directory, and wants it to fail and say something.
func (r *rig) refused(dir, saying string, args ...string) {
	r.T.Helper()
	cmd := r.home.Command("roostctl", append([]string{"--target", "session"}, args...)...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), saying) {
		r.T.Fatalf("roostctl %q: %v, want a refusal with %q\n%s", args, err, saying, out)
	}
}

func (r *rig) tasks() []wire.Task {
	r.T.Helper()
	return roosttest.Must(r.Conn, wire.TaskList, wire.TaskListParams{All: true}).Tasks
}

func (r *rig) until(what string, holds func() bool) {
	r.T.Helper()
	roosttest.Eventually(r.T, func() error {
		if !holds() {
			return fmt.Errorf("still waiting for %s", what)
		}
		return nil
	})
}

func (r *rig) killSession() {
	r.T.Helper()
	session, _ := r.Daemons()
	roosttest.Equal(r.T, "killing the session", unix.Kill(int(session), unix.SIGKILL), nil)
	r.until("the session's end", func() bool { return !session.Running() })
	r.Conn = r.home.Dial()
}

func (r *rig) reboot() {
	r.home.Ctl("session", "stop")
	r.Conn = r.home.Start()
}
