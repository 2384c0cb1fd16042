package window_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/wire"
)

// repoDesk opens a window in a repository, with the real Claude Code at hand.
func repoDesk(t *testing.T) (*desk, *agents.Model) {
	h, model := bashHome(t, "agent-hooks = off"), agents.NewModel(t)
	agents.Claude(h, model)
	h.Write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
	h.Write("shop/cart.txt", "one\n")
	h.Run("/bin/sh", "-c", "cd shop && git init -q && git add . && git commit -qm start")
	settings := h.Run("/bin/cat", ".claude.json") // trust is by repository
	h.Write(".claude.json", strings.Replace(settings, h.Dir, h.Path("shop"), 1))
	return openDesk(h, roosttest.HostOptions{Command: "cd shop && exec roost"}), model
}

// task waits for a task of that name to be the window's project.
func (d *desk) task(name string) (task wire.Task) {
	d.t.Helper()
	d.until("the task "+name, func() bool {
		for _, task = range must(d, wire.TaskList, wire.TaskListParams{}).Tasks {
			if task.Name == name && task.TabID != 0 && task.ProjectID == d.session.Tab(d.selected()).ProjectID {
				return true
			}
		}
		return false
	})
	return task
}

func (d *desk) waitFile(path, want string) {
	d.t.Helper()
	await(d, path, func() string {
		text, _ := os.ReadFile(path)
		return string(text)
	}, want)
}

func TestTasksAreStartedMergedDiscardedAndRestored(t *testing.T) {
	d, _ := repoDesk(t)
	edit := func(task wire.Task, text string) {
		d.home.Write(filepath.Join(strings.TrimPrefix(task.Path, d.home.Dir), "cart.txt"), text)
	}
	d.Type(leader + "M")
	d.WaitText("not an agent task")
	d.Type(leader + "N")
	d.Paste("Count to three\nin words")
	d.Type("\tfirst\t\tlots\r")
	d.WaitText("A budget is a number")
	d.Type(escape + leader + "N\x152.5\r") // the form has kept what was typed
	first := d.task("first")
	d.Type(leader + "M")
	d.WaitText("first cannot be merged")
	edit(first, "one\ntwo\nthree\n")

	d.Type(escape + leader + "N\tsecond\r")
	second := d.task("second")
	edit(second, "uno\n")
	d.WaitText("+2 −0 in 1 file")
	d.WaitText("! overlaps first")
	d.click(d.find("! overlaps first"))
	d.WaitText("first has also changed cart.txt")
	d.Type(escape)

	d.choose(d.find("2 first"), "Merge task")
	d.WaitText("not committed")
	d.home.Run("/bin/sh", "-c", "mkfifo gate")
	d.home.Write("shop/.git/hooks/pre-merge-commit", "#!/bin/sh\ncat ~/gate\n")
	d.Type("yCount on\r")
	d.WaitText("Merging…")
	d.Type(escape + leader + "rstill alive\r") // while git waits for its hook
	d.WaitText("still alive")
	d.home.Run("/bin/sh", "-c", ": >gate")
	d.WaitText("Merged 1 commit into main.")
	d.waitFile(d.home.Path("shop/cart.txt"), "one\ntwo\nthree\n")

	d.waitSelected(second.TabID)
	d.Type(leader + "M")
	d.WaitText("not committed")
	d.Type("k\r")
	d.WaitText("conflicts with main in cart.txt")
	d.Type(escape + leader + "X")
	d.WaitText("Discard second?")
	d.Type("y")
	d.WaitText("Discarded second.")
	d.waitFile(second.Path+"/cart.txt", "")

	d.Type(leader + "U")
	d.waitRows("task:"+second.ID.String(), "task:"+first.ID.String())
	d.Type("\r")
	d.waitFile(d.task("second").Path+"/cart.txt", "uno\n")
}

func TestReviewAndTimelineOpenByKey(t *testing.T) {
	d, model := repoDesk(t)
	model.On("say-hello", agents.Reply{Text: "Hello from the task"})
	d.Type(leader + "Nsay-hello\r")
	task := d.task("say-hello")
	d.WaitText("Hello from the task")
	d.until("its transcript", func() bool { // Claude Code writes it after it draws
		_, err := wire.AgentUsage.Call(d.session, wire.Conversation{TabID: task.TabID})
		return err == nil
	})
	d.opens(leader + "C")
	d.WaitText("Timeline")
	d.WaitText("1 say-hello")
	d.home.Write(strings.TrimPrefix(task.Path, d.home.Dir)+"/new.txt", "a fresh line\n")
	d.opens(leader + "D")
	d.WaitText("a fresh line")
}

func TestWhatGoesWrongShortOfFailureIsSaid(t *testing.T) {
	d, _ := repoDesk(t)
	d.home.Write("shop/.git/hooks/post-checkout", "#!/bin/sh\necho no dependencies; exit 1\n")
	d.Type(leader + "N\tflawed\r")
	task := d.task("flawed")
	d.WaitText("hook failed: no dependencies")

	d.home.Run("/bin/sh", "-c", `cd "$0" && echo two >>cart.txt && git commit -qam more && git worktree lock .`, task.Path)
	d.Type(leader + "M")
	d.WaitText("That brings 1 commit")
	d.Type("y")
	d.WaitText("the worktree stays")
}
