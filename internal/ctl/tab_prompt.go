package ctl

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"roost/internal/agent"
	"roost/internal/wire"
)

// readySlice is how long one call waits for the agent. It is short, so that a
// prompt is not sent long after its sender was interrupted.
const readySlice = 1500 * time.Millisecond

// turn is a prompt and the wait for what it starts.
type turn struct {
	text              string
	until             []agent.State
	timeout, activity time.Duration
	noTimeout         bool

	end time.Time
	// awaiting says what a timeout interrupts.
	awaiting string
}

type turnResult struct {
	TabID          wire.ID `json:"tab_id"`
	StartedAfterMS *int64  `json:"started_after_ms"`
	Settled        struct {
		State agent.State `json:"state"`
	} `json:"settled"`
	AfterMS int64 `json:"after_ms"`
}

func (a *app) tabPrompt() *cobra.Command {
	t := turn{activity: 5 * time.Second}
	cmd := a.tabVerb("prompt TEXT", "Submit a prompt to a tab's agent, and wait for the turn that it starts", func(cmd *cobra.Command, tab wire.ID) error {
		t.text = cmd.Flags().Arg(0)
		if t.noTimeout {
			t.timeout = forever
		}
		if t.timeout == 0 || t.activity == 0 {
			return badArguments(cmd, "--timeout and --activity-timeout must be above 0")
		}
		t.end = a.started.Add(t.timeout)
		if len(t.until) == 0 {
			t.until = []agent.State{agent.StateIdle, agent.StateNeedsInput}
		}
		t.awaiting = "to answer"
		result, err := t.run(a, tab)
		if _, late := errors.AsType[overdue](err); late || errors.Is(err, errOutOfTime) {
			return fail(codeTimeout, "timed out after %gs waiting for tab %s %s", t.timeout.Seconds(), tab, t.awaiting)
		} else if err != nil {
			return err
		}
		return show(a, result, describeTurn)
	})
	cmd.Args = cobra.ExactArgs(1)
	cmd.Example = "  roostctl tab prompt --tab 3 --timeout 600 'Summarize the failing tests.'"
	flags := cmd.Flags()
	flags.Var(seconds(&t.timeout), "timeout", "give up after this long")
	flags.BoolVar(&t.noTimeout, "no-timeout", false, "never give up")
	flags.Var(seconds(&t.activity), "activity-timeout", "how long the agent may take to start working (default 5)")
	flags.Var(anyOf(&t.until, agent.States...), "until", "a state that ends the wait; repeats (default idle and needs_input)")
	requireOneOf(cmd, "timeout", "no-timeout")
	return cmd
}

func describeTurn(out *plain, r turnResult) {
	start := "was already running"
	if r.StartedAfterMS != nil {
		start = fmt.Sprintf("started after %dms", *r.StartedAfterMS)
	}
	out.line("prompted: tab %s %s, %s after %dms", r.TabID, start, r.Settled.State, r.AfterMS)
}

func (t *turn) run(a *app, tab wire.ID) (result turnResult, err error) {
	source, identity, err := a.eventSource(callDeadline(t.end, t.noTimeout))
	if err != nil {
		return result, err
	}
	if identity.LocalSessionSocket == "" && !slices.Contains(identity.Ops, wire.EventsSubscribe.Name) {
		return result, fail(codeUnsupported, "this Roost has no event stream; use `roostctl tab send` and `roostctl tab dump`")
	}
	watch, err := watchTab(source, tab)
	if err != nil {
		return result, err
	}
	sent, err := t.submit(watch)
	if err != nil {
		return result, err
	}
	entered := time.Now()

	// What happened while the agent was getting ready is not this prompt's doing.
	watch.revision, watch.state, watch.pending = sent.Revision, sent.State, nil
	t.awaiting = "to reach running"
	if watch.state != agent.StateRunning {
		gate := entered.Add(min(t.activity, t.end.Sub(entered)))
		err = watch.await(gate, func() bool {
			// An agent that reports as it draws can go from the start of a quick turn straight to its end.
			skipped := sent.Agent != "" && watch.state != sent.State && watch.state != agent.StateNone
			return watch.state == agent.StateRunning || skipped
		})
		if errors.Is(err, errOutOfTime) && entered.Add(t.activity).Before(t.end) {
			err = fail(codeStalled, "the prompt was written, but tab %s did not reach running within %gs", tab, t.activity.Seconds())
		}
		result.StartedAfterMS = new(time.Since(entered).Milliseconds())
	}
	if err != nil {
		return result, err
	}
	t.awaiting = "to reach " + strings.ReplaceAll(strings.Trim(fmt.Sprint(t.until), "[]"), " ", " or ")
	err = watch.await(t.end, func() bool { return slices.Contains(t.until, watch.state) })
	result.TabID, result.Settled.State, result.AfterMS = tab, watch.state, time.Since(entered).Milliseconds()
	return result, err
}

func callDeadline(end time.Time, noTimeout bool) time.Time {
	if noTimeout {
		return time.Time{}
	}
	return end
}

// submit asks again only after the answer that nothing was written.
func (t *turn) submit(watch *tabWatch) (wire.TabPromptResult, error) {
	for {
		wait := max(0, min(readySlice, time.Until(t.end)))
		sent, err := wire.TabPrompt.Call(watch.calls, wire.TabPromptParams{TabID: watch.tab, Text: t.text, WaitMS: new(uint32(wait.Milliseconds()))})
		switch wire.CodeOf(err) {
		case wire.UnknownOp:
			return sent, fail(codeUnsupported, "this session does not serve tab.prompt; `roostctl session upgrade` moves it to this version")
		case wire.NotReady:
			t.awaiting = "to take input (" + classify(err).Message + ")"
		default:
			return sent, err
		}
		// The server drops a stream that nobody reads.
		if err := watch.await(time.Now().Add(watchRetryPause), func() bool { return false }); !errors.Is(err, errOutOfTime) || !time.Now().Before(t.end) {
			return sent, err
		}
	}
}

// await follows the tab until the condition holds.
func (w *tabWatch) await(end time.Time, holds func() bool) error {
	for !holds() {
		if w.gone {
			return wire.Errorf(wire.NotFound, "tab %s has closed", w.tab)
		} else if !time.Now().Before(end) {
			return errOutOfTime
		}
		if err := w.advance(end); err != nil {
			return err
		}
	}
	return nil
}
