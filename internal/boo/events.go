package boo

import (
	"errors"
	"slices"

	"roost/internal/wire"
	"roost/internal/workspace"
)

// topics is every event that can be subscribed to, in order.
var topics = []string{
	"cmd_ended", "cmd_started", "cwd_changed", "focus_changed", "process_changed",
	"remote_session_changed", "settings_changed", "theme_changed", "title_changed", "workspace_switched",
}

var errNoEvents = errors.New("missing events array")

func init() {
	commands["subscribe"] = (*request).subscribe
	command("unsubscribe", (*request).unsubscribe)
}

func (r *request) names(topic string) bool {
	return slices.Contains(r.Events.Value, topic) || slices.Contains(r.Events.Value, "*")
}

type subscribedReply struct {
	OK         bool     `json:"ok"`
	Subscribed []string `json:"subscribed"`
}

// subscribe sends its own reply, so that no event comes before it.
func (r *request) subscribe() ([]byte, error) {
	if len(r.Events.Value) == 0 {
		return nil, errNoEvents
	} else if !slices.ContainsFunc(topics, r.names) {
		return nil, errors.New("no valid events")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.setTopics(slices.DeleteFunc(slices.Clone(topics), func(topic string) bool { return !r.names(topic) && !slices.Contains(r.topics, topic) }))
	r.send(encode(subscribedReply{true, r.topics}))
	return nil, nil
}

func (r *request) unsubscribe() (wire.Empty, error) {
	if !r.Events.Set {
		return wire.Empty{}, errNoEvents
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.setTopics(slices.DeleteFunc(r.topics, r.names))
	return wire.Empty{}, nil
}

// setTopics needs the server's lock.
func (c *Conn) setTopics(topics []string) {
	c.subscribers = slices.DeleteFunc(c.subscribers, func(other *Conn) bool { return other == c })
	c.topics = topics
	if len(topics) > 0 {
		c.subscribers = append(c.subscribers, c)
	}
}

type pushed[D any] struct {
	Event string `json:"event"`
	Data  D      `json:"data"`
}

func push[D any](s *Server, topic string, data D) {
	line := encode(pushed[D]{topic, data})
	for _, c := range s.subscribers {
		if slices.Contains(c.topics, topic) {
			c.send(line)
		}
	}
}

// inPane says where an event happened.
type inPane struct {
	PaneID wire.ID `json:"pane_id"`
	TabID  wire.ID `json:"tab_id"`
}

type (
	cwdData struct {
		inPane
		Path     string `json:"path"`
		IsRemote bool   `json:"is_remote"`
	}
	titleData struct {
		inPane
		Title string `json:"title"`
	}
	processData struct {
		inPane
		wire.Process
	}
	remoteData struct {
		inPane
		*wire.Remote
		Active bool `json:"active"`
	}
	commandData struct {
		inPane
		Command  string   `json:"command"`
		ExitCode *int     `json:"exit_code,omitempty"`
		Duration *float64 `json:"duration,omitempty"`
	}
	workspaceData struct {
		WorkspaceID wire.ID `json:"workspace_id"`
	}
)

// Observe translates a commit, with the workspace as that left it and the tabs that it removed.
func (s *Server) Observe(events []wire.Event, ws *workspace.Workspace, removed []*workspace.Tab) {
	s.mu.Lock()
	defer s.mu.Unlock()
	where := func(tab wire.ID) inPane {
		if project := ws.ProjectOf(tab); project != nil {
			return inPane{project.PaneOf(tab).ID, tab}
		}
		return inPane{TabID: tab}
	}
	for _, e := range events {
		s.log.observe(e, ws, removed)
		if len(s.subscribers) > 0 {
			s.translate(e, where)
		}
		if active, ok := wire.ActiveChanged.Match(e); ok && active.TabID != 0 {
			s.followFocus(active.ProjectID, where(active.TabID))
		}
	}
	if project := ws.ProjectOf(ws.Active); s.front.pane == 0 && project != nil {
		s.front.project, s.front.pane = project.ID, project.PaneOf(ws.Active).ID
	}
}

func (s *Server) followFocus(project wire.ID, at inPane) {
	if project != s.front.project {
		push(s, "workspace_switched", workspaceData{project})
	}
	if at.PaneID != s.front.pane {
		push(s, "focus_changed", at)
	}
	s.front.project, s.front.pane = project, at.PaneID
}

func (s *Server) translate(e wire.Event, where func(tab wire.ID) inPane) {
	if d, ok := wire.TabCwdChanged.Match(e); ok {
		push(s, "cwd_changed", cwdData{where(d.TabID), d.Cwd, false})
	} else if d, ok := wire.RemoteCwdChanged.Match(e); ok {
		push(s, "cwd_changed", cwdData{where(d.TabID), d.Cwd, true})
	} else if d, ok := wire.TabTitleChanged.Match(e); ok {
		push(s, "title_changed", titleData{where(d.TabID), d.Title})
	} else if d, ok := wire.ProcessChanged.Match(e); ok {
		push(s, "process_changed", processData{where(d.TabID), d.Process})
	} else if d, ok := wire.RemoteChanged.Match(e); ok {
		push(s, "remote_session_changed", remoteData{where(d.TabID), d.Remote, d.Remote != nil})
	} else if d, ok := wire.CommandStarted.Match(e); ok {
		push(s, "cmd_started", commandData{inPane: where(d.TabID), Command: d.Line})
	} else if d, ok := wire.CommandEnded.Match(e); ok {
		push(s, "cmd_ended", commandData{where(d.TabID), d.Line, d.ExitCode, &d.Duration})
	} else if d, ok := wire.ThemeChanged.Match(e); ok {
		push(s, "theme_changed", d)
	} else if d, ok := wire.SettingsChanged.Match(e); ok {
		push(s, "settings_changed", d)
	}
}
