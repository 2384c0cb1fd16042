package window

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"roost/internal/agent"
	"roost/internal/wire"
	"roost/internal/workspace"
)

func (w *Window) focusTab(id wire.ID) {
	if tab := w.tabs[id]; tab != nil && (id != w.selected || tab.Notification.Pending) {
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

func (w *Window) switchProject(project *workspace.Project) {
	switch {
	case project.Selected == 0:
		w.openTab(wire.TabOpenParams{ProjectID: project.ID})
	case project.PaneOf(w.selected) == nil:
		w.focusTab(project.Selected)
	}
}

func (w *Window) switchProjectAt(position int) {
	if position >= 0 && position < len(w.layout.Projects) {
		w.switchProject(w.layout.Projects[position])
	}
}

func (w *Window) cycleProject(step int) {
	w.switchProjectAt(slices.Index(w.layout.Projects, w.project()) + step)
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
	if !slices.ContainsFunc([]func(*workspace.Tab) bool{both, unread, needsInput}, w.focusNext) {
		w.say("No other tab needs you.")
	}
}

// openTab opens a tab at the size that it will be shown in, so its shell draws once.
func (w *Window) openTab(params wire.TabOpenParams) {
	area := w.mainArea()
	params.Cols, params.Rows = area.Dx(), max(1, area.Dy()-1)
	if v, project := w.activeView(), w.project(); v != nil && project != nil && project.ID == params.ProjectID {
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
	tab := w.tabs[id]
	if tab == nil {
		return
	}
	closeIt := func() { call(w, wire.TabClose, wire.TabParams{TabID: id}) }
	if hasLiveAgent(tab) {
		w.confirm("Close "+tab.Title+"?", "That ends "+tab.Agent.Owner.Source+", which is "+w.markOf(tab).word+" in it.", "Close", closeIt)
	} else {
		closeIt()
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

func (w *Window) newProject() {
	start := w.paths.Home
	if tab := w.tabs[w.selected]; tab != nil {
		start = tab.Cwd
	}
	resolve := func(text string) string {
		if rest, ok := strings.CutPrefix(text, "~"); ok && (rest == "" || rest[0] == '/') {
			return filepath.Join(w.paths.Home, rest)
		} else if !filepath.IsAbs(text) {
			return filepath.Join(start, text)
		}
		return filepath.Clean(text)
	}
	p := w.prompt("New project", w.abbreviate(start), "Its directory. Tab completes.", func(text string) error {
		dir := resolve(text)
		if _, err := os.Stat(dir + "/."); err != nil {
			return fmt.Errorf("there is no directory %s", w.abbreviate(dir))
		}
		w.createProject(workspace.TitleFor(dir), dir)
		return nil
	})
	p.complete = func(text string) string { return completeDirectory(text, resolve) }
}

// completeDirectory extends text as far as the directories that it could name agree.
func completeDirectory(text string, resolve func(string) string) string {
	if text == "~" {
		return "~/"
	}
	parent, stem := filepath.Split(text)
	entries, _ := os.ReadDir(resolve(parent))
	var common []rune
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, stem) || stem == "" && name[0] == '.' {
			continue
		} else if _, err := os.Stat(resolve(parent+name) + "/."); err != nil {
			continue
		}
		candidate := []rune(name + "/")
		if common == nil {
			common = candidate
		}
		for !strings.HasPrefix(string(candidate), string(common)) {
			common = common[:len(common)-1]
		}
	}
	return parent + cmp.Or(string(common), stem)
}

func (w *Window) createProject(name, cwd string) {
	if created, ok := call(w, wire.ProjectCreate, wire.ProjectCreateParams{Name: name, Cwd: cwd}); ok {
		w.openTab(wire.TabOpenParams{ProjectID: created.Project.ID})
	}
}

func (w *Window) renameProject(project *workspace.Project) {
	if project != nil {
		w.prompt("Rename project", project.Name, "", func(name string) error {
			if name == "" {
				return errors.New("a project needs a name")
			}
			call(w, wire.ProjectRename, wire.ProjectName{ProjectID: project.ID, Name: name})
			return nil
		})
	}
}

func (w *Window) closeProject(project *workspace.Project) {
	if project != nil {
		w.confirm("Close "+project.Name+"?", "That ends what runs in its "+count(len(project.TabIDs()), "tab")+".", "Close", func() {
			call(w, wire.ProjectDelete, wire.ProjectParams{ProjectID: project.ID})
		})
	}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprint(n, " ", noun, "s")
}

func (w *Window) scrollPages(pages int) {
	if v := w.activeView(); v != nil {
		w.scrollBy(v, pages*max(1, v.area.Dy()-1))
	}
}

func (w *Window) upgradeSession() { call(w, wire.SessionUpgrade, wire.Empty{}) }
