package session

import (
	"cmp"
	"slices"
	"time"

	"roost/internal/agent"
	"roost/internal/prompt"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

func init() { handle(wire.AgentHandOver, (*Session).handToAgent, 0) }

// handToAgent is Send to Agent.
func (s *Session) handToAgent(c *call, p wire.HandOverParams) (target wire.TabParams, err error) {
	var last wire.LastCommand
	if p.Selection == "" {
		if last, err = s.lastCommand(c, wire.TabParams{TabID: p.FromTabID}); err != nil {
			return target, err
		}
	}
	err = s.commitTab(p.FromTabID, func(tx *tx, from *workspace.Tab) error {
		to, err := tx.recipient(p)
		if err != nil {
			return err
		}
		text := prompt.Fenced(prompt.SelectionHeading(tx.paths.Abbreviate(from.Cwd)), p.Selection)
		if p.Selection == "" {
			text = prompt.Fenced(prompt.OutputHeading(last.Command, last.ExitCode, tx.paths.Abbreviate(last.Cwd)), last.Output)
		}
		closed := tx.live[to.ID].Respond(func(screen *vt.Terminal, _, _ time.Time) []byte {
			if !screen.BracketedPaste() {
				err = wire.Errorf(wire.NotReady, "the agent takes no pasted text now, and would run each line")
				return nil
			}
			return screen.AppendPaste(nil, text)
		})
		if err = cmp.Or(err, closed); err == nil {
			target.TabID = to.ID
			tx.selectTab(c.window, to.ID)
			tx.clearPending(to)
		}
		return err
	})
	return target, err
}

// recipient is the agent that was named, else the one of the same project that
// was active last, else that of any.
func (s *Session) recipient(p wire.HandOverParams) (*workspace.Tab, error) {
	agents := slices.DeleteFunc(s.inboxTabs(), func(tab *workspace.Tab) bool {
		return tab.ID == p.FromTabID || tab.ID != cmp.Or(p.ToTabID, tab.ID) || tab.Agent.Owner.Source == agent.SourceManual
	})
	if len(agents) == 0 {
		return nil, wire.Errorf(wire.NotFound, "there is no agent to send it to")
	}
	project := cmp.Or(s.ws.ProjectOf(p.FromTabID), s.ws.ProjectOf(agents[0].ID))
	if near := slices.DeleteFunc(slices.Clone(agents), func(tab *workspace.Tab) bool { return project.PaneOf(tab.ID) == nil }); len(near) > 0 {
		agents = near
	}
	to := slices.MaxFunc(agents, func(a, b *workspace.Tab) int {
		return cmp.Compare(max(a.Inbox.UpdatedAt, float64(a.LastActive)), max(b.Inbox.UpdatedAt, float64(b.LastActive)))
	})
	if to.Agent.Lifecycle == agent.Waiting {
		return nil, wire.Errorf(wire.Blocked, "the agent has a dialog open; answer that first")
	}
	return to, nil
}
