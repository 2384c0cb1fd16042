package session

import (
	"cmp"
	"os"

	"roost/internal/agent"
	"roost/internal/price"
	"roost/internal/transcript"
	"roost/internal/wire"
	"roost/internal/words"
)

const defaultTurns = 10

func init() {
	handle(wire.AgentTimeline, (*Session).timeline, ungated|slow)
	handle(wire.AgentUsage, (*Session).usage, ungated|slow)
	handle(wire.TimelineOpen, (*Session).openTimeline, ungated|slow)
}

func (s *Session) prices() (*price.Table, error) {
	prices, err := price.Load(s.paths)
	if err != nil {
		return nil, wire.Errorf(wire.InvalidParam, "%v", err)
	}
	return prices, nil
}

func (s *Session) timeline(c *call, p wire.TimelineParams) (result wire.Timeline, err error) {
	turns := *cmp.Or(p.Turns, new(defaultTurns))
	path, err := s.writtenTranscript(p.Conversation)
	if err != nil {
		return result, err
	}
	err = s.readTranscript(path, func(read *transcript.Conversation, bill transcript.Bill) { result = read.Timeline(bill, max(0, turns)) })
	if err == nil && p.Open {
		_, err = s.openTimeline(c, p.Conversation)
	}
	return result, err
}

func (s *Session) usage(_ *call, p wire.Conversation) (result wire.Usage, err error) {
	path, err := s.findTranscript(p)
	if err != nil {
		return result, err
	}
	if _, record := s.agentOf(p.TabID); record.Budget.Limited() {
		result.Budget = &wire.BudgetState{Budget: wire.Budget(record.Budget.Limit()), Crossed: record.Budget.Over()}
	}
	err = s.readTranscript(path, func(read *transcript.Conversation, bill transcript.Bill) {
		result.Spend, result.SessionID, result.Prompts = bill.Spend(), transcript.SessionID(path), len(read.Turns)
		if n := len(read.Turns); n > 0 {
			result.Reply, result.Replied = read.Turns[n-1].Reply, read.Turns[n-1].Ended
		}
	})
	return result, err
}

func (s *Session) readTranscript(path string, use func(*transcript.Conversation, transcript.Bill)) error {
	prices, err := s.prices()
	if err != nil {
		return err
	}
	return s.transcripts.Read(path, func(read *transcript.Conversation) { use(read, read.Bill(prices)) })
}

// findTranscript returns where a conversation's transcript is, or will be after its first prompt.
func (s *Session) findTranscript(p wire.Conversation) (string, error) {
	claudeDir, id := transcript.ClaudeDir(s.paths.Home), p.SessionID
	if id == "" {
		if p.TabID == 0 {
			return "", wire.Errorf(wire.MissingParam, "missing tab_id or session_id")
		}
		_, record := s.agentOf(p.TabID)
		if id = conversationOf(&record, claudeDir); id == "" {
			return "", wire.Errorf(wire.NotFound, "no session for this tab")
		}
	}
	// A hook has said where, if the agent keeps its files in a place of its own.
	s.mu.Lock()
	for _, tab := range s.ws.Tabs {
		if path := tab.Agent.Transcript; path != "" && transcript.SessionID(path) == id {
			s.mu.Unlock()
			return path, nil
		}
	}
	s.mu.Unlock()
	path, found := transcript.Find(claudeDir, id)
	if !found {
		return "", noTranscript(id)
	}
	return path, nil
}

func noTranscript(id string) error {
	return wire.Errorf(wire.NotFound, "no transcript for session %.200s", id)
}

// conversationOf is the id of a tab's conversation, or of its last one if the agent has gone.
func conversationOf(r *agent.Record, claudeDir string) string {
	switch {
	case r.Owned() && r.Owner.SessionID != "":
		return r.Owner.SessionID
	case r.Process.Source == agent.SourceClaude:
		return cmp.Or(r.Process.SessionID, transcript.SessionOf(claudeDir, r.Process.PID))
	case r.Transcript != "" && r.Process.PID == 0:
		return transcript.SessionID(r.Transcript)
	}
	return ""
}

func (s *Session) writtenTranscript(p wire.Conversation) (string, error) {
	path, err := s.findTranscript(p)
	if _, missing := os.Stat(path); err == nil && missing != nil {
		err = noTranscript(transcript.SessionID(path))
	}
	return path, err
}

func (s *Session) openTimeline(c *call, p wire.Conversation) (wire.TabParams, error) {
	path, err := s.writtenTranscript(p)
	if err != nil {
		return wire.TabParams{}, err
	}
	var open wire.TabOpenParams
	err = s.readTranscript(path, func(read *transcript.Conversation, _ transcript.Bill) {
		open.Cwd, open.Title = read.Cwd, "Timeline: "+words.Cut(cmp.Or(read.Title, transcript.SessionID(path)), 40)
	})
	if err != nil {
		return wire.TabParams{}, err
	}
	s.mu.Lock()
	if project := s.ws.ProjectOf(p.TabID); project != nil && !project.Drawer {
		open.ProjectID = project.ID
	}
	s.mu.Unlock()
	return s.showProgram(c, open, "timeline", path)
}
