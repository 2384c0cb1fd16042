package format

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func leaf(id, description string) string {
	return fmt.Sprintf("{id: %s, description: %s, initial: a, states: {a: {type: end}}}", id, description)
}

func calling(id, child string) string {
	return fmt.Sprintf("{id: %s, initial: a, states: {a: {type: workflow, workflow: %s, next: z}, z: {type: end}}}", id, child)
}

func TestTheRepoShadowsTheGlobalSource(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "p/.roscoe/workflows/b.workflow.yaml", leaf("b", "ours"), "h/workflows/b.workflow.yaml", leaf("b", "theirs"),
		"h/workflows/a.workflow.yaml", "[", "h/workflows/notes.txt", "", "h/workflows/.#a.workflow.yaml", "")
	s := NewSources(dir+"/p", dir+"/h")
	entries, err := s.List()
	var got string
	for _, e := range entries {
		got += fmt.Sprintln(e.ID, e.Source, e.Shadowed, e.Description)
	}
	if err != nil || got != "b repo false ours\na global false \nb global true theirs\n" {
		t.Errorf("%s%v", got, err)
	}
	for only, want := range map[Source]string{"": "ours", Repo: "ours", Global: "theirs"} {
		if entry, err := s.Find("b", only); entry.Description != want {
			t.Errorf("in %q: %+v, %v", only, entry, err)
		}
	}
	if _, err := s.Find("../workflows/b", ""); !errors.Is(err, ErrNotFound) {
		t.Errorf("an id was taken for a path: %v", err)
	}
}

func TestConfinedSourcesStayInTheirFolders(t *testing.T) {
	dir := t.TempDir()
	parent := write(t, dir, "workflows/p.workflow.yaml", calling("p", "../outside.yaml"), "outside.yaml", leaf("l", "x"))
	if err := os.Symlink("../outside.yaml", dir+"/workflows/l.workflow.yaml"); err != nil {
		t.Fatal(err)
	}
	for _, confined := range []bool{false, true} {
		s := Sources{Global: dir + "/workflows", Confined: confined}
		_, byLink := s.Find("l", "")
		if _, byPath := s.Load(parent); (byLink != nil) != confined || (byPath != nil) != confined {
			t.Errorf("confined %v: %v, %v", confined, byLink, byPath)
		}
	}
}

func TestABundleOutlivesItsFiles(t *testing.T) {
	dir := t.TempDir()
	w, err := Sources{}.Load(write(t, dir, "a.workflow.yaml", calling("a", "b"), "b.workflow.yaml", calling("b", "sub/c.yaml"), "sub/c.yaml", leaf("c", "kept")))
	if err = errors.Join(err, os.RemoveAll(dir)); err != nil {
		t.Fatal(err)
	}
	var bundle Bundle
	if err := json.Unmarshal([]byte(Display(w.Bundle())), &bundle); err != nil {
		t.Fatal(err)
	}
	for _, open := range []func() (*Workflow, error){bundle.Open, bundle.Check} {
		if w, err := open(); err != nil || w.ID != "a" || w.family()[0].Description != "kept" {
			t.Errorf("%+v, %v", w, err)
		}
	}
}

func TestFaultsOfChildren(t *testing.T) {
	chain := func(depth int) (files []string) {
		for i := range depth {
			files = append(files, fmt.Sprint(i, Suffix), calling("w", fmt.Sprint(i+1)))
		}
		return append(files, fmt.Sprint(depth, Suffix), leaf("w", "x"))
	}
	for want, files := range map[string][]string{
		"a.workflow.yaml → b.workflow.yaml → a.workflow.yaml": {"a" + Suffix, calling("a", "b"), "b" + Suffix, calling("b", "a")},
		`b.workflow.yaml:1:40: unknown type`:                  {"a" + Suffix, calling("a", "b"), "b" + Suffix, "{id: b, initial: a, states: {a: {type: x}}}"},
		`b needs the input "n"`:                               {"a" + Suffix, calling("a", "b"), "b" + Suffix, "{id: b, inputs: {n: {required: true}}, initial: a, states: {a: {type: end}}}"},
		`no such workflow`:                                    {"a" + Suffix, calling("a", "b")},
		"more than 16 deep":                                   chain(MaxDepth + 1),
		"<nil>":                                               chain(MaxDepth),
	} {
		if _, err := (Sources{}).Load(write(t, t.TempDir(), files...)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestSettingsGiveTheCapThatAWorkflowLacks(t *testing.T) {
	dir := t.TempDir()
	path := write(t, dir, "w.yaml", "spending_cap: {usd: 9}\n"+around("{type: set, value: 1, next: z}"),
		"h/roscoe.yaml", "\ufeffspending_cap:\r\n  usd: 1\r\n  tokens: 1\r\n", "p/.roscoe/roscoe.yaml", "spending_cap: {tokens: 2}")
	s := NewSources(dir+"/p", dir+"/h")
	if w, err := s.Load(path); err != nil || w.SpendingCap != (Cap{9, 2}) {
		t.Errorf("%+v, %v", w, err)
	}
	write(t, dir, "h/roscoe.yaml", "spendingcap: {usd: 1}")
	if _, err := s.Load(path); !strings.Contains(fmt.Sprint(err), filepath.Join(dir, "h/roscoe.yaml")+":1:1: unknown key") {
		t.Errorf("a mistyped cap gave %v", err)
	}
}
