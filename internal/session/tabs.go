package session

import (
	"cmp"
	"slices"

	"roost/internal/agent"
	"roost/internal/wire"
	"roost/internal/workspace"
)

func describeAgent(r *agent.Record) wire.AgentView {
	return wire.AgentView{State: r.Effective().State(), HookActive: r.Owned(), Shell: r.Shell, Lifecycle: r.Lifecycle, Ownership: r.Owner}
}

func (s *Session) describeTab(tab *workspace.Tab) wire.Tab {
	project := s.ws.ProjectOf(tab.ID)
	return s.describeTabAt(tab, project, slices.Index(project.TabIDs(), tab.ID))
}

func (s *Session) describeTabAt(tab *workspace.Tab, project *workspace.Project, position int) wire.Tab {
	view := describeAgent(&tab.Agent)
	return wire.Tab{
		ID: tab.ID, ProjectID: project.ID, PaneID: project.PaneOf(tab.ID).ID, Title: tab.Title, Cwd: tab.Cwd, AgentView: view, AgentState: view.State,
		HasNotification: tab.Notification.Pending, IsActive: tab.ID == s.ws.Active, UserTitled: tab.UserTitled,
		Position: position, CreatedAt: tab.CreatedAt, LastActive: tab.LastActive, Owned: tab.Owned, DroppedReports: tab.Agent.Dropped,
	}
}

func (s *Session) listTabs(*call, wire.Empty) (wire.TabListResult, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	listed := s.ws.Listed()
	list := wire.TabListResult{Projects: make([]wire.Project, len(listed)), Revision: s.events.revision}
	for i, project := range listed {
		list.Projects[i] = s.describeProject(project, i)
	}
	return list, nil
}

func (s *Session) closeTab(_ *call, p wire.TabParams) (wire.Empty, error) {
	return wire.Empty{}, s.commitTab(p.TabID, func(tx *tx, tab *workspace.Tab) error {
		tx.removeTab(tab.ID)
		return nil
	})
}

// removeTab takes a tab out of the workspace, and its project if that empties.
// Its program is ended after the commit.
func (tx *tx) removeTab(id wire.ID) {
	project, tab := tx.ws.ProjectOf(id), tx.ws.Tabs[id]
	tx.announceEnd(id, wire.InboxState(tab.Inbox.State))
	tx.removed = append(tx.removed, tab)
	successor := tx.ws.RemoveTab(id)
	for _, w := range tx.windows {
		if w.selected == id {
			w.selected = successor
		}
	}
	if tx.closed == nil {
		tx.closed = map[wire.ID]*liveTab{}
	}
	tx.closed[id], tx.arranged = tx.live[id], true
	delete(tx.live, id)
	tx.emit(wire.TabClosed.Event(wire.TabParams{TabID: id}))
	if project.Selected == 0 {
		tx.removeProject(project)
	}
}

func (s *Session) focusTab(c *call, p wire.TabParams) (result wire.TabFocusResult, err error) {
	err = s.commitTab(p.TabID, func(tx *tx, tab *workspace.Tab) error {
		previous := tx.selection()
		result = wire.TabFocusResult{PreviousProjectID: previous.ProjectID, PreviousTabID: previous.TabID}
		tx.selectTab(c.window, tab.ID)
		tx.clearPending(tab)
		return nil
	})
	return result, err
}

func (s *Session) setTitle(_ *call, p wire.TabSetTitleParams) (wire.Empty, error) {
	return wire.Empty{}, s.commitTab(p.TabID, func(tx *tx, tab *workspace.Tab) error {
		if err := checkLength("a title", p.Title); err != nil {
			return err
		}
		// An empty title would leave nothing to click on; it hands the title back.
		tab.UserTitled, tx.mustSave = p.Title != "", true
		tx.touch(tab)
		tx.retitle(tab, p.Title)
		return nil
	})
}

func (tx *tx) retitle(tab *workspace.Tab, title string) {
	if title = cmp.Or(title, workspace.TitleFor(tab.Cwd)); title != tab.Title {
		tab.Title = title
		tx.touch(tab)
		tx.emit(wire.TabTitleChanged.Event(wire.TitleChange{TabID: tab.ID, Title: title}))
	}
}

func (s *Session) reorderTabs(_ *call, p wire.TabOrder) (wire.Empty, error) {
	return wire.Empty{}, s.commitProject(p.ProjectID, func(tx *tx, project *workspace.Project) error {
		if err := checkDistinct(p.TabIDs); err != nil {
			return err
		}
		for _, id := range p.TabIDs {
			if _, err := tx.tab(id); err != nil {
				return err
			} else if project.PaneOf(id) == nil {
				return wire.Errorf(wire.InvalidParam, "tab %s is not in project %s", id, project.ID)
			}
		}
		project.ReorderTabs(p.TabIDs)
		tx.emit(wire.TabsReordered.Event(wire.TabOrder{ProjectID: project.ID, TabIDs: project.TabIDs()}))
		return nil
	})
}
