package window

import (
	"slices"
	"strings"

	"roost/internal/agent"
	"roost/internal/wire"
	"roost/internal/words"
	"roost/internal/workspace"
)

// focusTab gives a tab the keys. Given the id of an ask, as its banner has, it shows that.
func (w *Window) focusTab(id wire.ID) {
	tab := w.tabs[id]
	if tab == nil {
		if w.isAsk(id) {
			w.openInboxOn(id)
		}
		return
	}
	w.leaveDrawer()
	if id == w.local.drawer {
		w.enterDrawer()
	}
	if w.keyTab() != id || tab.Notification.Pending {
		call(w, wire.TabFocus, wire.TabParams{TabID: id})
	}
}

// siblings returns the tabs of the selected tab's pane, and its place among them.
func (w *Window) siblings() ([]wire.ID, int) {
	if project := w.project(); project != nil {
		tabs := project.PaneOf(w.selected).Tabs
		return tabs, slices.Index(tabs, w.selected)
	}
	return nil, 0
}

func (w *Window) switchTab(position int) {
	if tabs, _ := w.siblings(); position >= 0 && position < len(tabs) {
		w.focusTab(tabs[position])
	}
}

func (w *Window) cycleTab(step int) {
	_, position := w.siblings()
	w.switchTab(position + step)
}

// allTabs lists the tabs in the order in which they are drawn.
func (w *Window) allTabs() (tabs []*workspace.Tab) {
	for _, project := range w.layout.Projects {
		for _, id := range project.TabIDs() {
			tabs = append(tabs, w.tabs[id])
		}
	}
	return tabs
}

// focusNext goes round to the next tab that is wanted, and reports whether there was one.
func (w *Window) focusNext(wanted func(*workspace.Tab) bool) bool {
	tabs := w.allTabs()
	after := slices.Index(tabs, w.tabs[w.selected]) + 1
	tabs = slices.Concat(tabs[after:], tabs[:after])
	i := slices.IndexFunc(tabs, wanted)
	if i >= 0 {
		w.focusTab(tabs[i].ID)
	}
	return i >= 0
}

func (w *Window) jumpToUnread() {
	needsInput := func(tab *workspace.Tab) bool {
		return tab.ID != w.selected && tab.Agent.Effective().State() == agent.StateNeedsInput
	}
	unread := func(tab *workspace.Tab) bool { return tab.Notification.Pending }
	both := func(tab *workspace.Tab) bool { return needsInput(tab) && unread(tab) }
	switch {
	case slices.ContainsFunc([]func(*workspace.Tab) bool{both, unread, needsInput}, w.focusNext):
	case len(w.board.Asks) > 0:
		w.openInboxOn(w.board.Asks[0].ID)
	default:
		w.say("No other tab needs you.")
	}
}

// openTab opens a tab at the size that it will be shown in, so its shell draws once.
func (w *Window) openTab(params wire.TabOpenParams) {
	w.leaveDrawer()
	area := w.mainArea()
	params.Cols, params.Rows = area.Dx(), max(1, area.Dy()-1)
	if v, project := w.inputView(), w.project(); v != nil && project != nil && project.ID == params.ProjectID {
		params.Cols, params.Rows = v.area.Dx(), v.area.Dy()
	}
	call(w, wire.TabOpen, params)
}

// here is the parameters of a tab beside the selected one, in its directory.
func (w *Window) here() wire.TabOpenParams {
	params := wire.TabOpenParams{CwdFromTab: w.selected}
	if project := w.project(); project != nil {
		params.ProjectID = project.ID
	}
	return params
}

func (w *Window) newTab() { w.openTab(w.here()) }

func (w *Window) closeTab(id wire.ID) {
	if tab := w.tabs[id]; tab != nil {
		w.confirmIfAgents("close_tab", "Close "+tab.Title+"?", []wire.ID{id}, func() {
			call(w, wire.TabClose, wire.TabParams{TabID: id})
		})
	}
}

// confirmIfAgents asks before closing tabs only if an agent lives in one.
func (w *Window) confirmIfAgents(kind, question string, tabs []wire.ID, closeThem func()) {
	var agents []string
	for _, id := range tabs {
		if tab := w.tabs[id]; hasLiveAgent(tab) {
			agents = append(agents, tab.Agent.Owner.Source+" ("+strings.ToLower(statusText(tab))+")")
		}
	}
	if len(agents) == 0 {
		closeThem()
	} else {
		w.confirm(kind, question, "That ends "+strings.Join(agents, ", ")+".", "Close", closeThem)
	}
}

// moveTab puts a tab at another position in its pane.
func (w *Window) moveTab(id wire.ID, position int) {
	if project := w.layout.ProjectOf(id); project != nil {
		if order, ok := moved(project.PaneOf(id).Tabs, id, position); ok {
			call(w, wire.TabReorder, wire.TabOrder{ProjectID: project.ID, TabIDs: order})
		}
	}
}

func (w *Window) shiftTab(step int) {
	_, position := w.siblings()
	w.moveTab(w.selected, position+step)
}

// moved returns the ids with one at a new position, unless that is no move.
func moved(ids []wire.ID, id wire.ID, position int) ([]wire.ID, bool) {
	from := slices.Index(ids, id)
	if from < 0 || position < 0 || position >= len(ids) || position == from {
		return nil, false
	}
	return slices.Insert(slices.Delete(slices.Clone(ids), from, from+1), position, id), true
}

func (w *Window) clearNotifications() {
	for _, tab := range w.allTabs() {
		if tab.Notification.Pending {
			call(w, wire.TabClearNotification, wire.TabClearNotificationParams{TabID: tab.ID})
		}
	}
}

func (w *Window) renameTab(id wire.ID) {
	if tab := w.tabs[id]; tab != nil {
		w.prompt("Rename tab", tab.Title, "Leave it empty to let the program name the tab.", func(title string) error {
			call(w, wire.TabSetTitle, wire.TabSetTitleParams{TabID: id, Title: title})
			return nil
		})
	}
}

func (w *Window) scrollPages(pages int) {
	if v := w.drawnView(); v != nil {
		w.scrollBy(v, pages*max(1, v.area.Dy()-1))
	}
}

// resumeAgents does not hold up the keys, as the session may wait for old agents to leave.
func (w *Window) resumeAgents() {
	later(w, wire.AgentResume, wire.AgentResumeParams{}, func(resumed wire.AgentResumeResult) {
		if len(resumed.TabIDs) == 0 {
			w.say("No agent is waiting to be resumed.")
		} else {
			w.say("Resuming %s.", words.Count(len(resumed.TabIDs), "agent"))
		}
	})
}

func (w *Window) upgradeSession() { callOn(w, w.local, wire.SessionUpgrade, wire.Empty{}) }
