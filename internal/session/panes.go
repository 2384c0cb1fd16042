package session

import (
	"cmp"
	"slices"

	"roost/internal/wire"
	"roost/internal/workspace"
)

// maxPanes keeps a project's tree shallow enough to draw and to store.
const maxPanes = 64

var errDrawer = wire.Errorf(wire.InvalidParam, "the orchestrator pane is not in a workspace; pass a workspace pane_id")

func describePanes(project *workspace.Project) wire.PaneLayout {
	return wire.PaneLayout{ProjectID: project.ID, Tree: project.Root, Zoomed: project.Zoomed}
}

func (tx *tx) panesChanged(project *workspace.Project) {
	tx.arranged = true
	tx.emit(wire.PanesChanged.Event(describePanes(project)))
}

// paneOf returns the pane that has a tab, and its project.
func (tx *tx) paneOf(id wire.ID) (*workspace.Project, *workspace.Pane, error) {
	project := tx.ws.ProjectOf(id)
	if project == nil {
		return nil, nil, noTab(id)
	} else if project.Drawer {
		return nil, nil, errDrawer
	}
	return project, project.PaneOf(id), nil
}

// commitPanes is commit for a change to the panes of two tabs of one project.
func (s *Session) commitPanes(first, second wire.ID, change func(root *workspace.Node, a, b *workspace.Pane)) error {
	return s.commit(func(tx *tx) error {
		project, a, err := tx.paneOf(first)
		other, b, otherErr := tx.paneOf(second)
		if err = cmp.Or(err, otherErr); err != nil {
			return err
		} else if other != project || a == b {
			return wire.Errorf(wire.InvalidParam, "tabs %s and %s are not in two panes of one project", first, second)
		}
		change(project.Root, a, b)
		tx.panesChanged(project)
		return nil
	})
}

func (s *Session) listPanes(_ *call, p wire.ProjectParams) (layout wire.PaneLayout, err error) {
	err = s.commit(func(tx *tx) error {
		project, err := tx.project(p.ProjectID)
		if err == nil {
			layout = describePanes(project)
			layout.Tree = project.Root.Clone() // it is marshalled without the lock
		}
		return err
	})
	return layout, err
}

func (s *Session) splitPane(c *call, p wire.PaneSplitParams) (wire.TabResult, error) {
	if err := checkSide(p.Side); err != nil {
		return wire.TabResult{}, err
	}
	find := func(tx *tx) (*workspace.Project, *workspace.Pane, error) {
		project, pane, err := tx.paneOf(p.TabID)
		if err == nil && len(slices.Collect(project.Root.Panes())) >= maxPanes {
			err = wire.Errorf(wire.TooLarge, "a project has at most %d panes", maxPanes)
		}
		return project, pane, err
	}
	params := wire.TabOpenParams{Cwd: p.Cwd, Argv: p.Argv, Cols: p.Cols, Rows: p.Rows, Activate: p.Activate, Command: p.Command, Env: p.Env}
	if p.Cwd == "" {
		params.CwdFromTab = p.TabID
	}
	err := s.commit(func(tx *tx) error {
		project, _, err := find(tx)
		if err != nil {
			return err
		}
		params.ProjectID = project.ID
		first, _, added, _ := workspace.Parts(p.Side.Direction(), 0.5, project.Root.Place(tx.area(), p.TabID).FrameOf(p.TabID).Area)
		if !p.Side.Later() {
			added = first
		}
		if tx.current.Load() != nil { // or its program would start at one size and be shown at another
			params.Cols, params.Rows = cmp.Or(p.Cols, max(1, added.Dx())), cmp.Or(p.Rows, max(1, added.Dy()-1))
		}
		return nil
	})
	if err != nil {
		return wire.TabResult{}, err
	}
	result, err := s.open(c, params, destination{place: func(tx *tx) (*workspace.Project, *workspace.Pane, error) {
		project, pane, err := find(tx)
		if err != nil {
			return nil, nil, err
		}
		return project, tx.ws.Split(project, pane, p.Side.Direction(), p.Side.Later()), nil
	}})
	if err == nil {
		_ = s.commitProject(params.ProjectID, func(tx *tx, project *workspace.Project) error { // unless it has closed already
			tx.panesChanged(project)
			return nil
		})
	}
	return result, err
}

func (s *Session) closePane(_ *call, p wire.TabParams) (wire.Empty, error) {
	return wire.Empty{}, s.commit(func(tx *tx) error {
		project, pane, err := tx.paneOf(p.TabID)
		if err != nil {
			return err
		}
		for _, id := range slices.Clone(pane.Tabs) {
			tx.removeTab(id)
		}
		if project.Selected != 0 {
			tx.panesChanged(project)
		}
		return nil
	})
}

func (s *Session) swapPanes(_ *call, p wire.PaneSwapParams) (wire.Empty, error) {
	return wire.Empty{}, s.commitPanes(p.TabID, p.WithID, (*workspace.Node).Swap)
}

func (s *Session) setRatio(_ *call, p wire.PaneRatioParams) (wire.Empty, error) {
	if p.Ratio < workspace.MinRatio || p.Ratio > workspace.MaxRatio {
		return wire.Empty{}, wire.Errorf(wire.InvalidParam, "ratio is from %v to %v", workspace.MinRatio, workspace.MaxRatio)
	}
	return wire.Empty{}, s.commitPanes(p.TabID, p.WithID, func(root *workspace.Node, a, b *workspace.Pane) {
		root.Between(a, b).Ratio = p.Ratio
	})
}

func (s *Session) zoomPane(_ *call, p wire.PaneZoomParams) (wire.Empty, error) {
	return wire.Empty{}, s.commitProject(p.ProjectID, func(tx *tx, project *workspace.Project) error {
		project.Zoomed = p.Zoomed && project.Root.Pane == nil
		tx.panesChanged(project)
		return nil
	})
}

func (s *Session) equalizePanes(_ *call, p wire.ProjectParams) (wire.Empty, error) {
	return wire.Empty{}, s.commitProject(p.ProjectID, func(tx *tx, project *workspace.Project) error {
		project.Root.Equalize()
		tx.panesChanged(project)
		return nil
	})
}
