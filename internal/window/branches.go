package window

import (
	"roost/internal/agent"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// branch is what git last said of a project.
type branch struct {
	name   string
	asked  branchKey
	asking bool
}

// branchKey changes whenever a project's branch may have: git is asked then,
// and never on a timer.
type branchKey struct {
	tab       wire.ID
	cwd       string
	lifecycle agent.Lifecycle
	focused   bool
}

func (w *Window) branchOf(project *workspace.Project) string {
	tab := w.tabs[project.Selected]
	if tab == nil {
		return ""
	}
	b := w.branches[project.ID]
	if b == nil {
		b = &branch{}
		w.branches[project.ID] = b
	}
	key := branchKey{tab.ID, tab.Cwd, tab.Agent.Lifecycle, w.focused && project == w.project()}
	if key != b.asked && !b.asking {
		b.asked, b.asking = key, true
		later(w, wire.TabGit, wire.TabGitParams{TabID: tab.ID}, func(status wire.GitStatus) {
			b.name, b.asking, w.stale = status.Branch, false, true
		})
	}
	return b.name
}

// notePrompt has git asked again once a command has ended.
func (w *Window) notePrompt(old, tab *workspace.Tab) {
	if old == nil || old.Agent.Shell != agent.ShellForeground || tab.Agent.Shell == agent.ShellForeground {
		return
	}
	if project := w.layout.ProjectOf(tab.ID); project != nil && w.branches[project.ID] != nil {
		w.branches[project.ID].asked = branchKey{}
	}
}
