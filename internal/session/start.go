package session

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"roost/internal/config"
	"roost/internal/journal"
	"roost/internal/keeper"
	"roost/internal/launch"
	"roost/internal/shell"
	"roost/internal/sys"
	"roost/internal/watch"
	"roost/internal/wire"
	"roost/internal/workspace"
)

const (
	// lockPatience covers a session that is stopping as this one starts.
	lockPatience = 15 * time.Second
	maxLogBytes  = 4 << 20
)

var errAlreadyRunning = errors.New(launch.AlreadyRunning)

// Serve starts a session from the saved layout and runs it until it stops. If
// ready is a descriptor, the outcome of the start is written there and the log
// goes to its file.
func Serve(ready sys.FD) error {
	signals := prepareProcess()
	s, err := newSession()
	if err == nil {
		err = s.start(ready >= 0)
	}
	if ready >= 0 {
		verdict := launch.Started
		if err != nil {
			verdict = err.Error()
		}
		file := ready.File("ready")
		fmt.Fprintln(file, verdict)
		file.Close()
	}
	if errors.Is(err, errAlreadyRunning) {
		fmt.Fprintln(os.Stderr, "roost-session: a session is already running")
		return nil
	} else if err != nil {
		return err
	}
	s.run(signals)
	return nil
}

func prepareProcess() chan os.Signal {
	// Each tab and window waits in a system call. With few Ps, the runtime keeps
	// taking them from those threads, and a key has to wait to get one back.
	runtime.GOMAXPROCS(max(8, runtime.NumCPU()))
	sys.SealInherited()
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, unix.SIGTERM, unix.SIGINT, unix.SIGHUP, unix.SIGPIPE)
	return signals
}

func (s *Session) run(signals chan os.Signal) {
	slog.Info("serving", "session", s.id, "pid", os.Getpid(), "socket", s.paths.Socket)
	go watch.File(s.paths.Config, s.announceSettings)
	for {
		select {
		case sig := <-signals:
			if sig == unix.SIGTERM || sig == unix.SIGINT {
				go s.stop(bySignal)
			}
		case <-s.keeper.Terminated:
			go s.stop(bySignal)
		case <-s.finished:
			s.clients.finish()
			return
		}
	}
}

func (s *Session) start(detached bool) error {
	socketLock, err := s.lockSocket()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.paths.State, 0o700); err != nil {
		return err
	}
	stateLock, err := sys.LockPatiently(filepath.Join(s.paths.State, "state.lock"), time.Second, nil)
	if err != nil {
		return fmt.Errorf("another session is using the state directory: %w", err)
	}
	if detached {
		s.logToFile()
	}
	if s.ws, s.notice, err = s.store.LoadLayout(); err != nil {
		return err
	} else if s.notice != "" {
		slog.Warn(s.notice)
	}
	cwd, _ := os.Getwd()
	binary, err := os.Executable()
	if err == nil {
		s.keeper, err = keeper.Start(binary)
	}
	if err == nil {
		s.layoutLog, err = journal.Create("layout")
	}
	if err != nil {
		return err
	}
	s.listenForBoo()
	s.prepareTabs()
	uploads.Empty()
	_ = os.Remove(s.sshAgentLink())
	s.pointSSHAgent(os.Getenv("SSH_AUTH_SOCK"))
	_ = os.Chdir("/") // or the directory could never be unmounted
	s.keeper.Hold(heldSocketLock, socketLock)
	s.keeper.Hold(heldStateLock, stateLock)
	s.keeper.Hold(heldLayout, sys.FD(s.layoutLog.File().Fd()))
	if s.own, err = s.listen(s.paths.Socket, ""); err == nil {
		err = s.restore(cwd)
	}
	if err != nil {
		for _, socket := range s.sockets() {
			s.closeSocket(socket)
		}
		return err
	}
	s.keeper.Started()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.serveSockets()
	return nil
}

// lockSocket makes this the only session, or finds that another is serving.
func (s *Session) lockSocket() (sys.FD, error) {
	dir := filepath.Dir(s.paths.Socket)
	if err := config.MakePrivateDir(dir); err != nil {
		return -1, err
	}
	return sys.LockPatiently(filepath.Join(dir, "roost.lock"), lockPatience, func() error {
		if launch.Probe(s.paths.Socket, lockPatience) != nil {
			return nil
		}
		return errAlreadyRunning
	})
}

// logToFile redirects standard error itself, which so catches a crash as well,
// and which the keeper and later sessions inherit.
func (s *Session) logToFile() {
	_ = os.MkdirAll(filepath.Dir(s.paths.Log), 0o700)
	if info, err := os.Stat(s.paths.Log); err == nil && info.Size() > maxLogBytes {
		_ = os.Rename(s.paths.Log, s.paths.Log+".old")
	}
	if log, err := os.OpenFile(s.paths.Log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600); err == nil {
		_ = unix.Dup2(int(log.Fd()), unix.Stderr)
		log.Close()
	}
}

// prepareTabs works out what all tabs have in common.
func (s *Session) prepareTabs() {
	s.loadTasks()
	binary := s.keeper.Greeting.Binary
	s.binary, _ = os.Stat(sys.Self())
	s.launcher = shell.Launcher{Environ: os.Environ(), Socket: s.paths.Socket}
	s.launcher.AgentHook, _ = config.Beside(binary, "roostctl")
	s.installLaunchers()
	var err error
	if s.launcher.Resources, err = shell.Install(s.paths.Data); err != nil {
		slog.Warn("shells will start without integration", "error", err)
	}
}

// restore gives each saved tab a fresh shell below its old screen, or opens a
// first project in cwd.
func (s *Session) restore(cwd string) error {
	if drawer := s.ws.Drawer(); drawer != nil { // only a person starts the orchestrator
		s.ws.RemoveTab(drawer.Selected)
		s.ws.RemoveProject(drawer)
	}
	if len(s.ws.Projects) == 0 {
		cwd = firstDirectory(cwd, s.paths.Home)
		project := s.ws.AddProject(workspace.TitleFor(cwd), cwd, time.Now().Unix())
		_, err := s.openTab(&call{socket: s.own}, wire.TabOpenParams{ProjectID: project.ID})
		return err
	}
	keepScreens := s.settings.Load().RestoreScrollback
	for _, project := range s.ws.Projects {
		for _, id := range project.TabIDs() {
			tab, export := s.ws.Tabs[id], []byte(nil)
			var err error
			if keepScreens {
				if export, err = s.store.LoadScreen(id); err != nil {
					slog.Warn("cannot restore a screen", "error", err)
					s.notice = cmp.Or(s.notice, err.Error()) // the first is the gravest
				}
			}
			tab.Agent, tab.Notification = tab.Agent.Restored(), workspace.Notification{}
			tab.Inbox, tab.Command = workspace.Entry{}, workspace.Command{}
			tab.Cwd = firstDirectory(tab.Cwd, project.Cwd, s.paths.Home)
			at := seat{tab: id, pane: project.PaneOf(id).ID, task: project.Task}
			if s.live[id], err = s.spawn(at, wire.TabOpenParams{Cwd: tab.Cwd, Cols: sessionCols, Rows: sessionRows}, export); err != nil {
				return fmt.Errorf("restoring tab %s: %w", id, err)
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.record(slices.Collect(maps.Values(s.ws.Tabs)), true)
	s.saveSoon(0)
	for id, tab := range s.live {
		tab.Start()
		go s.closeOnExit(id, tab)
	}
	return nil
}

func (s *Session) installLaunchers() {
	launchers := shell.Launchers{Ctl: s.launcher.AgentHook, Socket: s.paths.Socket}
	launchers.Window, _ = config.Beside(s.keeper.Greeting.Binary, "roost")
	if err := launchers.Install(s.paths.Boo); err != nil {
		slog.Warn("cannot write boo-mcp and boo-claude-hook", "error", err)
	}
}
