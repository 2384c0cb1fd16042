package ctl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) palette() *cobra.Command {
	return a.family("palette", "Drive the window's palette", verbs{
		"open":     a.paletteOpen,
		"state":    a.paletteState,
		"query":    a.paletteQuery,
		"activate": a.paletteActivate,
		"dismiss":  a.paletteDismiss,
		"present":  a.palettePresent,
	})
}

func (a *app) paletteOpen() *cobra.Command {
	var params wire.PaletteOpenParams
	cmd := a.verb("open", "Open the palette", func(*cobra.Command, []string) error {
		return performInWindow(a, wire.PaletteOpen, params, describePalette)
	})
	// The window checks the kind, as a newer one may know more.
	cmd.Flags().StringVar(&params.Kind, "kind", "", "the `frame` to show: commands (the default), launcher, custom or agents")
	return cmd
}

func (a *app) paletteState() *cobra.Command {
	return a.verb("state", "Show the palette's rows, filter and selection", func(*cobra.Command, []string) error {
		return performInWindow(a, wire.PaletteShow, wire.Empty{}, describePalette)
	})
}

func (a *app) paletteQuery() *cobra.Command {
	cmd := a.verb("query <TEXT>", "Set the palette's filter", func(_ *cobra.Command, args []string) error {
		return performInWindow(a, wire.PaletteQuery, wire.PaletteQueryParams{Query: args[0]}, describePalette)
	})
	cmd.Args = cobra.ExactArgs(1)
	return cmd
}

func (a *app) paletteActivate() *cobra.Command {
	cmd := a.verb("activate <ID>", "Choose a row, as Enter would", func(_ *cobra.Command, args []string) error {
		return performInWindow(a, wire.PaletteActivate, wire.PaletteActivateParams{ID: args[0]}, describePalette)
	})
	cmd.Args = cobra.ExactArgs(1)
	cmd.Example = "  roostctl palette open && roostctl palette activate new_tab"
	return cmd
}

func (a *app) paletteDismiss() *cobra.Command {
	return a.verb("dismiss", "Close the palette", func(*cobra.Command, []string) error {
		return performInWindow(a, wire.PaletteDismiss, wire.Empty{}, describePalette)
	})
}

func describePalette(out *plain, state wire.PaletteState) {
	if !state.Open {
		out.line("palette: closed")
		return
	}
	out.line("palette: %s (query %q, %d rows)", state.Frame, state.Query, len(state.Items))
	for i, item := range state.Items {
		marker, subtitle := " ", ""
		if i == state.Selection {
			marker = ">"
		}
		if item.Subtitle != "" {
			subtitle = " — " + item.Subtitle
		}
		out.line("%s %-24s %s%s", marker, item.ID, item.Title, subtitle)
	}
}

func (a *app) palettePresent() *cobra.Command {
	var params wire.PalettePresentParams
	var items string
	cmd := a.verb("present", "Offer a list of your own, and print the id that is chosen", func(cmd *cobra.Command, _ []string) (err error) {
		list := []byte(items)
		if !cmd.Flags().Changed("items") {
			if list, err = a.readRequestPart("the items"); err != nil {
				return err
			}
		}
		if params.Items, err = parsePaletteItems(list); err != nil {
			return badArguments(cmd, `the items must be [{"id":…,"title":…}] or {"items":[…]}: %v`, err)
		}
		s, err := a.connect()
		if err != nil {
			return err
		}
		s.deadline = time.Now().Add(forever) // a person is choosing
		return performOn(a, s, wire.PalettePresent, params, func(out *plain, result wire.PalettePresentResult) {
			if result.SelectedID != nil {
				// The id is the caller's own text, and must come back unchanged.
				fmt.Fprintln(out, *result.SelectedID)
			}
		})
	})
	cmd.Long = cmd.Short + ".\nIt waits for as long as it takes, and prints nothing if the list is dismissed."
	cmd.Example = `  roostctl palette present --title Deploy --items '[{"id":"stage","title":"Staging"},{"id":"prod","title":"Production"}]'`
	cmd.Flags().StringVar(&params.Title, "title", "", "the heading of the list")
	cmd.Flags().StringVar(&params.Placeholder, "placeholder", "", "the hint in the empty filter")
	cmd.Flags().StringVar(&items, "items", "", "the rows as `json`, each with id, title and perhaps subtitle (default: standard input)")
	return cmd
}

func parsePaletteItems(text []byte) ([]wire.PaletteItem, error) {
	list := wire.PalettePresentParams{Items: []wire.PaletteItem{}}
	var into any = &list.Items
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		into = &list
	}
	if err := json.Unmarshal(text, into); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(list.Items, func(item wire.PaletteItem) bool { return item.ID == "" || item.Title == "" }); i >= 0 {
		return nil, fmt.Errorf("item %d lacks an id or a title", i+1)
	}
	return list.Items, nil
}
