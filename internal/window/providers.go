package window

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"roost/internal/config"
	"roost/internal/provider"
)

func (w *Window) openProviders() {
	w.loadSettings()
	var rows []paletteRow
	for i, p := range slices.Concat(w.settings.Providers, config.FindProviders(w.paths.Config)) {
		row := newRow(fmt.Sprint("provider:", i), p.Label, "", func() { w.askProvider(p, nil) })
		row.stays = true
		rows = append(rows, row)
	}
	w.openPalette(&paletteFrame{name: "custom", title: "Providers",
		rows: orElse(rows, "provider:none", "No providers. Put a script in providers/ beside config.conf")})
}

// askProvider opens a frame that fills when the program answers. It lists its
// rows, or acts on the one selected.
func (w *Window) askProvider(p config.Provider, selected *string) {
	stack := w.overlay.(*palette)
	request := provider.Request{SelectedID: selected, Query: stack.top().query.String(), Socket: w.profile.Socket()}
	if tab := w.tabs[w.selected]; tab != nil && w.front == w.local {
		request.Tab = provider.Tab{ID: tab.ID, ProjectID: w.project().ID, Cwd: tab.Cwd, Title: tab.Title}
	}
	loading := make(chan struct{})
	f := &paletteFrame{name: fmt.Sprint("provider:items:", len(stack.frames)), title: cmp.Or(p.Title, p.Label), loading: loading}
	ctx, cancel := context.WithCancel(context.Background())
	if selected == nil {
		f.left = cancel // but what a row set going is left to finish
	}
	w.openPalette(f)
	w.spawn(func() {
		defer cancel()
		defer close(loading)
		reply, err := provider.Run(ctx, p, request)
		w.update(func() {
			f.loading, f.placeholder, w.stale = nil, reply.Placeholder, true
			showing := w.overlay == stack && stack.top() == f
			switch {
			case err != nil && !showing && selected != nil:
				w.warn(noticeAction, p.Label+": "+err.Error())
			case err != nil:
				f.setRows([]paletteRow{newRow("provider:_error", "Failed: "+err.Error(), "", nil)})
			case len(reply.Items) > 0 || selected == nil:
				f.setRows(w.providerRows(p, reply.Items))
			case showing:
				w.setOverlay(nil)
			}
		})
	})
}

func (w *Window) providerRows(p config.Provider, items []provider.Item) (rows []paletteRow) {
	for _, item := range items[:min(len(items), p.Limit)] {
		row := newRow(item.ID, item.Title, item.Subtitle, nil)
		row.stays = true
		if item.Actionable == nil || *item.Actionable {
			row.run = func() { w.askProvider(p, &item.ID) }
		}
		rows = append(rows, row)
	}
	if more := len(items) - p.Limit; more > 0 {
		rows = append(rows, newRow("provider:_overflow", fmt.Sprintf("%d more, past the limit of %d", more, p.Limit), "", nil))
	}
	return orElse(rows, "provider:none", "Nothing to show")
}
