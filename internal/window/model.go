package window

import (
	"errors"
	"maps"

	"roost/internal/frame"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// applyUpdate brings the copy of the workspace up to date.
func (w *Window) applyUpdate(update frame.Update) error {
	if w.tabs == nil {
		w.tabs = map[wire.ID]*workspace.Tab{}
	}
	for _, tab := range update.Tabs {
		if tab != nil {
			w.notePrompt(w.tabs[tab.ID], tab)
			w.tabs[tab.ID] = tab
		}
	}
	hadProjects := len(w.layout.Projects) > 0
	if update.Layout != nil {
		if err := w.applyLayout(*update.Layout); err != nil {
			return err
		}
	}
	if update.Selected != 0 && w.tabs[update.Selected] == nil {
		return errors.New("the selected tab does not exist")
	}
	if update.Selected != w.selected {
		w.selectedBefore, w.selected = w.selected, update.Selected
	}
	w.withdrawSeenBanners(update)
	if hadProjects && len(w.layout.Projects) == 0 {
		w.end("", nil) // the last shell has exited
	}
	if w.stale = true; w.overlay != nil {
		w.overlay.refresh(w)
	}
	for _, event := range update.Events {
		w.applyEvent(event)
	}
	return nil
}

func (w *Window) applyLayout(layout workspace.Layout) error {
	if err := layout.Check(); err != nil {
		return err
	}
	kept := map[wire.ID]bool{}
	for _, project := range layout.Projects {
		for _, id := range project.TabIDs() {
			if kept[id] = true; w.tabs[id] == nil {
				return errors.New("the layout has a tab that was never described")
			}
		}
	}
	maps.DeleteFunc(w.tabs, func(id wire.ID, _ *workspace.Tab) bool { return !kept[id] })
	maps.DeleteFunc(w.places, func(id wire.ID, _ *place) bool { return !kept[id] })
	maps.DeleteFunc(w.branches, func(id wire.ID, _ *branch) bool { return layout.Project(id) == nil })
	w.layout = layout
	return nil
}

func (w *Window) applyEvent(event wire.Event) {
	if effect, ok := wire.TabEffect.Match(event); ok && w.views[effect.TabID] != nil {
		if effect.Effect == wire.EffectBell {
			w.host.Bell()
		} else if effect.Effect == wire.EffectClipboardWrite && w.settings.ClipboardWrite {
			w.copyTo(effect.Target, string(effect.Data))
		}
	} else if durability, ok := wire.DurabilityChanged.Match(event); ok {
		if durability.Error != nil {
			w.warn(noticeDisk, *durability.Error)
		} else {
			w.retract(noticeDisk)
		}
	}
}
