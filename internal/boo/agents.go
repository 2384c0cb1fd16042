package boo

import (
	"errors"

	"roost/internal/wire"
)

var errNoTabID = errors.New("missing tab_id")

func init() {
	command("agent_event", (*request).agentEvent)
	command("agent_idle", (*request).agentIdle)
	command("agent_inbox", func(r *request) (wire.Inbox, error) {
		return wire.InboxList.Call(r.ops, wire.InboxParams{Preview: r.Lines.Value})
	})
	command("agent_jump", func(r *request) (wire.TabParams, error) {
		return wire.AgentJump.Call(r.ops, wire.JumpParams{TabID: r.TabID.ID})
	})
	command("agent_respond", (*request).agentRespond)
	command("agent_timeline", (*request).agentTimeline)
}

// agentEvent takes a tab that is there over a pane.
func (r *request) agentEvent() (result wire.AgentEventResult, err error) {
	if r.Event.Value == "" {
		return result, errors.New("missing event")
	}
	params := wire.AgentEventParams{
		TabID: r.TabID.ID, Event: r.Event.Value, Agent: r.Agent.Value, Message: r.Message.Value,
		Tool: r.Tool.Value, SessionID: r.SessionID.Value, Cwd: r.Cwd.Value,
	}
	if result, err = wire.AgentEvent.Call(r.ops, params); wire.CodeOf(err) == wire.NotFound && r.PaneID.Set {
		pane, _ := r.pane(r.PaneID) // no pane has no tab
		params.TabID = pane.TabID
		result, err = wire.AgentEvent.Call(r.ops, params)
	}
	return result, reword(err, wire.NotFound, "tab not found")
}

func (r *request) agentIdle() (wire.Empty, error) {
	if !r.PaneID.Set {
		return wire.Empty{}, errors.New("missing pane_id")
	}
	pane, err := r.pane(r.PaneID)
	if err != nil {
		return wire.Empty{}, err
	}
	return wire.NotificationCreate.Call(r.ops, wire.NotificationCreateParams{TabID: pane.TabID, Title: "Activity", BadgeOnly: true})
}

func (r *request) agentRespond() (wire.Empty, error) {
	params := wire.RespondParams{TabID: r.TabID.ID, Response: r.Response.Value, Option: r.Option.Value, UpdatedAt: r.UpdatedAt.pointer()}
	switch {
	case !r.TabID.Set:
		return wire.Empty{}, errNoTabID
	case r.Text.Set && !r.Response.Set && !r.Option.Set:
		params.Text = r.Text.Value
		_, err := wire.AgentRespond.Call(r.ops, params)
		return wire.Empty{}, reword(err, wire.NotFound, "no agent runs in that tab")
	case params.Option == 0 && params.Response != wire.Approve && params.Response != wire.Deny:
		return wire.Empty{}, errors.New("response must be approve or deny")
	}
	_, err := wire.AgentRespond.Call(r.ops, params)
	return wire.Empty{}, reword(err, wire.NotFound, "the agent is not waiting for an answer")
}

func (r *request) agentTimeline() (wire.Timeline, error) {
	return wire.AgentTimeline.Call(r.ops, wire.TimelineParams{
		Conversation: wire.Conversation{TabID: r.TabID.ID, SessionID: r.SessionID.Value}, Turns: r.Turns.pointer(), Open: r.Open.Value,
	})
}
