package session

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"time"

	"roost/internal/agent"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

const maxPreviewLines = 200

// The keys of an owner's metadata that the inbox shows.
const (
	metadataTool = "tool"
	metadataCwd  = "cwd"
)

func init() {
	handle(wire.InboxList, (*Session).listInbox, 0)
	handle(wire.AgentEvent, (*Session).agentEvent, 0)
	handle(wire.AgentJump, (*Session).jumpToAgent, 0)
}

// inboxState is "" for a tab that is not in the inbox. It needs the session's lock.
func (s *Session) inboxState(tab *workspace.Tab) wire.InboxState {
	r := &tab.Agent
	if drawer := s.ws.Drawer(); !r.Owned() || drawer != nil && drawer.Selected == tab.ID {
		return ""
	}
	switch r.Lifecycle {
	case agent.Working:
		return wire.InboxWorking
	case agent.Waiting:
		return wire.InboxNeedsInput
	case agent.Finished:
		return wire.InboxDone
	case agent.Failed:
		return wire.InboxError
	}
	if r.Shell == agent.ShellAtPrompt {
		return "" // its agent has gone, or is suspended
	}
	return wire.InboxIdle
}

func wantsAttention(tab *workspace.Tab) bool {
	state := wire.InboxState(tab.Inbox.State)
	return state == wire.InboxNeedsInput || (state == wire.InboxDone || state == wire.InboxError) && tab.Notification.Pending
}

// renew gives a tab's item a later time, by more than answers may be off.
func (tx *tx) renew(tab *workspace.Tab) {
	if !slices.Contains(tx.renewed, tab) {
		tx.renewed = append(tx.renewed, tab)
		tab.Inbox.UpdatedAt = math.Round(max(unixSeconds(time.Now()), tab.Inbox.UpdatedAt+2*timeTolerance)*1000) / 1000
		tx.touch(tab)
	}
}

func unixSeconds(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }

// noteMessage keeps what an agent last said, for as long as that is true.
func (tx *tx) noteMessage(tab *workspace.Tab, before agent.Lifecycle, outcome agent.Outcome) {
	if now := tab.Agent.Lifecycle; now != before && now != agent.Finished {
		tab.Inbox.Reply = ""
	}
	message := tab.Inbox.Message
	if outcome.Attention == agent.AttentionSet {
		message = kept(outcome.Body)
	} else if tab.Agent.Lifecycle != before {
		message = ""
	}
	if message == tab.Inbox.Message {
		return
	}
	tab.Inbox.Message = message
	// Hooks go on telling of a dialog that is open, so where that can be read, it decides.
	tx.touch(tab)
	if dialogAgent(&tab.Agent) == "" {
		tx.renew(tab)
	}
}

// announceInbox ends a commit with an event for each item that it has changed.
func (tx *tx) announceInbox() {
	for _, tab := range tx.touched {
		previous, state := wire.InboxState(tab.Inbox.State), tx.inboxState(tab)
		if state != previous {
			tab.Inbox.State, tab.Inbox.Question = string(state), ""
			tx.renew(tab)
			if state == wire.InboxNeedsInput {
				tx.lookLater(tab.ID, tx.live[tab.ID], lookDelay)
			}
		}
		if state == "" {
			tab.Inbox = workspace.Entry{UpdatedAt: tab.Inbox.UpdatedAt}
			tx.announceEnd(tab.ID, previous)
		} else if slices.Contains(tx.renewed, tab) {
			owner := tab.Agent.Owner
			tx.emit(wire.InboxChanged.Event(wire.InboxChange{
				TabID: tab.ID, Agent: owner.Source, State: state, Previous: previous,
				Message: tab.Inbox.Message, Tool: owner.Metadata[metadataTool], UpdatedAt: tab.Inbox.UpdatedAt,
				NewDialog: tab.Inbox.Question != "" && tab.Inbox.Question != noDialog,
			}))
		}
	}
}

func (tx *tx) announceEnd(id wire.ID, previous wire.InboxState) {
	if previous != "" {
		tx.emit(wire.InboxChanged.Event(wire.InboxChange{TabID: id, State: wire.InboxEnded, Previous: previous}))
	}
}

// inboxTabs returns the tabs that are in the inbox, in its order. It needs the session's lock.
func (s *Session) inboxTabs() (tabs []*workspace.Tab) {
	for _, tab := range s.ws.Tabs {
		if tab.Inbox.State != "" {
			tabs = append(tabs, tab)
		}
	}
	part := func(tab *workspace.Tab) int {
		return slices.Index([]bool{tab.Inbox.State == string(wire.InboxNeedsInput), wantsAttention(tab), true}, true)
	}
	slices.SortFunc(tabs, func(a, b *workspace.Tab) int {
		return cmp.Or(part(a)-part(b), cmp.Compare(b.Inbox.UpdatedAt, a.Inbox.UpdatedAt), cmp.Compare(b.ID, a.ID))
	})
	return tabs
}

func (s *Session) listInbox(_ *call, p wire.InboxParams) (inbox wire.Inbox, err error) {
	err = s.commit(func(tx *tx) error {
		inbox = wire.Inbox{Items: []wire.InboxItem{}, Asks: append([]wire.Ask{}, tx.board.Asks...)}
		for _, tab := range tx.inboxTabs() {
			var dialog *wire.Dialog
			var preview []string
			_ = tx.live[tab.ID].Read(func(t *vt.Terminal) {
				if tab.Agent.Budget.Stands != "" {
					dialog = budgetDialog(&tab.Agent.Budget)
				} else if d, found := tx.noteDialog(tab, t); found {
					dialog = describeDialog(d)
				} else if tab.Inbox.State == string(wire.InboxNeedsInput) {
					tab.Inbox.Question = cmp.Or(tab.Inbox.Question, noDialog)
				}
				if p.Preview > 0 {
					preview = t.ScreenTail(min(p.Preview, maxPreviewLines))
				}
			})
			item := tx.describeItem(tab)
			item.Dialog, item.Preview = dialog, preview
			item.Unreadable = item.State == wire.InboxNeedsInput && dialog == nil && dialogAgent(&tab.Agent) == ""
			inbox.Items = append(inbox.Items, item)
			if item.Attention {
				inbox.Attention++
			}
		}
		return nil
	})
	return inbox, err
}

// itemMessage prefers a finished agent's own words to the news that it has finished.
func itemMessage(entry workspace.Entry) string {
	if entry.State == string(wire.InboxDone) && (entry.Message == "" || entry.Message == agent.TurnComplete) {
		return cmp.Or(entry.Reply, entry.Message)
	}
	return entry.Message
}

func (s *Session) describeItem(tab *workspace.Tab) wire.InboxItem {
	owner, project := tab.Agent.Owner, s.ws.ProjectOf(tab.ID)
	cwd, place := cmp.Or(owner.Metadata[metadataCwd], tab.Agent.Process.Dir, tab.Cwd), project.Name
	if cwd != project.Cwd && filepath.Base(cwd) != place {
		place = filepath.Base(cwd) + " (" + place + ")"
	}
	return wire.InboxItem{
		TabID: tab.ID, ProjectID: project.ID, Agent: owner.Source, Label: agent.DisplayName(owner.Source) + " — " + place,
		State: wire.InboxState(tab.Inbox.State), Attention: wantsAttention(tab), UpdatedAt: tab.Inbox.UpdatedAt,
		Message: wire.OrNull(itemMessage(tab.Inbox)), Tool: wire.OrNull(owner.Metadata[metadataTool]), SessionID: wire.OrNull(owner.SessionID), Cwd: wire.OrNull(cwd),
	}
}

// jumpToAgent goes round the agents that want attention, as waiting ones go on wanting it.
func (s *Session) jumpToAgent(c *call, p wire.JumpParams) (wire.TabParams, error) {
	target := wire.TabParams(p)
	if p.TabID == 0 {
		s.mu.Lock()
		tabs := slices.DeleteFunc(s.inboxTabs(), func(tab *workspace.Tab) bool { return !wantsAttention(tab) })
		if len(tabs) > 0 {
			target.TabID = tabs[(slices.Index(tabs, s.ws.Tabs[s.ws.Active])+1)%len(tabs)].ID
		}
		s.mu.Unlock()
	}
	if target.TabID == 0 {
		return target, wire.Errorf(wire.NotFound, "no agent wants attention")
	}
	_, err := s.focusTab(c, target)
	return target, err
}
