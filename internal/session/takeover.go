package session

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"roost/internal/agent"
	"roost/internal/config"
	"roost/internal/journal"
	"roost/internal/keeper"
	"roost/internal/sys"
	"roost/internal/terminal"
	"roost/internal/vt"
	"roost/internal/workspace"
)

// The names under which the keeper holds descriptors.
const (
	heldSocketLock = "lock:socket"
	heldStateLock  = "lock:state"
	heldLayout     = "layout"
	heldMaster     = "master:"  // then the tab
	heldJournal    = "journal:" // then the tab
	heldSocket     = "socket:"  // then the profile, a colon and the path
	heldWindowLock = "lock:"    // then the path of a window socket
)

// reattachPatience is how long the windows of the last session get to come back.
const reattachPatience = 3 * time.Second

// Resume takes over from a session that crashed or was upgraded, and runs until
// this one stops in turn.
func Resume(link sys.FD) error {
	signals := prepareProcess()
	sys.SetName("roost-session")
	s, err := newSession()
	if err != nil {
		return err
	}
	if s.keeper, err = keeper.Resume(link); err != nil {
		return err
	}
	held, programs := s.keeper.Inheritance()
	if err := errors.Join(s.recoverLayout(held), s.recoverSockets(held)); err != nil {
		return err
	}
	if err := s.recoverTabs(held, programs); err != nil {
		return err
	}
	s.prepareTabs()
	// Up to here nothing has been written that the last version could not read.
	// It can still take over until Serving, at worst without some screens.
	s.record(nil, true) // recovery may have mended the layout
	for _, tab := range s.live {
		tab.Resume()
	}
	s.keeper.Serving()
	s.releaseStrays(held, programs)

	s.mu.Lock()
	for id, tab := range s.live {
		go s.closeOnExit(id, tab)
	}
	s.saveSoon(0)
	s.serveSockets()
	if len(s.forWindow) > 0 {
		time.AfterFunc(reattachPatience, s.windowsLeft)
	}
	s.mu.Unlock()
	s.run(signals)
	return nil
}

func (s *Session) recoverLayout(held map[string]sys.FD) (err error) {
	if s.layoutLog, err = journal.Open(held[heldLayout].File(heldLayout)); err != nil {
		return err
	}
	s.layoutLog.Resume(nil)
	var facts sessionFacts
	if err = loadFacts(s.layoutLog, &facts); err == nil {
		err = facts.Layout.Check()
	}
	s.secret = cmp.Or(facts.Secret, s.secret)
	if err != nil && !s.keeper.Greeting.Upgrade {
		slog.Error("cannot recover the layout; using the saved one", "error", err)
		s.ws, s.notice, err = s.store.LoadLayout()
		return err
	}
	s.ws = workspace.New()
	s.ws.Layout = facts.Layout
	s.theme.Store(cmp.Or(facts.Theme, &vt.DefaultPalette))
	return err
}

func (s *Session) recoverSockets(held map[string]sys.FD) error {
	for name, fd := range held {
		if rest, ok := strings.CutPrefix(name, heldSocket); ok {
			profile, path, _ := strings.Cut(rest, ":")
			socket, err := adoptSocket(fd, path, config.Profile(profile))
			if err != nil {
				return err
			}
			if lock, locked := held[heldWindowLock+path]; locked {
				socket.lock = lock
			}
			switch config.Profile(profile) {
			case "":
				s.own = socket
			case booProfile:
				s.forBoo, s.paths.BooSocket = socket, path
			default:
				s.forWindow[path] = socket
			}
		}
	}
	if s.own == nil {
		return errors.New("the keeper does not have the session's socket")
	}
	return nil
}

func (s *Session) recoverTabs(held map[string]sys.FD, programs []*keeper.Program) error {
	byTab := map[string]*keeper.Program{}
	for _, program := range programs {
		byTab[program.Name] = program
		// A tab that was being opened is not in the layout, but has had its id.
		id, _ := workspace.ParseID(program.Name)
		s.ws.LastID = max(s.ws.LastID, id)
	}
	saved := sync.OnceValue(func() *workspace.Workspace {
		ws, _, _ := s.store.LoadLayout()
		return cmp.Or(ws, workspace.New())
	})
	wary := s.keeper.Greeting.Crashes > 0 && !s.keeper.Greeting.Upgrade
	for _, project := range s.ws.Projects {
		for _, id := range project.TabIDs() {
			master, hasMaster := held[heldMaster+id.String()]
			memory, hasJournal := held[heldJournal+id.String()]
			program := byTab[id.String()]
			if !hasMaster || !hasJournal || program == nil {
				s.ws.RemoveTab(id)
				continue
			}
			j, err := journal.Open(memory.File("journal"))
			if err != nil {
				return fmt.Errorf("tab %s: %w", id, err)
			}
			tab := &workspace.Tab{ID: id, Title: workspace.TitleFor(project.Cwd), Cwd: project.Cwd, Agent: agent.NewRecord()}
			if err := loadFacts(j, tab); err != nil {
				slog.Error("cannot recover a tab's record; using the saved one", "tab", id, "error", err)
				if old := saved().Tabs[id]; old != nil {
					tab.Title, tab.UserTitled, tab.Cwd, tab.CreatedAt = old.Title, old.UserTitled, old.Cwd, old.CreatedAt
				}
			}
			term, err := terminal.Recover(s.terminalOptions(id), master, j, wary)
			if err != nil {
				return fmt.Errorf("tab %s: %w", id, err)
			}
			s.ws.Tabs[id], s.live[id] = tab, &liveTab{Terminal: term, program: program, token: s.tokenOf(id)}
		}
	}
	return nil
}

// releaseStrays ends what the last session was opening or closing as it died.
func (s *Session) releaseStrays(held map[string]sys.FD, programs []*keeper.Program) {
	for name, fd := range held {
		kind, rest, _ := strings.Cut(name, ":")
		id, _ := workspace.ParseID(rest)
		tabGone := (kind+":" == heldMaster || kind+":" == heldJournal) && s.live[id] == nil
		socketGone := kind+":" == heldWindowLock && filepath.IsAbs(rest) && s.forWindow[rest] == nil
		if tabGone || socketGone {
			s.keeper.Drop(name)
			fd.Close()
		}
	}
	inUse := map[*keeper.Program]bool{}
	for _, tab := range s.live {
		inUse[tab.program] = true
	}
	for _, program := range programs {
		if !inUse[program] {
			s.keeper.End(program)
		}
	}
}
