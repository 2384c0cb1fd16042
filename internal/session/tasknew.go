package session

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"roost/internal/git"
	"roost/internal/store"
	"roost/internal/sys"
	"roost/internal/task"
	"roost/internal/wire"
	"roost/internal/workspace"
)

func init() {
	handle(wire.TaskNew, (*Session).newTask, ungated|slow)
	handle(wire.TaskJoin, (*Session).joinTask, ungated|slow)
}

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
		if r.Agent, r.Key = p.Agent, p.Key; err != nil {
			return wire.Task{}, err
		}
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
	s.measureTasksSoon(r.ID)
	return s.announceTask(r), nil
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
	s.mu.Lock()
	if project := cmp.Or(s.ws.Project(projectID), s.ws.ProjectOf(s.ws.Active)); project != nil {
		if tab := s.ws.Tabs[project.Selected]; tab != nil {
			candidates = []string{firstDirectory(sys.Cwd(s.live[tab.ID].program.PID), tab.Cwd)}
		}
		candidates = append(candidates, project.Cwd)
	}
	s.mu.Unlock()
	var first error
	for _, dir := range candidates {
		if top, err = git.In(dir).Top(ctx); err == nil {
			return top, nil
		}
		first = cmp.Or(first, err)
	}
	return "", cmp.Or[error](first, wire.Errorf(wire.MissingParam, "missing repo"))
}

// joinsVersion numbers the format of joins.json, which has the newest maxJoins keys.
const joinsVersion, maxJoins = 1, 10_000

type keyedJoin struct {
	Key   string  `json:"key"`
	TabID wire.ID `json:"tab_id"`
}

func (s *Session) joinTask(c *call, p wire.TaskJoinParams) (wire.TabParams, error) {
	if p.Key == "" {
		return s.addAgent(c, p)
	}
	s.tasks.joining.Lock()
	defer s.tasks.joining.Unlock()
	file := store.Document[[]keyedJoin]{Path: filepath.Join(s.paths.State, "joins.json"), Version: joinsVersion}
	joins, err := file.Load()
	if err != nil {
		return wire.TabParams{}, err
	} else if i := slices.IndexFunc(joins, func(j keyedJoin) bool { return j.Key == p.Key }); i >= 0 {
		return wire.TabParams{TabID: joins[i].TabID}, nil
	}
	tab, err := s.addAgent(c, p)
	if err != nil {
		return tab, err
	}
	return tab, file.Save(append(joins[max(0, len(joins)-maxJoins):], keyedJoin{p.Key, tab.TabID}))
}

func (s *Session) addAgent(c *call, p wire.TaskJoinParams) (wire.TabParams, error) {
	var tab wire.Tab
	var err error
	switch {
	case p.TaskID != 0:
		err = s.changeTask(wire.TaskRef{TaskID: p.TaskID}, func(_ context.Context, r *task.Record) error {
			if err = r.CheckOpen(); err == nil {
				tab, err = s.launchInTask(c, *r, p.AgentLaunch)
			}
			return err
		})
	case p.Cwd == "":
		err = wire.Errorf(wire.MissingParam, "task.join needs task_id or cwd")
	case firstDirectory(p.Cwd) != filepath.Clean(p.Cwd):
		err = wire.Errorf(wire.InvalidParam, "%.200q is not the absolute path of a directory", p.Cwd)
	default:
		params, to := s.tabInFolder(filepath.Clean(p.Cwd))
		tab, err = s.launchAgent(c, p.AgentLaunch, params, to)
	}
	return wire.TabParams{TabID: tab.ID}, err
}

// tabInFolder is how to open a tab in the project whose folder is dir, which it makes if there is none.
func (s *Session) tabInFolder(dir string) (wire.TabOpenParams, destination) {
	p := wire.TabOpenParams{Cwd: dir}
	s.mu.Lock()
	defer s.mu.Unlock()
	if project := s.projectIn(dir); project != nil {
		p.ProjectID = project.ID
	}
	return p, destination{joins: p.ProjectID != 0, place: func(tx *tx) (*workspace.Project, *workspace.Pane, error) {
		project := tx.projectIn(dir)
		if project == nil {
			project, _ = tx.addProject(workspace.TitleFor(dir), dir)
		}
		return project, project.ActivePane(), nil
	}}
}

// projectIn needs the session's lock.
func (s *Session) projectIn(dir string) *workspace.Project {
	for _, project := range s.ws.Listed() {
		if project.Cwd == dir {
			return project
		}
	}
	return nil
}
