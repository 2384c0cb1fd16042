package session

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"roost/internal/comments"
	"roost/internal/wire"
)

type deedKind int

const (
	typing deedKind = iota
	answering
	closing
	// ending a task is guarded whatever runs in it.
	ending
	// starting an agent is always allowed, and makes it the orchestrator's if that asks.
	starting
)

// deed is a request, as the policy sees it.
type deed struct {
	kind deedKind
	tabs []wire.ID
	// submits is set for typing that may start a turn.
	submits bool
	// verb and payload are what a card shows. object stands in for the tabs' names.
	verb, object, payload string
	// task is the one that it ends, as two may have one name.
	task wire.ID
	// failure is why it cannot be done, so that nobody is asked to allow it.
	failure error
}

// covers reports whether leave for d is leave for another deed. One with an object covers whatever tabs that has.
func (d deed) covers(other deed) bool {
	unnamed := slices.ContainsFunc(other.tabs, func(id wire.ID) bool { return !slices.Contains(d.tabs, id) })
	return d.object == other.object && d.task == other.task && d.payload == other.payload && d.submits == other.submits &&
		(d.object != "" || !unnamed)
}

// deeds has, for each op that the policy guards, a func(*Session, P) deed.
var deeds = map[string]any{}

func guard[P, R any](op wire.Op[P, R], describe func(*Session, P) deed) { deeds[op.Name] = describe }

func typed(tab wire.ID, text string, submits bool) deed {
	return deed{kind: typing, tabs: []wire.ID{tab}, submits: submits, verb: "Type into", payload: text}
}

func closed(tabs ...wire.ID) deed { return deed{kind: closing, tabs: tabs, verb: "Close"} }

func init() {
	guard(wire.TabWrite, func(_ *Session, p wire.TabDataParams) deed {
		return typed(p.TabID, string(p.Data), bytes.ContainsAny(p.Data, "\r\n"))
	})
	guard(wire.TabPrompt, func(_ *Session, p wire.TabPromptParams) deed { return typed(p.TabID, p.Text, true) })
	guard(wire.TabSend, func(_ *Session, p wire.TabSendParams) deed {
		if p.Key != "" {
			return typed(p.TabID, "the key "+p.Key, p.Key == "enter")
		}
		return typed(p.TabID, p.Text, p.Submit || strings.ContainsAny(p.Text, "\r\n"))
	})
	guard(wire.TabSendFile, func(_ *Session, p wire.TabSendFileParams) deed {
		return typed(p.Tab, strings.Join(p.Paths, "\n"), false)
	})
	guard(wire.AgentHandOver, func(s *Session, p wire.HandOverParams) deed {
		s.mu.Lock()
		defer s.mu.Unlock()
		if to, err := s.recipient(p); err == nil {
			return typed(to.ID, cmp.Or(p.Selection, fmt.Sprint("the last output of tab ", p.FromTabID)), false)
		}
		return deed{}
	})
	guard(wire.ReviewSend, func(s *Session, p wire.ReviewSendParams) deed {
		review, _ := s.getReview(&call{socket: s.own}, p.ReviewRef) // the op will say what is wrong
		return typed(review.AgentTabID, comments.Message(review.Comments, p.Note), true)
	})
	guard(wire.AgentRespond, func(_ *Session, p wire.RespondParams) deed {
		d := deed{kind: answering, tabs: []wire.ID{p.TabID}, verb: "Answer", payload: string(p.Response)}
		if p.Option != 0 {
			d.payload = fmt.Sprint("option ", p.Option)
		} else if p.Response == "" {
			d.payload, d.submits = p.Text, true
		}
		return d
	})

	guard(wire.TabClose, func(_ *Session, p wire.TabParams) deed { return closed(p.TabID) })
	guard(wire.PaneClose, func(s *Session, p wire.TabParams) deed {
		s.mu.Lock()
		defer s.mu.Unlock()
		if project := s.ws.ProjectOf(p.TabID); project != nil {
			return closed(slices.Clone(project.PaneOf(p.TabID).Tabs)...)
		}
		return deed{}
	})
	guard(wire.ProjectDelete, func(s *Session, p wire.ProjectParams) deed {
		s.mu.Lock()
		defer s.mu.Unlock()
		if project := s.ws.Project(p.ProjectID); project != nil {
			return closed(project.TabIDs()...)
		}
		return deed{}
	})
	guard(wire.SessionStop, func(s *Session, _ wire.Empty) deed {
		s.mu.Lock()
		defer s.mu.Unlock()
		return deed{kind: closing, tabs: slices.Sorted(maps.Keys(s.ws.Tabs)), verb: "Stop", object: "the session, with every agent"}
	})

	guard(wire.TaskNew, func(*Session, wire.TaskNewParams) deed { return deed{kind: starting} })
	guard(wire.TaskMerge, func(s *Session, p wire.TaskMergeParams) deed { return s.endingOf(p.TaskRef, "Merge", p.Summary) })
	guard(wire.TaskDiscard, func(s *Session, p wire.TaskRef) deed { return s.endingOf(p, "Discard", "") })
}

func (s *Session) endingOf(ref wire.TaskRef, verb, summary string) deed {
	d := deed{kind: ending, verb: verb, payload: summary}
	record, err := s.findTask(ref)
	if err != nil {
		d.failure = err
		return d
	}
	d.object, d.task = "task "+record.Name, record.ID
	s.mu.Lock()
	defer s.mu.Unlock()
	if project := s.projectOfTask(record.ID); project != nil {
		d.tabs = project.TabIDs()
	}
	return d
}
