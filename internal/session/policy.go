package session

import (
	"cmp"
	"slices"
	"time"

	"roost/internal/agent"
	"roost/internal/known"
	"roost/internal/wire"
	"roost/internal/workspace"
)

const (
	// maxRelayed is how many prompts agents may send to one agent with no input from a person.
	maxRelayed = 20
	// maxUnheeded is how many writes the orchestrator may make to one agent whose state does not change.
	maxUnheeded = 3

	reasonLoop = "possible_loop"
)

// traffic is what agents have sent to a tab. It is under the session's lock.
type traffic struct {
	relayed     int
	lastRelayed time.Time
	unheeded    int
	heededAt    float64 // the tab's updated_at when unheeded began to count
	// trusted says that a person has let the orchestrator work in the tab.
	trusted bool
}

// hasAgent leaves out a state that was set by hand.
func hasAgent(tab *workspace.Tab) bool {
	r := &tab.Agent
	return r.Program != nil || r.Process.PID != 0 || tab.Inbox.State != "" && r.Owner.Source != agent.SourceManual
}

// admit is the one policy on typing into agents, answering them, closing them,
// and ending tasks. It catches mistakes, not attackers. If it holds a request
// for a person, it returns [wire.Pending] and calls perform once they allow it.
func (s *Session) admit(c *call, op string, describe func() deed, perform func(*call) error) error {
	d := describe()
	s.mu.Lock()
	if c.window != nil { // a person
		for _, id := range d.tabs {
			if live := s.live[id]; live != nil {
				live.traffic.relayed = 0
			}
		}
	}
	limited := c.cmd != "" || s.ws.Drawer() != nil
	s.mu.Unlock()
	if c.client == nil {
		return nil
	}
	d, guarded := s.narrow(d, limited)
	if !guarded {
		return nil
	}
	unchanged := func() bool {
		now, _ := s.narrow(describe(), limited)
		return d.covers(now)
	}
	who := s.actorOf(c)
	if d.kind == starting {
		c.owns = who.orchestrator
		return nil
	} else if c.cmd != "" && !who.hasToken {
		return wire.Errorf(wire.Forbidden, "%s on this target needs the BOO_TOKEN of a Boo terminal", c.cmd)
	} else if who.tab == 0 || d.failure != nil {
		return d.failure
	}
	var held error
	err := s.commit(func(tx *tx) error {
		needsCard, reason, err := tx.weigh(who, d)
		if needsCard {
			held = tx.holdForPerson(&card{who: who, deed: d, op: cmp.Or(c.cmd, op), reason: reason, unchanged: unchanged, perform: perform})
		}
		return err
	})
	return cmp.Or(err, held)
}

// admitToWindow keeps from the orchestrator the ops that a window carries out as
// a person's own, which would need no card.
func (s *Session) admitToWindow(c *call, op string) error {
	if (op == wire.PaletteActivate.Name || op == wire.TabSendFile.Name) && s.actorOf(c).orchestrator {
		return wire.Errorf(wire.Forbidden, "the orchestrator may not have a window do %s for it", op)
	}
	return nil
}

// narrow leaves a deed only its protected tabs, and reports whether the policy has a say in it.
func (s *Session) narrow(d deed, limited bool) (_ deed, guarded bool) {
	if d.kind != typing && d.kind != closing {
		return d, true
	}
	d.tabs = slices.DeleteFunc(d.tabs, func(id wire.ID) bool { return !s.protected(id, d.kind == typing && limited) })
	return d, len(d.tabs) > 0
}

// protected reports whether a tab has an agent or, if that matters, a remote session.
func (s *Session) protected(id wire.ID, orRemote bool) bool {
	live, tab, err := s.tabAndRecord(id)
	switch {
	case err != nil:
		return false
	case hasAgent(&tab):
		return true
	case !orRemote:
		return false
	}
	job, remote := s.foreground(live)
	return remote != nil || job.Category == known.CategoryAI || live.formerAgent.Load() == int64(live.Foreground())
}

// weigh decides on a deed from inside a tab, and counts it if it goes ahead.
func (tx *tx) weigh(who actor, d deed) (needsCard bool, reason string, err error) {
	switch d.kind {
	case ending:
		return who.orchestrator, "", nil
	case closing:
		untrusted := func(id wire.ID) bool { return tx.live[id] != nil && !tx.live[id].traffic.trusted }
		return who.orchestrator && slices.ContainsFunc(d.tabs, untrusted), "", nil
	}
	tab := tx.ws.Tabs[d.tabs[0]]
	if tab == nil {
		return false, "", nil // the op will say so
	}
	live := tx.live[tab.ID]
	t := &live.traffic
	if live.LastKey().After(t.lastRelayed) {
		t.relayed = 0
	}
	if t.heededAt != tab.Inbox.UpdatedAt {
		t.unheeded, t.heededAt = 0, tab.Inbox.UpdatedAt
	}
	switch {
	case who.tab == tab.ID && tab.Agent.Lifecycle == agent.Waiting && (who.agent || d.kind == answering):
		return false, "", wire.Errorf(wire.Forbidden, "a tab may not answer its own dialog")
	case who.agent && d.submits && t.relayed >= maxRelayed, who.orchestrator && t.unheeded >= maxUnheeded:
		return true, reasonLoop, nil
	case who.orchestrator && !tab.Owned && !t.trusted:
		return true, "", nil
	}
	if who.agent && d.submits {
		t.relayed, t.lastRelayed = t.relayed+1, time.Now()
	}
	if who.orchestrator {
		t.unheeded++
	}
	return false, "", nil
}
