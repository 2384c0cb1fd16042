package workspace

import (
	"errors"
	"fmt"
	"slices"
)

// Check names the first way in which a layout, read from somewhere, is not one
// that this package could have made.
func (l *Layout) Check() error {
	seen := map[ID]bool{}
	for _, p := range l.Projects {
		if p == nil || !p.Root.wellFormed() {
			return errors.New("a project has a broken split tree")
		}
		ids := []ID{p.ID}
		for pane := range p.Root.Panes() {
			ids = append(append(ids, pane.ID), pane.Tabs...)
			if !selects(pane.Tabs, pane.Selected) || len(pane.Tabs) == 0 && p.Root.Pane != pane {
				return fmt.Errorf("pane %s shows none of its tabs", pane.ID)
			}
		}
		if !selects(p.TabIDs(), p.Selected) {
			return fmt.Errorf("project %s shows none of its tabs", p.ID)
		}
		for _, id := range ids {
			if id == 0 || id > l.LastID || seen[id] {
				return fmt.Errorf("id %s is used twice or was never given out", id)
			}
			seen[id] = true
		}
	}
	if l.Active != 0 && l.ProjectOf(l.Active) == nil {
		return fmt.Errorf("the active tab %s is in no project", l.Active)
	}
	return nil
}

func selects(tabs []ID, selected ID) bool {
	return len(tabs) == 0 && selected == 0 || slices.Contains(tabs, selected)
}

func (n *Node) wellFormed() bool {
	if n == nil || n.Pane != nil {
		return n != nil
	}
	return (n.Direction == Horizontal || n.Direction == Vertical) && n.Ratio > 0 && n.Ratio < 1 &&
		n.First.wellFormed() && n.Second.wellFormed()
}

// Check also holds the layout against the tabs.
func (w *Workspace) Check() error {
	if err := w.Layout.Check(); err != nil {
		return err
	}
	placed := 0
	for _, p := range w.Projects {
		for _, id := range p.TabIDs() {
			if tab := w.Tabs[id]; tab == nil || tab.ID != id {
				return fmt.Errorf("tab %s has no record", id)
			}
			placed++
		}
	}
	if placed != len(w.Tabs) {
		return errors.New("a tab is in no project")
	}
	return nil
}
