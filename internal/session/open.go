package session

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"roost/internal/agent"
	"roost/internal/keeper"
	"roost/internal/sys"
	"roost/internal/terminal"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

const (
	maxTabs = 1000

	// The size of a tab for which none is given, by the socket that it is opened on.
	sessionCols, sessionRows = 120, 40
	windowCols, windowRows   = 80, 24
)

// placement returns the project and pane that a new tab goes to. It runs in
// the commit that adds the tab, since they may be gone by then.
type placement func(*tx) (*workspace.Project, *workspace.Pane, error)

func (s *Session) openTab(c *call, p wire.TabOpenParams) (wire.TabResult, error) {
	return s.open(c, p, func(tx *tx) (*workspace.Project, *workspace.Pane, error) {
		project, err := tx.projectForTab(p.ProjectID)
		if project == nil && err == nil {
			project, _ = tx.addProject("Default", firstDirectory(p.Cwd, tx.paths.Home))
		} else if err != nil {
			return nil, nil, err
		}
		return project, project.ActivePane(), nil
	})
}

// projectForTab takes 0 to mean the active project, or else the first, if any.
func (tx *tx) projectForTab(id wire.ID) (*workspace.Project, error) {
	if id != 0 {
		return tx.project(id)
	}
	if active := tx.ws.ProjectOf(tx.ws.Active); active != nil || len(tx.ws.Projects) == 0 {
		return active, nil
	}
	return tx.ws.Projects[0], nil
}

// open starts the program outside the lock, and adds its tab only if that worked.
func (s *Session) open(c *call, p wire.TabOpenParams, place placement) (result wire.TabResult, err error) {
	cols, rows := cmp.Or(p.Cols, sessionCols), cmp.Or(p.Rows, sessionRows)
	if c.socket.profile != "" {
		cols, rows = cmp.Or(p.Cols, windowCols), cmp.Or(p.Rows, windowRows)
	}
	if err := cmp.Or(checkSize(cols, rows), checkLength("a title", p.Title)); err != nil {
		return result, err
	}
	var id wire.ID
	var directories []string
	err = s.commit(func(tx *tx) error {
		project, err := tx.projectForTab(p.ProjectID)
		if err = cmp.Or(err, tx.checkRoom()); err != nil {
			return err
		}
		if from := tx.ws.Tabs[p.CwdFromTab]; from != nil {
			directories = []string{sys.Cwd(tx.live[from.ID].program.PID), from.Cwd}
		}
		if directories = append(directories, p.Cwd); project != nil {
			directories = append(directories, project.Cwd)
		}
		id = tx.ws.NewID()
		return nil
	})
	if err != nil {
		return result, err
	}
	s.reloadSettings()
	cwd := firstDirectory(append(directories, s.paths.Home)...)
	live, err := s.spawn(id, p.Argv, cwd, cols, rows, nil)
	if err != nil {
		return result, err
	}
	err = s.commit(func(tx *tx) error {
		if err := tx.checkRoom(); err != nil {
			return err
		}
		project, pane, err := place(tx)
		if err != nil {
			return err
		}
		tab := &workspace.Tab{
			ID: id, Title: cmp.Or(p.Title, workspace.TitleFor(cwd)), Cwd: cwd,
			CreatedAt: tx.now, LastActive: tx.now, Agent: agent.NewRecord(),
		}
		tx.ws.AddTab(project, pane, tab)
		tx.live[id], tx.arranged = live, true
		tx.touch(tab)
		if p.Activate == nil || *p.Activate {
			tx.selectTab(c.window, id)
		}
		result.Tab = tx.describeTab(tab)
		tx.emit(wire.TabOpened.Event(result))
		live.Start()
		return nil
	})
	if err != nil {
		s.release(id, live)
		return result, err
	}
	go s.closeOnExit(id, live)
	return result, nil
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
		if _, err := os.Stat(path + "/."); filepath.IsAbs(path) && err == nil {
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
func (s *Session) spawn(id wire.ID, argv []string, cwd string, cols, rows int, export []byte) (*liveTab, error) {
	command, err := s.tabCommand(id, argv, cwd)
	if err != nil {
		return nil, wire.Errorf(wire.InvalidParam, "%v", err)
	}
	term, slave, err := terminal.New(s.terminalOptions(id), cols, rows, export)
	if err != nil {
		return nil, err
	}
	defer slave.Close()
	master, journal := term.Descriptors()
	s.keeper.Hold(heldMaster+id.String(), master)
	s.keeper.Hold(heldJournal+id.String(), journal)
	tab := &liveTab{Terminal: term}
	if marksPrompts(argv, command) {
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
		if tx.byProgram = true; deliberate {
			record.Agent.Conversation = agent.Conversation{}
		}
		tx.keepWhole(!deliberate)
		tx.removeTab(id)
		return nil
	})
}
