package session

import (
	"roost/internal/agent"
	"roost/internal/known"
	"roost/internal/sys"
)

// agentListens reports whether text typed in a tab would go to an agent. A
// report alone does not show it: its sender may have left the tab to its shell.
func agentListens(record *agent.Record, foreground agent.Process, job []sys.Process) bool {
	reported := record.Driven() && record.Owner.Source != agent.SourceManual
	return foreground.PID != 0 || reported && record.Shell != agent.ShellAtPrompt && !known.BareShell(job)
}
