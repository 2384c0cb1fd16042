package window

import (
	"roost/internal/agent"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// mark is how a tab's state shows. Each has its own shape as well as its own colour.
type mark struct {
	glyph, word string
	color       vt.Color
}

func (w *Window) markOf(tab *workspace.Tab) mark {
	record := &tab.Agent
	switch lifecycle := record.Effective(); {
	case record.Driven():
		return w.lifecycleMark(lifecycle)
	case record.Owned() && record.Owner.Detail == agent.DetailReady:
		return mark{"○", "ready", w.theme.Finished}
	case lifecycle == agent.Working:
		return mark{"▸", "running", w.theme.Working}
	}
	return mark{}
}

func (w *Window) lifecycleMark(lifecycle agent.Lifecycle) mark {
	switch lifecycle {
	case agent.Working:
		return mark{"●", "working", w.theme.Working}
	case agent.Waiting:
		return mark{"◆", "waiting", w.theme.Waiting}
	case agent.Finished:
		return mark{"✓", "finished", w.theme.Finished}
	case agent.Failed:
		return mark{"✗", "failed", w.theme.Failed}
	}
	return mark{}
}

// badge marks a tab or a project with a notification.
const badge = "•"

// summarize returns the mark of the most urgent of some tabs, and whether any
// has a notification.
func (w *Window) summarize(ids []wire.ID) (urgent mark, notified bool) {
	best := 0
	for _, id := range ids {
		tab := w.tabs[id]
		notified = notified || tab.Notification.Pending
		m, rank := w.markOf(tab), 2*tab.Agent.Effective().Rank()
		if m.word == "ready" {
			rank = 1
		} else if tab.Agent.Driven() {
			rank++ // an agent at work says more than a command that runs
		}
		if rank > best {
			urgent, best = m, rank
		}
	}
	return urgent, notified
}

// isAgent reports whether an agent, rather than a person or a script, has the tab.
func isAgent(tab *workspace.Tab) bool {
	record := &tab.Agent
	return record.Owned() && record.Owner.Source != agent.SourceManual && record.Owner.Source != agent.SourceLegacy
}

// hasLiveAgent is isAgent, less those whose shell is back at its prompt.
func hasLiveAgent(tab *workspace.Tab) bool {
	return isAgent(tab) && (tab.Agent.Driven() || tab.Agent.Owner.Detail == agent.DetailReady)
}
