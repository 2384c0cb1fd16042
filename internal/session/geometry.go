package session

import (
	"cmp"
	"image"

	"roost/internal/agent"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// resizeStep is how far a divider moves, for want of an amount.
const resizeStep = 2

func init() {
	handle(wire.PaneGet, (*Session).getPane, ungated)
	handle(wire.PaneFrames, (*Session).paneFrames, ungated)
	handle(wire.PaneNeighbor, (*Session).paneNeighbor, ungated)
	handle(wire.PaneResize, (*Session).resizePane, 0)
}

// area is the room for a project's panes: that of the window used last, or else
// what a tab gets with no window. It needs the session's lock.
func (s *Session) area() image.Rectangle {
	if w := s.current.Load(); w != nil && w.area.Cols > 0 {
		return image.Rect(0, 0, w.area.Cols, w.area.Rows)
	}
	return image.Rect(0, 0, sessionCols, sessionRows+1)
}

func checkSide(side wire.Side) error {
	if err := agent.OneOf("side", side, wire.Left, wire.Right, wire.Up, wire.Down); err != nil {
		return wire.Errorf(wire.InvalidParam, "%v", err)
	}
	return nil
}

func (s *Session) getPane(_ *call, p wire.PaneParams) (wire.PanePlace, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.TabID != 0 {
		project := s.ws.ProjectOf(p.TabID)
		if p.PaneID != 0 {
			return wire.PanePlace{}, wire.Errorf(wire.InvalidParam, "give pane_id or tab_id, not both")
		} else if project == nil || project.Drawer {
			return wire.PanePlace{}, noTab(p.TabID)
		}
		p.PaneID = project.PaneOf(p.TabID).ID
	}
	for _, project := range s.ws.Projects {
		for pane := range project.Root.Panes() {
			active := s.ws.Active != 0 && pane.Selected == s.ws.Active
			if pane.ID == p.PaneID || p.PaneID == 0 && active {
				return wire.PanePlace{
					ID: pane.ID, ProjectID: project.ID, TabID: pane.Selected, TabIDs: append([]wire.ID{}, pane.Tabs...),
					InFront: project.PaneOf(s.ws.Active) != nil, Alone: project.Root.Pane == pane, Drawer: project.Drawer,
				}, nil
			}
		}
	}
	return wire.PanePlace{}, wire.Errorf(wire.NotFound, "there is no pane %s", p.PaneID)
}

func (s *Session) paneFrames(_ *call, p wire.ProjectParams) (result wire.Frames, err error) {
	describe := func(r image.Rectangle) wire.Rect {
		return wire.Rect{X: r.Min.X, Y: r.Min.Y, Width: r.Dx(), Height: r.Dy()}
	}
	err = s.commit(func(tx *tx) error {
		project, err := tx.project(p.ProjectID)
		if err != nil {
			return err
		}
		result.Container = describe(tx.area())
		for _, f := range project.Place(tx.area(), project.Selected).Frames {
			result.Frames = append(result.Frames, wire.PaneFrame{PaneID: f.Pane.ID, Frame: describe(f.Area), Terminal: describe(f.Terminal())})
		}
		return nil
	})
	return result, err
}

// withGeometry lays out a tab's project as if it were not zoomed.
func (s *Session) withGeometry(p wire.PaneSideParams, use func(*tx, *workspace.Project, workspace.Geometry)) error {
	return s.commit(func(tx *tx) error {
		project, _, err := tx.paneOf(p.TabID)
		if err = cmp.Or(checkSide(p.Side), err); err == nil {
			use(tx, project, project.Root.Place(tx.area(), p.TabID))
		}
		return err
	})
}

func (s *Session) paneNeighbor(_ *call, p wire.PaneSideParams) (result wire.TabParams, err error) {
	err = s.withGeometry(p, func(_ *tx, _ *workspace.Project, g workspace.Geometry) {
		if pane := g.Neighbor(p.TabID, p.Side.Step()); pane != nil {
			result.TabID = pane.Selected
		}
	})
	return result, err
}

func (s *Session) resizePane(_ *call, p wire.PaneResizeParams) (wire.Empty, error) {
	cells := max(-1<<20, min(cmp.Or(p.Cells, resizeStep), 1<<20))
	return wire.Empty{}, s.withGeometry(p.PaneSideParams, func(tx *tx, project *workspace.Project, g workspace.Geometry) {
		if d, found := g.DividerOf(p.TabID, p.Side.Direction()); found {
			d.Split.Ratio = d.RatioAt(d.Line.Min.Add(p.Side.Step().Mul(cells)))
			tx.panesChanged(project)
		}
	})
}
