package adapter

import (
	"strings"

	"roost/internal/agent"
)

func claude(event string, p payload) *agent.Report {
	if p.borrowed() {
		return nil
	}
	report := shared(event)
	switch event {
	case "sessionstart":
		report = start(p.text("source"), p.startFacts())
	case "promptsubmit":
		report = shared("userpromptsubmit")
	case "permissionrequest":
		report = askForTool(p.text("tool_name"))
	case "notification":
		kind := p.text("notification_type")
		if kind == "" && strings.Contains(p.text("message"), "permission") {
			kind = "permission_prompt"
		}
		report = notice(kind, p, "Claude needs input")
		if kind == "agent_needs_input" || kind == "elicitation_dialog" {
			report.Lifecycle, report.Severity = agent.Waiting, agent.SeverityWarn
		}
	case "stop":
		// Absent lists count as empty, or the last turn's counts would stand.
		report = stop(append(list{}, field[list](p, "background_tasks")...), append(list{}, field[list](p, "session_crons")...))
	case "stopfailure":
		report = failure(p.text("error"), p.text("error_details"))
	}
	return ofMainAgent(report, p)
}

func (p payload) startFacts() metadata {
	return metadata{"model": p.text("model"), "source": p.text("source"), "session_title": p.text("session_title")}
}
