package boo

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"roost/internal/wire"
	"roost/internal/workspace"
)

var errDirection = errors.New("direction must be left, right, up or down")

func init() {
	command("get_own_pane", func(r *request) (wire.OwnPane, error) { return wire.PaneOwn.Call(r.ops, wire.Empty{}) })
	command("split_pane", (*request).splitPane)
	command("close_pane", (*request).closePane)
	command("focus_pane", (*request).focusPane)
	command("resize_pane", (*request).resizePane)
	command("swap_pane", (*request).swapPane)
	command("zoom_pane", (*request).zoomPane)
	command("equalize_splits", (*request).equalizeSplits)
}

func checkDirection(side wire.Side) error {
	if !slices.Contains([]wire.Side{wire.Left, wire.Right, wire.Up, wire.Down}, side) {
		return errDirection
	}
	return nil
}

type splitReply struct {
	PaneID  wire.ID `json:"pane_id"`
	TabID   wire.ID `json:"tab_id"`
	Started bool    `json:"started"`
}

func (r *request) splitPane() (reply splitReply, err error) {
	side := r.Direction.or(wire.Right)
	pane, err := r.pane(r.PaneID)
	if err = cmp.Or(checkDirection(side), err); err != nil {
		return reply, err
	}
	beside, tabErr := wire.TabContext.Call(r.ops, wire.TabContextParams{TabID: pane.TabID})
	cwd, err := r.folder(r.Cwd.Value, beside.Cwd)
	if err = cmp.Or(reword(tabErr, wire.NotFound, noTerminal), err); err != nil {
		return reply, err
	}
	opened, err := wire.PaneSplit.Call(r.ops, wire.PaneSplitParams{
		TabID: pane.TabID, Side: side, Cwd: cwd, Command: r.Command.Value, Env: r.Env.Value,
		Activate: new(r.Focus.or(true) && pane.InFront), // it does not pull the person out of another workspace
	})
	return splitReply{opened.Tab.PaneID, opened.Tab.ID, true}, err
}

type activePaneReply struct {
	ActivePane wire.ID `json:"active_pane"`
}

func (r *request) activePaneOf(project wire.ID) (reply activePaneReply, err error) {
	o, err := r.overview()
	if p, _ := o.project(project); o.Tab(p.SelectedTabID) != nil {
		reply.ActivePane = o.Tab(p.SelectedTabID).PaneID
	}
	return reply, err
}

func (r *request) closePane() (reply activePaneReply, err error) {
	pane, err := r.pane(r.PaneID)
	if err == nil && pane.Alone && !pane.Drawer {
		err = errors.New("cannot close the only pane")
	} else if err == nil {
		_, err = wire.PaneClose.Call(r.ops, wire.TabParams{TabID: pane.TabID})
	}
	if err != nil {
		return reply, err
	}
	return r.activePaneOf(pane.ProjectID)
}

// neighbor returns the tab that shows beside a pane, in the request's direction, or 0.
func (r *request) neighbor(pane wire.PanePlace) (wire.ID, error) {
	if err := checkDirection(r.Direction.Value); err != nil {
		return 0, err
	}
	found, err := wire.PaneNeighbor.Call(r.ops, wire.PaneSideParams{TabID: pane.TabID, Side: r.Direction.Value})
	return found.TabID, err
}

func (r *request) focusPane() (reply activePaneReply, err error) {
	pane, err := r.paneInFront()
	if err != nil {
		return reply, err
	}
	layout, err := wire.PaneList.Call(r.ops, wire.ProjectParams{ProjectID: pane.ProjectID})
	if err != nil {
		return reply, err
	}
	target := pane.TabID
	switch step := map[wire.Side]int{"next": 1, "previous": -1}[r.Direction.Value]; {
	case step != 0:
		panes := slices.Collect(layout.Tree.Panes())
		i := slices.IndexFunc(panes, func(p *workspace.Pane) bool { return p.ID == pane.ID })
		target = panes[(i+step+len(panes))%len(panes)].Selected
	case r.Direction.Set || !r.PaneID.Set:
		if target, err = r.neighbor(pane); err != nil {
			return reply, err
		}
	}
	if err = r.focus(cmp.Or(target, pane.TabID)); err == nil && layout.Zoomed && target != 0 && target != pane.TabID {
		_, err = wire.PaneZoom.Call(r.ops, wire.PaneZoomParams{ProjectID: pane.ProjectID})
	}
	reply, listErr := r.activePaneOf(pane.ProjectID)
	return reply, cmp.Or(err, listErr)
}

func (r *request) resizePane() (wire.Empty, error) {
	pane, err := r.paneInFront()
	if err = cmp.Or(checkDirection(r.Direction.Value), err); err != nil {
		return wire.Empty{}, err
	}
	cells := int(math.Round(max(math.MinInt16, min(r.Amount.Value, math.MaxInt16))))
	if r.Amount.Set && cells == 0 {
		return wire.Empty{}, nil
	}
	return wire.PaneResize.Call(r.ops, wire.PaneResizeParams{PaneSideParams: wire.PaneSideParams{TabID: pane.TabID, Side: r.Direction.Value}, Cells: cells})
}

func (r *request) swapPane() (wire.Empty, error) {
	pane, err := r.paneInFront()
	if err != nil {
		return wire.Empty{}, err
	}
	other, err := r.neighbor(pane)
	if other == 0 {
		return wire.Empty{}, err
	}
	return wire.PaneSwap.Call(r.ops, wire.PaneSwapParams{TabID: pane.TabID, WithID: other})
}

type zoomReply struct {
	Zoomed bool `json:"zoomed"`
}

func (r *request) zoomPane() (reply zoomReply, err error) {
	pane, err := r.paneInFront()
	if err != nil {
		return reply, err
	}
	layout, err := wire.PaneList.Call(r.ops, wire.ProjectParams{ProjectID: pane.ProjectID})
	if reply.Zoomed = r.Zoomed.or(!layout.Zoomed) && !pane.Alone; err == nil && reply.Zoomed {
		err = r.focus(pane.TabID) // the pane in use is the one that shows
	}
	if err == nil {
		_, err = wire.PaneZoom.Call(r.ops, wire.PaneZoomParams{ProjectID: pane.ProjectID, Zoomed: reply.Zoomed})
	}
	return reply, err
}

func (r *request) equalizeSplits() (wire.Empty, error) {
	pane, err := r.paneInFront()
	if err != nil {
		return wire.Empty{}, err
	}
	return wire.PaneEqualize.Call(r.ops, wire.ProjectParams{ProjectID: pane.ProjectID})
}
