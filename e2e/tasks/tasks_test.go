//go:build linux

package tasks_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/roosttest/repos"
	"roost/internal/wire"
)

func TestATaskOutlivesItsTabs(t *testing.T) {
	r := startWithStandIn(t)
	lib := repos.New(t, r.home.Path("lib"), "lib.txt", "from the submodule")
	r.main.Git("submodule", "--quiet", "add", lib.Dir, "lib")
	r.main.Commit(".worktreeinclude", ".env\n", ".env", "SECRET=1")
	events := r.home.Subscribe()

	task, tree := r.newTask("--name", "Fix login", "--model", "opus", "--prompt", "-it's \"$HOME\"\n`true`", "--", "--verbose")
	other, _ := r.newTask("Another prompt")
	roosttest.Equal(t, "the files", []string{tree.Read(".env"), tree.Read("lib/lib.txt")}, []string{"SECRET=1", "from the submodule"})
	roosttest.Equal(t, "the place", []string{task.Path, task.Branch}, []string{r.home.Path(".boo/worktrees/" + repoName + "/fix-login"), "boo/fix-login"})
	roosttest.Equal(t, "the events", roosttest.Matching(wire.TaskChanged, events.Since(r.Conn)), []wire.Task{task, other})
	if other.Port < task.Port+10 {
		t.Fatalf("the ports start at %d and %d", task.Port, other.Port)
	}
	r.WaitText(task.TabID, fmt.Sprint("agent on port ", task.Port))
	args, _ := os.ReadFile(r.home.Path("args-" + task.TabID.String()))
	roosttest.Equal(t, "the arguments", strings.Split(string(args), "\x00")[2:], []string{"--model", "opus", "--verbose", "--", "-it's \"$HOME\"\n`true`", ""})

	hasPort := func(tab wire.ID) {
		r.Type(tab, "echo \"port=$ROOST_PORT.\"\r")
		r.WaitText(tab, fmt.Sprintf("port=%d.", task.Port))
	}
	later := roosttest.Must(r.Conn, wire.TabOpen, wire.TabOpenParams{ProjectID: task.ProjectID, Cwd: "/"}).Tab.ID
	hasPort(later)
	r.killSession()
	r.reboot()
	roosttest.Equal(t, "the tasks after a reboot", r.tasks(), []wire.Task{task, other})
	hasPort(task.TabID)

	roosttest.Must(r.Conn, wire.ProjectDelete, wire.ProjectParams{ProjectID: task.ProjectID})
	tree.Commit("notes.txt", "one\n")
	roosttest.Equal(t, "the status", r.home.Ctl("task", "status", "fix-login"),
		fmt.Sprintf("task %s: boo/fix-login → main, 1 ahead, 0 behind\nready to merge", task.ID))
	hasPort(roosttest.Must(r.Conn, wire.TaskRestore, wire.TaskRef{TaskID: task.ID}).TabID)
}

func TestRefusalsMakeNothing(t *testing.T) {
	r := startWithStandIn(t)
	empty := repos.New(t, r.home.Path("empty"))
	r.refused(r.home.Dir, "is not a git repository.", "task", "new", "x")
	r.refused(empty.Dir, "has no commit yet", "task", "new", "x")
	r.refused(r.main.Dir, "needs a prompt or a --name", "task", "new")
	r.refused(r.main.Dir, `has no commit "nope"`, "task", "new", "--base", "nope", "x")
	r.refused(r.main.Dir, "the cost of Codex cannot be read", "task", "new", "--agent", "codex", "--budget", "1", "x")
	r.refused(r.main.Dir, "there is no task 99", "task", "merge", "99")
	roosttest.Equal(t, "the tasks", r.tasks(), []wire.Task{})
	roosttest.Equal(t, "the branches", r.main.Git("branch"), "* main")

	own := r.home.Path(".boo/worktrees/" + repoName + "/mine")
	r.main.Git("worktree", "add", "--quiet", "-b", "boo/mine", own)
	r.refused(own, "is not an agent task worktree", "task", "discard")
	tab := roosttest.Must(r.Conn, wire.TabOpen, wire.TabOpenParams{Cwd: own}).Tab.ID
	_, err := wire.TaskDiscard.Call(r, wire.TaskRef{TabID: tab})
	roosttest.Equal(t, "a discard by tab", wire.CodeOf(err), wire.NotFound)
}

func TestAMissingAgentKeepsItsPrompt(t *testing.T) {
	r := startWithStandIn(t)
	task, _ := r.newTask("--agent", "opencode", "the prompt")
	r.WaitText(task.TabID, "opencode is not installed")
	r.WaitTab(task.TabID, "a notification", func(tab *wire.Tab) bool { return tab.HasNotification })
	r.home.Write("bin/opencode", "#!/bin/sh\necho \"got $1\"\n")
	r.Type(task.TabID, "roostctl start-agent opencode\r")
	r.WaitText(task.TabID, "got --prompt=the prompt")
}

func TestAKeyMakesARequestSafeToRepeat(t *testing.T) {
	r := startWithStandIn(t)
	params, results := wire.TaskNewParams{Name: "x", Repo: r.main.Dir, AgentLaunch: wire.AgentLaunch{Key: "k"}}, make(chan wire.Task)
	for range 3 {
		go func(c *roosttest.Conn) {
			task, _ := wire.TaskNew.Call(c, params)
			results <- task
		}(r.home.Dial())
	}
	task := <-results
	join := wire.TaskJoinParams{TaskID: task.ID, AgentLaunch: wire.AgentLaunch{Key: "j", Env: map[string]string{"TOKEN": "never-stored"}}}
	roosttest.Equal(t, "the same request at once", []wire.Task{<-results, <-results}, []wire.Task{task, task})
	joined := roosttest.Must(r.Conn, wire.TaskJoin, join)
	r.WaitText(joined.TabID, fmt.Sprint("agent on port ", task.Port))
	r.killSession()
	roosttest.Equal(t, "the task again", roosttest.Must(r.Conn, wire.TaskNew, params), task)
	roosttest.Equal(t, "the second agent again", roosttest.Must(r.Conn, wire.TaskJoin, join), joined)
	roosttest.Equal(t, "its project", r.Tab(joined.TabID).ProjectID, task.ProjectID)
	if out, _ := r.home.Command("/bin/grep", "-rl", "never-stored", ".local").Output(); len(out) > 0 {
		t.Fatalf("a variable is stored in %s", out)
	}

	outside := roosttest.Must(r.Conn, wire.TaskJoin, wire.TaskJoinParams{Cwd: r.main.Dir})
	r.WaitText(outside.TabID, "agent on port")
	roosttest.Equal(t, "the directory of an agent in no task", r.Tab(outside.TabID).Cwd, r.main.Dir)
}

// killDuring kills the session while git runs a hook for a request, and then has the hook end with a command.
func (r *rig) killDuring(hook, ending string, request func(*roosttest.Conn)) {
	r.main.Write(".git/hooks/"+hook, "#!/bin/sh\ntouch ~/entered; until [ -e ~/go ]; do sleep 0.02; done; echo going on; "+ending)
	done := make(chan struct{})
	go func(c *roosttest.Conn) { request(c); close(done) }(r.home.Dial())
	home := repos.Repo{T: r.T, Dir: r.home.Dir}
	r.until("the hook", func() bool { return home.Read("entered") == "" })
	r.killSession()
	<-done
	r.main.Remove(".git/hooks/" + hook)
	home.Write("go", "")
}

func TestASessionKilledInACreation(t *testing.T) {
	r := startWithStandIn(t)
	params := wire.TaskNewParams{Name: "x", Repo: r.main.Dir, AgentLaunch: wire.AgentLaunch{Key: "k"}}
	r.killDuring("post-checkout", "true", func(c *roosttest.Conn) { _, _ = wire.TaskNew.Call(c, params) })
	roosttest.Equal(t, "the stage", r.tasks()[0].Stage, wire.StagePreparing)
	r.refused(r.home.Dir, "if that was cut short, discard it", "task", "merge", "x")

	task := roosttest.Must(r.Conn, wire.TaskNew, params)
	r.WaitText(task.TabID, "agent on port")
	roosttest.Equal(t, "the branches", r.main.Git("branch", "--format=%(refname:short)"), "boo/x\nmain")
}

func TestASessionKilledBeforeTheShellIsReady(t *testing.T) {
	r := startWithStandIn(t)
	r.home.Write(".bashrc", "PS1='$ ' PATH=~/bin:$PATH; until [ -e ~/go ]; do sleep 0.02; done\n")
	task, _ := r.newTask("x")
	r.killSession()
	r.home.Write("go", "")
	r.WaitText(task.TabID, "agent on port")
}

func TestASessionKilledInAMerge(t *testing.T) {
	for ending, want := range map[string]string{"false": "(missing)", "true": "work"} {
		t.Run("the hook ends with "+ending, func(t *testing.T) {
			r := startWithStandIn(t)
			task, tree := r.newTask("x")
			tree.Commit("new.txt", "work")
			r.killDuring("pre-merge-commit", ending, func(c *roosttest.Conn) {
				_, _ = wire.TaskMerge.Call(c, wire.TaskMergeParams{TaskRef: wire.TaskRef{TaskID: task.ID}})
			})
			r.until("a clean checkout", func() bool {
				return r.main.Git("--no-optional-locks", "status", "--porcelain") == "" && r.main.Read(".git/MERGE_HEAD") == "(missing)"
			})
			roosttest.Equal(t, "the file in both", []string{r.main.Read("new.txt"), tree.Read("new.txt")}, []string{want, "work"})
		})
	}
}

func TestASessionKilledInADiscard(t *testing.T) {
	r := startWithStandIn(t)
	task, tree := r.newTask("x")
	tree.Write("loose.txt", "work")
	// The snapshot's ref is the first that a discard changes, and the branch the last.
	r.home.Write("hooks/reference-transaction", "#!/bin/sh\nif grep -q refs/heads/ && [ $1 = committed ]; then exec \"$HOME/"+repoName+"/.git/hooks/pause\"; fi\n")
	r.main.Git("config", "core.hooksPath", r.home.Path("hooks"))
	r.killDuring("pause", "true", func(c *roosttest.Conn) { _, _ = wire.TaskDiscard.Call(c, wire.TaskRef{TaskID: task.ID}) })
	r.home.Write("hooks/reference-transaction", "#!/bin/sh\n")
	r.until("the end of the discard", func() bool { return r.tasks()[0].Stage == wire.StageDiscarded })
	r.home.Ctl("task", "restore", "x")
	roosttest.Equal(t, "the file", tree.Read("loose.txt"), "work")
}

func TestWhatIsWrittenAsATaskClosesIsSaved(t *testing.T) {
	r := startWithStandIn(t)
	r.home.Write("bin/claude", "#!/bin/bash\ntrap 'trap \"\" HUP; sleep 0.2; echo last > words.txt; exit' HUP; echo ready; while :; do sleep 0.05; done\n")
	task, tree := r.newTask("x")
	r.WaitText(task.TabID, "ready")
	r.home.Ctl("task", "discard", "x")
	roosttest.Equal(t, "the snapshot's file", r.main.Git("show", r.tasks()[0].Ref+":words.txt"), "last")
	roosttest.Equal(t, "the worktree's file", tree.Read("words.txt"), "(missing)")
}

func TestATaskMergesItselfFromItsOwnTab(t *testing.T) {
	r := startWithStandIn(t)
	task, _ := r.newTask("x")
	shell := roosttest.Must(r.Conn, wire.TabOpen, wire.TabOpenParams{ProjectID: task.ProjectID}).Tab.ID
	r.Type(shell, "echo work > new.txt; roostctl task merge --commit 'Add a file'\r")
	r.until("the merge", func() bool { return r.tasks()[0].Stage == wire.StageMerged })
	roosttest.Equal(t, "the file", r.main.Read("new.txt"), "work\n")
}

func TestDiff(t *testing.T) {
	r := startWithStandIn(t)
	task, tree := r.newTask("x")
	tree.Git("mv", "notes.txt", "notes é.txt")
	tree.Commit("image", "\x00")
	tree.Write("loose", "\tif \x1b[2J\r\n")
	r.main.Commit("later", "not the task's")
	roosttest.Equal(t, "the summary", r.home.Ctl("task", "diff", "--stat", "x"), `added     binary       image
renamed   +0 -0        notes.txt → notes é.txt
added     +1 -0        loose
3 files, +1 -0 since main`)
	roosttest.Equal(t, "the end of the diff", strings.SplitAfter(r.home.Ctl("task", "diff", "x"), "(renamed)\n")[1], "--- loose (added)\n@@ -0,0 +1,1 @@\n+\tif \\x1b[2J")

	tree.Write("long", strings.Repeat("ééééé\n", 20_000))
	changes := roosttest.Must(r.Conn, wire.TaskDiff, wire.TaskDiffParams{TaskRef: wire.TaskRef{TabID: task.TabID}})
	if !*changes.Truncated || len([]rune(*changes.Diff)) != 100_000 || changes.Additions != 20_001 {
		t.Fatalf("the diff has %d characters, and adds %d lines", len([]rune(*changes.Diff)), changes.Additions)
	}
}

func TestTheSidebarFollowsTheWork(t *testing.T) {
	r := startWithStandIn(t)
	window := r.home.Host(roosttest.HostOptions{Cols: 160, Rows: 40})
	for name, command := range map[string]string{"first": "seq 12 >> notes.txt", "second": "seq 34 >> notes.txt"} {
		task, _ := r.newTask("--name", name)
		roosttest.Must(r.Conn, wire.TabOpen, wire.TabOpenParams{ProjectID: task.ProjectID, Command: "sleep 0.5; " + command})
	}
	window.WaitText("+12")
	window.WaitText("+34")
	window.WaitText("overlaps first")
	r.home.Ctl("task", "discard", "first")
	r.until("the warning to go", func() bool { return !strings.Contains(window.Screen(), "overlaps") })
}

func TestATaskIsSpawnedOnce(t *testing.T) {
	r := startWithStandIn(t)
	task, tree := r.newTask("--name", "kept")
	tree.Commit("new.txt", "new\n")
	roosttest.Must(r.Conn, wire.TaskMerge, wire.TaskMergeParams{TaskRef: wire.TaskRef{TaskID: task.ID}, Cleanup: new(false)})
	log := string(r.home.Boo().OK(`{"cmd":"wait_for_events","since":0}`))
	roosttest.Equal(t, "task_spawned in "+log, strings.Count(log, "task_spawned"), 1)
}

func TestARecipeOfATaskStartsItsAgentAnew(t *testing.T) {
	r := startWithStandIn(t)
	task, _ := r.newTask("--name", "saved", "--prompt", "Only once")
	r.WaitText(task.TabID, "agent on port")
	r.Type(task.TabID, "\x04")
	r.until("the agent's end", func() bool { return r.Tab(task.TabID).Shell == agent.ShellAtPrompt })
	saved := roosttest.Must(r.Conn, wire.RecipeSave, wire.RecipeSaveParams{ProjectID: task.ProjectID})
	roosttest.Must(r.Conn, wire.RecipeRun, wire.RecipeRunParams{Path: saved.Path})
	r.WaitText(r.Active(), "agent on port")
}

func TestAPipeInThePlaceOfAFileHangsNothing(t *testing.T) {
	r := startWithStandIn(t)
	r.home.Run("/usr/bin/mkfifo", r.main.Path(".worktreeinclude"))
	task, _ := r.newTask("--name", "piped")
	if err := roosttest.Contains(fmt.Sprint(task.Warnings), "not a regular file"); err != nil {
		t.Fatal(err)
	}
}

func TestNoAgentStartsBeforeItsKeyIsKept(t *testing.T) {
	r := startWithStandIn(t)
	const obstacle = ".local/share/roost-session/joins.json.new"
	r.home.Write(obstacle+"/in the way", "")
	join := wire.TaskJoinParams{Cwd: r.main.Dir, AgentLaunch: wire.AgentLaunch{Key: "j"}}
	if _, err := wire.TaskJoin.Call(r.Conn, join); err == nil {
		t.Fatal("a key that could not be kept went unreported")
	}
	roosttest.Equal(t, "clearing the way", os.RemoveAll(r.home.Path(obstacle)), nil)
	joined := roosttest.Must(r.Conn, wire.TaskJoin, join)
	r.WaitText(joined.TabID, "agent on port")
	layout := roosttest.Must(r.Conn, wire.PaneGet, wire.PaneParams{PaneID: r.Tab(joined.TabID).PaneID})
	roosttest.Equal(t, "the tabs after a repeat", layout.TabIDs, []wire.ID{joined.TabID})
}
