package session

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"roost/internal/comments"
	"roost/internal/git"
	"roost/internal/task"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// The handlers are ungated because git may take long. Each step of a task is safe from a stop.
func init() {
	handle(wire.TaskList, (*Session).listTasks, ungated)
	handle(wire.TaskStatus, (*Session).taskStatus, ungated|slow)
	handle(wire.TaskDiff, (*Session).taskDiff, ungated|slow)
}

const (
	// gitPatience allows for a clone of a submodule, or a hook that runs the tests.
	gitPatience       = 30 * time.Minute
	maxDiffCharacters = 100_000
)

// taskDesk is the session's part in tasks and reviews.
type taskDesk struct {
	book     *task.Book
	comments *comments.Store
	marks    taskMarks
	// joining comes before the gate, and launching after it.
	joining, launching sync.Mutex
	// sending keeps a review's comments from being sent twice.
	sending sync.Map
}

func gitContext() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), gitPatience)
}

// loadTasks writes nothing. A reboot may have lost the layout that counted the newest task's id.
func (s *Session) loadTasks() {
	s.tasks.book = task.Open(s.paths.State, filepath.Join(s.paths.Boo, "worktrees"))
	s.tasks.comments = comments.NewStore(s.paths.State)
	records, err := s.tasks.book.All()
	if err != nil {
		slog.Error("tasks are out of use", "error", err)
	}
	for _, r := range records {
		s.ws.LastID = max(s.ws.LastID, r.ID)
	}
}

// resumeTasks finishes what the last session was doing, and measures the tasks.
func (s *Session) resumeTasks() {
	s.resumeLaunches()
	go s.tasks.book.EmptyTrash()
	records, _ := s.tasks.book.All()
	for _, r := range records {
		if !r.Live() {
			continue
		}
		// Even with no change to make, changeTask mends and measures.
		if err := s.changeTask(wire.TaskRef{TaskID: r.ID}, func(context.Context, *task.Record) error { return nil }); err != nil {
			slog.Error("cannot finish removing a task", "task", r.ID, "error", err)
		}
	}
}

// findTask resolves a reference. It takes the session's lock.
func (s *Session) findTask(ref wire.TaskRef) (task.Record, error) {
	book := s.tasks.book
	switch {
	case ref.TaskID != 0:
		return book.Get(ref.TaskID)
	case ref.Name != "":
		return book.Named(ref.Name)
	case ref.TabID != 0:
		s.mu.Lock()
		tab := s.ws.Tabs[ref.TabID]
		if tab != nil {
			ref = wire.TaskRef{TaskID: s.ws.ProjectOf(tab.ID).Task, Dir: cmp.Or(tab.Cwd, "/")}
		}
		s.mu.Unlock()
		if tab == nil {
			return task.Record{}, noTab(ref.TabID)
		}
		return s.findTask(ref)
	case ref.Dir == "":
		return task.Record{}, wire.Errorf(wire.MissingParam, "name a task by task_id, name, tab_id or dir")
	}
	dir, _ := filepath.EvalSymlinks(ref.Dir)
	r, found := book.Find(func(r task.Record) bool { return r.Has(dir) })
	if _, err := book.All(); !found {
		return r, cmp.Or[error](err, wire.Errorf(wire.NotFound, "%s is not an agent task worktree", ref.Dir))
	}
	return r, nil
}

// changeTask has the task's repository to itself, and the record as it is then.
func (s *Session) changeTask(ref wire.TaskRef, change func(context.Context, *task.Record) error) error {
	r, err := s.findTask(ref)
	if err != nil {
		return err
	}
	defer s.tasks.book.Lock(r.Repo)()
	defer s.measureTaskSoon(r.ID)
	defer func() { go s.tasks.book.EmptyTrash() }()
	ctx, cancel := gitContext()
	defer cancel()
	if r, err = s.tasks.book.Get(r.ID); err != nil {
		return err
	} else if err := s.tasks.book.Mend(ctx, &r); err != nil {
		return err
	}
	return change(ctx, &r)
}

// projectOfTask needs the session's lock. It is nil if the task's tabs have closed.
func (s *Session) projectOfTask(id wire.ID) *workspace.Project {
	for _, project := range s.ws.Projects {
		if project.Task == id && id != 0 {
			return project
		}
	}
	return nil
}

// describeTask takes the session's lock.
func (s *Session) describeTask(r task.Record) wire.Task {
	s.mu.Lock()
	defer s.mu.Unlock()
	if project := s.projectOfTask(r.ID); project != nil {
		r.ProjectID = project.ID
	}
	if s.ws.Tabs[r.TabID] == nil {
		r.TabID = 0
	}
	return r.Task
}

// placeOfTask names the tab that the caller named, or else the task's first.
func (s *Session) placeOfTask(r task.Record, ref wire.TaskRef) wire.TaskPlace {
	described := s.describeTask(r)
	return wire.TaskPlace{TaskID: r.ID, ProjectID: described.ProjectID, TabID: cmp.Or(ref.TabID, described.TabID)}
}

func (s *Session) announceTask(r task.Record) wire.Task {
	described := s.describeTask(r)
	s.announce(wire.TaskChanged.Event(described))
	return described
}

func (s *Session) listTasks(_ *call, p wire.TaskListParams) (wire.Tasks, error) {
	records, err := s.tasks.book.All()
	list := wire.Tasks{Tasks: []wire.Task{}}
	for _, r := range records {
		if p.All || r.Live() {
			list.Tasks = append(list.Tasks, s.describeTask(r))
		}
	}
	return list, err
}

func (s *Session) taskStatus(_ *call, ref wire.TaskRef) (wire.TaskState, error) {
	r, err := s.findTask(ref)
	if err != nil {
		return wire.TaskState{}, err
	}
	ctx, cancel := gitContext()
	defer cancel()
	state, err := r.Status(ctx)
	state.TaskPlace = s.placeOfTask(r, ref)
	s.measureTaskSoon(r.ID)
	return state, err
}

func (s *Session) taskDiff(_ *call, p wire.TaskDiffParams) (changes wire.TaskChanges, err error) {
	r, err := s.findTask(p.TaskRef)
	if err = cmp.Or(err, r.CheckOpen()); err != nil {
		return changes, err
	}
	ctx, cancel := gitContext()
	defer cancel()
	against, base := r.Target(ctx)
	files, err := git.ReadDiff(ctx, r.Path, against)
	changes = wire.TaskChanges{
		TaskPlace: s.placeOfTask(r, p.TaskRef), Base: base, Branch: wire.OrNull(git.In(r.Path).Branch(ctx)), Files: git.Summary(files),
	}
	changes.Additions, changes.Deletions = git.Totals(changes.Files)
	if !p.StatOnly {
		whole := git.Text(files)
		text := whole
		if !p.Whole {
			text = fmt.Sprintf("%.*s", maxDiffCharacters, whole)
		}
		changes.Diff, changes.Truncated = &text, new(len(text) < len(whole))
	}
	s.measureTaskSoon(r.ID)
	return changes, err
}
