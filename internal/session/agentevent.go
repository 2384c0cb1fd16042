package session

import (
	"cmp"

	"roost/internal/agent"
	"roost/internal/known"
	"roost/internal/sys"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// eventLifecycle is what the word in an agent.event means, or "" if nothing.
func eventLifecycle(event string) (lifecycle agent.Lifecycle, fallbackMessage string) {
	switch event {
	case "working", "prompt", "tool":
		return agent.Working, ""
	case "needs-input", "permission", "question":
		return agent.Waiting, "Needs your input"
	case "done", "stop":
		return agent.Finished, agent.TurnComplete
	case "error":
		return agent.Failed, "Failed"
	}
	return "", ""
}

func (s *Session) agentEvent(c *call, p wire.AgentEventParams) (result wire.AgentEventResult, err error) {
	if err := checkLength("an agent's name, tool, session or directory", p.Agent, p.Tool, p.SessionID, p.Cwd); err != nil {
		return result, err
	}
	live, err := s.terminal(p.TabID)
	if err != nil {
		return result, err
	}
	sender, _ := sys.Inspect(c.callerPID())
	if p.Event == "end" {
		if job, _ := s.foreground(live); job.Category != known.CategoryShell && job.PID != sender.PID {
			live.formerAgent.Store(int64(live.Foreground()))
		}
	}
	err = s.commitTab(p.TabID, func(tx *tx, tab *workspace.Tab) error {
		if lifecycle, fallback := eventLifecycle(p.Event); lifecycle != "" {
			idleShell := !live.shellStarted.IsZero() && tab.Agent.Shell != agent.ShellForeground
			typed := idleShell || sender.Parent == live.program.PID && tab.Agent.Shell == agent.ShellForeground
			tx.applyEvent(tab, p, lifecycle, fallback, typed)
		} else if p.Event == "end" && tab.Agent.Owned() {
			owner := tab.Agent.Owner
			tx.join(tab, agent.Hook{Report: agent.Report{Source: owner.Source, SessionID: owner.SessionID, Action: agent.Release, Attention: agent.AttentionClear}})
		}
		if state := tx.inboxState(tab); state != "" {
			result.State = &state
		}
		return nil
	})
	return result, err
}

// applyEvent turns an event into a report. One that was typed at the tab's own
// prompt, or sent to an idle shell, has no agent behind it, whose end the next prompt could show.
func (tx *tx) applyEvent(tab *workspace.Tab, p wire.AgentEventParams, lifecycle agent.Lifecycle, fallback string, typed bool) {
	owner := cmp.Or(tab.Agent.Owner, &agent.Owner{Source: agent.SourceClaude})
	source := cmp.Or(p.Agent, owner.Source)
	if source != owner.Source {
		owner = &agent.Owner{}
	}
	report := agent.Report{
		Source: source, SessionID: cmp.Or(p.SessionID, owner.SessionID), Action: agent.Claim, Lifecycle: lifecycle, Detail: p.Event,
		Metadata: map[string]string{},
	}
	if tab.Agent.Owned() && source == owner.Source && report.SessionID == owner.SessionID {
		report.Action = agent.Preserve
	}
	for key, given := range map[string]string{metadataTool: p.Tool, metadataCwd: p.Cwd} {
		if value := cmp.Or(given, owner.Metadata[key]); value != "" {
			report.Metadata[key] = value
		}
	}
	if lifecycle == agent.Working {
		report.Attention, p.Message = agent.AttentionClear, ""
	} else if lifecycle != tab.Agent.Lifecycle {
		report.Attention, report.Title, report.Body = agent.AttentionSet, agent.DisplayName(source), cmp.Or(p.Message, fallback)
	}
	if tx.join(tab, agent.Hook{Report: report}).Accepted && tab.Agent.Lifecycle == lifecycle {
		tab.Agent.Typed, tab.Inbox.Message = typed || tab.Agent.Typed, kept(p.Message)
		tx.renew(tab)
	}
}
