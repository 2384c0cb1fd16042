package adapter

import "roost/internal/agent"

func codex(event string, p payload) *agent.Report {
	if p.borrowed() {
		return nil
	}
	report := shared(event)
	switch event {
	case "sessionstart":
		report = start(p.text("source"), metadata{"model": p.text("model"), "permission_mode": p.text("permission_mode")})
	case "permissionrequest":
		report = askForTool(p.text("tool_name"))
	case "stop", "agentturncomplete":
		report = done("stop")
	case "interrupt":
		report = quiet(agent.Finished, "interrupt")
	}
	return ofMainAgent(report, p)
}
