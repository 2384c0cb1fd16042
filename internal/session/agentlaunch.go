package session

import (
	"cmp"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"roost/internal/agent"
	"roost/internal/known"
	"roost/internal/prompt"
	"roost/internal/store"
	"roost/internal/wire"
	"roost/internal/workspace"
)

func init() { handle(wire.AgentStart, (*Session).startAgent, ungated|slow) }

// startCommand has roostctl ask for the agent's arguments and become it, as a resume does.
const startCommand = ` "$ROOST_AGENT_HOOK" start-agent `

// launchVersion numbers the format of a pendingLaunch's file.
const launchVersion = 1

// pendingLaunch is on the disk from when its tab opens until its agent has the prompt.
type pendingLaunch struct {
	Argv []string `json:"argv"`
	Cwd  string   `json:"cwd"`
	// Paste is a prompt that is too long for an argument.
	Paste string `json:"paste,omitempty"`
	// Started is the agent's process, once there is one.
	Started agent.Identity `json:"started,omitzero"`
}

func (s *Session) launchDir() string { return filepath.Join(s.paths.State, "launches") }

func (s *Session) launchFile(tab wire.ID) store.Document[pendingLaunch] {
	return store.Document[pendingLaunch]{Path: filepath.Join(s.launchDir(), tab.String()+".json"), Version: launchVersion}
}

// checkLaunch fills in the default agent, and refuses what launchAgent would.
func (s *Session) checkLaunch(launch *wire.AgentLaunch) error {
	launch.Agent = cmp.Or(launch.Agent, agent.SourceClaude)
	switch {
	case !slices.Contains(known.Launchable(), launch.Agent):
		return wire.Errorf(wire.InvalidParam, "agent must be claude, codex or opencode")
	case len(launch.Prompt) > maxPromptBytes:
		return wire.Errorf(wire.TooLarge, "a prompt is at most 4 MiB")
	case slices.ContainsFunc(append([]string{launch.Model}, launch.Args...), hasNUL):
		return wire.Errorf(wire.InvalidParam, "an argument cannot have a NUL byte")
	case s.launcher.AgentHook == "":
		return wire.Errorf(wire.NotSupported, "starting an agent needs roostctl, which is not beside roost-session")
	}
	if err := checkEnv(launch.Env); err != nil {
		return wire.Errorf(wire.InvalidParam, "%v", err)
	}
	return cmp.Or(checkLength("a model or a key", launch.Model, launch.Key), s.checkBudget(launch.Agent, launch.Model, wire.Budget{USD: launch.BudgetUSD}))
}

// launchAgent opens a shell in p.Cwd that starts an agent, with hooks of its own
// and its first prompt. It takes the gate, so its caller must be ungated.
func (s *Session) launchAgent(c *call, launch wire.AgentLaunch, p wire.TabOpenParams, to destination) (wire.Tab, error) {
	if err := s.checkLaunch(&launch); err != nil {
		return wire.Tab{}, err
	}
	s.gate.RLock()
	defer s.gate.RUnlock()
	s.tasks.launching.Lock()
	defer s.tasks.launching.Unlock()
	p.Command, p.Env, p.Activate = startCommand+launch.Agent, launch.Env, cmp.Or(launch.Activate, p.Activate)
	opened, err := s.open(c, p, to)
	if err != nil {
		return opened.Tab, err
	}
	id, pending := opened.Tab.ID, pendingLaunch{Cwd: opened.Tab.Cwd}
	pending.Argv, pending.Paste = known.LaunchCommand(launch.Agent, launch.Model, launch.Args, launch.Prompt)
	if launch.BudgetUSD != 0 {
		_, err = s.setBudget(nil, wire.BudgetParams{TabID: id, Budget: wire.Budget{USD: launch.BudgetUSD}})
	}
	if err == nil && launch.Key != "" {
		err = s.keepKey(launch.Key, id)
	}
	if err == nil {
		err = s.launchFile(id).Save(pending)
	}
	if err != nil {
		_, _ = s.closeTab(c, wire.TabParams{TabID: id})
	}
	return opened.Tab, err
}

// startAgent tells the caller what to become, once.
func (s *Session) startAgent(c *call, p wire.TabParams) (wire.AgentRelaunchResult, error) {
	s.tasks.launching.Lock()
	defer s.tasks.launching.Unlock()
	file := s.launchFile(p.TabID)
	pending, err := file.Load()
	if err == nil && (pending.Argv == nil || running(pending.Started)) {
		err = wire.Errorf(wire.NotFound, "tab %s has no agent waiting to start", p.TabID)
	}
	if err != nil {
		return wire.AgentRelaunchResult{}, err
	}
	if pending.Paste == "" {
		err = os.Remove(file.Path)
	} else {
		pending.Started = identityOf(c.callerPID())
		err = file.Save(pending)
		go s.pasteFirstPrompt(p.TabID, pending)
	}
	return wire.AgentRelaunchResult{Argv: pending.Argv, Cwd: pending.Cwd}, err
}

// pasteFirstPrompt outwaits whatever the agent asks as it starts, such as whether to trust the folder.
func (s *Session) pasteFirstPrompt(id wire.ID, pending pendingLaunch) {
	const retryDelay = 500 * time.Millisecond
	for ; running(pending.Started); time.Sleep(retryDelay) {
		if _, record := s.agentOf(id); record.Lifecycle == agent.Waiting || record.Process.PID == 0 {
			continue
		}
		_, err := s.promptTab(nil, wire.TabPromptParams{TabID: id, Text: pending.Paste, AgentOnly: true})
		if _, record := s.agentOf(id); err == nil {
			_ = os.Remove(s.launchFile(id).Path)
			return
		} else if wire.CodeOf(err) != wire.NotReady && record.Lifecycle != agent.Waiting {
			slog.Warn("cannot give an agent its first prompt", "tab", id, "error", err)
			break
		}
	}
	_ = s.commitTab(id, func(tx *tx, tab *workspace.Tab) error { // it may have closed
		tx.notify(tab, "The agent did not get its first prompt", "To try again, quit it and run: roostctl start-agent "+pending.Argv[0])
		return nil
	})
}

// resumeLaunches carries on with what the last session left undone.
func (s *Session) resumeLaunches() {
	s.tasks.launching.Lock()
	defer s.tasks.launching.Unlock()
	files, _ := os.ReadDir(s.launchDir())
	for _, file := range files {
		id, _ := workspace.ParseID(strings.TrimSuffix(file.Name(), ".json"))
		live, record := s.agentOf(id)
		switch pending, err := s.launchFile(id).Load(); {
		case live == nil:
			_ = os.Remove(filepath.Join(s.launchDir(), file.Name()))
		case err != nil || pending.Argv == nil:
		case running(pending.Started):
			go s.pasteFirstPrompt(id, pending)
		case pending.Started.PID == 0 && record.Shell != agent.ShellForeground && s.justBeforeStart(file):
			go s.typeFirstCommand(id, startCommand+pending.Argv[0])
		}
	}
}

// justBeforeStart tells a launch that a crash cut short from one that failed long ago, or is this session's own.
func (s *Session) justBeforeStart(file os.DirEntry) bool {
	info, err := file.Info()
	return err == nil && info.ModTime().Before(s.startedAt) && s.startedAt.Sub(info.ModTime()) < prompt.SlowLaunchTime
}
