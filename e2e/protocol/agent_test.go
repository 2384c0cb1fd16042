package protocol_test

import (
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

func (s session) claim(source, detail string) wire.TabAgentReportParams {
	return wire.TabAgentReportParams{TabID: s.tab, Report: agent.Report{Source: source, Action: agent.Claim, Lifecycle: agent.Working, Detail: detail}}
}

func (s session) report(r agent.Report) wire.TabAgentReportResult {
	s.T.Helper()
	return roosttest.Must(s.Conn, wire.TabAgentReport, wire.TabAgentReportParams{TabID: s.tab, Report: r})
}

func (s session) expectState(state agent.State, lifecycle agent.Lifecycle, owner string) {
	s.T.Helper()
	tab, source := s.Tab(s.tab), ""
	if tab.Ownership != nil {
		source = tab.Ownership.Source
	}
	roosttest.Equal(s.T, "state, agent_state, lifecycle, owner and hook_active",
		[]any{tab.State, tab.AgentState, tab.Lifecycle, source, tab.HookActive}, []any{state, state, lifecycle, owner, owner != ""})
}

func TestReportsClaimUpdateAndReleaseATab(t *testing.T) {
	s := start(t)
	s.report(agent.Report{Source: "bot", SessionID: "1", Action: agent.Claim, Lifecycle: agent.Working, Detail: "busy", Metadata: map[string]string{"bot.a": "1"}})
	s.expect("tab.state_changed", "hook_active.changed", "agent_report.changed", "inbox.changed")
	s.expectState(agent.StateRunning, agent.Working, "bot")

	update := agent.Report{
		Source: "bot", SessionID: "1", Action: agent.Preserve, Lifecycle: agent.Failed, LifecycleIf: []agent.Lifecycle{agent.Waiting},
		Attention: agent.AttentionSet, Title: "t", Body: "b", Metadata: map[string]string{"bot.b": "2"},
	}
	guarded := s.report(update)
	s.expect("agent_report.changed")
	s.expectState(agent.StateRunning, agent.Working, "bot")
	owner := guarded.Tab.Ownership
	roosttest.Equal(t, "a report whose guard fails", []any{guarded.Accepted, owner.Detail, owner.Metadata}, []any{true, "busy", map[string]string{"bot.a": "1", "bot.b": "2"}})

	update.LifecycleIf = []agent.Lifecycle{agent.Working}
	s.report(update)
	s.expect("tab.state_changed", "agent_report.changed", "tab.notification", "notification.fired", "inbox.changed")
	s.expectState(agent.StateNeedsInput, agent.Failed, "bot")

	s.report(agent.Report{Source: "bot", SessionID: "1", Action: agent.Release, LifecycleIf: update.LifecycleIf, Attention: agent.AttentionClear})
	s.expect("tab.state_changed", "hook_active.changed", "agent_report.changed", "tab.notification", "inbox.changed")
	s.expectState(agent.StateNone, agent.Inactive, "")
}

func TestReportsFromOthersAreDroppedAndCounted(t *testing.T) {
	s := start(t)
	s.Feed(s.tab, osc("133;C"))
	roosttest.Must(s.Conn, wire.TabAgentReport, s.claim("bot", ""))
	s.news()
	for i, c := range []struct {
		report agent.Report
		reason string
	}{
		{agent.Report{Source: "bot", SessionID: "other", Action: agent.Preserve, Lifecycle: agent.Finished}, "not_owner"},
		{agent.Report{Source: "other", Action: agent.Release}, "not_owner"},
		{agent.Report{Source: "other", Action: agent.Claim}, "nested_claim"},
	} {
		result := s.report(c.report)
		dropped := result.Tab.DroppedReports
		roosttest.Equal(t, "accepted, count and reason", []any{result.Accepted, dropped.Count, dropped.Last.Reason}, []any{false, i + 1, c.reason})
	}
	s.expect()
	s.expectState(agent.StateRunning, agent.Working, "bot")
}

func TestBadReportsAreRefused(t *testing.T) {
	s := start(t)
	for _, r := range []agent.Report{
		{Action: agent.Claim},
		{Source: "bot", Action: "seize"},
		{Source: "bot", Action: agent.Claim, Lifecycle: "napping"},
		{Source: "bot", Action: agent.Claim, LifecycleIf: []agent.Lifecycle{"napping"}},
		{Source: "bot", Action: agent.Claim, Severity: "dire"},
		{Source: "bot", Action: agent.Claim, Attention: agent.AttentionSet, Title: "no body"},
	} {
		refused(s.Conn, wire.TabAgentReport, wire.TabAgentReportParams{TabID: s.tab, Report: r}, wire.InvalidParam)
	}
	refused(s.Conn, wire.TabSetState, wire.TabSetStateParams{TabID: s.tab, State: "working"}, wire.InvalidParam)
	s.expect()
}

func TestStatesSetByHand(t *testing.T) {
	s := start(t)
	for _, lifecycle := range []agent.Lifecycle{agent.Working, agent.Waiting, agent.Finished} {
		roosttest.Must(s.Conn, wire.TabSetState, wire.TabSetStateParams{TabID: s.tab, State: lifecycle.State()})
		s.expectState(lifecycle.State(), lifecycle, "manual")
	}
	roosttest.Must(s.Conn, wire.TabSetHookActive, wire.TabSetHookActiveParams{TabID: s.tab, Active: true})
	s.expectState(agent.StateIdle, agent.Finished, "legacy")
	roosttest.Must(s.Conn, wire.TabSetHookActive, wire.TabSetHookActiveParams{TabID: s.tab})
	s.expectState(agent.StateNone, agent.Inactive, "")
	roosttest.Must(s.Conn, wire.TabAgentReport, s.claim("bot", ""))
	roosttest.Must(s.Conn, wire.TabSetState, wire.TabSetStateParams{TabID: s.tab, State: agent.StateNone})
	s.expectState(agent.StateNone, agent.Inactive, "")
}

func TestAPromptEndsTheTurnOfAKilledAgent(t *testing.T) {
	s := start(t)
	s.Feed(s.tab, osc("133;C"))
	s.expect("command.started", "tab.state_changed", "agent_report.changed")
	s.expectState(agent.StateRunning, agent.Inactive, "")
	s.Feed(s.tab, osc("133;C")+osc("133;P"))
	s.expect()
	for _, mark := range []string{"A", "B", "D;0"} {
		roosttest.Must(s.Conn, wire.TabAgentReport, s.claim("bot", ""))
		s.Feed(s.tab, osc("133;"+mark))
		s.expectState(agent.StateNone, agent.Inactive, "bot")
		roosttest.Equal(t, "the shell", s.Tab(s.tab).Shell, agent.ShellAtPrompt)
	}
}

func TestAProgramsOwnStatusDecidesTheLifecycle(t *testing.T) {
	s := start(t)
	for _, step := range []struct {
		status    string
		lifecycle agent.Lifecycle
		banners   int
	}{
		{"state=idle:app=claude-code", agent.Inactive, 0},
		{"state=working", agent.Working, 0},
		{"state=blocked:id=sub", agent.Waiting, 1},
		{"state=done:id=sub", agent.Working, 0},
		{"state=done", agent.Finished, 1},
		{"state=done", agent.Finished, 0},
		{"state=error", agent.Failed, 1},
	} {
		s.Feed(s.tab, osc("7501;"+step.status))
		s.expectState(step.lifecycle.State(), step.lifecycle, "claude")
		roosttest.Equal(t, "banners for "+step.status, len(roosttest.Matching(wire.NotificationFired, s.news())), step.banners)
	}
	s.report(agent.Report{Source: "claude", Action: agent.Preserve, Lifecycle: agent.Working})
	s.expectState(agent.StateNeedsInput, agent.Failed, "claude")
	s.Feed(s.tab, osc("7501;state=clear"))
	s.expectState(agent.StateNone, agent.Inactive, "")
}

func TestNotificationsAreClearedByGenerationOrFocus(t *testing.T) {
	s := start(t)
	cleared := func(generation *uint64) bool {
		return roosttest.Must(s.Conn, wire.TabClearNotification, wire.TabClearNotificationParams{TabID: s.tab, Generation: generation}).Cleared
	}
	s.notify("one")
	s.notify("two")
	roosttest.Equal(t, "clearing 1, 2 and none", []bool{cleared(new(uint64(1))), cleared(new(uint64(2))), cleared(nil)}, []bool{false, true, false})
	s.notify("three")
	s.news()
	s.focus(s.tab)
	roosttest.Equal(t, "focusing the active tab", roosttest.Matching(wire.TabNotification, s.expect("tab.notification")), []wire.PendingChange{{TabID: s.tab}})
}

func TestAProgramsNotificationsGiveWayToItsAgent(t *testing.T) {
	s := start(t)
	s.Feed(s.tab, osc("9;built")+osc("9;4;1;50")+osc("9;12")+osc("777;notify;title;the;body"))
	roosttest.Must(s.Conn, wire.TabAgentReport, s.claim("bot", ""))
	s.Feed(s.tab, osc("9;dropped"))
	s.notify("structured")
	roosttest.Equal(t, "notifications", roosttest.Matching(wire.NotificationFired, s.news()), []wire.Notification{
		{TabID: s.tab, Title: "built", Generation: 1},
		{TabID: s.tab, Title: "title", Body: "the;body", Generation: 2},
		{TabID: s.tab, Title: "structured", Body: "body", Generation: 3},
	})
}
