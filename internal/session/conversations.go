package session

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"roost/internal/agent"
	"roost/internal/known"
	"roost/internal/sys"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// resumeKeys clear the shell's line and run roostctl, which asks for the agent's
// arguments and becomes it. So the agent is a job of the user's own shell, with
// that shell's environment, and no argument is ever shell text.
const resumeKeys = "\x15 \"$ROOST_AGENT_HOOK\" resume-agent\r"

func (s *Session) resumeAgents(_ *call, p wire.AgentResumeParams) (wire.AgentResumeResult, error) {
	s.awaitDepartures(p.TabID)
	result := wire.AgentResumeResult{TabIDs: []wire.ID{}}
	err := s.commit(func(tx *tx) error {
		if p.TabID != 0 && tx.ws.Tabs[p.TabID] == nil {
			return noTab(p.TabID)
		}
		for _, id := range slices.Sorted(maps.Keys(tx.ws.Tabs)) {
			if cmp.Or(p.TabID, id) == id && tx.resumeAgent(tx.ws.Tabs[id]) {
				result.TabIDs = append(result.TabIDs, id)
			}
		}
		return nil
	})
	return result, err
}

// awaitDepartures gives the agents that the last session hung up time to leave,
// or a quick restart would take them for survivors.
func (s *Session) awaitDepartures(only wire.ID) {
	var leaving []agent.Identity
	s.mu.Lock()
	for id, tab := range s.ws.Tabs {
		if cmp.Or(only, id) == id && tab.Agent.Resumable() {
			leaving = append(leaving, tab.Agent.Conversation.Process)
		}
	}
	s.mu.Unlock()
	awaitLeaving(leaving)
}

// resumeOnShow tries a saved conversation once, when a window first shows its tab.
func (s *Session) resumeOnShow(id wire.ID) {
	if _, record := s.agentOf(id); record.Conversation.Stage == agent.Saved {
		go func() { _, _ = s.resumeAgents(nil, wire.AgentResumeParams{TabID: id}) }()
	}
}

// resumeAgent has the tab's shell launch its agent, and reports whether it will.
func (tx *tx) resumeAgent(tab *workspace.Tab) bool {
	live := tx.live[tab.ID]
	live.watch.resumeAtPrompt = false
	switch {
	case tx.checkResumable(tab) != nil || tab.Agent.Shell == agent.ShellForeground || time.Since(live.watch.resumeTyped) < shutdownLead:
		return false
	case tab.Agent.Shell == agent.ShellUnknown && live.Foreground() != live.program.PID:
		live.watch.resumeAtPrompt = true // its start-up files are still running something
		return true
	}
	tab.Agent.Conversation.Stage, live.watch.resumeTyped = agent.Tried, time.Now()
	tx.touch(tab)
	return live.WriteUnasked([]byte(resumeKeys)) == nil
}

func (tx *tx) checkResumable(tab *workspace.Tab) error {
	c := tab.Agent.Conversation
	if !tab.Agent.Resumable() {
		return wire.Errorf(wire.NotFound, "tab %s has no conversation to resume", tab.ID)
	}
	if running(c.Process) {
		return wire.Errorf(wire.InvalidParam, "the agent of tab %s is still running, as process %d", tab.ID, c.Process.PID)
	}
	for _, other := range tx.ws.Tabs {
		if p := other.Agent.Process; p.Source == c.Source && p.SessionID == c.SessionID {
			return wire.Errorf(wire.InvalidParam, "the conversation of tab %s is open in tab %s", tab.ID, other.ID)
		}
	}
	return nil
}

// relaunchAgent takes the caller for the tab's agent, and tells it what to become.
func (s *Session) relaunchAgent(c *call, p wire.TabParams) (result wire.AgentRelaunchResult, err error) {
	caller, found := sys.Inspect(c.callerPID())
	if !found {
		return result, wire.Errorf(wire.InvalidParam, "only a process on this machine can become an agent")
	}
	err = s.commitTab(p.TabID, func(tx *tx, tab *workspace.Tab) error {
		tx.live[tab.ID].watch.resumeTyped = time.Time{}
		if err := tx.checkResumable(tab); err != nil {
			return err
		}
		conversation := tab.Agent.Conversation
		result = wire.AgentRelaunchResult{Argv: known.ResumeCommand(conversation, running(conversation.Daemon)), Cwd: cmp.Or(conversation.Dir, tab.Cwd)}
		tx.join(tab, agent.Relaunch(known.Unnamed(caller, conversation.Source)))
		return nil
	})
	return result, err
}

// forgetEndedLater drops a conversation once it is clear that no shutdown ended its agent.
func (s *Session) forgetEndedLater(tab *workspace.Tab) {
	id, ended := tab.ID, tab.Agent.Conversation
	if ended.Stage != agent.Ended {
		return
	}
	time.AfterFunc(shutdownLead, func() {
		_ = s.commitTab(id, func(tx *tx, tab *workspace.Tab) error {
			if tab.Agent.Conversation.Process == ended.Process {
				tab.Agent.ForgetEnded()
				tx.mustSave, tx.byProgram = true, true
				tx.touch(tab)
			}
			return nil
		})
	})
}
