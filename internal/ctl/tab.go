package ctl

import (
	"github.com/spf13/cobra"

	"roost/internal/agent"
	"roost/internal/wire"
)

func (a *app) tab() *cobra.Command {
	return a.family("tab", "List, open, read and drive tabs", verbs{
		"list":               a.tabList,
		"open":               a.tabOpen,
		"close":              a.tabClose,
		"focus":              a.tabFocus,
		"send":               a.tabSend,
		"send-file":          a.tabSendFile,
		"prompt":             a.tabPrompt,
		"resize":             a.tabResize,
		"reorder":            a.tabReorder,
		"dump":               a.tabDump,
		"set-state":          a.tabSetState,
		"report":             a.tabReport,
		"clear-notification": a.tabClearNotification,
	})
}

func (a *app) tabList() *cobra.Command {
	return a.verb("list", "List the projects and their tabs", func(*cobra.Command, []string) error {
		return perform(a, wire.TabList, wire.Empty{}, func(out *plain, list wire.TabListResult) {
			for _, project := range list.Projects {
				out.line("project %s — %s", project.ID, project.Name)
				for _, tab := range project.Tabs {
					out.line("  tab %s [%s] %s cwd=%s", tab.ID, tab.State, tab.Title, tab.Cwd)
				}
			}
		})
	})
}

func (a *app) tabClose() *cobra.Command {
	return a.tabVerb("close", "Close a tab and hang up its program", func(_ *cobra.Command, tab wire.ID) error {
		return perform(a, wire.TabClose, wire.TabParams{TabID: tab}, nil)
	})
}

func (a *app) tabFocus() *cobra.Command {
	cmd := a.verb("focus", "Select a tab, local or h<host>.<id>", func(cmd *cobra.Command, _ []string) error {
		ref, err := namedRef(cmd)
		if err != nil {
			return err
		}
		if ref == "" {
			return refuseToGuess()
		}
		s, err := a.connect()
		if err != nil {
			return err
		}
		return performOn(a, s, takingRef(wire.TabFocus), refParams{Ref: ref}, nil)
	})
	cmd.Flags().String(tabFlag, "", tabHelp)
	return cmd
}

func (a *app) tabResize() *cobra.Command {
	var cols, rows int
	cmd := a.tabVerb("resize", "Set the size of a tab's terminal", func(_ *cobra.Command, tab wire.ID) error {
		return perform(a, wire.TabResize, wire.TabResizeParams{TabID: tab, Cols: cols, Rows: rows}, nil)
	})
	cmd.Flags().Var(count(&cols), "cols", "the width")
	cmd.Flags().Var(count(&rows), "rows", "the height")
	require(cmd, "cols", "rows")
	return cmd
}

func (a *app) tabReorder() *cobra.Command {
	var order wire.TabOrder
	cmd := a.verb("reorder", "Put a project's tabs in order", func(*cobra.Command, []string) error {
		return perform(a, wire.TabReorder, order, nil)
	})
	cmd.Flags().Var(idValue(&order.ProjectID), "project-id", "the project")
	cmd.Flags().Var(idList(&order.TabIDs), "order", "the tabs that come first")
	require(cmd, "project-id")
	return cmd
}

func (a *app) tabSetState() *cobra.Command {
	var state agent.State
	cmd := a.tabVerb("set-state", "Set a tab's state by hand", func(_ *cobra.Command, tab wire.ID) error {
		return perform(a, wire.TabSetState, wire.TabSetStateParams{TabID: tab, State: state}, nil)
	})
	cmd.Flags().Var(oneOf(&state, agent.States...), "state", "the state; none hands the tab back to its shell")
	require(cmd, "state")
	return cmd
}

func (a *app) setTitle() *cobra.Command {
	var title string
	cmd := a.tabVerb("set-title", "Give a tab a title that its program cannot change", func(_ *cobra.Command, tab wire.ID) error {
		return perform(a, wire.TabSetTitle, wire.TabSetTitleParams{TabID: tab, Title: title}, nil)
	})
	cmd.Flags().StringVar(&title, "title", "", "the title")
	require(cmd, "title")
	return cmd
}
