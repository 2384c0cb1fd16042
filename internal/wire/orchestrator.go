package wire

// OrchestratorStart returns the orchestrator's tab, and starts it if it is not
// running. Only a window may call it. Closing the tab ends the orchestrator.
var OrchestratorStart = Op[OrchestratorParams, TabParams]{"orchestrator.start"}

// OrchestratorGet says whether it is running, and where.
var OrchestratorGet = Op[Empty, Orchestrator]{"orchestrator.get"}

type Orchestrator struct {
	Running bool `json:"running"`
	PaneID  *ID  `json:"pane_id"`
	TabID   *ID  `json:"tab_id"`
}

type OrchestratorParams struct {
	Cols int `json:"cols,omitempty"`
	Rows int `json:"rows,omitempty"`
}
