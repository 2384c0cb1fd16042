package window

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"roost/internal/agent"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/words"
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
		return w.readyMark()
	case lifecycle == agent.Working:
		return mark{"▸", "running", w.theme.Working}
	}
	return mark{}
}

func (w *Window) readyMark() mark { return mark{"○", "ready", w.theme.Finished} }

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

// hasLiveAgent is isAgent, less those that are known to have gone.
func hasLiveAgent(tab *workspace.Tab) bool {
	record := &tab.Agent
	return isAgent(tab) && (record.Driven() || record.Owner.Detail == agent.DetailReady ||
		record.Owner.SessionID != "" && record.Shell != agent.ShellAtPrompt)
}

// whereIs names a tab for a person, or returns "" if it has closed.
func (w *Window) whereIs(id wire.ID) string {
	project := w.layout.ProjectOf(id)
	if project == nil {
		return ""
	}
	return strings.Join(slices.Compact(slices.DeleteFunc([]string{w.hostLabel(id), project.Name, w.tabs[id].Title},
		func(part string) bool { return part == "" })), " · ")
}

// statusText says in words what a tab's agent is doing.
func statusText(tab *workspace.Tab) string {
	owner := tab.Agent.Owner
	switch tab.Agent.Lifecycle {
	case agent.Working:
		if n, _ := strconv.Atoi(owner.Metadata["background_tasks"]); n > 0 {
			return "Working · " + words.Count(n, "bg task")
		}
		return "Working"
	case agent.Waiting:
		return "Waiting for input"
	case agent.Finished:
		return "Finished"
	case agent.Failed:
		if owner.Detail != "" && owner.Detail != string(agent.Failed) {
			return "Failed · " + owner.Detail
		}
		return "Failed"
	}
	return "Idle"
}

// ago is the time since a moment, in its largest unit.
func ago(unix int64) string {
	seconds := max(0, time.Now().Unix()-unix)
	switch {
	case seconds < 60:
		return fmt.Sprint(seconds, "s")
	case seconds < 3600:
		return fmt.Sprint(seconds/60, "m")
	case seconds < 86400:
		return fmt.Sprint(seconds/3600, "h")
	}
	return fmt.Sprint(seconds/86400, "d")
}
