package session

import (
	"cmp"
	"path/filepath"
	"time"

	"roost/internal/agent"
	"roost/internal/disk"
	"roost/internal/keeper"
	"roost/internal/sys"
	"roost/internal/terminal"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

const (
	maxTabs         = 1000
	maxCommandBytes = 64 << 10

	// The size of a tab for which none is given, by the socket that it is opened on.
	sessionCols, sessionRows = 120, 40
	windowCols, windowRows   = 80, 24
)

// seat is the ids that a tab is about to have, which its environment names.
type seat struct {
	tab, pane wire.ID
	// task is that of its project, if any.
	task wire.ID
}

// destination is where a new tab goes.
type destination struct {
	// joins is set for a tab of the active pane of its project, and not of a new pane.
	joins bool
	// place returns the project and the pane. It runs in the commit that adds
	// the tab, since they may be gone by then.
	place func(*tx) (*workspace.Project, *workspace.Pane, error)
}

func (s *Session) openTab(c *call, p wire.TabOpenParams) (wire.TabResult, error) {
	return s.open(c, p, destination{joins: true, place: func(tx *tx) (*workspace.Project, *workspace.Pane, error) {
		project, err := tx.projectForTab(p.ProjectID)
		if project == nil && err == nil {
			project, _ = tx.addProject("Default", firstDirectory(p.Cwd, tx.paths.Home))
		} else if err != nil {
			return nil, nil, err
		}
		return project, project.ActivePane(), nil
	}})
}

// projectForTab takes 0 to mean the active project, or else the first, if any.
func (tx *tx) projectForTab(id wire.ID) (*workspace.Project, error) {
	if id != 0 {
		return tx.project(id)
	}
	listed := tx.ws.Listed()
	if active := tx.ws.ProjectOf(tx.ws.Active); active != nil || len(listed) == 0 {
		return active, nil
	}
	return listed[0], nil
}

// open starts the program outside the lock, and adds its tab only if that worked.
func (s *Session) open(c *call, p wire.TabOpenParams, to destination) (result wire.TabResult, err error) {
	if c.socket.profile != "" {
		p.Cols, p.Rows = cmp.Or(p.Cols, windowCols), cmp.Or(p.Rows, windowRows)
	}
	var at seat
	var directories []string
	err = s.commit(func(tx *tx) error {
		project, err := tx.projectForTab(p.ProjectID)
		if err = cmp.Or(err, tx.checkRoom()); err != nil {
			return err
		}
		if from := tx.ws.Tabs[p.CwdFromTab]; from != nil {
			directories = []string{sys.Cwd(tx.live[from.ID].program.PID), from.Cwd}
		}
		directories = append(directories, p.Cwd)
		if project != nil {
			directories = append(directories, project.Cwd)
		}
		at.tab = tx.ws.NewID()
		if project != nil && to.joins {
			at.pane = project.ActivePane().ID
		} else {
			at.pane = tx.ws.NewID()
		}
		if project != nil && (to.joins || p.ProjectID != 0) {
			at.task = project.Task
		}
		return nil
	})
	if err != nil {
		return result, err
	}
	p.Cwd = firstDirectory(append(directories, s.paths.Home)...)
	s.reloadSettings()
	started, err := s.startTab(at, p)
	if err != nil {
		return result, err
	}
	err = s.commit(func(tx *tx) error {
		if err := tx.checkRoom(); err != nil {
			return err
		}
		project, pane, err := to.place(tx)
		if err != nil {
			return err
		}
		if named := project.Pane(at.pane); named != nil {
			pane = named // another may have become the active one meanwhile
		} else if len(pane.Tabs) == 0 {
			pane.ID = at.pane
		}
		result.Tab = tx.addTab(c, started, project, pane)
		return nil
	})
	if err != nil {
		s.release(at.tab, started.live)
	}
	return result, err
}

// startedTab is a program whose tab is not yet in the workspace. It must be added or released.
type startedTab struct {
	seat
	params wire.TabOpenParams
	live   *liveTab
}

// startTab takes p.Cwd as it is, and ignores where p puts the tab.
func (s *Session) startTab(at seat, p wire.TabOpenParams) (startedTab, error) {
	p.Cols, p.Rows = cmp.Or(p.Cols, sessionCols), cmp.Or(p.Rows, sessionRows)
	if err := cmp.Or(checkSize(p.Cols, p.Rows), checkLength("a title", p.Title)); err != nil {
		return startedTab{}, err
	} else if len(p.Command) > maxCommandBytes {
		return startedTab{}, wire.Errorf(wire.TooLarge, "a command is at most 64 KiB")
	}
	live, err := s.spawn(at, p, nil)
	return startedTab{at, p, live}, err
}

func (tx *tx) addTab(c *call, t startedTab, project *workspace.Project, pane *workspace.Pane) wire.Tab {
	p, s := t.params, tx.Session
	tab := &workspace.Tab{
		ID: t.tab, Title: cmp.Or(p.Title, workspace.TitleFor(p.Cwd)), Cwd: p.Cwd, FirstCommand: p.Command, Owned: c.owns,
		CreatedAt: tx.now, LastActive: tx.now, Agent: agent.NewRecord(),
	}
	tx.ws.AddTab(project, pane, tab)
	tx.live[tab.ID], tx.arranged = t.live, true
	tx.touch(tab)
	if p.Activate == nil || *p.Activate {
		tx.selectTab(c.window, tab.ID)
	}
	described := tx.describeTab(tab)
	tx.emit(wire.TabOpened.Event(wire.TabResult{Tab: described}))
	t.live.Start()
	go s.closeOnExit(tab.ID, t.live)
	if p.Command != "" {
		go s.typeFirstCommand(tab.ID, p.Command)
	}
	return described
}

func (tx *tx) checkRoom() error {
	if len(tx.ws.Tabs) >= maxTabs {
		return wire.Errorf(wire.TooLarge, "the session has %d tabs, which is the most that it can", maxTabs)
	}
	return nil
}

func checkSize(cols, rows int) error {
	if err := terminal.CheckSize(cols, rows); err != nil {
		return wire.Errorf(wire.InvalidParam, "%v", err)
	}
	return nil
}

// firstDirectory returns the first path that is a directory we may enter, or else "/".
func firstDirectory(paths ...string) string {
	for _, path := range paths {
		if filepath.IsAbs(path) && disk.IsDir(path) {
			return filepath.Clean(path)
		}
	}
	return "/"
}

func (s *Session) terminalOptions(id wire.ID) terminal.Options {
	return terminal.Options{
		ID: id, Scrollback: s.settings.Load().ScrollbackLines, Theme: s.theme.Load(), CaptureInput: s.testMode,
		OnEffects: func(effects []vt.Effect, handled func()) { s.applyEffects(id, effects, handled) },
		OnChange:  s.screenSaver(id),
	}
}

// spawn starts a program on a new terminal, which is not yet being read.
func (s *Session) spawn(at seat, p wire.TabOpenParams, export []byte) (*liveTab, error) {
	id := at.tab
	command, err := s.tabCommand(at, p)
	if err != nil {
		return nil, wire.Errorf(wire.InvalidParam, "%v", err)
	}
	term, slave, err := terminal.New(s.terminalOptions(id), p.Cols, p.Rows, export)
	if err != nil {
		return nil, err
	}
	defer slave.Close()
	master, journal := term.Descriptors()
	s.keeper.Hold(heldMaster+id.String(), master)
	s.keeper.Hold(heldJournal+id.String(), journal)
	tab := &liveTab{Terminal: term, token: s.tokenOf(id)}
	if marksPrompts(p.Argv, command) {
		tab.shellStarted = time.Now()
	}
	if tab.program, err = s.keeper.Spawn(id.String(), keeper.Command(command), slave); err != nil {
		s.release(id, tab)
		return nil, wire.Errorf(wire.Internal, "cannot run %s: %v", command.Path, err)
	}
	return tab, nil
}

// release hangs up a tab that is not in the workspace, and frees all that it has.
func (s *Session) release(id wire.ID, tab *liveTab) {
	if tab.program != nil {
		s.keeper.End(tab.program)
	}
	s.keeper.Drop(heldMaster+id.String(), heldJournal+id.String())
	tab.Close()
}

// deliberateWithin is how soon after input a clean exit is taken to be its result.
const deliberateWithin = 2 * time.Second

func (s *Session) closeOnExit(id wire.ID, tab *liveTab) {
	s.watchAgent(id)
	<-tab.program.Done
	s.gate.RLock()
	defer s.gate.RUnlock()
	if _, err := s.terminal(id); err != nil {
		return // it was closed first
	}
	tab.Drain()
	// Programs that are hung up exit in all sorts of ways, so any exit may be a shutdown.
	deliberate := tab.program.Exit.Code == 0 && time.Since(tab.LastInput()) < deliberateWithin
	_, _ = s.saveScreen(id, tab) // it has logged any failure
	_ = s.commitTab(id, func(tx *tx, record *workspace.Tab) error {
		tx.byProgram = true
		if deliberate {
			record.Agent.Conversation = agent.Conversation{}
		}
		tx.keepWhole(!deliberate)
		tx.removeTab(id)
		return nil
	})
}
