package wire

// OrchestratorStart returns the orchestrator's tab, and starts it if it is not
// running. Only a window may call it. Closing the tab ends the orchestrator.
var OrchestratorStart = Op[OrchestratorParams, TabParams]{"orchestrator.start"}

type OrchestratorParams struct {
	Cols int `json:"cols,omitempty"`
	Rows int `json:"rows,omitempty"`
}
