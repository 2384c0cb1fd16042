package ctl

import (
	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) pane() *cobra.Command {
	return a.family("pane", "Split, arrange, read and drive a project's panes", verbs{
		"list":     a.paneList,
		"split":    a.paneSplit,
		"close":    a.paneClose,
		"focus":    a.paneFocus,
		"resize":   a.paneResize,
		"swap":     a.paneSwap,
		"zoom":     a.paneZoom,
		"equalize": a.paneEqualize,
		"read":     a.paneRead,
		"send":     a.paneSend,
	})
}

const directionFlag = "direction"

func addDirection(cmd *cobra.Command, into *wire.Side, help string) {
	cmd.Flags().Var(oneOf(into, wire.Left, wire.Right, wire.Up, wire.Down), directionFlag, help)
}

func (a *app) paneSplit() *cobra.Command {
	var (
		params     = wire.PaneSplitParams{Side: wire.Right}
		noActivate bool
	)
	cmd := a.paneVerb("split [-- PROGRAM...]", "Open a pane beside another, and print its id", orRefuse, func(cmd *cobra.Command, s *server, pane wire.PanePlace) error {
		params.TabID, params.Argv, params.Activate = pane.TabID, cmd.Flags().Args(), when(noActivate, false)
		if params.Command != "" && len(params.Argv) > 0 {
			return badArguments(cmd, "give --command, or a program after --, not both")
		}
		return performOn(a, s, wire.PaneSplit, params, func(out *plain, result wire.TabResult) { out.line("%s", result.Tab.PaneID) })
	})
	cmd.Args = commandAfterDash
	cmd.Example = "  server=$(roostctl pane split --direction down --no-activate --command 'npm run dev')"
	addDirection(cmd, &params.Side, "the side of the new pane (default right)")
	flags := cmd.Flags()
	flags.StringVar(&params.Command, "command", "", "type this into the new shell, which stays when it ends")
	flags.Var(directory(&params.Cwd), "cwd", "start here (default where the split pane is)")
	flags.Var(metadata(&params.Env), "env", "a variable for the new pane (repeats)")
	flags.BoolVar(&noActivate, "no-activate", false, "leave the selection where it is")
	return cmd
}

func (a *app) paneClose() *cobra.Command {
	return a.paneVerb("close", "Close a pane and all its tabs", orRefuse, func(_ *cobra.Command, s *server, pane wire.PanePlace) error {
		if pane.Alone {
			return wire.Errorf(wire.InvalidParam, "cannot close the only pane; `roostctl project delete --id %s` closes its project", pane.ProjectID)
		}
		return performOn(a, s, wire.PaneClose, wire.TabParams{TabID: pane.TabID}, nil)
	})
}

// neighbor returns the tab that shows on one side of a pane.
func neighbor(s *server, pane wire.PanePlace, side wire.Side) (wire.ID, error) {
	found, err := wire.PaneNeighbor.Call(s, wire.PaneSideParams{TabID: pane.TabID, Side: side})
	if err == nil && found.TabID == 0 {
		err = wire.Errorf(wire.NotFound, "pane %s has no neighbour in the direction %s", pane.ID, side)
	}
	return found.TabID, err
}

func (a *app) paneFocus() *cobra.Command {
	var side wire.Side
	cmd := a.paneVerb("focus", "Select a pane, or its neighbour", orRefuse, func(_ *cobra.Command, s *server, pane wire.PanePlace) (err error) {
		tab := pane.TabID
		if side != "" {
			if tab, err = neighbor(s, pane, side); err != nil {
				return err
			}
		}
		return performOn(a, s, wire.TabFocus, wire.TabParams{TabID: tab}, nil)
	})
	addDirection(cmd, &side, "go to the pane on this side")
	return cmd
}

func (a *app) paneResize() *cobra.Command {
	var params wire.PaneResizeParams
	cmd := a.paneVerb("resize", "Move the nearest divider of a pane", orRefuse, func(cmd *cobra.Command, s *server, pane wire.PanePlace) error {
		params.TabID = pane.TabID
		if params.Cells == 0 && cmd.Flags().Changed("cells") {
			return badArguments(cmd, "--cells must be above 0")
		}
		return performOn(a, s, wire.PaneResize, params, nil)
	})
	addDirection(cmd, &params.Side, "the way that the divider moves")
	cmd.Flags().Var(count(&params.Cells), "cells", "how far (default 2)")
	require(cmd, directionFlag)
	return cmd
}

func (a *app) paneSwap() *cobra.Command {
	const withFlag = "with-pane"
	var side wire.Side
	cmd := a.paneVerb("swap", "Exchange the places of two panes", orRefuse, func(cmd *cobra.Command, s *server, pane wire.PanePlace) (err error) {
		var other wire.PanePlace
		if side != "" {
			other.TabID, err = neighbor(s, pane, side)
		} else {
			other, err = flagPane(cmd, s, withFlag)
		}
		if err != nil {
			return err
		}
		return performOn(a, s, wire.PaneSwap, wire.PaneSwapParams{TabID: pane.TabID, WithID: other.TabID}, nil)
	})
	addDirection(cmd, &side, "with the pane on this side")
	cmd.Flags().String(withFlag, "", "with the pane of this `id`")
	requireOneOf(cmd, directionFlag, withFlag)
	return cmd
}

func (a *app) paneZoom() *cobra.Command {
	var off bool
	cmd := a.paneVerb("zoom", "Select a pane, and give it all the room", orRefuse, func(_ *cobra.Command, s *server, pane wire.PanePlace) error {
		if !off {
			if _, err := wire.TabFocus.CallRaw(s, wire.TabParams{TabID: pane.TabID}); err != nil {
				return err
			}
		}
		return performOn(a, s, wire.PaneZoom, wire.PaneZoomParams{ProjectID: pane.ProjectID, Zoomed: !off}, nil)
	})
	cmd.Flags().BoolVar(&off, "off", false, "show all the panes again")
	return cmd
}

func (a *app) paneEqualize() *cobra.Command {
	return a.paneVerb("equalize", "Give the panes of a pane's project equal room", orRefuse, func(_ *cobra.Command, s *server, pane wire.PanePlace) error {
		return performOn(a, s, wire.PaneEqualize, wire.ProjectParams{ProjectID: pane.ProjectID}, nil)
	})
}
