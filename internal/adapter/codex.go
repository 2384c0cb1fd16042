package adapter

import "roost/internal/agent"

func codex(event string, p *payload) *agent.Report {
	if p.borrowed() {
		return nil
	}
	report := shared(event)
	switch event {
	case "sessionstart":
		report = start(p.Source, metadata{"model": p.Model, "permission_mode": p.PermissionMode})
	case "permissionrequest":
		report = askForTool(p.ToolName)
	case "stop":
		report = done("stop")
	case "interrupt":
		report = quiet(agent.Finished, "interrupt")
	}
	return ofMainAgent(report, p)
}
