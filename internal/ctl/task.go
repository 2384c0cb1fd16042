package ctl

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"roost/internal/wire"
	"roost/internal/words"
	"roost/internal/workspace"
)

func (a *app) task() *cobra.Command {
	return a.family("task", "Give an agent a branch and a worktree of its own, and merge its work", verbs{
		"new":     a.taskNew,
		"list":    a.taskList,
		"status":  a.taskStatus,
		"diff":    a.taskDiff,
		"merge":   a.taskMerge,
		"discard": a.taskDiscard,
		"restore": a.taskRestore,
	})
}

// performSlowly is [perform] for an op that waits for git and its hooks.
func performSlowly[P, R any](a *app, op wire.Op[P, R], params P, describe func(*plain, R)) error {
	s, err := a.connectEither()
	if err != nil {
		return err
	}
	s.deadline = time.Now().Add(time.Hour)
	return performOn(a, s, op, params, describe)
}

func (a *app) taskNew() *cobra.Command {
	var p wire.TaskNewParams
	var focus bool
	cmd := a.verb("new [PROMPT] [-- AGENT_ARGS...]", "Start an agent on a new branch, in a worktree and a project of its own", func(cmd *cobra.Command, args []string) (err error) {
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, p.Args = args[:dash], args[dash:]
		}
		switch {
		case len(args) > 1 || len(args) == 1 && p.Prompt != "":
			return badArguments(cmd, "give one prompt, in quotes")
		case len(args) == 1:
			p.Prompt = args[0]
		}
		if p.Prompt == "-" {
			text, err := io.ReadAll(io.LimitReader(a.stdin, wire.MaxLine))
			p.Prompt = strings.TrimPrefix(string(text), "\ufeff")
			if err != nil {
				return err
			}
		}
		if strings.TrimSpace(p.Name+p.Prompt) == "" {
			return badArguments(cmd, "a task needs a prompt or a --name")
		}
		if p.Repo, err = filepath.Abs(p.Repo); err != nil {
			return err
		}
		p.Activate = &focus
		return performSlowly(a, wire.TaskNew, p, func(out *plain, t wire.Task) { describeOpened(out, "created", t) })
	})
	cmd.Args = cobra.ArbitraryArgs
	cmd.Example = `  roostctl task new 'The login redirect loops; fix it'
  roostctl task new --name docs --budget 2 - < plan.md
  roostctl task new 'Add the tests' -- --permission-mode acceptEdits`
	flags := cmd.Flags()
	flags.StringVar(&p.Name, "name", "", "the task's name (default the start of the prompt)")
	flags.StringVar(&p.Prompt, "prompt", "", "the prompt, for one that starts with a dash; - reads standard input")
	flags.Var(oneOf(&p.Agent, "claude", "codex", "opencode"), "agent", "the agent (default claude)")
	flags.StringVar(&p.Model, "model", "", "the agent's model")
	flags.Var(directory(&p.Repo), "repo", "a directory of the repository (default $PWD)")
	flags.StringVar(&p.Base, "base", "", "the `commit` to start from (default the main checkout's HEAD)")
	flags.Var(dollars(&p.BudgetUSD), "budget", "interrupt the agent once it has cost this much")
	flags.StringVar(&p.Key, "key", "", "make the command safe to repeat: the same key gets the same task")
	flags.BoolVar(&focus, "focus", false, "switch to the task's project")
	return cmd
}

func describeOpened(out *plain, verb string, t wire.Task) {
	out.line("%s task %s — %s", verb, t.ID, t.Name)
	out.line("  branch  %s", t.Branch)
	out.line("  folder  %s", t.Path)
	out.line("  ports   %d-%d", t.Port, t.Port+9)
	if t.TabID != 0 {
		out.line("  tab     %s", t.TabID)
	}
	for _, warning := range t.Warnings {
		out.text("warning: " + warning)
	}
}

// text adds lines whose tabs stay tabs.
func (p *plain) text(lines string) {
	for line := range strings.Lines(lines) {
		for part := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), "\t") {
			p.line("%s", part)
			p.Bytes()[p.Len()-1] = '\t'
		}
		p.Bytes()[p.Len()-1] = '\n'
	}
}

func (a *app) taskList() *cobra.Command {
	var p wire.TaskListParams
	cmd := a.verb("list", "List the tasks", func(*cobra.Command, []string) error {
		return perform(a, wire.TaskList, p, func(out *plain, list wire.Tasks) {
			for _, t := range list.Tasks {
				where := fmt.Sprintf("branch=%s  port=%d  path=%s", t.Branch, t.Port, t.Path)
				if t.Stage == wire.StageMerged || t.Stage == wire.StageDiscarded {
					where = fmt.Sprintf("repo=%s  ref=%s", t.Repo, t.Ref)
				}
				out.line("task %s — %s  [%s]  agent=%s  %s", t.ID, t.Name, t.Stage, t.Agent, where)
			}
		})
	})
	cmd.Flags().BoolVar(&p.All, "all", false, "include those that were merged or discarded")
	return cmd
}

// taskVerb makes a verb about one task: the operand's, or the one whose worktree the caller is in.
func (a *app) taskVerb(name, summary string, run func(wire.TaskRef) error) *cobra.Command {
	cmd := a.verb(name+" [TASK]", summary, func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			return run(wire.TaskRef{Dir: dir})
		} else if id, err := workspace.ParseID(args[0]); err == nil && id != 0 {
			return run(wire.TaskRef{TaskID: id})
		}
		return run(wire.TaskRef{Name: args[0]})
	})
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.Long = summary + ".\n\nTASK is an id, a name or a branch. The default is the task whose worktree you are in."
	return cmd
}

func (a *app) taskStatus() *cobra.Command {
	return a.taskVerb("status", "Say whether a task can be merged, and if not, why", func(ref wire.TaskRef) error {
		return performSlowly(a, wire.TaskStatus, ref, func(out *plain, s wire.TaskState) {
			detached := new("(detached)")
			out.line("task %s: %s → %s, %d ahead, %d behind", s.TaskID, *cmp.Or(s.Branch, detached), *cmp.Or(s.Target, detached), s.Ahead, s.Behind)
			for _, path := range s.Conflicts {
				out.line("  conflict  %s", path)
			}
			if s.Blocker == nil {
				out.line("ready to merge")
			} else {
				out.line("%s: %s", *s.Blocker, *cmp.Or(s.Hint, new("")))
			}
		})
	})
}

func (a *app) taskDiff() *cobra.Command {
	var p wire.TaskDiffParams
	cmd := a.taskVerb("diff", "Show all that a task has changed, committed or not", func(ref wire.TaskRef) error {
		p.TaskRef, p.Whole = ref, true
		return performSlowly(a, wire.TaskDiff, p, describeChanges)
	})
	cmd.Flags().BoolVar(&p.StatOnly, "stat", false, "list only the files")
	return cmd
}

func describeChanges(out *plain, changes wire.TaskChanges) {
	if changes.Diff != nil {
		out.text(*changes.Diff)
		return
	}
	for _, file := range changes.Files {
		size := fmt.Sprintf("+%d -%d", file.Additions, file.Deletions)
		if file.Binary {
			size = "binary"
		}
		out.line("%-8s  %-11s  %s", file.Status, size, file.Name())
	}
	out.line("%s, +%d -%d since %s", words.Count(len(changes.Files), "file"), changes.Additions, changes.Deletions, changes.Base)
}

func (a *app) taskMerge() *cobra.Command {
	var p wire.TaskMergeParams
	var keep bool
	cmd := a.taskVerb("merge", "Merge a task into the main checkout's branch, and remove its worktree", func(ref wire.TaskRef) error {
		p.TaskRef, p.Cleanup = ref, new(!keep)
		return performSlowly(a, wire.TaskMerge, p, func(out *plain, merged wire.TaskMerged) {
			out.line("merged %s of task %s into %s", words.Count(merged.Merged, "commit"), merged.TaskID, merged.Target)
			if merged.Warning != "" {
				out.text("warning: " + merged.Warning)
			}
		})
	})
	cmd.Flags().BoolVar(&keep, "keep", false, "keep the worktree, the branch and the project")
	cmd.Flags().StringVar(&p.Commit, "commit", "", "first commit what is uncommitted, with this `message`")
	return cmd
}

func (a *app) taskDiscard() *cobra.Command {
	return a.taskVerb("discard", "Close a task, and remove its worktree and branch once all its files are saved", func(ref wire.TaskRef) error {
		return performSlowly(a, wire.TaskDiscard, ref, func(out *plain, discarded wire.TaskDiscarded) {
			out.line("discarded task %s", discarded.TaskID)
			if discarded.Ref != "" {
				out.line("its files are in %s; `roostctl task restore %s` brings it back", discarded.Ref, discarded.TaskID)
			}
		})
	})
}

func (a *app) taskRestore() *cobra.Command {
	return a.taskVerb("restore", "Bring back a task that was discarded or merged, or reopen its project", func(ref wire.TaskRef) error {
		return performSlowly(a, wire.TaskRestore, ref, func(out *plain, t wire.Task) { describeOpened(out, "restored", t) })
	})
}
