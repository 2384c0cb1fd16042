package work

import (
	"context"
	"fmt"
	"slices"
	"time"

	"roost/internal/agent"
	"roost/internal/launch"
	"roost/internal/wire"
)

// interruptions are the details with which Codex and opencode end a turn that a person has stopped.
var interruptions = []string{"interrupt", "message_aborted", "permission_replied"}

// tabWatch follows one tab's agent through every change.
type tabWatch struct {
	calls  *wire.Client
	pushes <-chan wire.Push
	close  func()

	id       wire.ID
	revision uint64
	wire.AgentView
	closed bool
	// These say what has been seen since turnTo.
	worked, prompted, claimed, launched, interrupted bool
}

func watchTab(ctx context.Context) (*tabWatch, error) {
	socket, err := ensureSession()
	if err != nil {
		return nil, err
	}
	w := &tabWatch{}
	ctx, w.close = context.WithCancel(ctx)
	if w.pushes, err = Subscribe(ctx, socket); err == nil {
		w.calls, err = launch.Dial(ctx, socket)
	}
	if err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

// turnTo takes the snapshot of a tab from which the events carry on.
func (w *tabWatch) turnTo(id wire.ID) error {
	list, err := wire.TabList.Call(w.calls, wire.Empty{})
	if err != nil {
		return err
	}
	tab := list.Tab(id)
	*w = tabWatch{calls: w.calls, pushes: w.pushes, close: w.close, id: id, revision: list.Revision, closed: tab == nil}
	if tab != nil {
		w.see(tab.AgentView)
	}
	return nil
}

func (w *tabWatch) see(view wire.AgentView) {
	w.AgentView = view
	w.launched = w.launched || view.Shell == agent.ShellForeground
	if view.Ownership == nil {
		return
	}
	w.claimed = true
	w.worked = w.worked || view.Lifecycle == agent.Working
	if slices.Contains(interruptions, view.Ownership.Detail) && view.Lifecycle == agent.Finished || view.Ownership.Detail == interruptions[0] {
		w.interrupted = w.worked
	}
}

// backAtPrompt reports whether the tab's command has ended. It may have been
// too quick to see, or have passed during a restart.
func (w *tabWatch) backAtPrompt() bool {
	if w.Shell != agent.ShellAtPrompt || w.launched {
		return w.Shell == agent.ShellAtPrompt
	}
	last, _ := wire.TabLastCommand.Call(w.calls, wire.TabParams{TabID: w.id}) // it fails until there is one
	return last.ExitCode != nil
}

func (w *tabWatch) holds(name string) bool {
	return !w.closed && w.Ownership != nil && w.Ownership.Source == name
}

func (w *tabWatch) busy() bool {
	return !w.closed && w.Ownership != nil && (w.Lifecycle == agent.Working || w.Lifecycle == agent.Waiting)
}

func (w *tabWatch) rests() bool {
	return w.Ownership != nil && (w.Lifecycle == agent.Finished || w.Lifecycle == agent.Failed)
}

// await returns when the tab has changed or the time is up.
func (w *tabWatch) await(ctx context.Context, patience time.Duration) error {
	timeout := time.After(patience)
	for changed := false; !changed; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-timeout:
			return nil
		case push, open := <-w.pushes:
			if !open {
				return fmt.Errorf("%w: the session has stopped", wire.ErrConnection)
			} else if push.Revision <= w.revision {
				continue
			}
			for _, event := range push.Events {
				if change, ok := wire.AgentReportChanged.Match(event); ok && change.TabID == w.id {
					w.see(change.AgentView)
					w.prompted = w.prompted || w.Ownership != nil && w.Ownership.Detail == "user_prompt_submit"
					changed = true
				} else if tab, ok := wire.TabClosed.Match(event); ok && tab.TabID == w.id {
					w.closed, changed = true, true
				}
			}
		}
	}
	return nil
}
