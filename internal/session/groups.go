package session

import (
	"roost/internal/wire"
	"roost/internal/workspace"
)

func init() {
	handle(wire.GroupCreate, (*Session).createGroup, 0)
	handle(wire.GroupSplit, (*Session).splitGroup, 0)
	handle(wire.GroupMerge, (*Session).mergeGroups, 0)
}

func (s *Session) createGroup(c *call, _ wire.Empty) (count wire.GroupCount, err error) {
	_, err = s.open(c, wire.TabOpenParams{Cwd: s.paths.Home}, destination{place: func(tx *tx) (*workspace.Project, *workspace.Pane, error) {
		project, _ := tx.addProject(workspace.TitleFor(tx.paths.Home), tx.paths.Home)
		project.Group = tx.ws.NewID()
		count = tx.groupsChanged(project.Group)
		return project, project.Root.Pane, nil
	}})
	return count, err
}

func (s *Session) splitGroup(c *call, p wire.ProjectParams) (count wire.GroupCount, err error) {
	err = s.commitProject(p.ProjectID, func(tx *tx, project *workspace.Project) error {
		if tx.countGroups(project.Group).Projects == 1 {
			return wire.Errorf(wire.InvalidParam, "project %s is the only one of its group", project.ID)
		}
		project.Group = tx.ws.NewID()
		if project.Selected != 0 {
			tx.selectTab(c.window, project.Selected)
		}
		count = tx.groupsChanged(project.Group)
		return nil
	})
	return count, err
}

func (s *Session) mergeGroups(*call, wire.Empty) (count wire.GroupCount, err error) {
	err = s.commit(func(tx *tx) error {
		group := tx.ws.ActiveGroup()
		for _, project := range tx.ws.Listed() {
			project.Group = group
		}
		count = tx.groupsChanged(group)
		return nil
	})
	return count, err
}

func (tx *tx) countGroups(active wire.ID) wire.GroupCount {
	sizes := map[wire.ID]int{}
	for _, project := range tx.ws.Listed() {
		sizes[project.Group]++
	}
	return wire.GroupCount{Groups: len(sizes), Projects: sizes[active]}
}

func (tx *tx) groupsChanged(active wire.ID) wire.GroupCount {
	count := tx.countGroups(active)
	tx.arranged = true
	tx.emit(wire.GroupsChanged.Event(count))
	return count
}
