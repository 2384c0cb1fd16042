package session

import (
	"reflect"

	"roost/internal/agent"
	"roost/internal/wire"
	"roost/internal/words"
	"roost/internal/workspace"
)

const (
	// maxOwnerBytes bounds an owner's record, which reports can only add to.
	maxOwnerBytes = 64 << 10
	// keptMessageBytes is how much of a notification the tab's record keeps.
	keptMessageBytes = 1024
	// keptReplyCharacters is how much of an agent's last reply the inbox shows.
	keptReplyCharacters = 600
)

// changeAgent applies a change to a tab's agent record, with all that follows.
// A report is announced even if it changes nothing.
func (tx *tx) changeAgent(tab *workspace.Tab, isReport bool, change func(*agent.Record) agent.Outcome) agent.Outcome {
	before := tab.Agent
	outcome := change(&tab.Agent)
	if !reflect.DeepEqual(before, tab.Agent) {
		tx.touch(tab)
	}
	tx.noteMessage(tab, before.Lifecycle, outcome)
	was, is := describeAgent(&before), describeAgent(&tab.Agent)
	if isReport || is.Shell != was.Shell || is.Lifecycle != was.Lifecycle {
		tx.stirTab(tab.ID)
	}
	if is.State != was.State {
		tx.emit(wire.TabStateChanged.Event(wire.StateChange{TabID: tab.ID, State: is.State}))
	}
	if is.HookActive != was.HookActive {
		tx.emit(wire.HookActiveChanged.Event(wire.HookActiveChange{TabID: tab.ID, Active: is.HookActive}))
	}
	if isReport && outcome.Accepted || !reflect.DeepEqual(was, is) {
		tx.emit(wire.AgentReportChanged.Event(wire.AgentChange{TabID: tab.ID, AgentView: is}))
	}
	switch outcome.Attention {
	case agent.AttentionSet:
		tx.notify(tab, outcome.Title, outcome.Body)
	case agent.AttentionClear:
		tx.clearPending(tab)
	}
	return outcome
}

func (s *Session) reportAgent(c *call, p wire.TabAgentReportParams) (result wire.TabAgentReportResult, err error) {
	if err := p.Validate(); err != nil {
		return result, wire.Errorf(wire.InvalidParam, "%v", err)
	}
	id, hook := s.traceHook(c, p.TabID, p.Report)
	err = s.commitTab(id, func(tx *tx, tab *workspace.Tab) error {
		if ownerBytes(tab.Agent.Owner, p.Report) > maxOwnerBytes {
			return wire.Errorf(wire.TooLarge, "an agent's source, session, detail and metadata come to at most 64 KiB")
		}
		outcome := tx.join(tab, hook)
		if outcome.Accepted && p.Reply != "" {
			tab.Inbox.Reply = words.Cut(p.Reply, keptReplyCharacters)
			tx.touch(tab)
		}
		result = wire.TabAgentReportResult{Accepted: outcome.Accepted, Tab: tx.describeTab(tab)}
		return nil
	})
	return result, err
}

// ownerBytes is about the size of the owner's record after a report.
func ownerBytes(owner *agent.Owner, report agent.Report) int {
	size := len(report.Source) + len(report.SessionID) + len(report.Detail)
	for key, value := range report.Metadata {
		size += len(key) + len(value)
	}
	if owner != nil && report.Action == agent.Preserve {
		for key, value := range owner.Metadata {
			if _, replaced := report.Metadata[key]; !replaced {
				size += len(key) + len(value)
			}
		}
	}
	return size
}

func (s *Session) setState(_ *call, p wire.TabSetStateParams) (wire.Empty, error) {
	if err := agent.OneOf("state", p.State, agent.States...); err != nil {
		return wire.Empty{}, wire.Errorf(wire.InvalidParam, "%v", err)
	}
	return wire.Empty{}, s.commitTab(p.TabID, func(tx *tx, tab *workspace.Tab) error {
		tx.changeAgent(tab, true, func(r *agent.Record) agent.Outcome {
			r.SetState(p.State, tx.now)
			return agent.Outcome{Accepted: true}
		})
		return nil
	})
}

func (s *Session) setHookActive(c *call, p wire.TabSetHookActiveParams) (wire.Empty, error) {
	report := agent.Report{Source: agent.SourceLegacy, Action: agent.Release}
	if p.Active {
		report.Action = agent.Claim
	}
	_, err := s.reportAgent(c, wire.TabAgentReportParams{TabID: p.TabID, Report: report})
	return wire.Empty{}, err
}

func (s *Session) createNotification(_ *call, p wire.NotificationCreateParams) (wire.Empty, error) {
	return wire.Empty{}, s.commitTab(p.TabID, func(tx *tx, tab *workspace.Tab) error {
		if p.BadgeOnly {
			tx.badge(tab, p.Title, p.Body)
		} else {
			tx.notify(tab, p.Title, p.Body)
		}
		return nil
	})
}

// kept is as much of a message as a tab's record keeps.
func kept(text string) string { return words.Head(text, keptMessageBytes) }

// notify raises a notification, unless the person is looking at the tab.
func (tx *tx) notify(tab *workspace.Tab, title, body string) {
	if tx.inFront(tab.ID) {
		return
	}
	tx.badge(tab, title, body)
	tx.emit(wire.NotificationFired.Event(wire.Notification{TabID: tab.ID, Title: title, Body: body, Generation: tab.Notification.Generation}))
	tx.queueBanner(tab.ID)
}

func (tx *tx) badge(tab *workspace.Tab, title, body string) {
	tab.Notification = workspace.Notification{Pending: true, Generation: tab.Notification.Generation + 1, Title: kept(title), Body: kept(body), At: tx.now}
	tx.touch(tab)
	tx.emit(wire.TabNotification.Event(wire.PendingChange{TabID: tab.ID, HasPending: true}))
}

func (tx *tx) clearPending(tab *workspace.Tab) bool {
	if !tab.Notification.Pending {
		return false
	}
	tab.Notification = workspace.Notification{Generation: tab.Notification.Generation}
	tx.touch(tab)
	tx.emit(wire.TabNotification.Event(wire.PendingChange{TabID: tab.ID}))
	return true
}

func (s *Session) clearNotification(_ *call, p wire.TabClearNotificationParams) (result wire.TabClearNotificationResult, err error) {
	err = s.commitTab(p.TabID, func(tx *tx, tab *workspace.Tab) error {
		result.Cleared = (p.Generation == nil || *p.Generation == tab.Notification.Generation) && tx.clearPending(tab)
		return nil
	})
	return result, err
}
