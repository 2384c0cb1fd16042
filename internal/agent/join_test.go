package agent_test

import (
	"testing"

	"roost/internal/agent"
)

var claude = agent.Process{Identity: agent.Identity{PID: 7}, Source: "claude", Named: true, Command: []string{"claude"}}

func hook(action agent.Action, lifecycle agent.Lifecycle, body string) agent.Hook {
	report := agent.Report{Source: "claude", SessionID: "s", Action: action, Lifecycle: lifecycle, Title: "t", Body: body}
	if body != "" {
		report.Attention = agent.AttentionSet
	}
	return agent.Hook{Report: report, From: claude}
}

func status(state string) agent.ProgramStatus {
	return agent.ProgramStatus("app=claude-code:state=" + state)
}

// join returns the bodies of the notifications that the signs raise.
func join(r *agent.Record, signs ...agent.Sign) (bodies []string) {
	for _, sign := range signs {
		if outcome := r.Join(sign, 1); outcome.Attention == agent.AttentionSet {
			bodies = append(bodies, outcome.Body)
		}
	}
	return bodies
}

func started() *agent.Record {
	r := agent.NewRecord()
	join(&r, agent.ShellMark{Body: "C"}, hook(agent.Claim, agent.Inactive, ""), hook(agent.Preserve, agent.Working, ""))
	return &r
}

func TestOneChangeRaisesOneNotification(t *testing.T) {
	asks, working := hook(agent.Preserve, agent.Waiting, "May I?"), status("working")
	same(t, "hook first", join(started(), working, asks, status("blocked")), []string{"May I?"})
	same(t, "status first", join(started(), working, status("blocked"), asks), []string{"Needs your input"})
	same(t, "before any status", join(started(), asks, status("blocked")), []string{"May I?"})
	same(t, "a stop that another hook overrules", join(started(), working, hook(agent.Preserve, agent.Finished, "Done"),
		hook(agent.Preserve, agent.Working, ""), status("idle")), nil)
}

func TestTheAgentTakesItsTabBackFromAStateSetByHand(t *testing.T) {
	r := started()
	join(r, status("working"))
	r.SetState(agent.StateIdle, 1)
	join(r, hook(agent.Preserve, agent.Working, ""))
	same(t, "the owner after no change", r.Owner.Source, agent.SourceManual)
	join(r, status("blocked"))
	same(t, "the owner after a change", r.Owner.Source+" "+r.Owner.SessionID, "claude s")
}

func TestOnlyASuccessfulExitAfterInputIsPlainlyAQuit(t *testing.T) {
	exit := agent.Exit{PID: claude.PID}
	for mark, want := range map[agent.ShellMark]agent.Stage{
		{Body: "D;0", Typed: true}:   "",
		{Body: "D;0"}:                agent.Ended,
		{Body: "D;129", Typed: true}: agent.Ended,
	} {
		for _, signs := range [][]agent.Sign{{mark, exit}, {exit, mark}} {
			r := started()
			join(r, signs...)
			join(r, agent.ShellMark{Body: "C"}, agent.ShellMark{Body: "D;0", Typed: true}) // some later command
			same(t, "the stage after "+mark.Body, r.Conversation.Stage, want)
			same(t, "owned", r.Owned(), false)
		}
	}
}
