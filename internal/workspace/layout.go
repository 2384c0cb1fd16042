package workspace

import "slices"

// Project is a named split tree.
type Project struct {
	ID        ID     `json:"id"`
	Name      string `json:"name"`
	Cwd       string `json:"cwd"`
	CreatedAt int64  `json:"created_at"`
	Root      *Node  `json:"root"`
	// Selected is the tab that shows when a window turns to the project.
	Selected ID `json:"selected"`
	// Zoomed gives the pane in use all the room, until the panes change.
	Zoomed bool `json:"zoomed,omitempty"`
	// Group is shared by the projects that a window shows together.
	Group ID `json:"group,omitempty"`
	// Task is the task whose checkout this is, if any.
	Task ID `json:"task,omitempty"`
	// Drawer marks the orchestrator's: it is in no group and no list, and is never selected.
	Drawer bool `json:"drawer,omitempty"`
}

// TabIDs lists the tabs of all the project's panes.
func (p *Project) TabIDs() []ID {
	ids := []ID{}
	for pane := range p.Root.Panes() {
		ids = append(ids, pane.Tabs...)
	}
	return ids
}

// PaneOf returns the pane that has the tab, or nil.
func (p *Project) PaneOf(tab ID) *Pane {
	for pane := range p.Root.Panes() {
		if slices.Contains(pane.Tabs, tab) {
			return pane
		}
	}
	return nil
}

// Pane returns the project's pane with that id, or nil.
func (p *Project) Pane(id ID) *Pane {
	for pane := range p.Root.Panes() {
		if pane.ID == id {
			return pane
		}
	}
	return nil
}

// ActivePane is the pane of the selected tab, or the only one if there is no tab.
func (p *Project) ActivePane() *Pane {
	if pane := p.PaneOf(p.Selected); pane != nil {
		return pane
	}
	return p.Root.Pane
}

// Layout is the arrangement of everything, with tabs given only by id.
type Layout struct {
	LastID   ID         `json:"last_id"`
	Projects []*Project `json:"projects"`
	// Active is the tab of the window used last.
	Active ID `json:"active"`
}

// Project returns the project with that id, or nil.
func (l *Layout) Project(id ID) *Project {
	return l.find(func(p *Project) bool { return p.ID == id })
}

// ProjectNamed returns the first project with exactly that name, or nil.
func (l *Layout) ProjectNamed(name string) *Project {
	return l.find(func(p *Project) bool { return p.Name == name && !p.Drawer })
}

// ProjectOf returns the project that has the tab, or nil.
func (l *Layout) ProjectOf(tab ID) *Project {
	return l.find(func(p *Project) bool { return p.PaneOf(tab) != nil })
}

func (l *Layout) find(match func(*Project) bool) *Project {
	if i := slices.IndexFunc(l.Projects, match); i >= 0 {
		return l.Projects[i]
	}
	return nil
}

// Drawer returns the orchestrator's project, or nil.
func (l *Layout) Drawer() *Project { return l.find(func(p *Project) bool { return p.Drawer }) }

// Listed returns the projects, less the drawer.
func (l *Layout) Listed() []*Project {
	return slices.DeleteFunc(slices.Clone(l.Projects), func(p *Project) bool { return p.Drawer })
}

// ActiveGroup is the group of the active project.
func (l *Layout) ActiveGroup() ID {
	if p := l.ProjectOf(l.Active); p != nil {
		return p.Group
	}
	return 0
}

// ProjectIDs lists the projects in order, less the drawer.
func (l *Layout) ProjectIDs() []ID {
	ids := []ID{}
	for _, p := range l.Listed() {
		ids = append(ids, p.ID)
	}
	return ids
}
