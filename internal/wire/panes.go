package wire

import (
	"image"

	"roost/internal/workspace"
)

// The ops on a project's splits. A pane is named by any of its tabs.
var (
	PaneList     = Op[ProjectParams, PaneLayout]{"pane.list"}
	PaneSplit    = Op[PaneSplitParams, TabResult]{"pane.split"}
	PaneClose    = Op[TabParams, Empty]{"pane.close"}
	PaneSwap     = Op[PaneSwapParams, Empty]{"pane.swap"}
	PaneZoom     = Op[PaneZoomParams, Empty]{"pane.zoom"}
	PaneSetRatio = Op[PaneRatioParams, Empty]{"pane.set_ratio"}
	PaneEqualize = Op[ProjectParams, Empty]{"pane.equalize"}
	PaneGet      = Op[PaneParams, PanePlace]{"pane.get"}
	PaneFrames   = Op[ProjectParams, Frames]{"pane.frames"}
	// PaneNeighbor returns the tab that shows in the pane on one side, or 0 if there is none.
	PaneNeighbor = Op[PaneSideParams, TabParams]{"pane.neighbor"}
	// PaneResize moves the nearest divider that runs across that way.
	PaneResize = Op[PaneResizeParams, Empty]{"pane.resize"}
)

// PanesChanged follows each of the ops above that changes something.
var PanesChanged = Topic[PaneLayout]{"panes.changed"}

type PaneLayout struct {
	ProjectID ID              `json:"project_id"`
	Tree      *workspace.Node `json:"tree"`
	Zoomed    bool            `json:"zoomed"`
}

// Side is where one pane lies from another.
type Side string

const (
	Left  Side = "left"
	Right Side = "right"
	Up    Side = "up"
	Down  Side = "down"
)

// Direction is that of a split with a part on this side.
func (s Side) Direction() workspace.Direction {
	if s == Left || s == Right {
		return workspace.Horizontal
	}
	return workspace.Vertical
}

// Step is one cell towards the side.
func (s Side) Step() image.Point {
	step := image.Pt(0, -1)
	if s.Direction() == workspace.Horizontal {
		step = image.Pt(-1, 0)
	}
	if s.Later() {
		return step.Mul(-1)
	}
	return step
}

// Later reports whether the side is that of a split's second part.
func (s Side) Later() bool { return s == Right || s == Down }

type PaneSplitParams struct {
	TabID ID       `json:"tab_id"`
	Side  Side     `json:"side"`
	Cwd   string   `json:"cwd,omitempty"`
	Argv  []string `json:"argv,omitempty"`
	Cols  int      `json:"cols,omitempty"`
	Rows  int      `json:"rows,omitempty"`
	// These three are as in [TabOpenParams].
	Activate *bool             `json:"activate,omitempty"`
	Command  string            `json:"command,omitempty"`
	Env      map[string]string `json:"env,omitempty"`
}

type PaneSwapParams struct {
	TabID  ID `json:"tab_id"`
	WithID ID `json:"with_tab_id"`
}

type PaneZoomParams struct {
	ProjectID ID   `json:"project_id"`
	Zoomed    bool `json:"zoomed"`
}

// PaneRatioParams names the split that separates the panes of two tabs.
type PaneRatioParams struct {
	TabID  ID      `json:"tab_id"`
	WithID ID      `json:"with_tab_id"`
	Ratio  float64 `json:"ratio"`
}

type PaneSideParams struct {
	TabID ID   `json:"tab_id"`
	Side  Side `json:"side"`
}

type PaneResizeParams struct {
	PaneSideParams
	// Cells is 2 if absent.
	Cells int `json:"cells,omitempty"`
}

type PaneParams struct {
	// With neither, it is the active pane.
	PaneID ID `json:"pane_id,omitempty"`
	TabID  ID `json:"tab_id,omitempty"`
}

type PanePlace struct {
	ID        ID `json:"id"`
	ProjectID ID `json:"project_id"`
	// TabID is the tab that shows.
	TabID  ID   `json:"tab_id"`
	TabIDs []ID `json:"tab_ids"`
	// InFront says that its project is the active one, and Alone that this has no other pane.
	InFront bool `json:"in_front"`
	Alone   bool `json:"alone"`
	// Drawer says that it is the orchestrator's.
	Drawer bool `json:"drawer,omitempty"`
}

// Frames are the panes that show, as the window used last would lay them out.
type Frames struct {
	Container Rect        `json:"container"`
	Frames    []PaneFrame `json:"frames"`
}

type PaneFrame struct {
	PaneID ID   `json:"pane_id"`
	Frame  Rect `json:"frame"`
	// Terminal is the frame less its bar of tabs.
	Terminal Rect `json:"terminal"`
}

// Rect is in cells, from the top left.
type Rect struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}
