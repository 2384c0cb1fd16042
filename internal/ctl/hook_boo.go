package ctl

import (
	"encoding/json"
	"errors"
	"os"
	"time"

	"roost/internal/adapter"
	"roost/internal/agent"
	"roost/internal/wire"
)

const (
	// booHookVerb is what the launcher boo-claude-hook runs. It is no verb for people.
	booHookVerb = "boo-hook"
	// reporterKey, in an owner's metadata, says that the launcher claimed the tab.
	reporterKey = "reporter"
)

// sendBooHook is sendHook for an agent that reports only some events, and never its start.
func sendBooHook(args []string) error {
	s := &server{socket: os.Getenv("ROOST_SOCKET"), deadline: time.Now().Add(scaled(hookPatience))}
	source, payload, err := booHookPayload(args, s.deadline)
	if err != nil {
		return err
	}
	report, wanted := adapter.Translate(source, "", payload)
	id, named, err := ownTab()
	if !wanted || !named {
		return err
	}
	list, err := wire.TabList.Call(s, wire.Empty{})
	if err != nil {
		return err
	}
	var owner agent.Owner
	if tab := list.Tab(id); tab != nil && tab.Ownership != nil && tab.Ownership.Source == source {
		owner = *tab.Ownership
	}
	ours := owner.Metadata[reporterKey] == booHookVerb
	if owner.SessionID != "" && !ours {
		return nil // Roost's own hooks are installed too, and tell of the same events
	}
	var place struct{ Cwd string }
	_ = json.Unmarshal(payload, &place) // without one, the inbox shows the tab's
	facts := map[string]string{reporterKey: booHookVerb, "cwd": place.Cwd}
	if (!ours || owner.SessionID != report.SessionID) && report.Action != agent.Release {
		claim := agent.Report{Source: source, SessionID: report.SessionID, Action: agent.Claim, Metadata: facts}
		_, err = wire.TabAgentReport.CallRaw(s, wire.TabAgentReportParams{TabID: id, Report: claim})
	}
	if report.Lifecycle == agent.Waiting {
		report.LifecycleIf = nil // no PermissionRequest has come before it
	}
	_, sendErr := wire.TabAgentReport.CallRaw(s, wire.TabAgentReportParams{TabID: id, Report: report})
	return errors.Join(err, sendErr)
}

// booHookPayload reads Claude Code's event from stdin, or Codex's notify from the last argument.
func booHookPayload(args []string, deadline time.Time) (source string, payload json.RawMessage, err error) {
	if len(args) > 0 && args[0] == agent.SourceCodex {
		return agent.SourceCodex, []byte(args[len(args)-1]), nil
	}
	payload, err = hookPayload(deadline)
	return agent.SourceClaude, payload, err
}
