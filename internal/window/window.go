// Package window is the full-screen program that a person works in. It keeps a
// copy of the workspace and of the tabs on show, composes them into one grid of
// cells, and has package host paint that.
//
// A few threads do nearly everything, each under the window's one lock: one reads
// the host terminal and one reads each session. None hands off to another.
package window

import (
	"cmp"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"
	"time"

	"roost/internal/config"
	"roost/internal/host"
	"roost/internal/provider"
	"roost/internal/raster"
	"roost/internal/remote"
	"roost/internal/theme"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// Window is the program's state, all of it under mu.
type Window struct {
	paths   config.Paths
	profile config.Profile
	host    *host.Host
	ended   chan outcome

	mu        sync.Mutex
	welcomed  sync.Once
	links     []*link // to every session, this machine's first
	local     *link
	front     *link // has the selected tab
	settings  config.Config
	keys      keymap
	theme     *theme.Theme
	themeName string // as chosen; a terminal of few colours shows its own instead
	font      raster.Font
	// hostColors are the host terminal's, as far as it has told them.
	hostColors   vt.Palette
	hostAnswered bool

	// The next four hold what every session has, merged.
	layout                   workspace.Layout
	board                    wire.Board
	tabs                     map[wire.ID]*workspace.Tab
	selected, selectedBefore wire.ID
	places                   map[wire.ID]*place
	views                    map[wire.ID]*view
	branches                 map[wire.ID]*branch // by project

	cols, rows int
	sidebar    sidebar
	drawer     drawer
	panes      []pane
	geometry   workspace.Geometry
	overlay    overlay
	taskForm   taskForm
	drafts     map[wire.ID]*field
	offer      *consent  // at start-up, beside the prompt
	posted     []*notice // at most one from each source
	notices    uint64    // counts changes to them and to questions
	canvas

	keyboard
	mouse     mouse
	focused   bool
	keysWait  bool // the lock is held by the thread that reads the keys
	clipboard clipboard
	banners   banners
	lastQuery string // of the search
	scratch   []byte
}

// outcome is how the window ends: with a line for the person, or an error.
type outcome struct {
	farewell string
	err      error
}

// Run shows the window until it is detached, and returns what to tell the person.
func Run(profile config.Profile) (string, error) {
	// See the session: threads that wait in system calls must keep their Ps.
	runtime.GOMAXPROCS(max(8, runtime.NumCPU()))
	paths, err := config.FindPaths()
	if err = cmp.Or(err, host.Check()); err != nil {
		return "", err
	}
	if os.Getenv("ROOST_SOCKET") == paths.Socket && os.Getenv("ROOST_TAB_ID") != "" {
		return "", errors.New("this is a Roost tab already, and a window inside it would show itself")
	}
	w := &Window{
		paths: paths, profile: profile, ended: make(chan outcome, 1),
		places: map[wire.ID]*place{}, views: map[wire.ID]*view{}, branches: map[wire.ID]*branch{},
		sidebar: sidebar{lastInGroup: map[groupKey]wire.ID{}}, drafts: map[wire.ID]*field{},
	}
	w.local = &link{}
	w.links, w.front = []*link{w.local}, w.local
	first, err := w.connect()
	if err != nil {
		return "", err
	}
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGCONT, syscall.SIGTSTP, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT)
	if w.host, err = host.Open(); err != nil {
		return "", err
	}
	defer w.host.Restore()
	defer provider.StopListing()
	defer remote.HangUp()
	w.mu.Lock()
	w.cols, w.rows = w.host.Size()
	w.loadSettings()
	w.sidebar.hiddenWide = first.SidebarHidden
	w.attached(first)
	w.mu.Unlock()
	w.spawn(func() { w.follow(first) })
	w.spawn(w.watchSettings)

	for {
		select {
		case end := <-w.ended:
			return end.farewell, end.err
		case sig := <-signals:
			switch sig {
			case syscall.SIGWINCH, syscall.SIGCONT:
				w.background(w.resize)
			case syscall.SIGTSTP: // stopping would leave the terminal in our modes
			default:
				return farewellDetached, nil
			}
		}
	}
}

const farewellDetached = "Detached. Your tabs are still running; run roost to come back."

// spawn runs a goroutine that gives the terminal back before it crashes, so
// that the crash can be read.
func (w *Window) spawn(run func()) {
	go func() {
		returned := false
		defer func() {
			if !returned {
				w.host.Restore()
			}
		}()
		run()
		returned = true
	}()
}

func (w *Window) end(farewell string, err error) {
	select {
	case w.ended <- outcome{farewell, err}:
	default:
	}
}

// update makes a change under the lock, and shows it.
func (w *Window) update(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	w.paint()
}

// background is update, for a change that waits for a session while the keys go on.
func (w *Window) background(change func()) { w.spawn(func() { w.update(change) }) }

// after is update, later.
func (w *Window) after(delay time.Duration, change func()) *time.Timer {
	return time.AfterFunc(delay, func() { w.background(change) })
}

// unlocked shows the window as it stands, and then waits for something without
// the lock. Anything may have changed by the time that it returns.
func (w *Window) unlocked(wait func()) {
	w.paint()
	keysWait := w.keysWait
	w.keysWait = false
	w.mu.Unlock()
	defer func() {
		w.mu.Lock()
		w.keysWait = keysWait
	}()
	wait()
}

func (w *Window) resize() {
	w.cols, w.rows = w.host.Size()
	w.host.Invalidate()
	w.stale = true
}

// welcome runs once the workspace is known: it sees that there is a tab, and
// only then starts on the keys, so that none typed ahead is lost.
func (w *Window) welcome() {
	w.update(func() {
		switch {
		case w.selected != 0:
		case len(w.layout.Projects) > 0:
			w.switchProject(w.layout.Projects[0])
		default:
			cwd, _ := os.Getwd()
			w.createProject(w.local, workspace.TitleFor(cwd), cwd)
		}
	})
	w.spawn(w.startHooks)
	w.spawn(w.watchHosts)
	_ = w.host.ReadEvents(func(events []host.Event) { // however input ends, the terminal is gone
		w.update(func() {
			w.keysWait = true
			for _, event := range events {
				w.handleInput(event)
			}
			w.keysWait = false
		})
	})
	w.end("", nil)
}

func (w *Window) project() *workspace.Project { return w.layout.ProjectOf(w.selected) }
