package wire

// The ops that pick agents' conversations up after a stop or a reboot.
var (
	AgentResume   = Op[AgentResumeParams, AgentResumeResult]{"agent.resume"}
	AgentRelaunch = Op[TabParams, AgentRelaunchResult]{"agent.relaunch"}
)

type AgentResumeParams struct {
	// TabID is 0 for every tab.
	TabID ID `json:"tab_id,omitempty"`
}

type AgentResumeResult struct {
	TabIDs []ID `json:"tab_ids"`
}

// AgentRelaunchResult is the program that the caller is to become.
type AgentRelaunchResult struct {
	Argv []string `json:"argv"`
	Cwd  string   `json:"cwd"`
}
