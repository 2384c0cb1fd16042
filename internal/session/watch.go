package session

import (
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"roost/internal/agent"
	"roost/internal/known"
	"roost/internal/sys"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

const (
	// lookDelay lets a command start, or a screen be drawn, before it is looked at.
	lookDelay = 150 * time.Millisecond
	// maxLooks is how often a command's output makes it worth asking whether it
	// has become an agent. Each look comes twice as late as the last.
	maxLooks = 6
)

// agentWatch is the session's attention to one tab's agent.
type agentWatch struct {
	// These are under the session's lock.
	awaited        agent.Identity
	resumeAtPrompt bool
	resumeTyped    time.Time // zero once the shell has acted on it
	dialogSeen     time.Time // when its present question was first read
	commandLine    string    // that the shell has said it is about to run
	job            wire.Process
	remote         *wire.Remote
	remoteGroup    int
	remoteCwd      string

	describing sync.Mutex // comes before the session's lock
	scheduled  atomic.Bool
	looks      atomic.Int32
}

// watchAgent begins with a tab that is new to this process, which may have an agent already.
func (s *Session) watchAgent(id wire.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if tab := s.ws.Tabs[id]; tab != nil {
		s.followProcess(tab)
		s.forgetEndedLater(tab)
		s.resumeBudget(tab)
		s.expectAgent(id)
	}
}

// expectAgent follows a hint that a command has started. It needs the session's lock.
func (s *Session) expectAgent(id wire.ID) {
	s.live[id].watch.looks.Store(0)
	s.lookLater(id, s.live[id], lookDelay)
}

func (s *Session) lookLater(id wire.ID, live *liveTab, delay time.Duration) {
	if !live.watch.scheduled.Swap(true) {
		time.AfterFunc(delay, func() {
			live.watch.scheduled.Store(false)
			s.look(id)
		})
	}
}

// look finds the agent in a tab's foreground, and reads its screen if nothing better speaks for it.
func (s *Session) look(id wire.ID) {
	live, record := s.agentOf(id)
	if live == nil || record.Shell == agent.ShellAtPrompt {
		return
	}
	againAfterOutput := func(delay time.Duration) {
		live.AfterOutput(func() { s.lookLater(id, live, delay) })
	}
	looks := live.watch.looks.Add(1)
	if looks < maxLooks && !record.Process.Named {
		againAfterOutput(lookDelay << min(looks-1, 3))
	}
	if looks <= maxLooks {
		s.followForeground(id)
	}
	if sighting, news := s.sight(live, &record, ""); news {
		s.joinSign(id, sighting)
		_, record = s.agentOf(id)
	}
	if record.Lifecycle == agent.Waiting && dialogAgent(&record) != "" {
		againAfterOutput(lookDelay)
		s.followDialog(id)
	}
	if !record.NeedsWatching() || record.Process.Group != live.Foreground() {
		return
	}
	if kind := s.knownAgents().Find(record.Process.Source); kind != nil && kind.HasPatterns() {
		againAfterOutput(lookDelay)
		var title, screen string
		_ = live.Read(func(t *vt.Terminal) { title, screen = t.Title(), screenText(t) })
		if seen := kind.Appearance(title, screen); seen != "" && seen != record.Process.Appeared {
			s.joinSign(id, agent.Appearance{Lifecycle: seen, Name: kind.Name})
		}
	}
}

// sight says what is in a tab's foreground, if the record does not have it. A
// job that no name gives away is taken for source, if there is one.
func (s *Session) sight(live *liveTab, record *agent.Record, source string) (sighting agent.Sighting, news bool) {
	group, current := live.Foreground(), record.Process
	if group == 0 {
		return sighting, false
	}
	if current.Group == group && running(current.Identity) {
		return agent.Sighting{Process: current}, current.Paused != ""
	}
	catalog, members := s.knownAgents(), sys.Members(group)
	if process, found := catalog.First(members); found {
		process.Dir = sys.Cwd(process.PID)
		return agent.Sighting{Process: process, Claims: catalog.Find(process.Source).ClaimsOnSight()}, true
	}
	if source == "" || len(members) == 0 || group == live.program.PID {
		return sighting, false
	}
	return agent.Sighting{Process: known.Unnamed(members[0], source)}, true
}

// sightReporter finds the sender of the first OSC 7501 among effects.
func (s *Session) sightReporter(id wire.ID, effects []vt.Effect) (agent.Sighting, bool) {
	for _, e := range effects {
		if e.Kind != vt.EffectStatus {
			continue
		}
		if live, record := s.agentOf(id); live != nil {
			return s.sight(live, &record, agent.ProgramStatus(e.Text).Source())
		}
	}
	return agent.Sighting{}, false
}

// followMark applies an OSC 133 mark, and does what waited for one.
func (tx *tx) followMark(tab *workspace.Tab, body string) {
	live := tx.live[tab.ID]
	tx.followCommand(tab, body)
	tx.join(tab, agent.ShellMark{Body: body, Typed: live.justTyped()})
	if job := live.watch.job; tab.Agent.Shell == agent.ShellAtPrompt && job.PID != 0 && job.PID != live.program.PID {
		go tx.followForeground(tab.ID)
	}
	switch {
	case tab.Agent.Shell == agent.ShellForeground:
		tx.expectAgent(tab.ID)
	case live.watch.resumeAtPrompt:
		tx.resumeAgent(tab)
	}
}

// followProcess waits for the exit of the record's process. It needs the session's lock.
func (s *Session) followProcess(tab *workspace.Tab) {
	id, live, process := tab.ID, s.live[tab.ID], tab.Agent.Process.Identity
	if process.PID == 0 || process == live.watch.awaited {
		return
	}
	live.watch.awaited = process
	live.CleanUpAfter(func() bool { return !running(process) })
	s.expectAgent(id)
	go func() {
		if err := awaitExit(process); err != nil {
			slog.Warn("cannot wait for an agent", "tab", id, "error", err)
			return
		}
		s.agentExited(id, live, process.PID)
	}()
}

func (s *Session) agentExited(id wire.ID, live *liveTab, pid int) {
	live.Drain() // or its last report could claim the tab again
	_, record := s.agentOf(id)
	if record.Shell != agent.ShellForeground && live.Foreground() == live.program.PID || record.Shell == agent.ShellUnknown {
		live.CleanUpNow(record.Shell == agent.ShellAtPrompt)
	}
	_ = s.commitTab(id, func(tx *tx, tab *workspace.Tab) error {
		if live.watch.awaited.PID == pid {
			live.watch.awaited = agent.Identity{} // a late sign of it must be followed by an exit too
		}
		tx.join(tab, agent.Exit{PID: pid, Typed: live.justTyped()})
		tx.forgetEndedLater(tab)
		tx.expectAgent(id) // the same command line may start another
		return nil
	})
}

func screenText(t *vt.Terminal) string {
	var text strings.Builder
	picture := t.Picture()
	for _, row := range t.Lines(picture.Top, picture.Top+int64(picture.Rows)) {
		text.WriteString(row.String() + "\n")
	}
	return text.String()
}
