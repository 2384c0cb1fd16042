package ctl

import (
	"slices"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) tabOpen() *cobra.Command {
	var (
		tab  = newTab{params: wire.TabOpenParams{Cols: 80, Rows: 24}}
		here bool
	)
	cmd := a.verb("open [-- COMMAND...]", "Open a tab in a project, and print its id", func(cmd *cobra.Command, argv []string) error {
		after, _, err := flagTab(cmd, "after-tab")
		if err != nil {
			return err
		}
		if tab.params.CwdFromTab, err = cwdSource(cmd, here); err != nil {
			return err
		}
		return a.runTabOpen(&tab, argv, after)
	})
	cmd.Example = "  id=$(roostctl tab open --project-id 1 --hold -- make test)"
	tab.addFlags(cmd, "roostctl")
	flags := cmd.Flags()
	flags.Var(idValue(&tab.params.ProjectID), "project-id", "the project")
	flags.Var(directory(&tab.params.Cwd), "cwd", "start here (default the project's directory)")
	flags.String("cwd-from-tab", "", "start where the tab with this `id` is now")
	flags.BoolVar(&here, "here", false, "start where the tab of $ROOST_TAB_ID is now")
	flags.Var(count(&tab.params.Cols), "cols", "the width (default 80)")
	flags.Var(count(&tab.params.Rows), "rows", "the height (default 24)")
	flags.String("after-tab", "", "place it after the tab with this `id`, if the project has it")
	require(cmd, "project-id")
	cmd.MarkFlagsMutuallyExclusive("cwd-from-tab", "here")
	return cmd
}

func cwdSource(cmd *cobra.Command, here bool) (wire.ID, error) {
	if !here {
		tab, _, err := flagTab(cmd, "cwd-from-tab")
		return tab, err
	}
	tab, named, err := ownTab()
	if err == nil && !named {
		return 0, fail(codeUsage, "--here needs ROOST_TAB_ID, which is unset; pass --cwd or --cwd-from-tab")
	}
	return tab, err
}

func (a *app) runTabOpen(tab *newTab, argv []string, after wire.ID) error {
	s, err := a.connect()
	if err != nil {
		return err
	}
	raw, opened, err := tab.open(s, argv)
	if err != nil {
		return err
	}
	if after != 0 {
		placeAfter(s, opened, after)
	}
	return showResult(a, raw, func(out *plain, result wire.TabResult) { out.line("%s", result.Tab.ID) })
}

// placeAfter is best effort: the tab is open either way, and the caller needs its id.
func placeAfter(s *server, tab wire.Tab, anchor wire.ID) {
	list, err := wire.TabList.Call(s, wire.Empty{})
	if err != nil {
		return
	}
	var order []wire.ID
	for _, project := range list.Projects {
		for _, other := range project.Tabs {
			if project.ID == tab.ProjectID && other.ID != tab.ID {
				order = append(order, other.ID)
			}
		}
	}
	if at := slices.Index(order, anchor); at >= 0 {
		_, _ = wire.TabReorder.CallRaw(s, wire.TabOrder{ProjectID: tab.ProjectID, TabIDs: append(order[:at+1], tab.ID)})
	}
}
