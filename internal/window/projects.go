package window

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"roost/internal/disk"
	"roost/internal/wire"
	"roost/internal/words"
	"roost/internal/workspace"
)

func (w *Window) switchProject(project *workspace.Project) {
	switch {
	case project.Selected == 0:
		w.openTab(wire.TabOpenParams{ProjectID: project.ID})
	case project.PaneOf(w.selected) == nil:
		w.focusTab(project.Selected)
	default:
		w.leaveDrawer()
	}
}

func (w *Window) switchProjectAt(position int) {
	if listed := w.listed(); position >= 0 && position < len(listed) {
		w.switchProject(listed[position])
	}
}

func (w *Window) cycleProject(step int) {
	w.switchProjectAt(slices.Index(w.listed(), w.project()) + step)
}

// moveProject gives a project the place of another on its host.
func (w *Window) moveProject(id, onto wire.ID) {
	ids := slices.DeleteFunc(w.layout.ProjectIDs(), func(other wire.ID) bool { return other.Host() != id.Host() })
	if order, ok := moved(ids, id, slices.Index(ids, onto)); ok {
		call(w, wire.ProjectReorder, wire.ProjectOrder{ProjectIDs: order})
	}
}

func (w *Window) shiftProject(project *workspace.Project, step int) {
	listed := w.listed()
	if to := slices.Index(listed, project) + step; project != nil && to >= 0 && to < len(listed) {
		w.moveProject(project.ID, listed[to].ID)
	}
}

func (w *Window) newProject() { w.newProjectOn(w.front) }

func (w *Window) newLocalProject() {
	start := w.paths.Home
	if tab := w.tabs[w.local.selected]; tab != nil {
		start = tab.Cwd
	}
	resolve := func(text string) string { return disk.Resolve(text, w.paths.Home, start) }
	p := w.prompt("New project", w.paths.Abbreviate(start), "Its directory. Tab completes.", func(text string) error {
		dir := resolve(text)
		if !disk.IsDir(dir) {
			return fmt.Errorf("there is no directory %s", w.paths.Abbreviate(dir))
		}
		w.createProject(w.local, workspace.TitleFor(dir), dir)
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
		} else if !disk.IsDir(resolve(parent + name)) {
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

func (w *Window) createProject(l *link, name, cwd string) {
	if created, ok := callOn(w, l, wire.ProjectCreate, wire.ProjectCreateParams{Name: name, Cwd: cwd}); ok {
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
		w.confirm("close_project", "Close "+project.Name+"?", "That ends what runs in its "+words.Count(len(project.TabIDs()), "tab")+".", "Close", func() {
			call(w, wire.ProjectDelete, wire.ProjectParams{ProjectID: project.ID})
		})
	}
}
