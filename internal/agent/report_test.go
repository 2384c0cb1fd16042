package agent_test

import (
	"testing"

	"roost/internal/agent"
)

func midTurn() agent.Record {
	r := agent.NewRecord()
	r.Mark("C")
	r.Apply(agent.Report{Source: "claude", Action: agent.Claim, Lifecycle: agent.Working}, 1)
	return r
}

func TestDroppedReportsAreCountedAndChangeNothingElse(t *testing.T) {
	r, want := midTurn(), midTurn()
	for i, drop := range []agent.Drop{
		{Source: "codex", Action: agent.Claim, Reason: agent.NestedClaim, At: 2},
		{Source: "claude", SessionID: "other", Action: agent.Release, Reason: agent.NotOwner, At: 3},
	} {
		same(t, "outcome", r.Apply(agent.Report{Source: drop.Source, SessionID: drop.SessionID, Action: drop.Action}, drop.At), agent.Outcome{})
		want.Dropped = &agent.Dropped{Count: i + 1, Last: drop}
		same(t, "record", r, want)
	}
}

func TestFailedGuardSkipsOnlyTheLifecycleAndTheNotification(t *testing.T) {
	r := midTurn()
	report := agent.Report{
		Source: "claude", Action: agent.Preserve, Lifecycle: agent.Waiting, LifecycleIf: []agent.Lifecycle{agent.Finished},
		Attention: agent.AttentionSet, Title: "t", Body: "b", Detail: "idle_prompt",
	}
	same(t, "outcome", r.Apply(report, 2), agent.Outcome{Accepted: true})
	same(t, "lifecycle", r.Lifecycle, agent.Working)
	same(t, "detail", r.Owner.Detail, "idle_prompt")
	report.Action = agent.Release
	r.Apply(report, 3)
	same(t, "owned after a release", r.Owned(), false)
}

func TestStateSetByHandOverridesAnAgent(t *testing.T) {
	for _, state := range agent.States {
		r := midTurn()
		r.SetState(state, 2)
		same(t, "state", r.Lifecycle.State(), state)
		same(t, "owned", r.Owned(), state != agent.StateNone)
	}
}

func TestInvalidReportsAreRefused(t *testing.T) {
	for name, spoil := range map[string]func(*agent.Report){
		"source":       func(p *agent.Report) { p.Source = "" },
		"action":       func(p *agent.Report) { p.Action = "" },
		"lifecycle":    func(p *agent.Report) { p.Lifecycle = "busy" },
		"lifecycle_if": func(p *agent.Report) { p.LifecycleIf = []agent.Lifecycle{""} },
		"no body":      func(p *agent.Report) { p.Attention, p.Title = agent.AttentionSet, "t" },
		"severity":     func(p *agent.Report) { p.Severity = "fatal" },
	} {
		report := agent.Report{Source: "claude", Action: agent.Claim}
		same(t, "a valid report", report.Validate(), nil)
		spoil(&report)
		same(t, name+" is refused", report.Validate() != nil, true)
	}
}
