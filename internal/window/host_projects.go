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
	w.prompt("New project on "+l.label, start, "Its directory there. Leave it empty for the home directory.", func(dir string) error {
		if dir == "" || dir == "~" {
			w.createProject(l, "", "")
			return nil
		} else if !path.IsAbs(dir) && (dir[0] == '~' || start == "") {
			return errors.New("write its whole path, from /")
		} else if !path.IsAbs(dir) {
			dir = path.Join(start, dir)
		}
		dir = path.Clean(dir)
		w.createProject(l, workspace.TitleFor(dir), dir)
		// A session starts a shell at home rather than nowhere.
		if tab := w.tabs[l.selected]; tab != nil && tab.Cwd != dir {
			w.warn(noticeAction, l.label+" has no directory "+dir+", so the tab is in "+tab.Cwd+".")
		}
		return nil
	})
}
