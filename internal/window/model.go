package window

import (
	"errors"
	"maps"
	"slices"

	"roost/internal/frame"
	"roost/internal/wire"
	"roost/internal/words"
	"roost/internal/workspace"
)

// model is the window's copy of one session's workspace, but for its tabs.
type model struct {
	projects []*workspace.Project // less the orchestrator's drawer
	drawer   wire.ID              // the tab in that, if any
	board    wire.Board
	selected wire.ID
}

// listed returns the projects of the group that the session has this window on.
func (m *model) listed() []*workspace.Project {
	var group wire.ID
	if project := m.projectOf(m.selected); project != nil {
		group = project.Group
	} else if len(m.projects) > 0 {
		group = m.projects[0].Group
	}
	return slices.DeleteFunc(slices.Clone(m.projects), func(p *workspace.Project) bool { return p.Group != group })
}

func (m *model) projectOf(tab wire.ID) *workspace.Project {
	return (&workspace.Layout{Projects: m.projects}).ProjectOf(tab)
}

// listed returns the projects of the sidebar, host by host.
func (w *Window) listed() (projects []*workspace.Project) {
	for _, l := range w.links {
		projects = append(projects, l.listed()...)
	}
	return projects
}

// applyUpdate brings the copy of a session's workspace up to date.
func (w *Window) applyUpdate(l *link, update frame.Update) error {
	if w.tabs == nil {
		w.tabs = map[wire.ID]*workspace.Tab{}
	}
	for _, tab := range update.Tabs {
		// A new tab comes with the layout that has it.
		if tab != nil && tab.ID != 0 && (update.Layout != nil || w.tabs[tab.ID] != nil) {
			w.notePrompt(w.tabs[tab.ID], tab)
			w.tabs[tab.ID] = tab
		}
	}
	hadProjects := len(l.projects) > 0
	if update.Layout != nil {
		if err := w.applyLayout(l, *update.Layout); err != nil {
			return err
		}
	}
	if update.Board != nil {
		l.board = *update.Board
	}
	if l.selected = update.Selected; l.selected != 0 && l.projectOf(l.selected) == nil {
		return errors.New("the selected tab does not exist")
	}
	if update.Chosen && l != w.front && l.host == nil {
		w.turnTo(l)
	}
	w.merge()
	w.withdrawSeenBanners(update)
	if l == w.local && hadProjects && len(w.layout.Projects) == 0 {
		w.end("", nil) // the last shell has exited
	}
	for _, event := range update.Events {
		w.applyEvent(l, event)
	}
	return nil
}

func (w *Window) applyLayout(l *link, layout workspace.Layout) error {
	if err := layout.Check(); err != nil {
		return err
	}
	kept := map[wire.ID]bool{}
	var projects []*workspace.Project
	var drawer wire.ID
	for _, project := range layout.Projects {
		kept[project.ID] = true
		if project.Drawer {
			drawer, kept[project.Selected] = project.Selected, true
		} else {
			projects = append(projects, project)
		}
		for _, id := range project.TabIDs() {
			if kept[id] = kept[id] || !project.Drawer; kept[id] && w.tabs[id] == nil {
				return errors.New("the layout has a tab that was never described")
			}
		}
	}
	gone := func(id wire.ID) bool { return id.Host() == l.number && !kept[id] }
	maps.DeleteFunc(w.tabs, func(id wire.ID, _ *workspace.Tab) bool { return gone(id) })
	maps.DeleteFunc(w.places, func(id wire.ID, _ *place) bool { return gone(id) })
	maps.DeleteFunc(w.branches, func(id wire.ID, _ *branch) bool { return gone(id) })
	l.projects, l.drawer = projects, drawer
	return nil
}

// merge follows a change to any session's model.
func (w *Window) merge() {
	w.layout, w.board = workspace.Layout{}, wire.Board{}
	for _, l := range w.links {
		w.layout.Projects = append(w.layout.Projects, l.projects...)
		w.board.Asks = append(w.board.Asks, l.board.Asks...)
		w.board.Segments = append(w.board.Segments, l.board.Segments...)
		w.board.Tasks = append(w.board.Tasks, l.board.Tasks...)
	}
	if w.front.selected == 0 && w.front != w.local {
		w.turnTo(w.local)
	}
	if w.front.selected != w.selected {
		w.selectedBefore, w.selected = w.selected, w.front.selected
	}
	w.stale = true
	if w.overlay != nil {
		w.overlay.refresh(w)
	}
}

// bringToFront goes to the tab that a session has this window on.
func (w *Window) bringToFront(l *link) {
	if l != w.front {
		w.turnTo(l)
		w.merge()
	}
}

func (w *Window) turnTo(l *link) {
	w.front = l
	if w.focused {
		w.sendFocus()
	}
}

// forget drops all that the window has of a host's workspace.
func (w *Window) forget(l *link) {
	_ = w.applyUpdate(l, frame.Update{Layout: &workspace.Layout{}, Board: &wire.Board{}}) // nothing in it can be wrong
	clear(l.host.weights)
}

func (w *Window) applyEvent(l *link, event wire.Event) {
	if effect, ok := wire.TabEffect.Match(event); ok {
		if v := w.views[effect.TabID.On(l.number)]; v != nil && v.link == l {
			w.applyEffect(l, effect)
		}
	} else if durability, ok := wire.DurabilityChanged.Match(event); ok {
		switch {
		case durability.Error != nil && l.host != nil:
			w.relayNotice(l, *durability.Error)
		case durability.Error != nil:
			w.warn(noticeDisk, *durability.Error)
		case l.host == nil:
			w.retract(noticeDisk)
		}
	}
}

func (w *Window) applyEffect(l *link, effect wire.Effect) {
	switch {
	case effect.Effect == wire.EffectBell && l.host.allows(paceBell):
		w.host.Bell()
	case effect.Effect == wire.EffectClipboardWrite && w.settings.ClipboardWrite && checkTarget(effect.Target) == nil && l.host.allows(paceCopy):
		w.copyTo(effect.Target, string(effect.Data))
		if l.host != nil {
			w.say("%s copied %s to your clipboard.", l.label, words.Count(len(effect.Data), "byte"))
		}
	}
}
