package window

import (
	"cmp"

	"roost/internal/agent"
	"roost/internal/wire"
)

func (w *Window) paletteState() wire.PaletteState {
	state := wire.PaletteState{Items: []wire.PaletteItem{}}
	if p, open := w.overlay.(*palette); open {
		f := p.top()
		state.Open, state.Frame, state.Query, state.Selection = true, f.name, f.query.String(), f.selected
		for _, i := range f.shown {
			state.Items = append(state.Items, f.rows[i].PaletteItem)
		}
	}
	return state
}

func (w *Window) servePaletteOpen(p wire.PaletteOpenParams) (wire.PaletteState, error) {
	kind := cmp.Or(p.Kind, "commands")
	if err := agent.OneOf("kind", kind, "commands", "launcher", "custom", "agents"); err != nil {
		return wire.PaletteState{}, invalid(err)
	}
	w.setOverlay(nil)
	map[string]func(){"commands": w.openCommands, "launcher": w.openLauncher, "custom": w.openProviders, "agents": w.openAgents}[kind]()
	return w.paletteState(), nil
}

func (w *Window) servePaletteQuery(q wire.PaletteQueryParams) (wire.PaletteState, error) {
	if p, open := w.overlay.(*palette); open {
		f := p.top()
		f.query.set("")
		f.query.insert(q.Query)
		f.filter()
		f.highlight(0)
		w.stale = true
	}
	return w.paletteState(), nil
}

// servePaletteActivate waits for a provider, so that its rows are in the answer.
func (w *Window) servePaletteActivate(params wire.PaletteActivateParams) (wire.PaletteState, error) {
	p, open := w.overlay.(*palette)
	if !open {
		return wire.PaletteState{}, wire.Errorf(wire.NotFound, "no palette is open")
	}
	i := p.top().indexOf(params.ID)
	if i < 0 {
		return wire.PaletteState{}, wire.Errorf(wire.NotFound, "the palette shows no row %.80q", params.ID)
	}
	w.stale = true
	p.choose(w, i)
	if w.overlay == p && p.top().loading != nil {
		loading := p.top().loading
		w.unlocked(func() { <-loading })
	}
	return w.paletteState(), nil
}

func (w *Window) servePaletteDismiss(wire.Empty) (wire.PaletteState, error) {
	if _, open := w.overlay.(*palette); open {
		w.setOverlay(nil)
	}
	return w.paletteState(), nil
}

func (w *Window) servePalettePresent(p wire.PalettePresentParams) (result wire.PalettePresentResult, err error) {
	if len(p.Items) == 0 {
		return result, wire.Errorf(wire.InvalidParam, "there must be at least one item")
	}
	done := make(chan struct{})
	f := &paletteFrame{name: "present", title: cmp.Or(p.Title, "Choose"), placeholder: p.Placeholder, left: func() { close(done) }}
	for i, item := range p.Items {
		if item.ID == "" || item.Title == "" {
			return result, wire.Errorf(wire.InvalidParam, "item %d lacks an id or a title", i+1)
		}
		f.rows = append(f.rows, newRow(item.ID, item.Title, item.Subtitle, func() { result.SelectedID = &item.ID }))
	}
	w.setOverlay(nil)
	w.openPalette(f)
	w.unlocked(func() { <-done })
	result.Dismissed = result.SelectedID == nil
	return result, nil
}
