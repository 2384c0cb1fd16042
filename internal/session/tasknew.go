package session

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"roost/internal/git"
	"roost/internal/task"
	"roost/internal/wire"
	"roost/internal/workspace"
)

func init() { handle(wire.TaskNew, (*Session).newTask, ungated|slow) }

func (s *Session) newTask(c *call, p wire.TaskNewParams) (wire.Task, error) {
	title := task.Title(p.Name, p.Prompt)
	if title == "" {
		return wire.Task{}, wire.Errorf(wire.MissingParam, "missing name or prompt")
	} else if err := cmp.Or(checkLength("a name or a directory", title, p.Repo), s.checkLaunch(&p.AgentLaunch)); err != nil {
		return wire.Task{}, err
	}
	ctx, cancel := gitContext()
	defer cancel()
	book, hasKey := s.tasks.book, func(r task.Record) bool { return p.Key != "" && r.Key == p.Key }
	r, repeated := book.Find(hasKey)
	if !repeated || r.Stage == wire.StagePreparing {
		dir, err := s.repositoryOf(ctx, p.Repo, 0)
		if err == nil {
			r, err = book.Plan(ctx, title, dir, p.Base)
		}
		if err != nil {
			return wire.Task{}, err
		}
		r.Agent, r.Key = p.Agent, p.Key
	}
	defer book.Lock(r.Repo)()
	var err error
	switch first, repeated := book.Find(hasKey); {
	case !repeated:
		err = s.createTask(ctx, &r)
	case first.Stage == wire.StagePreparing: // a crash cut it short
		first.Key = ""
		if err = book.Remove(ctx, &first, wire.StageDiscarded); err == nil {
			err = s.createTask(ctx, &r)
		}
	case first.TabID != 0 || !first.Live():
		return s.describeTask(first), nil
	default:
		r = first
	}
	if err == nil {
		err = s.startFirstAgent(c, &r, p.AgentLaunch)
	}
	if err != nil {
		return wire.Task{}, err
	}
	s.measureTaskSoon(r.ID)
	started := s.announceTask(r)
	s.announce(wire.TaskStarted.Event(started))
	return started, nil
}

func (s *Session) createTask(ctx context.Context, r *task.Record) error {
	err := s.commit(func(tx *tx) error {
		if err := tx.checkRoom(); err != nil {
			return err
		}
		r.ID, tx.arranged = tx.ws.NewID(), true
		return nil
	})
	if err != nil {
		return err
	}
	return s.tasks.book.Create(ctx, r)
}

func (s *Session) startFirstAgent(c *call, r *task.Record, launch wire.AgentLaunch) error {
	s.mu.Lock()
	if project := s.projectOfTask(r.ID); project != nil { // it was started just before a crash
		r.TabID = project.Selected
	}
	s.mu.Unlock()
	if r.TabID == 0 {
		launch.Key = "" // the task's record has it
		tab, err := s.launchInTask(c, *r, launch)
		if err != nil {
			return wire.Errorf(cmp.Or(wire.CodeOf(err), wire.Internal), "task %s has its worktree, but its agent did not start: %v", r.ID, err)
		}
		r.TabID = tab.ID
	}
	return s.tasks.book.Put(r)
}

func (s *Session) launchInTask(c *call, r task.Record, launch wire.AgentLaunch) (wire.Tab, error) {
	p, to := s.tabInTask(r, launch.Env)
	launch.Env = p.Env
	return s.launchAgent(c, launch, p, to)
}

// tabInTask is how to open a tab in a task's project, which it makes if there is none.
func (s *Session) tabInTask(r task.Record, env map[string]string) (wire.TabOpenParams, destination) {
	p := wire.TabOpenParams{ProjectID: s.describeTask(r).ProjectID, Cwd: r.Path, Env: map[string]string{}}
	maps.Copy(p.Env, env)
	maps.Copy(p.Env, s.taskEnv(r.ID))
	return p, destination{joins: p.ProjectID != 0, place: func(tx *tx) (*workspace.Project, *workspace.Pane, error) {
		project := tx.projectOfTask(r.ID)
		if project == nil {
			project = tx.addTaskProject(r)
		}
		return project, project.ActivePane(), nil
	}}
}

// addTaskProject is addProject with the task known to those who hear of it.
func (tx *tx) addTaskProject(r task.Record) *workspace.Project {
	project := tx.ws.AddProject(r.Name, r.Path, tx.now)
	project.Task, tx.arranged = r.ID, true
	tx.emit(wire.ProjectCreated.Event(wire.ProjectResult{Project: tx.describeProject(project, len(tx.ws.Listed())-1)}))
	return project
}

// repositoryOf returns the top of the working tree that dir is in. Without dir it
// tries a project's selected tab and then its folder, by default the active project's.
func (s *Session) repositoryOf(ctx context.Context, dir string, projectID wire.ID) (top string, err error) {
	if dir != "" && !filepath.IsAbs(dir) {
		return "", wire.Errorf(wire.InvalidParam, "%.200q is not an absolute path", dir)
	} else if dir != "" {
		return git.In(dir).Top(ctx)
	}
	var candidates []string
	var selected wire.ID
	s.mu.Lock()
	if project := cmp.Or(s.ws.Project(projectID), s.ws.ProjectOf(s.ws.Active)); project != nil {
		selected, candidates = project.Selected, []string{project.Cwd}
	}
	s.mu.Unlock()
	if live, tab, err := s.tabAndRecord(selected); err == nil {
		candidates = slices.Insert(candidates, 0, live.directory(tab.Cwd))
	}
	var first error
	for _, dir := range candidates {
		if top, err = git.In(dir).Top(ctx); err == nil {
			return top, nil
		}
		first = cmp.Or(first, err)
	}
	return "", cmp.Or[error](first, wire.Errorf(wire.MissingParam, "missing repo"))
}
