package session

import (
	"cmp"
	"errors"
	"math"
	"time"

	"roost/internal/agent"
	"roost/internal/prompt"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

const (
	// timeTolerance is by how many seconds an answer's updated_at may be off.
	timeTolerance = 0.001
	// dialogDeafness covers the moment after a dialog opens, in which agents ignore keys.
	dialogDeafness = 700 * time.Millisecond
	// dialogPatience is allowed for a dialog to be drawn, and again for it to take its answer.
	dialogPatience = 5 * time.Second
)

var (
	errNotWaiting = wire.Errorf(wire.Stale, "the agent is not waiting for an answer")
	errAskedAgain = wire.Errorf(wire.Stale, "the agent asked something new, look again")
)

func init() { handle(wire.AgentRespond, (*Session).respondToAgent, ungated|slow) }

func (s *Session) respondToAgent(c *call, p wire.RespondParams) (wire.Empty, error) {
	if p.Response != "" && (p.Option != 0 || p.Response != wire.Approve && p.Response != wire.Deny) {
		return wire.Empty{}, wire.Errorf(wire.InvalidParam, "response must be approve or deny")
	}
	if _, record := s.agentOf(p.TabID); record.Budget.Stands != "" {
		if err := s.renewBudget(c, p); err != nil || p.Response != "" || p.Option != 0 {
			return wire.Empty{}, err
		}
		p.UpdatedAt = nil
	}
	if p.Response == "" && p.Option == 0 {
		return wire.Empty{}, s.replyToAgent(c, p)
	}
	if seen, onCard := c.seen[p.TabID]; onCard {
		p.UpdatedAt = &seen
	}
	live, err := s.terminal(p.TabID)
	if err != nil {
		return wire.Empty{}, err
	}
	if !live.answering.TryLock() {
		return wire.Empty{}, wire.Errorf(wire.Stale, "the agent is being answered already")
	}
	defer live.answering.Unlock()
	a := &answer{RespondParams: p, end: time.Now().Add(dialogPatience)}
	for ; ; time.Sleep(promptPoll) {
		s.gate.RLock()
		live.Still(func() { err = s.commitTab(p.TabID, a.advance) })
		s.gate.RUnlock()
		if err != nil && a.sent {
			return wire.Empty{}, nil // the answer has closed the tab
		} else if err = cmp.Or(err, a.refusal); err != nil || a.taken {
			return wire.Empty{}, err
		} else if time.Now().After(a.end) {
			return wire.Empty{}, wire.Errorf(wire.NotReady, "%s", a.holdUp)
		}
	}
}

// answer is a response on its way into a dialog. Its last key is pressed only
// once: a second could reach the next dialog, which nobody has read.
type answer struct {
	wire.RespondParams
	end         time.Time
	holdUp      string // what to say if the end comes now
	question    string // the fingerprint of the dialog that it is for
	unseen      bool   // no dialog could be read as the key was pressed
	movedAt     time.Time
	sent, taken bool
	// refusal is no error of the commit, which must still record the question that it has read.
	refusal error
}

// advance looks and presses with the tab held still, so no new question can come between.
func (a *answer) advance(tx *tx, tab *workspace.Tab) error {
	live := tx.live[tab.ID]
	err := live.Respond(func(screen *vt.Terminal, _, now time.Time) []byte {
		d, found := tx.noteDialog(tab, screen)
		a.refusal = a.check(tab, found)
		if a.sent && a.unseen {
			// That no dialog shows proves nothing: it may be yet to come, and deaf to what came before.
			a.taken, a.refusal = errors.Is(a.refusal, errNotWaiting), nil
		} else if a.sent {
			// An agent may report before it draws, and a prompt could not follow yet.
			shown, open := prompt.ReadDialog(screen, dialogAgent(&tab.Agent))
			a.taken, a.refusal = !open || shown.Fingerprint() != a.question || errors.Is(a.refusal, errAskedAgain), nil
		}
		if a.refusal != nil || a.sent || screen.OpenFrame() != 0 {
			return nil
		}
		a.question, a.unseen = tab.Inbox.Question, !found
		var key vt.Key
		if key, a.refusal = a.nextKey(tab, d, found, now.Sub(live.watch.dialogSeen), now); key.Code == 0 {
			return nil
		}
		return screen.AppendKey(nil, key)
	})
	if a.sent && !a.taken && dialogAgent(&tab.Agent) == "" {
		tx.assumeAnswered(tab, a.Response)
		a.taken = true
	}
	a.refusal = cmp.Or(a.refusal, err)
	return nil
}

func (a *answer) check(tab *workspace.Tab, found bool) error {
	switch {
	case tab.Inbox.State != string(wire.InboxNeedsInput):
		return errNotWaiting
	case !current(a.UpdatedAt, tab):
		return errAskedAgain
	case found:
		a.UpdatedAt = new(tab.Inbox.UpdatedAt) // with none given, it answers the first that it sees
	}
	return nil
}

// nextKey returns no key while there is something to wait for.
func (a *answer) nextKey(tab *workspace.Tab, d prompt.Dialog, found bool, age time.Duration, now time.Time) (key vt.Key, err error) {
	option, last := a.Option, true
	if a.Response == wire.Approve {
		option = d.Once()
	}
	readable := dialogAgent(&tab.Agent) != ""
	switch {
	case found && age < dialogDeafness, now.Sub(a.movedAt) < dialogDeafness:
		return key, nil
	case readable && !found && (a.Response != wire.Deny || a.end.Sub(now) > dialogPatience/2):
		a.holdUp = "the agent's question cannot be read from its screen; answer it in its tab"
		return key, nil
	case a.Response == wire.Deny:
		key.Code = vt.KeyEscape
	case !found && a.Response == wire.Approve:
		key.Code = vt.KeyEnter
	case option == 0:
		return key, wire.Errorf(wire.InvalidParam, "the agent asks a question, not for permission: choose one of its options")
	case option < 1 || option > len(d.Options):
		return key, wire.Errorf(wire.InvalidParam, "the agent offers %d options", len(d.Options))
	default:
		key, last = d.KeyFor(option)
	}
	a.holdUp = "the agent has not taken the answer; look at its tab"
	a.sent, a.movedAt = last, now
	if last {
		a.end = now.Add(dialogPatience)
	}
	return key, nil
}

// assumeAnswered moves on an agent that may not say that it has been answered.
func (tx *tx) assumeAnswered(tab *workspace.Tab, response wire.Verdict) {
	owner := tab.Agent.Owner
	report := agent.Report{Source: owner.Source, SessionID: owner.SessionID, Action: agent.Preserve, Lifecycle: agent.Working, Attention: agent.AttentionClear}
	if response == wire.Deny {
		report.Lifecycle = agent.Finished
	}
	tx.join(tab, agent.Hook{Report: report})
	if tab.Agent.Lifecycle == agent.Finished {
		tab.Inbox.Message = "Denied from remote control"
	}
}

// renewBudget takes an approval, or a message, for a person's leave to spend again.
func (s *Session) renewBudget(c *call, p wire.RespondParams) error {
	who := s.actorOf(c)
	return s.commitTab(p.TabID, func(tx *tx, tab *workspace.Tab) error {
		switch {
		case who.agent:
			return wire.Errorf(wire.Forbidden, "the agent is over its budget, which only a person can renew")
		case p.Response == wire.Deny, p.Option != 0 && p.Option != 1, p.Response == "" && p.Option == 0 && blank(p.Text):
			return wire.Errorf(wire.InvalidParam, "the agent is over its budget, and stays stopped until you approve or reply")
		case !current(p.UpdatedAt, tab):
			return errAskedAgain
		}
		tx.join(tab, agent.Renewal{})
		return nil
	})
}

// current reports whether an answer, if it says what it answers, is to the tab's present item.
func current(updatedAt *float64, tab *workspace.Tab) bool {
	return updatedAt == nil || math.Abs(*updatedAt-tab.Inbox.UpdatedAt) <= timeTolerance
}

func (s *Session) replyToAgent(c *call, p wire.RespondParams) error {
	err := s.commitTab(p.TabID, func(_ *tx, tab *workspace.Tab) error {
		switch {
		case blank(p.Text):
			return wire.Errorf(wire.InvalidParam, "text is empty")
		case tab.Inbox.State == "":
			return wire.Errorf(wire.NotFound, "no agent runs in that tab")
		case tab.Inbox.State == string(wire.InboxNeedsInput):
			return wire.Errorf(wire.Blocked, "the agent is waiting for approve or deny, not a message")
		case !current(p.UpdatedAt, tab):
			return errAskedAgain
		}
		return nil
	})
	if err == nil {
		_, err = s.sendToTab(c, wire.TabSendParams{TabID: p.TabID, Text: p.Text, Submit: true})
	}
	if err != nil {
		return err
	}
	return s.commitTab(p.TabID, func(tx *tx, tab *workspace.Tab) error {
		if tab.Agent.Owned() && dialogAgent(&tab.Agent) == "" && tab.Agent.Lifecycle != agent.Waiting {
			tx.assumeAnswered(tab, wire.Approve)
		}
		return nil
	})
}
