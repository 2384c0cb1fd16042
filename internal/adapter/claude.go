package adapter

import "roost/internal/agent"

func claude(event string, p *payload) *agent.Report {
	if p.borrowed() {
		return nil
	}
	report := shared(event)
	switch event {
	case "sessionstart":
		report = start(p.Source, p.startFacts())
	case "promptsubmit":
		report = shared("userpromptsubmit")
	case "permissionrequest":
		report = askForTool(p.ToolName)
	case "notification":
		report = notice(p.Notice, p, "Claude needs input")
		if p.Notice == "agent_needs_input" || p.Notice == "elicitation_dialog" {
			report.Lifecycle, report.Severity = agent.Waiting, agent.SeverityWarn
		}
	case "stop":
		// Absent lists count as empty, or the last turn's counts would stand.
		report = stop(append(list{}, p.Tasks...), append(list{}, p.Crons...))
	case "stopfailure":
		report = failure(p.Error.text(), p.ErrorDetails)
	}
	return ofMainAgent(report, p)
}

func (p *payload) startFacts() metadata {
	return metadata{"model": p.Model, "source": p.Source, "session_title": p.SessionTitle}
}
