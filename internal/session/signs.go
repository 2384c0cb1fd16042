package session

import (
	"reflect"
	"time"

	"roost/internal/agent"
	"roost/internal/known"
	"roost/internal/sys"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// join folds a sign into a tab's record, and sets up what its agent then needs.
func (tx *tx) join(tab *workspace.Tab, sign agent.Sign) agent.Outcome {
	before, budget := tab.Agent.Conversation, tab.Agent.Budget
	_, isReport := sign.(agent.Hook)
	outcome := tx.changeAgent(tab, isReport, func(r *agent.Record) agent.Outcome { return r.Join(sign, tx.now) })
	if !reflect.DeepEqual(before, tab.Agent.Conversation) {
		tx.mustSave, tx.byProgram = true, true
	}
	tx.followProcess(tab)
	tx.followBudget(tab, budget)
	return outcome
}

func (s *Session) joinSign(id wire.ID, sign agent.Sign) {
	_ = s.commitTab(id, func(tx *tx, tab *workspace.Tab) error { // the tab may be closing
		tx.join(tab, sign)
		return nil
	})
}

// justTyped reports whether what the tab's program does now may be the result of input.
func (t *liveTab) justTyped() bool { return time.Since(t.LastInput()) < shutdownLead }

// traceHook works out whose a report is, and so which tab it is for.
func (s *Session) traceHook(c *call, id wire.ID, report agent.Report) (wire.ID, agent.Hook) {
	hook := agent.Hook{Report: report}
	if !agent.HasAdapter(report.Source) {
		return id, hook
	}
	live, record := s.agentOf(id)
	root := 0
	if live != nil {
		root = live.program.PID
	}
	depth := 0 // an agent outside the tab matters only as a rival or as the daemon
	if record.Process.Named || report.Source == agent.SourceCodex {
		depth = known.HookDepth
	}
	ancestry, inTab := sys.Ancestry(c.callerPID(), root, depth)
	if len(ancestry) == 0 {
		return id, hook
	}
	role, sender := s.knownAgents().Sender(report.Source, ancestry, inTab)
	taken := func() bool { return record.Process.Named && running(record.Process.Identity) }
	switch role {
	case known.NoAgent:
	case known.Shared:
		if tab, process := s.daemonsClient(report); tab != 0 {
			process.Daemon = sender.Identity
			id, hook.From = tab, process
		} else {
			hook.Refusal = agent.NotOwner
		}
	case known.Outside:
		if taken() {
			hook.Refusal = agent.NotOwner
		}
	case known.Own:
		inBackground := sender.Identity != record.Process.Identity && sender.Group != live.Foreground()
		if !inBackground || !taken() {
			hook.From, hook.From.Dir = sender, sys.Cwd(sender.PID)
			break
		}
		fallthrough
	case known.Nested:
		hook.Refusal = agent.NotOwner
		if report.Action == agent.Claim {
			hook.Refusal = agent.NestedClaim
		}
	}
	return id, hook
}

// daemonsClient finds the Codex that a hook from the shared daemon is about: the
// one that has its conversation, or else the only one whose turn has had no hook.
func (s *Session) daemonsClient(report agent.Report) (id wire.ID, process agent.Process) {
	s.mu.Lock()
	defer s.mu.Unlock()
	candidates := 0
	for _, tab := range s.ws.Tabs {
		switch p := tab.Agent.Process; {
		case p.Source != report.Source:
		case p.SessionID == report.SessionID:
			return tab.ID, p
		case report.Action == agent.Claim && tab.Agent.Lifecycle == agent.Working && !p.TurnHooked:
			id, process = tab.ID, p
			candidates++
		}
	}
	if candidates != 1 {
		return 0, agent.Process{}
	}
	return id, process
}
