package session

import (
	"slices"
	"strings"

	"roost/internal/wire"
	"roost/internal/workspace"
)

// maxNameBytes bounds a name, a title or a directory, each of which is saved
// and sent to every window.
const maxNameBytes = 4096

func checkLength(what string, texts ...string) error {
	if slices.ContainsFunc(texts, func(text string) bool { return len(text) > maxNameBytes }) {
		return wire.Errorf(wire.InvalidParam, "%s is at most %d bytes", what, maxNameBytes)
	}
	return nil
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

func (s *Session) describeProject(p *workspace.Project, position int) wire.Project {
	ids := p.TabIDs()
	project := wire.Project{
		ID: p.ID, Name: p.Name, Cwd: p.Cwd, Position: position, CreatedAt: p.CreatedAt,
		Tabs: make([]wire.Tab, len(ids)), SelectedTabID: p.Selected, GroupID: p.Group, TaskID: p.Task,
	}
	for i, id := range ids {
		project.Tabs[i] = s.describeTabAt(s.ws.Tabs[id], p, i)
	}
	return project
}

func (tx *tx) addProject(name, cwd string) (*workspace.Project, wire.Project) {
	project := tx.ws.AddProject(name, cwd, tx.now)
	described := tx.describeProject(project, len(tx.ws.Listed())-1)
	tx.arranged = true
	tx.emit(wire.ProjectCreated.Event(wire.ProjectResult{Project: described}))
	return project, described
}

func (s *Session) createProject(_ *call, p wire.ProjectCreateParams) (result wire.ProjectResult, err error) {
	if err := checkLength("a name or a directory", p.Name, p.Cwd); err != nil {
		return result, err
	}
	if blank(p.Name) {
		p.Name = ""
	}
	err = s.commit(func(tx *tx) error {
		_, result.Project = tx.addProject(p.Name, p.Cwd)
		return nil
	})
	return result, err
}

func (s *Session) ensureProject(_ *call, p wire.ProjectEnsureParams) (result wire.ProjectEnsureResult, err error) {
	if blank(p.Name) {
		return result, wire.Errorf(wire.InvalidParam, "name must not be blank")
	} else if err := checkLength("a name or a directory", p.Name, p.Cwd); err != nil {
		return result, err
	}
	err = s.commit(func(tx *tx) error {
		switch project := tx.ws.ProjectNamed(p.Name); {
		case project != nil:
			result.Project = tx.describeProject(project, slices.Index(tx.ws.Listed(), project))
		case blank(p.Cwd):
			return wire.Errorf(wire.InvalidParam, "there is no project %q, and creating one needs a cwd", p.Name)
		default:
			_, result.Project = tx.addProject(p.Name, p.Cwd)
			result.Created = true
		}
		return nil
	})
	return result, err
}

// commitProject is commit for a change to one project's part of the layout.
func (s *Session) commitProject(id wire.ID, change func(*tx, *workspace.Project) error) error {
	return s.commit(func(tx *tx) error {
		project, err := tx.project(id)
		if err != nil {
			return err
		}
		tx.arranged = true
		return change(tx, project)
	})
}

func (s *Session) renameProject(_ *call, p wire.ProjectName) (wire.Empty, error) {
	return wire.Empty{}, s.commitProject(p.ProjectID, func(tx *tx, project *workspace.Project) error {
		if err := checkLength("a name", p.Name); err != nil {
			return err
		}
		project.Name = p.Name
		tx.emit(wire.ProjectRenamed.Event(p))
		return nil
	})
}

func (s *Session) deleteProject(_ *call, p wire.ProjectParams) (wire.Empty, error) {
	return wire.Empty{}, s.commitProject(p.ProjectID, func(tx *tx, project *workspace.Project) error {
		ids := project.TabIDs()
		for _, id := range ids {
			tx.removeTab(id) // the last takes the project with it
		}
		if len(ids) == 0 {
			tx.removeProject(project)
		}
		return nil
	})
}

func (tx *tx) removeProject(project *workspace.Project) {
	tx.ws.RemoveProject(project)
	if !project.Drawer {
		tx.emit(wire.ProjectDeleted.Event(wire.ProjectParams{ProjectID: project.ID}))
	}
}

func (s *Session) reorderProjects(_ *call, p wire.ProjectOrder) (wire.Empty, error) {
	return wire.Empty{}, s.commit(func(tx *tx) error {
		if err := checkDistinct(p.ProjectIDs); err != nil {
			return err
		}
		for _, id := range p.ProjectIDs {
			if _, err := tx.project(id); err != nil {
				return err
			}
		}
		tx.ws.ReorderProjects(p.ProjectIDs)
		tx.arranged = true
		tx.emit(wire.ProjectsReordered.Event(wire.ProjectOrder{ProjectIDs: tx.ws.ProjectIDs()}))
		return nil
	})
}

func checkDistinct(ids []wire.ID) error {
	sorted := slices.Sorted(slices.Values(ids))
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return wire.Errorf(wire.InvalidParam, "%s is listed twice", sorted[i])
		}
	}
	return nil
}
