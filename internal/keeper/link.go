package keeper

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"roost/internal/sys"
)

// Program is a tab's program, as the session knows it.
type Program struct {
	Name string
	PID  int
	// Done is closed when the program has exited, and Exit is then set.
	Done   chan struct{}
	Exit   Exit
	ending bool
}

// Exited reports whether Done is closed.
func (p *Program) Exited() bool {
	select {
	case <-p.Done:
		return true
	default:
		return false
	}
}

// Link is the session's end. It knows all that the keeper does, so that it can
// start another if that one dies.
type Link struct {
	Greeting Greeting
	// Terminated receives when the keeper has been sent SIGTERM.
	Terminated chan struct{}

	gone     chan struct{} // closed when the last keeper has exited
	spawning sync.Mutex    // one question at a time
	answers  chan message  // closed when the keeper that was asked is gone

	mu       sync.Mutex
	changed  *sync.Cond
	conn     conn
	pid      int
	up       bool // the keeper has everything, and is told of each change
	whole    bool // another session could take over from what is held
	closed   bool
	stopping bool
	held     map[string]sys.FD
	programs map[int]*Program
}

func newLink() *Link {
	l := &Link{Terminated: make(chan struct{}, 1), gone: make(chan struct{}), held: map[string]sys.FD{}, programs: map[int]*Program{}}
	l.changed = sync.NewCond(&l.mu)
	return l
}

// Start starts a keeper for a session that was started from binary. Until
// Started is called, that keeper ends with the session.
func Start(binary string) (*Link, error) {
	l := newLink()
	l.Greeting.Binary = binary
	if err := l.startKeeper(); err != nil {
		return nil, fmt.Errorf("starting the keeper: %w", err)
	}
	go l.listen()
	return l, nil
}

// Started tells the keeper that a new session is worth starting again.
func (l *Link) Started() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.whole = true
	l.tell(message{Kind: kindReady})
}

// Resume takes everything over from the keeper that started this session.
// Call Serving once the session has made sense of it.
func Resume(link sys.FD) (*Link, error) {
	l := newLink()
	var err error
	if l.conn, err = newConn(link); err != nil {
		return nil, err
	}
	m, err := l.conn.receiveHello()
	if err != nil {
		return nil, err
	}
	l.Greeting, l.pid, l.whole = *m.Greeting, m.PID, true
	for m.Kind != kindReady {
		if m, err = l.conn.receive(); err != nil {
			return nil, fmt.Errorf("taking over from the keeper: %w", err)
		}
		switch m.Kind {
		case kindHold:
			l.held[m.Name] = m.fd
		case kindChild:
			l.learn(m)
		}
	}
	return l, nil
}

// Serving tells the keeper that a resumed session has come up.
func (l *Link) Serving() {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.conn.send(message{Kind: kindReady})
	if !l.Greeting.Upgrade { // else the keeper is about to start afresh
		l.up, l.answers = true, make(chan message, 1)
	}
	go l.listen()
}

func (l *Link) startKeeper() error {
	c, cmd, err := startPeer(sys.Self(), KeeperCommand)
	if err == nil {
		l.conn, l.pid = c, cmd.Process.Pid
		_ = cmd.Process.Release()
		l.handOver() // at once: what is in the socket is safe even if we die now
	}
	return err
}

func (l *Link) listen() {
	defer close(l.gone)
	for {
		m, err := l.conn.receive()
		if err == nil {
			l.handle(m)
		} else if !l.replaceKeeper() {
			return
		}
	}
}

func (l *Link) handle(m message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch m.Kind {
	case kindStarted:
		if !l.up {
			l.handOver()
		}
	case kindChild:
		l.learn(m)
	case kindSpawned:
		if m.Error == "" {
			l.learn(m)
		}
		l.answers <- m
	case kindPing:
		l.answers <- m
	case kindTerminate:
		nudge(l.Terminated)
	}
}

func (l *Link) learn(m message) {
	p := l.programs[m.PID]
	if p == nil {
		p = &Program{Name: m.Name, PID: m.PID, Done: make(chan struct{})}
		l.programs[m.PID] = p
	}
	p.ending = p.ending || m.Ending
	if m.Exit != nil && !p.Exited() {
		p.Exit = *m.Exit
		close(p.Done)
		l.forgetIfOver(p)
	}
}

func (l *Link) forgetIfOver(p *Program) {
	if p.ending && p.Exited() && l.up {
		delete(l.programs, p.PID)
		l.tell(message{Kind: kindForget, PID: p.PID})
	}
}

func (l *Link) handOver() {
	l.up, l.answers = true, make(chan message, 1)
	l.tell(message{Kind: kindHello, Version: Version, PID: os.Getpid(), Greeting: &l.Greeting})
	for name, fd := range l.held {
		l.tell(withFD(message{Kind: kindHold, Name: name}, fd))
	}
	for _, p := range l.programs {
		m := message{Kind: kindChild, Name: p.Name, PID: p.PID, Ending: p.ending}
		if p.Exited() {
			m.Exit = &p.Exit
		}
		l.tell(m)
		l.forgetIfOver(p)
	}
	if l.stopping {
		l.tell(message{Kind: kindStopping})
	}
	if l.whole {
		l.tell(message{Kind: kindReady})
	}
	l.changed.Broadcast()
}

func (l *Link) replaceKeeper() bool {
	l.mu.Lock()
	l.conn.Close()
	wasUp := l.up
	l.up = false
	if wasUp {
		close(l.answers)
	}
	l.mu.Unlock()
	exit := awaitExit(l.pid)
	for {
		if !wasUp && exit.Code != killedCode {
			time.Sleep(time.Second) // it failed by itself, and the next may too
		}
		l.mu.Lock()
		closed := l.closed
		var err error
		if !closed {
			slog.Warn("the keeper died; starting it again", "status", exit.Code)
			err = l.startKeeper()
		}
		l.mu.Unlock()
		if err == nil {
			return !closed
		}
		slog.Error("cannot start the keeper", "error", err)
		wasUp, exit = false, Exit{}
	}
}

// tell may be lost with the keeper, since the next one is told everything.
func (l *Link) tell(m message) {
	if l.up {
		_ = l.conn.send(m)
	}
}

// Hold keeps fd open, in both processes, until it is dropped. The descriptor
// stays the caller's, who must drop it before closing it.
func (l *Link) Hold(name string, fd sys.FD) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held[name] = fd
	l.tell(withFD(message{Kind: kindHold, Name: name}, fd))
}

// Drop makes the keeper close its duplicates.
func (l *Link) Drop(names ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, name := range names {
		delete(l.held, name)
		l.tell(message{Kind: kindDrop, Name: name})
	}
}

// Inheritance returns the descriptors and programs that Resume took over.
func (l *Link) Inheritance() (map[string]sys.FD, []*Program) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.held), slices.Collect(maps.Values(l.programs))
}

// keeperPatience bounds the wait for a keeper that is being replaced.
const keeperPatience = 10 * time.Second

// reach returns the channel for answers of a keeper that has just answered.
func (l *Link) reach() (chan message, error) {
	expired := false
	timer := time.AfterFunc(keeperPatience, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		expired = true
		l.changed.Broadcast()
	})
	defer timer.Stop()
	for {
		l.mu.Lock()
		for !l.up && !l.closed && !expired {
			l.changed.Wait()
		}
		up, answers := l.up && !l.closed, l.answers
		l.tell(message{Kind: kindPing})
		l.mu.Unlock()
		if !up {
			return nil, errors.New("the keeper will not start")
		}
		if _, alive := <-answers; alive {
			return answers, nil
		}
	}
}

// Spawn has the keeper start a program on the slave of a PTY.
func (l *Link) Spawn(name string, c Command, slave sys.FD) (*Program, error) {
	l.spawning.Lock()
	defer l.spawning.Unlock()
	// A keeper that dies from here on may have started the program, so the
	// request is never repeated. Asking first makes that moment short.
	answers, err := l.reach()
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	if l.answers == answers {
		l.tell(withFD(message{Kind: kindSpawn, Name: name, Command: &command{
			[]byte(c.Path), []byte(c.Dir), convert[[]byte](c.Args), convert[[]byte](c.Env),
		}}, slave))
	}
	l.mu.Unlock()
	switch answer, alive := <-answers; {
	case !alive:
		return nil, errors.New("the keeper died while starting the program")
	case answer.Error != "":
		return nil, errors.New(answer.Error)
	default:
		l.mu.Lock()
		defer l.mu.Unlock()
		return l.programs[answer.PID], nil
	}
}

// End hangs a program up, kills it if it must, and then forgets it.
func (l *Link) End(p *Program) {
	l.mu.Lock()
	defer l.mu.Unlock()
	p.ending = true
	l.tell(message{Kind: kindEnd, PID: p.PID})
	l.forgetIfOver(p)
}

// Stopping tells the keeper to start no session after this one.
func (l *Link) Stopping() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stopping = true
	l.tell(message{Kind: kindStopping})
}

// Sync returns once a living keeper has taken in all that it has been told.
func (l *Link) Sync() error {
	l.spawning.Lock()
	defer l.spawning.Unlock()
	_, err := l.reach()
	return err
}

// Upgrade tells the keeper to start the binary on disk once this session has exited.
func (l *Link) Upgrade() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tell(message{Kind: kindUpgrade})
}

// Close ends a keeper that has been told of Stopping. It waits, unless a
// program that cannot be killed holds the keeper up.
func (l *Link) Close() {
	l.mu.Lock()
	l.closed = true
	l.changed.Broadcast()
	l.conn.Close()
	l.mu.Unlock()
	select {
	case <-l.gone:
	case <-time.After(HangUpGrace):
	}
}
