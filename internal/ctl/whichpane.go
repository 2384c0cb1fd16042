package ctl

import (
	"github.com/spf13/cobra"

	"roost/internal/wire"
	"roost/internal/workspace"
)

const paneFlag = "pane"

// fallback is what a verb does when no pane is named and it runs in no tab.
type fallback bool

const orActive, orRefuse fallback = true, false

// paneVerb makes a verb that acts on one pane. The TabID that it gets is the
// tab that was named, or else the one that shows.
func (a *app) paneVerb(use, summary string, otherwise fallback, run func(*cobra.Command, *server, wire.PanePlace) error) *cobra.Command {
	cmd := a.verb(use, summary, func(cmd *cobra.Command, _ []string) error {
		s, err := a.connectEither()
		if err != nil {
			return err
		}
		pane, err := choosePane(cmd, s, otherwise)
		if err != nil {
			return err
		}
		return run(cmd, s, pane)
	})
	addPaneFlags(cmd)
	return cmd
}

func addPaneFlags(cmd *cobra.Command) {
	cmd.Flags().String(paneFlag, "", "the pane's `id` (default the pane of $ROOST_TAB_ID)")
	cmd.Flags().String(tabFlag, "", "the `id` of any tab of the pane")
	cmd.MarkFlagsMutuallyExclusive(paneFlag, tabFlag)
}

func choosePane(cmd *cobra.Command, s *server, otherwise fallback) (pane wire.PanePlace, err error) {
	if cmd.Flags().Changed(paneFlag) {
		return flagPane(cmd, s, paneFlag)
	}
	id, named, err := namedTab(cmd)
	switch {
	case err != nil:
		return pane, err
	case !named && otherwise == orActive:
		return wire.PaneGet.Call(s, wire.PaneParams{})
	case !named:
		return pane, fail(codeUsage, "no --pane or --tab, and ROOST_TAB_ID is unset; refusing to guess the active pane "+
			"for a command that changes it — `roostctl pane list` shows ids")
	}
	pane, err = wire.PaneGet.Call(s, wire.PaneParams{TabID: id})
	pane.TabID = id
	return pane, err
}

func flagPane(cmd *cobra.Command, s *server, name string) (wire.PanePlace, error) {
	text := cmd.Flag(name).Value.String()
	id, err := workspace.ParseID(text)
	if err != nil || id == 0 { // which would mean the active one
		return wire.PanePlace{}, badArguments(cmd, "--%s: %.40q is not a pane's id", name, text)
	}
	return wire.PaneGet.Call(s, wire.PaneParams{PaneID: id})
}
