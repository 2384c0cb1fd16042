package adapter

import (
	"cmp"

	"roost/internal/agent"
)

func cursor(event string, p payload) *agent.Report {
	version := p.text("cursor_version")
	if version == "" {
		return nil
	}
	switch event {
	case "sessionstart":
		return start("", metadata{"model": p.text("model"), "cursor_version": version})
	case "beforesubmitprompt":
		return quiet(agent.Working, "before_submit_prompt")
	case "afteragentresponse":
		return step("after_agent_response")
	case "stop":
		// Esc sends "aborted" and then "error", so no status can be taken for a failure.
		report := doneOnce(cmp.Or(p.text("status"), "stop"))
		if report.Detail == "aborted" {
			return quiet(agent.Finished, report.Detail)
		}
		return report
	}
	return shared(event)
}
