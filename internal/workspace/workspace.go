// Package workspace is the model of projects, panes and tabs. It has no I/O,
// no clock and no lock.
package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"roost/internal/agent"
)

// Tab is all that is known of a tab, apart from its terminal.
type Tab struct {
	ID           ID           `json:"id"`
	Title        string       `json:"title"`
	UserTitled   bool         `json:"user_titled"`
	Cwd          string       `json:"cwd"`
	CreatedAt    int64        `json:"created_at"`
	LastActive   int64        `json:"last_active"`
	Agent        agent.Record `json:"agent"`
	Notification Notification `json:"notification"`
	// FirstCommand is what the tab's shell was given to run as it opened.
	FirstCommand string  `json:"first_command,omitempty"`
	Command      Command `json:"command,omitzero"`
	Inbox        Entry   `json:"inbox,omitzero"`
	// Owned says that the orchestrator started the tab's agent.
	Owned bool `json:"owned,omitempty"`
}

// Command is the last that a tab's shell ran.
type Command struct {
	Line string `json:"command"`
	Cwd  string `json:"cwd"`
	// StartedAt is in Unix seconds. The other two are absent while it runs.
	StartedAt float64 `json:"started_at"`
	ExitCode  *int    `json:"exit_code,omitempty"`
	Duration  float64 `json:"duration,omitempty"`
}

// Entry is what the inbox has said of a tab.
type Entry struct {
	// State is empty for a tab with no agent.
	State     string  `json:"state,omitempty"`
	Message   string  `json:"message,omitempty"`
	UpdatedAt float64 `json:"updated_at,omitempty"`
	// Question is the fingerprint of the dialog on its screen.
	Question string `json:"question,omitempty"`
	// Reply is what the agent said at the end of its last turn, until the next begins.
	Reply string `json:"reply,omitempty"`
}

// Notification is the last one that a tab raised.
type Notification struct {
	Pending    bool   `json:"pending"`
	Generation uint64 `json:"generation"`
	Title      string `json:"title,omitempty"`
	Body       string `json:"body,omitempty"`
	At         int64  `json:"at,omitempty"`
}

// TitleFor is the title of a tab in a directory, for want of a better one.
func TitleFor(cwd string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, filepath.Base(cwd))
}

// Workspace is a layout with its tabs.
type Workspace struct {
	Layout
	Tabs map[ID]*Tab `json:"tabs"`
}

// New returns an empty workspace.
func New() *Workspace { return &Workspace{Tabs: map[ID]*Tab{}} }

// NewID returns an id that has never been used.
func (w *Workspace) NewID() ID {
	w.LastID++
	return w.LastID
}

// AddProject adds a project with one empty pane to the active group.
func (w *Workspace) AddProject(name, cwd string, now int64) *Project {
	for n := len(w.Projects) + 1; name == ""; n++ {
		if candidate := fmt.Sprint("Untitled ", n); w.ProjectNamed(candidate) == nil {
			name = candidate
		}
	}
	p := &Project{ID: w.NewID(), Name: name, Cwd: cwd, CreatedAt: now, Group: w.ActiveGroup()}
	p.Root = &Node{Pane: &Pane{ID: w.NewID()}}
	w.Projects = append(w.Projects, p)
	return p
}

// RemoveProject removes a project that has no tabs.
func (w *Workspace) RemoveProject(p *Project) {
	w.Projects = slices.DeleteFunc(w.Projects, func(other *Project) bool { return other == p })
}

// AddTab puts a tab last in a pane of the project.
func (w *Workspace) AddTab(p *Project, pane *Pane, tab *Tab) {
	w.Tabs[tab.ID] = tab
	pane.Tabs = append(pane.Tabs, tab.ID)
	pane.Selected, p.Selected = cmp.Or(pane.Selected, tab.ID), cmp.Or(p.Selected, tab.ID)
}

// Split gives half of a pane's room to a new pane, after it or else before it.
// The caller adds its first tab.
func (w *Workspace) Split(p *Project, pane *Pane, direction Direction, after bool) *Pane {
	path, added := p.Root.path(pane), &Pane{ID: w.NewID()}
	p.Zoomed = false
	first, second := pane, added
	if !after {
		first, second = added, pane
	}
	*path[len(path)-1] = Node{Direction: direction, Ratio: 0.5, First: &Node{Pane: first}, Second: &Node{Pane: second}}
	return added
}

// Select makes a tab the active one, and the one that its pane and project show.
func (w *Workspace) Select(tab ID) {
	w.Active = tab
	if tab != 0 {
		p := w.ProjectOf(tab)
		p.Selected, p.PaneOf(tab).Selected = tab, tab
	}
}

// RemoveTab removes a tab, with its pane if that empties, and returns the tab
// that whoever was looking at it should see instead. An emptied project stays.
func (w *Workspace) RemoveTab(tab ID) (successor ID) {
	p := w.ProjectOf(tab)
	pane := p.PaneOf(tab)
	i := slices.Index(pane.Tabs, tab)
	pane.Tabs = slices.Delete(pane.Tabs, i, i+1)
	delete(w.Tabs, tab)
	switch {
	case len(pane.Tabs) > 0:
		successor = pane.Tabs[min(i, len(pane.Tabs)-1)]
	case p.Root.Pane != pane:
		successor, p.Zoomed = p.Root.remove(pane).Selected, false
	}
	if pane.Selected == tab {
		pane.Selected = successor
	}
	if p.Selected == tab {
		p.Selected = successor
	}
	if successor == 0 {
		successor = w.nearestSelection(p)
	}
	if w.Active == tab {
		w.Select(successor)
	}
	return successor
}

// nearestSelection is the tab of the nearest project above that has one, else
// below, and of the same group if it can be.
func (w *Workspace) nearestSelection(p *Project) (nearest ID) {
	i := slices.Index(w.Projects, p)
	candidates := slices.Clone(w.Projects)
	slices.Reverse(candidates[:i])
	for _, other := range candidates {
		if other.Selected != 0 && !other.Drawer && other.Group == p.Group {
			return other.Selected
		} else if !other.Drawer {
			nearest = cmp.Or(nearest, other.Selected)
		}
	}
	return nearest
}

// ReorderProjects puts the listed projects first; the rest keep their order.
func (w *Workspace) ReorderProjects(first []ID) {
	rank := ranks(first)
	slices.SortStableFunc(w.Projects, func(a, b *Project) int { return rank[a.ID] - rank[b.ID] })
}

// ReorderTabs does the same within each pane of the project.
func (p *Project) ReorderTabs(first []ID) {
	rank := ranks(first)
	for pane := range p.Root.Panes() {
		slices.SortStableFunc(pane.Tabs, func(a, b ID) int { return rank[a] - rank[b] })
	}
}

// ranks gives the ids rising ranks, all below the zero of an unlisted one.
func ranks(ids []ID) map[ID]int {
	rank := make(map[ID]int, len(ids))
	for i, id := range slices.Backward(ids) {
		rank[id] = i - len(ids)
	}
	return rank
}
