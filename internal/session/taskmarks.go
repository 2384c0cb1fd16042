package session

import (
	"reflect"
	"time"

	"roost/internal/git"
	"roost/internal/task"
	"roost/internal/wire"
)

const (
	// markDelay gathers a burst of signs into one measurement.
	markDelay = 200 * time.Millisecond
	// markRest is how many times as long as a measurement took the next must wait.
	markRest = 5
)

// taskMarks keeps the board's tasks current. Git runs only after a sign that a
// worktree may have changed. All but changes is under the session's lock.
type taskMarks struct {
	stirred   map[wire.ID]bool
	measuring bool
	changes   map[wire.ID][]wire.ChangedFile
}

// stirTab follows a report, a prompt or a visit in a tab. It needs the session's lock.
func (s *Session) stirTab(tab wire.ID) {
	if project := s.ws.ProjectOf(tab); project != nil && project.Task != 0 {
		s.stirTask(project.Task)
	}
}

func (s *Session) stirTask(id wire.ID) {
	m := &s.tasks.marks
	if m.stirred == nil {
		m.stirred = map[wire.ID]bool{}
	}
	m.stirred[id] = true
	if !m.measuring {
		m.measuring = true
		go s.measureTasks()
	}
}

// measureTaskSoon is stirTask for a caller without the session's lock.
func (s *Session) measureTaskSoon(id wire.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stirTask(id)
}

// measureTasks runs until nothing more has stirred.
func (s *Session) measureTasks() {
	m := &s.tasks.marks
	for rest := markDelay; ; {
		time.Sleep(rest)
		s.mu.Lock()
		stirred := m.stirred
		m.stirred, m.measuring = nil, len(stirred) > 0
		s.mu.Unlock()
		if len(stirred) == 0 {
			return
		}
		started := time.Now()
		s.postMarks(s.measure(stirred))
		rest = max(markDelay, markRest*time.Since(started))
	}
}

func (s *Session) measure(stirred map[wire.ID]bool) []wire.TaskMark {
	ctx, cancel := gitContext()
	defer cancel()
	records, _ := s.tasks.book.All()
	m, changes := &s.tasks.marks, map[wire.ID][]wire.ChangedFile{}
	for _, r := range records {
		if r.CheckOpen() != nil {
			continue
		}
		changes[r.ID] = m.changes[r.ID]
		if stirred[r.ID] {
			against, _ := r.Target(ctx)
			if files, err := git.CountDiff(ctx, r.Path, against); err == nil { // else the last figures stand
				changes[r.ID] = files
			}
		}
	}
	m.changes = changes
	return task.Marks(records, changes)
}

func (s *Session) postMarks(marks []wire.TaskMark) {
	_ = s.commit(func(tx *tx) error {
		for i := range marks {
			if project := tx.projectOfTask(marks[i].TaskID); project != nil {
				marks[i].ProjectID = project.ID
			}
		}
		tx.posted = !reflect.DeepEqual(marks, tx.board.Tasks)
		tx.board.Tasks = marks
		return nil
	})
}
