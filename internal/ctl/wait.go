package ctl

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"roost/internal/agent"
	"roost/internal/wire"
)

// conditions is what a wait asks for. Each is null unless its flag was given.
type conditions struct {
	State *agent.State `json:"state"`
	Text  *string      `json:"text"`
	Gone  *bool        `json:"gone"`
}

type waitOptions struct {
	tab        wire.ID
	tabNamed   bool
	want       conditions
	timeout    time.Duration
	noTimeout  bool
	intervalMS int
}

type waitResult struct {
	TabID     wire.ID    `json:"tab_id"`
	Satisfied conditions `json:"satisfied"`
	AfterMS   int64      `json:"after_ms"`
}

func (a *app) wait() *cobra.Command {
	var (
		o     = waitOptions{timeout: 5 * time.Second, intervalMS: 100}
		state agent.State
		text  string
		gone  bool
	)
	cmd := a.verb("wait", "Block until a tab reaches a state, shows some text, or closes", func(cmd *cobra.Command, _ []string) (err error) {
		o.want = conditions{when(state != "", state), when(cmd.Flags().Changed("text"), text), when(gone, gone)}
		if o.want == (conditions{}) {
			return badArguments(cmd, "wait needs a condition: --state, --text or --gone")
		}
		if o.tab, o.tabNamed, err = namedTab(cmd); err != nil {
			return err
		}
		return a.runWait(&o)
	})
	cmd.Example = "  roostctl wait --tab 5 --state idle --timeout 600\n  roostctl wait --tab 5 --text 'BUILD OK'"
	flags := cmd.Flags()
	flags.String(tabFlag, "", readerTabHelp)
	flags.Var(oneOf(&state, agent.States...), "state", "until the tab is in this state")
	flags.StringVar(&text, "text", "", "until the screen contains this text")
	flags.BoolVar(&gone, "gone", false, "until the tab has closed")
	flags.Var(seconds(&o.timeout), "timeout", "give up after this long; 0 checks once (default 5)")
	flags.BoolVar(&o.noTimeout, "no-timeout", false, "never give up")
	flags.Var(count(&o.intervalMS), "interval-ms", "read the screen this often for --text (default 100)")
	cmd.MarkFlagsMutuallyExclusive("gone", "state")
	cmd.MarkFlagsMutuallyExclusive("gone", "text")
	cmd.MarkFlagsMutuallyExclusive("timeout", "no-timeout")
	return cmd
}

func when[T any](given bool, value T) *T {
	if !given {
		return nil
	}
	return &value
}

var errOutOfTime = errors.New("out of time")

func (a *app) runWait(o *waitOptions) error {
	err := a.await(o)
	if err == nil {
		return show(a, waitResult{o.tab, o.want, time.Since(a.started).Milliseconds()}, func(*plain, waitResult) {})
	}
	subject := "the active tab"
	if o.tabNamed {
		subject = "tab " + o.tab.String()
	}
	timedOut := fail(codeTimeout, "timed out after %gs waiting for %s", o.timeout.Seconds(), subject)
	if call, ok := errors.AsType[overdue](err); ok {
		timedOut.Message += " (" + call.Error() + ")"
	} else if !errors.Is(err, errOutOfTime) {
		return err
	}
	return timedOut
}

func (a *app) await(o *waitOptions) error {
	end, callDeadline := a.started.Add(o.timeout), time.Time{}
	if o.noTimeout {
		end = a.started.Add(forever)
	} else if o.timeout > 0 {
		callDeadline = end
	}
	source, identity, err := a.eventSource(callDeadline)
	if err != nil {
		return err
	}
	if !o.tabNamed {
		if o.tab, err = activeTab(identity); err != nil {
			return err
		}
		o.tabNamed = true
	}
	watch, err := watchTab(source, o.tab)
	if err != nil {
		return err
	}
	pause := forever
	if o.want.Text != nil { // no event carries a tab's output
		pause = time.Duration(max(o.intervalMS, 1)) * time.Millisecond
	}
	for {
		met, err := o.want.metBy(watch)
		// After a dropped call, the stream will say whether the session stopped or is coming back.
		if dropped := errors.Is(err, wire.ErrConnection) && time.Now().Before(end); met || (err != nil && !dropped) {
			return err
		}
		if err := watch.advance(time.Now().Add(min(pause, time.Until(end)))); err != nil {
			return err
		}
		if !time.Now().Before(end) {
			return errOutOfTime
		}
	}
}

func (c conditions) metBy(w *tabWatch) (bool, error) {
	switch {
	case c.Gone != nil:
		return w.gone, nil
	case w.gone:
		return false, wire.Errorf(wire.NotFound, "tab %s has closed or never existed", w.tab)
	case c.State != nil && w.state != *c.State:
		return false, nil
	case c.Text == nil:
		return true, nil
	}
	screen, err := wire.TabDump.Call(w.calls, wire.TabDumpParams{TabID: w.tab})
	return err == nil && strings.Contains(strings.Join(screen.RowsText, "\n"), *c.Text), err
}
