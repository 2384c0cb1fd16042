package boo

import (
	"slices"
	"time"

	"roost/internal/wire"
	"roost/internal/workspace"
)

const (
	keptHappenings = 500
	// These two are in seconds.
	defaultWait, longestWait = 300, 540
)

func init() { command("wait_for_events", (*request).waitForEvents) }

// happening is an event of wait_for_events. Its type decides which fields it has.
type happening struct {
	Seq  uint64  `json:"seq"`
	Type string  `json:"type"`
	Time float64 `json:"time"`

	TabID     wire.ID                   `json:"tab_id,omitempty"`
	Agent     string                    `json:"agent,omitempty"`
	State     wire.InboxState           `json:"state,omitempty"`
	Previous  nullable[wire.InboxState] `json:"previous,omitzero"`
	Owned     *bool                     `json:"owned,omitempty"`
	UpdatedAt float64                   `json:"updated_at,omitempty"`
	Message   string                    `json:"message,omitempty"`
	Tool      string                    `json:"tool,omitempty"`

	TaskID      wire.ID `json:"task_id,omitempty"`
	WorkspaceID wire.ID `json:"workspace_id,omitempty"`
	Path        string  `json:"path,omitempty"`
	Branch      string  `json:"branch,omitempty"`
	Name        string  `json:"name,omitempty"`

	ApprovalID wire.ID          `json:"approval_id,omitempty"`
	Cmd        string           `json:"cmd,omitempty"`
	Outcome    wire.CardOutcome `json:"outcome,omitempty"`
	TabIDs     []wire.ID        `json:"tab_ids,omitempty"`
	Result     string           `json:"result,omitempty"`
	Error      string           `json:"error,omitempty"`
}

// nullable is left out when nil, and is null when it points to nil.
type nullable[T any] = **T

// waitLog is under the server's lock.
type waitLog struct {
	seq  uint64
	kept []happening
	// grown, if anybody waits, is closed at the next happening.
	grown chan struct{}
}

func (l *waitLog) add(h happening) {
	l.seq++
	h.Seq, h.Time = l.seq, float64(time.Now().UnixMilli())/1000
	l.kept = append(l.kept[max(0, len(l.kept)+1-keptHappenings):], h)
	if l.grown != nil {
		close(l.grown)
		l.grown = nil
	}
}

func (l *waitLog) observe(e wire.Event, ws *workspace.Workspace, removed []*workspace.Tab) {
	if change, ok := wire.InboxChanged.Match(e); ok && (change.State != change.Previous || change.NewDialog) {
		l.addChange(change, ws.Tabs[change.TabID])
	} else if closed, ok := wire.TabClosed.Match(e); ok {
		owned := slices.ContainsFunc(removed, func(tab *workspace.Tab) bool { return tab.ID == closed.TabID && tab.Owned })
		l.add(happening{Type: "pane_closed", TabID: closed.TabID, Owned: &owned})
	} else if t, ok := wire.TaskStarted.Match(e); ok {
		l.add(happening{Type: "task_spawned", TaskID: t.ID, TabID: t.TabID, WorkspaceID: t.ProjectID, Path: t.Path, Branch: t.Branch, Name: t.Name, Agent: t.Agent})
	} else if card, ok := wire.AskResolved.Match(e); ok && card.Outcome != "" {
		h := happening{Type: "approval_resolved", ApprovalID: card.ID, Cmd: card.Op, Outcome: card.Outcome, TabIDs: card.TabIDs, Error: card.Error}
		if card.Error != "" {
			h.Result = "error"
		} else if card.Outcome == wire.CardAllowed {
			h.Result = "ok"
		}
		l.add(h)
	}
}

func (l *waitLog) addChange(c wire.InboxChange, tab *workspace.Tab) {
	h := happening{
		Type: "state_changed", TabID: c.TabID, Agent: c.Agent, State: c.State, UpdatedAt: c.UpdatedAt, Message: c.Message, Tool: c.Tool,
		Previous: new(wire.OrNull(c.Previous)),
	}
	owned := tab != nil && tab.Owned
	if c.State != wire.InboxEnded {
		h.Owned = &owned
	}
	l.add(h)
	if owned && (c.State == wire.InboxDone || c.State == wire.InboxError) {
		l.add(happening{Type: "task_finished", TabID: c.TabID, State: c.State})
	}
}

type waitReply struct {
	Seq    uint64      `json:"seq"`
	Missed bool        `json:"missed"`
	Events []happening `json:"events"`
}

func (r *request) waitForEvents() (waitReply, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	l := &r.log
	since := r.Since.or(l.seq)
	if since > l.seq {
		since = 0 // it is from before a restart
	}
	if since == l.seq {
		if l.grown == nil {
			l.grown = make(chan struct{})
		}
		grown := l.grown
		r.mu.Unlock()
		select {
		case <-grown:
		case <-r.closing:
		case <-time.After(time.Duration(min(r.Timeout.or(defaultWait), longestWait) * float64(time.Second))):
		}
		r.mu.Lock()
	}
	wanted, have := l.seq-since, uint64(len(l.kept))
	return waitReply{l.seq, wanted > have, append([]happening{}, l.kept[have-min(wanted, have):]...)}, nil
}
