package workspace

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // unless the command line gives another
	os.Exit(m.Run())
}

func pick[T any](t *rapid.T, from []T) T {
	if len(from) == 0 {
		t.Skip()
	}
	return from[rapid.IntRange(0, len(from)-1).Draw(t, "index")]
}

func pickTab(t *rapid.T, w *Workspace) ID { return pick(t, slices.Sorted(maps.Keys(w.Tabs))) }

func pickSome(t *rapid.T, ids []ID) []ID {
	return rapid.Permutation(ids).Draw(t, "order")[:rapid.IntRange(0, len(ids)).Draw(t, "count")]
}

// successors lists the tabs that the rules allow to take over from one.
func successors(w *Workspace, tab ID) []ID {
	project := w.ProjectOf(tab)
	strip, panes := project.PaneOf(tab).Tabs, slices.Collect(project.Root.Panes())
	switch i := slices.Index(strip, tab); {
	case i+1 < len(strip):
		return []ID{strip[i+1]}
	case i > 0:
		return []ID{strip[i-1]}
	case len(panes) > 1:
		at := slices.Index(panes, project.PaneOf(tab))
		neighbours := []ID{panes[max(at-1, 0)].Selected, panes[min(at+1, len(panes)-1)].Selected}
		return slices.DeleteFunc(neighbours, func(id ID) bool { return id == tab })
	}
	var above, below ID
	for i, other := range w.Projects {
		if at := slices.Index(w.Projects, project); other.Selected != 0 && i < at {
			above = other.Selected
		} else if below == 0 && i > at {
			below = other.Selected
		}
	}
	if above != 0 {
		return []ID{above}
	}
	return []ID{below}
}

// checkOrder holds have against the listed ids of old, and then its others.
func checkOrder(t *rapid.T, have, old, listed []ID) {
	first := slices.DeleteFunc(slices.Clone(listed), func(id ID) bool { return !slices.Contains(old, id) })
	rest := slices.DeleteFunc(slices.Clone(old), func(id ID) bool { return slices.Contains(listed, id) })
	if !slices.Equal(have, append(first, rest...)) {
		t.Fatalf("putting %v first in %v gave %v", listed, old, have)
	}
}

func TestRandomChangesKeepTheLayoutSoundAndFollowTheSelectionRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := New()
		t.Repeat(map[string]func(*rapid.T){
			"add a project": func(t *rapid.T) {
				if p := w.AddProject("", "/", 0); w.ProjectNamed(p.Name) != p {
					t.Fatalf("the name %q was taken", p.Name)
				}
			},
			"add a tab": func(t *rapid.T) {
				p := pick(t, w.Projects)
				w.AddTab(p, p.ActivePane(), &Tab{ID: w.NewID()})
			},
			"split": func(t *rapid.T) {
				tab := pickTab(t, w)
				p := w.ProjectOf(tab)
				pane := w.Split(p, p.PaneOf(tab), pick(t, []Direction{Horizontal, Vertical}), rapid.Bool().Draw(t, "after"))
				w.AddTab(p, pane, &Tab{ID: w.NewID()})
			},
			"select": func(t *rapid.T) { w.Select(pickTab(t, w)) },
			"remove a tab": func(t *rapid.T) {
				tab := pickTab(t, w)
				p, allowed, active := w.ProjectOf(tab), successors(w, tab), w.Active
				successor := w.RemoveTab(tab)
				if active == tab {
					active = successor
				}
				if !slices.Contains(allowed, successor) || w.Active != active {
					t.Fatalf("%s gave way to %s, not one of %v, or %s is active, not %s", tab, successor, allowed, w.Active, active)
				}
				if len(p.TabIDs()) == 0 {
					w.RemoveProject(p)
				}
			},
			"reorder projects": func(t *rapid.T) {
				old := w.ProjectIDs()
				listed := pickSome(t, old)
				w.ReorderProjects(listed)
				checkOrder(t, w.ProjectIDs(), old, listed)
			},
			"reorder tabs": func(t *rapid.T) {
				p := w.ProjectOf(pickTab(t, w))
				old, listed := slices.Clone(p.ActivePane().Tabs), pickSome(t, p.TabIDs())
				p.ReorderTabs(listed)
				checkOrder(t, p.ActivePane().Tabs, old, listed)
			},
			"save and load": func(t *rapid.T) {
				saved, _ := json.Marshal(w)
				if w = New(); json.Unmarshal(saved, w) != nil {
					t.Fatalf("cannot load %s", saved)
				}
			},
			"": func(t *rapid.T) {
				if err := w.Check(); err != nil {
					t.Fatal(err)
				}
				if p := w.ProjectOf(w.Active); p != nil && (p.Selected != w.Active || p.ActivePane().Selected != w.Active) {
					t.Fatalf("the active tab %s is not the one that its project and pane show", w.Active)
				}
			},
		})
	})
}
