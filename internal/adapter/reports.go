package adapter

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"

	"roost/internal/agent"
)

type metadata = map[string]string

func start(detail string, facts metadata) *agent.Report {
	maps.DeleteFunc(facts, func(_, value string) bool { return value == "" || len(value) > maxTextBytes })
	return &agent.Report{Action: agent.Claim, Lifecycle: agent.Inactive, Detail: cmp.Or(detail, "session_start"), Metadata: facts}
}

func end() *agent.Report {
	return &agent.Report{Action: agent.Release, Lifecycle: agent.Inactive, Attention: agent.AttentionClear}
}

func step(detail string) *agent.Report {
	return &agent.Report{Action: agent.Preserve, Lifecycle: agent.Working, Detail: detail}
}

// quiet is a change that the person made, and so need not hear of.
func quiet(lifecycle agent.Lifecycle, detail string) *agent.Report {
	return &agent.Report{Action: agent.Preserve, Lifecycle: lifecycle, Attention: agent.AttentionClear, Detail: detail}
}

func banner(lifecycle agent.Lifecycle, severity agent.Severity, detail, body string) *agent.Report {
	return &agent.Report{
		Action: agent.Preserve, Lifecycle: lifecycle, Attention: agent.AttentionSet, Severity: severity, Detail: detail, Body: body,
	}
}

func ask(detail, body string) *agent.Report {
	return banner(agent.Waiting, agent.SeverityWarn, detail, body)
}

func askForTool(tool string) *agent.Report {
	if tool == "" {
		return ask("permission_request", "Needs permission to use a tool")
	}
	return ask("permission_request", "Needs permission to use `"+tool+"`")
}

func done(detail string) *agent.Report {
	return banner(agent.Finished, agent.SeverityInfo, detail, agent.TurnComplete)
}

// doneOnce is done for an event that repeats.
func doneOnce(detail string) *agent.Report {
	report := done(detail)
	report.LifecycleIf = []agent.Lifecycle{agent.Working, agent.Waiting}
	return report
}

func failure(name, text string) *agent.Report {
	name = cmp.Or(name, "unknown")
	return banner(agent.Failed, agent.SeverityError, name, cmp.Or(text, "Stopped: "+name))
}

// stop ends a turn, unless it has left tasks running.
func stop(tasks, crons list) *agent.Report {
	report := done("stop")
	if n := len(tasks); n > 0 {
		report = banner(agent.Working, agent.SeverityInfo, fmt.Sprint("background_tasks:", n), fmt.Sprintf("Waiting on %d background task", n))
		if n > 1 {
			report.Body += "s"
		}
	}
	report.Metadata = metadata{}
	for key, entries := range map[string]list{agent.MetadataBackgroundTasks: tasks, "session_crons": crons} {
		if entries != nil {
			report.Metadata[key] = strconv.Itoa(len(entries))
		}
	}
	return report
}

// notice is a Notification event. Those that trail another event are guarded against a second banner.
func notice(kind string, p payload, fallback string) *agent.Report {
	report := banner("", agent.SeverityInfo, cmp.Or(kind, "notification"), cmp.Or(p.text("message"), fallback))
	report.Title = p.text("title")
	switch kind {
	case "permission_prompt":
		report.Lifecycle, report.Severity = agent.Waiting, agent.SeverityWarn
		report.LifecycleIf = []agent.Lifecycle{agent.Working, agent.Inactive}
	case "idle_prompt":
		report.Lifecycle, report.LifecycleIf = agent.Finished, []agent.Lifecycle{agent.Working}
	}
	return report
}

// shared translates the events that several agents have taken over from Claude Code.
func shared(event string) *agent.Report {
	switch event {
	case "userpromptsubmit":
		return quiet(agent.Working, "user_prompt_submit")
	case "pretooluse":
		return step("pre_tool_use")
	case "posttooluse":
		return step("post_tool_use")
	case "posttoolusefailure":
		return step("post_tool_use_failure")
	case "permissiondenied":
		return step("permission_denied")
	case "sessionend":
		return end()
	}
	return nil
}

// ofMainAgent cuts a subagent's report down to its banner: it says nothing of the tab's turn.
func ofMainAgent(report *agent.Report, p payload) *agent.Report {
	if report == nil || p["agent_id"] == nil || string(p["agent_id"]) == "null" {
		return report
	}
	if report.Attention != agent.AttentionSet {
		return nil
	}
	report.Lifecycle, report.LifecycleIf, report.Detail, report.Metadata = "", nil, "", nil
	return report
}
