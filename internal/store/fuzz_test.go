package store

import (
	"bytes"
	"image"
	"os"
	"path/filepath"
	"testing"

	"roost/internal/workspace"
)

// FuzzLayout checks that a layout which is accepted can be drawn, saved and closed.
func FuzzLayout(f *testing.F) {
	w := workspace.New()
	project := w.AddProject("one", "/", 0)
	w.AddTab(project, project.ActivePane(), &workspace.Tab{ID: w.NewID()})
	w.AddTab(project, w.Split(project, project.ActivePane(), workspace.Horizontal, true), &workspace.Tab{ID: w.NewID()})
	w.AddProject("two", "/", 0)
	f.Add(Encode(w))
	path := filepath.Join(f.TempDir(), stateFile)
	read := func(t *testing.T, data []byte) (*workspace.Workspace, error) {
		must(t, os.WriteFile(path, data, 0o600))
		return readLayout(path)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		w, err := read(t, data)
		if err != nil {
			return
		}
		again, err := read(t, Encode(w))
		if must(t, err); !bytes.Equal(Encode(again), Encode(w)) {
			t.Fatalf("%s reads back as %s", Encode(w), Encode(again))
		}
		for _, project := range w.Projects {
			project.Place(image.Rect(0, 0, 80, 24), 0)
		}
		for id := range w.Tabs {
			w.RemoveTab(id)
			must(t, w.Check())
		}
	})
}
