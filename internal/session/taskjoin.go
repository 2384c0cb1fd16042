package session

import (
	"context"
	"path/filepath"
	"slices"

	"roost/internal/store"
	"roost/internal/task"
	"roost/internal/wire"
	"roost/internal/workspace"
)

func init() { handle(wire.TaskJoin, (*Session).joinTask, ungated|slow) }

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
	joins, err := s.joinsFile().Load()
	if err != nil {
		return wire.TabParams{}, err
	} else if i := slices.IndexFunc(joins, func(j keyedJoin) bool { return j.Key == p.Key }); i >= 0 {
		return wire.TabParams{TabID: joins[i].TabID}, nil
	}
	return s.addAgent(c, p)
}

func (s *Session) joinsFile() store.Document[[]keyedJoin] {
	return store.Document[[]keyedJoin]{Path: filepath.Join(s.paths.State, "joins.json"), Version: joinsVersion}
}

// keepKey comes before the tab's agent can start, so that no crash makes a repeat start a second.
func (s *Session) keepKey(key string, tab wire.ID) error {
	joins, err := s.joinsFile().Load()
	if err != nil {
		return err
	}
	return s.joinsFile().Save(append(joins[max(0, len(joins)-maxJoins):], keyedJoin{key, tab}))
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
