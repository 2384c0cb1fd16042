//go:build linux

package tasks_test

import (
	"os"
	"path/filepath"
	"testing"

	"roost/internal/roosttest/repos"
)

func TestARemovedWorktreeLeavesNoFiles(t *testing.T) {
	r := startWithStandIn(t)
	task, _ := r.newTask("x")
	parent := repos.Repo{T: t, Dir: filepath.Dir(task.Path)}
	empty := func() bool {
		left, err := os.ReadDir(parent.Dir)
		return err == nil && len(left) == 0
	}
	r.home.Ctl("task", "discard", "x")
	r.until("the deletion", empty)

	parent.Write(".deleting-cut-short/notes.txt", "one")
	r.reboot()
	r.until("the next session to finish a deletion", empty)
}
