// Package session is the daemon. It owns the workspace and every tab's
// terminal, and serves the sockets.
//
// Every change to the workspace is a commit, made under one lock. Terminal
// output is not: it never takes that lock, except for titles, marks and the like.
package session

import (
	"crypto/rand"
	"encoding/hex"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"roost/internal/agent"
	"roost/internal/boo"
	"roost/internal/config"
	"roost/internal/journal"
	"roost/internal/keeper"
	"roost/internal/shell"
	"roost/internal/store"
	"roost/internal/sys"
	"roost/internal/terminal"
	"roost/internal/theme"
	"roost/internal/transcript"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// Session is the daemon's state.
type Session struct {
	id        string
	secret    string // from which tabs' tokens come; it lasts as long as their programs
	startedAt time.Time
	paths     config.Paths
	testMode  bool
	launcher  shell.Launcher
	store     store.Store
	keeper    *keeper.Link
	layoutLog *journal.Journal // has the layout as of the last commit
	settings  atomic.Pointer[config.Config]
	theme     atomic.Pointer[vt.Palette]
	binary    os.FileInfo // of the file that this process was started from

	// gate is held shared by whatever may open or close a tab, so that a stop or
	// an upgrade can wait for those in flight. It comes before every other lock.
	gate        sync.RWMutex
	clients     clients
	tasks       taskDesk
	boo         *boo.Server
	transcripts transcript.Recent
	saver       saver
	catalog     catalogFile
	finished    chan struct{} // closed when the process should exit
	ending      sync.Once
	reaped      wire.ReapReport

	// current is the window used last. It changes under mu.
	current atomic.Pointer[window]

	mu            sync.Mutex
	ws            *workspace.Workspace
	live          map[wire.ID]*liveTab
	board         wire.Board
	asks          map[wire.ID]*openAsk
	segments      map[string]*segmentLife
	statuses      []processStatus
	awaitedStatus map[agent.Identity]bool
	announced     *config.Config // the settings that subscribers know
	sidebarHidden bool
	events        eventLog
	banners       bannerQueue
	budgets       budgets
	windows       []*window // in order of use, the latest last
	guests        []*window
	own           *socket
	forBoo        *socket            // nil if it could not be bound
	forWindow     map[string]*socket // by path
	notice        string             // for the next window
	stopping      bool               // commits are refused
	upgrading     bool
}

// liveTab is the running part of a tab.
type liveTab struct {
	*terminal.Terminal
	program   *keeper.Program
	token     string
	watch     agentWatch
	prompting promptSlot
	answering sync.Mutex
	traffic   traffic
	// formerAgent is the process group of an agent that has said that it has ended.
	formerAgent atomic.Int64
	// shellStarted is zero unless this session started a shell here that will mark its prompts.
	shellStarted time.Time
}

// directory is where the tab's program is now, or else fallback. A disk can be slow to say, so it takes no lock.
func (t *liveTab) directory(fallback string) string {
	return firstDirectory(sys.Cwd(t.program.PID), fallback)
}

func newSession() (*Session, error) {
	paths, err := config.FindPaths()
	if err != nil {
		return nil, err
	}
	var id [8]byte
	_, _ = rand.Read(id[:])
	s := &Session{
		id: hex.EncodeToString(id[:]), secret: rand.Text(), startedAt: time.Now(), paths: paths,
		testMode: os.Getenv("ROOST_TEST_MODE") == "1", store: store.Store{Dir: paths.State},
		finished: make(chan struct{}), live: map[wire.ID]*liveTab{}, forWindow: map[string]*socket{},
	}
	s.asks, s.segments, s.awaitedStatus = map[wire.ID]*openAsk{}, map[string]*segmentLife{}, map[agent.Identity]bool{}
	s.banners.pace = rate.NewLimiter(rate.Every(bannerInterval), bannerBurst)
	s.clients.closing = make(chan struct{})
	s.boo = boo.NewServer(paths, s.clients.closing)
	s.announced = s.reloadSettings()
	s.saver.failures = map[wire.ID]string{}
	// Until a window says what is on its screen, the config's theme is the best guess.
	configured, known := theme.Named(s.announced.Theme.Value)
	s.theme.Store(&vt.DefaultPalette)
	if known {
		s.theme.Store(&configured.Palette)
	}
	return s, nil
}

// reloadSettings reads config.conf again. It is cheap enough to do whenever a
// setting is about to matter, which the watch on the file could be late for.
func (s *Session) reloadSettings() *config.Config {
	settings := config.Load(s.paths.Config)
	s.settings.Store(&settings)
	return &settings
}

// terminal returns a tab's terminal, for use outside the workspace's lock.
func (s *Session) terminal(id wire.ID) (*liveTab, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if tab := s.live[id]; tab != nil {
		return tab, nil
	}
	return nil, noTab(id)
}

func noTab(id wire.ID) error { return wire.Errorf(wire.NotFound, "there is no tab %s", id) }

// tabAndRecord returns a tab and a copy of its record, for use outside the lock.
func (s *Session) tabAndRecord(id wire.ID) (*liveTab, workspace.Tab, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if tab := s.ws.Tabs[id]; tab != nil {
		return s.live[id], *tab, nil
	}
	return nil, workspace.Tab{}, noTab(id)
}

// agentOf is tabAndRecord for the agent's part. The tab is nil if it has closed.
func (s *Session) agentOf(id wire.ID) (*liveTab, agent.Record) {
	live, tab, _ := s.tabAndRecord(id)
	return live, tab.Agent
}
