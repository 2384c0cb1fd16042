package session

import (
	"context"

	"roost/internal/agent"
	"roost/internal/task"
	"roost/internal/wire"
)

func init() {
	handle(wire.TaskMerge, (*Session).mergeTask, ungated|slow)
	handle(wire.TaskDiscard, (*Session).discardTask, ungated|slow)
	handle(wire.TaskRestore, (*Session).restoreTask, ungated|slow)
}

func (s *Session) mergeTask(c *call, p wire.TaskMergeParams) (merged wire.TaskMerged, err error) {
	err = s.changeTask(p.TaskRef, func(ctx context.Context, r *task.Record) error {
		if merged, err = r.Merge(ctx, p.Commit); err != nil {
			return err
		}
		merged.TaskPlace = s.placeOfTask(*r, p.TaskRef)
		if p.Cleanup != nil && !*p.Cleanup {
			s.announceTask(*r)
		} else if err := s.removeTask(ctx, c, r, wire.StageMerged); err != nil {
			merged.Warning = "the worktree stays: " + err.Error()
		} else {
			merged.Ref = r.Ref
		}
		return nil
	})
	return merged, err
}

func (s *Session) discardTask(c *call, ref wire.TaskRef) (discarded wire.TaskDiscarded, err error) {
	err = s.changeTask(ref, func(ctx context.Context, r *task.Record) error {
		discarded.TaskPlace = s.placeOfTask(*r, ref)
		err := s.removeTask(ctx, c, r, wire.StageDiscarded)
		discarded.Ref = r.Ref
		return err
	})
	return discarded, err
}

// removeTask ends the task's programs first, so that nothing is written after the snapshot.
func (s *Session) removeTask(ctx context.Context, c *call, r *task.Record, toward wire.TaskStage) error {
	if err := r.CheckRemovable(ctx); err != nil {
		return err
	} else if err := s.closeTaskProject(c, r.ID); err != nil {
		return err
	} else if err := s.tasks.book.Remove(ctx, r, toward); err != nil {
		return err
	}
	s.announceTask(*r)
	return nil
}

func (s *Session) closeTaskProject(c *call, id wire.ID) error {
	var leaving []agent.Identity
	var project wire.ProjectParams
	s.mu.Lock()
	if p := s.projectOfTask(id); p != nil {
		project.ProjectID = p.ID
		for _, tab := range p.TabIDs() {
			leaving = append(leaving, s.ws.Tabs[tab].Agent.Process.Identity, identityOf(s.live[tab].program.PID), identityOf(s.live[tab].Foreground()))
		}
	}
	s.mu.Unlock()
	if project.ProjectID == 0 {
		return nil
	}
	s.gate.RLock()
	_, err := s.deleteProject(c, project)
	s.gate.RUnlock()
	if err != nil && wire.CodeOf(err) != wire.NotFound {
		return err
	}
	awaitLeaving(leaving)
	return nil
}

// restoreTask also reopens the project of an open task whose tabs have closed.
func (s *Session) restoreTask(c *call, ref wire.TaskRef) (restored wire.Task, err error) {
	err = s.changeTask(ref, func(ctx context.Context, r *task.Record) error {
		if err := s.tasks.book.Restore(ctx, r); err != nil {
			return err
		}
		if p, to := s.tabInTask(*r, nil); p.ProjectID == 0 {
			s.gate.RLock()
			opened, err := s.open(c, p, to)
			s.gate.RUnlock()
			r.TabID = opened.Tab.ID
			if err != nil {
				return err
			} else if err := s.tasks.book.Put(r); err != nil {
				return err
			}
		}
		restored = s.announceTask(*r)
		return nil
	})
	return restored, err
}
