package window

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"roost/internal/wire"
	"roost/internal/words"
	"roost/internal/workspace"
)

// taskMark returns what the board says of a project's task, which is zero until git has been asked.
func (w *Window) taskMark(project *workspace.Project) wire.TaskMark {
	if i := slices.IndexFunc(w.board.Tasks, func(t wire.TaskMark) bool { return t.ProjectID == project.ID }); i >= 0 {
		return w.board.Tasks[i]
	}
	return wire.TaskMark{}
}

func (w *Window) isTask(project *workspace.Project) bool {
	if project == nil || project.Task == 0 {
		w.say("This project is not an agent task. %s starts one.", cmp.Or(w.keys.describe("new_agent_task"), "The palette"))
		return false
	}
	return true
}

func (w *Window) reviewChanges(project *workspace.Project) {
	if project != nil {
		opened, _ := call(w, wire.ReviewOpen, wire.ReviewOpenParams{ProjectID: project.ID})
		w.focusTab(opened.TabID)
	}
}

func (w *Window) openTimeline(tab wire.ID) {
	opened, _ := call(w, wire.TimelineOpen, wire.Conversation{TabID: tab})
	w.focusTab(opened.TabID)
}

// openProjectTimeline is for the agent in the project's selected tab, or else its first.
func (w *Window) openProjectTimeline(project *workspace.Project) {
	var agents []*workspace.Tab
	if project != nil {
		agents = w.sidebarAgents(project)
	}
	if len(agents) == 0 {
		w.say("No agent has run in this project.")
		return
	}
	w.openTimeline(agents[max(0, slices.Index(agents, w.tabs[project.Selected]))].ID)
}

// slowly performs an op behind a dialog that says so, and then says why it
// failed. A person who closes the dialog hears in the status bar instead.
func slowly[P, R any](w *Window, title, doing string, op wire.Op[P, R], params P, then func(result R, watched bool)) {
	c := w.confirm("progress", title, doing, "", nil)
	w.background(func() {
		result, err := request(w, op, params)
		switch watched := w.overlay == c; {
		case err != nil && watched:
			w.confirm("failure", title, "Not done. "+explain(err), "", nil)
		case err != nil:
			w.warn(noticeSession, title+": "+explain(err))
		case watched:
			w.closeAnd(func() { then(result, true) })
		default:
			then(result, false)
		}
	})
}

// sayDone tells of what has been done to a task, and of all that fell short in it.
func (w *Window) sayDone(done string, warnings ...string) {
	if trouble := gist(strings.Join(warnings, "; ")); trouble != "" {
		w.warn(noticeSession, done+", but "+trouble)
	} else {
		w.say("%s.", done)
	}
}

func (w *Window) mergeTask(project *workspace.Project) {
	if w.isTask(project) {
		slowly(w, "Merge "+project.Name, "Asking git…", wire.TaskStatus, wire.TaskRef{TaskID: project.Task}, func(state wire.TaskState, watched bool) {
			if watched {
				w.offerMerge(project, state)
			}
		})
	}
}

func (w *Window) offerMerge(project *workspace.Project, state wire.TaskState) {
	title, target := "Merge "+project.Name, orEmpty(state.Target)
	merge := func(cleanup bool, message string) {
		params := wire.TaskMergeParams{TaskRef: wire.TaskRef{TaskID: project.Task}, Cleanup: &cleanup, Commit: message}
		slowly(w, title, "Merging…", wire.TaskMerge, params, func(merged wire.TaskMerged, _ bool) {
			w.sayDone(fmt.Sprintf("Merged %s into %s", words.Count(merged.Merged, "commit"), merged.Target), merged.Warning)
		})
	}
	detail := fmt.Sprintf("That brings %s into %s.", words.Count(state.Ahead, "commit"), target)
	switch blocker := orEmpty(state.Blocker); {
	case blocker == "dirty":
		detail = fmt.Sprintf("Some of its work is not committed. You give that a commit message next, and then all of it goes into %s.", target)
		mergeAs := merge
		merge = func(cleanup bool, _ string) {
			w.prompt("Commit message", project.Name, "Enter commits and merges, Esc cancels.", func(message string) error {
				if message == "" {
					return errors.New("a commit needs a message")
				}
				mergeAs(cleanup, message)
				return nil
			})
		}
	case !state.Mergeable:
		w.confirm("merge_blocked", project.Name+" cannot be merged", cmp.Or(orEmpty(state.Hint), blocker), "", nil)
		return
	}
	detail += " Cleaning up closes its tabs, and removes its worktree and branch." + describeOverlaps(w.taskMark(project))
	c := w.confirm("merge_task", title+"?", detail, "Merge and clean up", func() { merge(true, "") })
	c.other = &alternative{"k", "Merge and keep", func() { merge(false, "") }}
}

// describeOverlaps has a paragraph for each task that has changed the same files.
func describeOverlaps(task wire.TaskMark) (text string) {
	const most = 5
	for _, o := range task.Overlaps {
		text += "\n\n" + o.Name + " has also changed " + strings.Join(o.Paths[:min(len(o.Paths), most)], ", ")
		if len(o.Paths) > most {
			text += fmt.Sprintf(" and %d more", len(o.Paths)-most)
		}
		text += "."
	}
	return text
}

func (w *Window) discardTask(project *workspace.Project) {
	if !w.isTask(project) {
		return
	}
	const detail = "That ends what runs in its tabs, and removes its worktree and branch. Its work is kept, committed or not, so you can restore it."
	w.confirm("discard_task", "Discard "+project.Name+"?", detail, "Discard", func() {
		slowly(w, "Discard "+project.Name, "Discarding…", wire.TaskDiscard, wire.TaskRef{TaskID: project.Task}, func(wire.TaskDiscarded, bool) {
			w.say("Discarded %s. %s brings it back.", project.Name, cmp.Or(w.keys.describe("restore_task"), "The palette"))
		})
	})
}

// openRestorable lists the tasks that have no project, the latest first.
func (w *Window) openRestorable() {
	w.openLoading("tasks", "Restore a task", func() (rows []paletteRow, err error) {
		list, err := request(w, wire.TaskList, wire.TaskListParams{All: true})
		for _, task := range slices.Backward(list.Tasks) {
			if task.ProjectID != 0 {
				continue
			}
			row := newRow("task:"+task.ID.String(), task.Name, w.pathOn(task.ID, task.Repo), func() {
				slowly(w, "Restore "+task.Name, "Restoring…", wire.TaskRestore, wire.TaskRef{TaskID: task.ID}, func(restored wire.Task, watched bool) {
					if watched {
						w.leaveDrawer()
					}
					w.sayDone("Restored "+task.Name, restored.Warnings...)
				})
			})
			row.hint = string(task.Stage)
			rows = append(rows, row)
		}
		return orElse(rows, "task:none", "No task has been closed, merged or discarded"), err
	})
}
