package work

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"roost/internal/agent"
	"roost/internal/wire"
)

const (
	// billingPause is how often a working agent's spending is read, for the cap.
	billingPause = 250 * time.Millisecond
	// transcriptLag is how long a transcript may trail the end of its turn.
	transcriptLag = 3 * time.Second
	// restPatience is how long an agent that was not seen to work may rest before it starts to.
	restPatience = 10 * time.Second
	// hookLag is how long a hook may trail the agent's own report.
	hookLag = 300 * time.Millisecond
	// escapePause is longer than the time within which a second Esc means "rewind" to Claude Code.
	escapePause = time.Second
)

// begun reports whether the agent has taken up the turn's prompt. It need not
// be seen to work: the turn may be quick, or have passed during a restart.
func (t *turn) begun() bool {
	return t.tab.worked || t.tab.rests() && (t.tab.prompted || t.tab.Ownership.LastEventAt > t.seat.LastEvent)
}

// follow returns when the turn has ended.
func (t *turn) follow(ctx context.Context) error {
	since := time.Now()
	var restsSince time.Time
	for {
		switch tab := t.tab; {
		case tab.closed, tab.Ownership == nil && (tab.claimed || tab.backAtPrompt()):
			return t.gone()
		case tab.Ownership == nil && time.Since(since) > startPatience:
			return fmt.Errorf("%s has not started; see tab %s", t.Agent, t.seat.Tab)
		case t.begun() && tab.rests():
			restsSince = cmp.Or(restsSince, time.Now())
			if over, err := t.over(time.Since(restsSince)); over {
				return err
			}
		default:
			restsSince = time.Time{}
		}
		if err := t.reportSpending(); err != nil {
			return err
		}
		patience := billingPause
		if t.tab.Lifecycle == agent.Waiting {
			patience = 20 * billingPause // only a subagent may be spending
		}
		if err := t.tab.await(ctx, patience); err != nil {
			return err
		}
	}
}

func (t *turn) reportSpending() error {
	if !t.hasTranscript() || t.tab.Ownership == nil {
		return nil
	}
	_, cost, unkept := t.account(t.tab.calls)
	if cost.Tokens() > 0 {
		if err := t.report(cost); err != nil {
			return err
		}
	}
	return unkept
}

// over says whether a turn that has been at rest for so long has ended, and how.
func (t *turn) over(rest time.Duration) (bool, error) {
	sure := t.tab.worked || rest > restPatience
	switch {
	case t.tab.Lifecycle == agent.Failed:
		return sure && rest > hookLag, fmt.Errorf("the agent's turn failed (%s); see tab %s", t.tab.Ownership.Detail, t.seat.Tab)
	case t.tab.interrupted:
		return true, errInterrupted
	case !t.hasTranscript():
		return sure && rest > hookLag, nil
	}
	timeline, err := t.timeline()
	if err != nil {
		return true, err
	}
	if timeline.Prompts > t.seat.Prompts && len(timeline.Turns) > 0 {
		if timeline.Turns[0].Interrupted {
			return true, errInterrupted
		}
		if usage, err := wire.AgentUsage.Call(t.tab.calls, wire.Conversation{TabID: t.seat.Tab}); usage.Replied || err != nil {
			return true, err
		}
	}
	// An early Esc leaves no mark in the transcript.
	return sure && rest > transcriptLag, errInterrupted
}

// interrupt presses Esc until the agent rests. One that is still starting is about to take up its prompt.
func (t *turn) interrupt(ctx context.Context, starting bool) {
	ctx, cancel := context.WithTimeout(ctx, stopPatience)
	defer cancel()
	var pressed time.Time
	for !t.tab.closed && (t.tab.busy() || starting && !t.begun()) {
		if t.tab.busy() && time.Since(pressed) > escapePause {
			pressed = time.Now()
			_, _ = wire.TabWrite.Call(t.tab.calls, wire.TabDataParams{TabID: t.seat.Tab, Data: []byte("\x1b")})
		}
		if t.tab.await(ctx, escapePause/4) != nil {
			return
		}
	}
}
