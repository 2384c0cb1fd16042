package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"roost/internal/workspace"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func saved(t *testing.T) Store {
	s, w := Store{t.TempDir()}, workspace.New()
	w.AddProject("kept", "/", 0)
	must(t, s.SaveLayout(Encode(w)))
	return s
}

func TestEveryKindOfDamageFallsBackToTheCopy(t *testing.T) {
	for _, damaged := range []string{
		"", "\x00\x00", "null", "{}", `{"version":1,"tabs":null}`, `{"version":1,"projects":[null]}`,
		`{"version":1,"active":"5"}`, `{"version":1,"tabs":{"5":null}}`, `{"version":"one"}`,
	} {
		s := saved(t)
		must(t, os.WriteFile(filepath.Join(s.Dir, stateFile), []byte(damaged), 0o600))
		// The second load is that of a session which follows one that could not save.
		for load := range 2 {
			w, notice, err := s.LoadLayout()
			if must(t, err); w.ProjectNamed("kept") == nil || (notice != "") != (load == 0) {
				t.Errorf("load %d of %q gave %d projects and the notice %q", load, damaged, len(w.Projects), notice)
			}
		}
	}
}

func TestWithBothCopiesDamagedBothAreKeptAndNamed(t *testing.T) {
	s := saved(t)
	for _, name := range []string{stateFile, backupFile} {
		must(t, os.Truncate(filepath.Join(s.Dir, name), 20))
	}
	w, notice, err := s.LoadLayout()
	must(t, err)
	aside, _ := filepath.Glob(s.Dir + "/*.damaged-*")
	if len(w.Projects) != 0 || len(aside) != 2 || !strings.Contains(notice, aside[0]) || !strings.Contains(notice, aside[1]) {
		t.Errorf("have %d projects, the files %v and the notice %q", len(w.Projects), aside, notice)
	}
}

func TestANewerScreenIsRefusedByNameAndKept(t *testing.T) {
	s := saved(t)
	must(t, s.SaveScreen(7, []byte{99, 1, 2, 3}))
	if _, err := s.LoadScreen(7); err == nil || !strings.Contains(err.Error(), "7.screen has format 99") {
		t.Errorf("have %v", err)
	}
	s.PruneScreens(func(workspace.ID) bool { return false })
	if left, _ := os.ReadDir(s.screens()); len(left) != 1 {
		t.Errorf("the files left are %v", left)
	}
}
