package ctl

import (
	"fmt"

	"github.com/spf13/cobra"

	"roost/internal/wire"
	"roost/internal/workspace"
)

// paneListing is the result of pane.list, with the tabs that its tree names.
type paneListing struct {
	wire.PaneLayout
	Tabs []wire.Tab `json:"tabs"`
}

func (a *app) paneList() *cobra.Command {
	cmd := a.paneVerb("list", "Show the splits, panes and tabs of a pane's project", orActive, func(_ *cobra.Command, s *server, pane wire.PanePlace) error {
		layout, err := wire.PaneList.Call(s, wire.ProjectParams{ProjectID: pane.ProjectID})
		if err != nil {
			return err
		}
		list, err := wire.TabList.Call(s, wire.Empty{})
		if err != nil {
			return err
		}
		listing := paneListing{PaneLayout: layout}
		for _, project := range list.Projects {
			if project.ID == pane.ProjectID {
				listing.Tabs = project.Tabs
			}
		}
		return show(a, listing, func(out *plain, l paneListing) {
			out.line("project %s%s", l.ProjectID, marked(l.Zoomed, " (zoomed)"))
			l.describe(out, l.Tree, "  ")
		})
	})
	cmd.Aliases = []string{"layout"}
	return cmd
}

func (l paneListing) describe(out *plain, node *workspace.Node, indent string) {
	if node.Pane == nil {
		shares := fmt.Sprintf("%.0f%% and %.0f%%", 100*node.Ratio, 100-100*node.Ratio)
		out.line("%s%s, %s", indent, map[workspace.Direction]string{workspace.Horizontal: "side by side", workspace.Vertical: "stacked"}[node.Direction], shares)
		l.describe(out, node.First, indent+"  ")
		l.describe(out, node.Second, indent+"  ")
		return
	}
	out.line("%spane %s", indent, node.Pane.ID)
	for _, tab := range l.Tabs {
		if tab.PaneID == node.Pane.ID {
			out.line("%s  tab %s [%s] %s cwd=%s%s", indent, tab.ID, tab.State, tab.Title, tab.Cwd, marked(tab.IsActive, " (active)"))
		}
	}
}

func marked(holds bool, mark string) string {
	if holds {
		return mark
	}
	return ""
}
