// Package adapter turns the payloads of agents' hooks into reports. It has no I/O.
package adapter

import (
	"cmp"
	"encoding/json"
	"strings"

	"roost/internal/agent"
)

// MaxPayloadBytes is the size of the largest payload that is read.
const MaxPayloadBytes = 1 << 20

// maxTextBytes bounds what is taken from a payload, so that no report is too large to accept.
const maxTextBytes = 2048

// Translate returns the report for one of source's hooks, if it calls for one.
// An empty event is taken from the payload.
func Translate(source, event string, data []byte) (agent.Report, bool) {
	var p payload
	if json.Unmarshal(data, &p) != nil || p == nil {
		return agent.Report{}, false
	}
	event = canonical(cmp.Or(event, p.text("hook_event_name"), p.text("hookEventName"), p.notifyType(source)))
	var report *agent.Report
	switch source {
	case agent.SourceClaude:
		report = claude(event, p)
	case agent.SourceCodex:
		report = codex(event, p)
	case agent.SourceGrok:
		report = grok(event, p)
	case agent.SourceCursor:
		report = cursor(event, p)
	case agent.SourceOpenCode:
		report = opencode(event, p)
	}
	session := p.sessionID(source)
	if report == nil || report.Action == agent.Claim && session == "" {
		return agent.Report{}, false
	}
	report.Source, report.SessionID = source, session
	if source == agent.SourceClaude {
		report.Transcript = clip(p.text("transcript_path"))
	}
	if report.Lifecycle == agent.Finished {
		report.Reply = clip(strings.TrimSpace(p.text("last_assistant_message")))
	}
	if tool := p.text("tool_name"); tool != "" && report.Metadata == nil {
		report.Metadata = metadata{"tool": clip(tool)}
	}
	if report.Attention == agent.AttentionSet {
		report.Title = clip(cmp.Or(report.Title, agent.DisplayName(source)))
	}
	report.Body, report.Detail = clip(report.Body), clip(report.Detail)
	return *report, true
}

// canonical spells an event's name without case or separators.
func canonical(event string) string {
	return strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return -1
		}
		return r
	}, strings.ToLower(event))
}

func clip(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxTextBytes)], "")
}
