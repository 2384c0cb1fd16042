package window

import (
	"errors"
	"path"

	"roost/internal/workspace"
)

func (w *Window) newProjectOn(l *link) {
	if l == w.local {
		w.newLocalProject()
		return
	}
	var start string
	if tab := w.tabs[l.selected]; tab != nil {
		start = tab.Cwd
	}
	w.prompt("New project on "+l.label, start, "Its directory there.", func(dir string) error {
		if !path.IsAbs(dir) {
			return errors.New("that is not a whole path")
		}
		w.createProject(l, workspace.TitleFor(dir), dir)
		return nil
	})
}
