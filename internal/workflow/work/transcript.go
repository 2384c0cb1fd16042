package work

import (
	"cmp"
	"strings"

	"roost/internal/agent"
	"roost/internal/wire"
	"roost/internal/workflow/model"
	"roost/internal/workflow/runs"
)

func (t *turn) hasTranscript() bool { return t.Agent == agent.SourceClaude }

// account returns the agent's last reply, and what it has spent since the last call.
func (t *turn) account(calls *wire.Client) (reply string, cost runs.Cost, err error) {
	if !t.hasTranscript() {
		screen, err := wire.TabDump.Call(calls, wire.TabDumpParams{TabID: t.seat.Tab})
		return strings.TrimSpace(strings.Join(screen.RowsText, "\n")), cost, err
	}
	usage, err := wire.AgentUsage.Call(calls, wire.Conversation{TabID: t.seat.Tab})
	if wire.CodeOf(err) != "" && t.seat.Conversation != "" {
		usage, err = wire.AgentUsage.Call(calls, wire.Conversation{SessionID: t.seat.Conversation}) // it has exited
	}
	if err != nil {
		return "", cost, unlessRefused(err)
	}
	if usage.SessionID != t.seat.Conversation {
		t.seat.Conversation, t.seat.Billed = usage.SessionID, runs.Cost{}
	}
	billed, output := t.seat.Billed, usage.Tokens.Output+usage.SubagentTokens.Output
	input := usage.Tokens.Total() + usage.SubagentTokens.Total() - output
	if input+output > billed.Tokens() {
		usd := *cmp.Or(usage.Cost, new(0.0))
		cost = bill(t.billing(), max(0, usd-billed.TotalUSD), input-billed.InputTokens, output-billed.OutputTokens)
		cost.Unpriced = len(usage.Unpriced) > 0
		t.seat.Billed.Add(cost)
	}
	if len(usage.Unpriced) > 0 && t.job.CappedInUSD {
		err = Unpriced(usage.Unpriced[0])
	}
	return usage.Reply, cost, err
}

// billing goes by the key, which Claude Code uses if it has one.
func (t *turn) billing() model.Billing {
	if _, err := t.site.Backend(model.Metered); err == nil {
		return model.Metered
	}
	return model.Subscription
}

// timeline is empty for an agent that has no transcript, or none yet.
func (t *turn) timeline() (timeline wire.Timeline, err error) {
	if t.hasTranscript() {
		timeline, err = wire.AgentTimeline.Call(t.tab.calls, wire.TimelineParams{Conversation: wire.Conversation{TabID: t.seat.Tab}, Turns: new(1)})
	}
	return timeline, unlessRefused(err)
}

func unlessRefused(err error) error {
	if wire.CodeOf(err) != "" {
		return nil
	}
	return err
}
