package keeper

import (
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"roost/internal/sys"
)

const (
	// startPatience is how long a new version may take to come up.
	startPatience = 10 * time.Second
	// maxCrashes is how many failed starts in a row end the attempts.
	maxCrashes = 10
)

// keeper's fields belong to the goroutine that runs its loop.
type keeper struct {
	work     *queue
	greeting Greeting
	held     map[string]sys.FD
	children map[int]*child

	session    conn
	sessionPID int
	complete   bool // the session has handed over all that another needs
	serving    bool // the session is past its start
	upgrading  bool // the binary on disk is next, or is starting
	trial      *time.Timer
	terminate  bool // a SIGTERM has yet to be passed on
	stopping   bool
	orphaned   bool // no session will come again
}

// Main runs the keeper on a link until the session has stopped for good.
func Main(link sys.FD) error {
	sys.SetName("roost-keeper")
	session, err := newConn(link)
	if err != nil {
		return err
	}
	k := &keeper{work: newQueue(), held: map[string]sys.FD{}, children: map[int]*child{}, session: session}
	// Handling a signal, unlike ignoring it, leaves programs with its default.
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, unix.SIGTERM, unix.SIGINT, unix.SIGHUP, unix.SIGTSTP, unix.SIGTTIN, unix.SIGTTOU)
	k.tell(message{Kind: kindStarted})
	hello, err := session.receiveHello()
	if err != nil {
		return err
	}
	k.greeting, k.sessionPID = Greeting{Binary: hello.Greeting.Binary}, hello.PID
	go k.listen(session, hello.PID)

	for !k.orphaned || k.running() {
		select {
		case <-k.work.filled:
			k.work.run()
		case sig := <-signals:
			if sig == unix.SIGTERM || sig == unix.SIGINT {
				k.terminate = true
				k.passOnTerminate()
			}
		}
	}
	return nil
}

func (k *keeper) listen(session conn, pid int) {
	for {
		m, err := session.receive()
		if err != nil {
			break
		}
		k.work.add(func() { k.handle(m) })
	}
	session.Close()
	k.work.add(func() {
		if k.stopping {
			k.giveUp()
		}
	})
	// Two sessions must never read the same PTY, so the next waits for this one's end.
	exit := awaitExit(pid)
	k.work.add(func() { k.sessionEnded(exit) })
}

func (k *keeper) tell(m message) { _ = k.session.send(m) } // listen notices a dead link

func (k *keeper) handle(m message) {
	switch m.Kind {
	case kindHold:
		k.drop(m.Name)
		k.held[m.Name] = m.fd
	case kindDrop:
		k.drop(m.Name)
	case kindChild:
		k.adopt(m)
	case kindSpawn:
		k.spawn(m)
	case kindEnd:
		k.end(m.PID)
	case kindForget:
		delete(k.children, m.PID)
	case kindPing:
		k.tell(m)
	case kindUpgrade:
		k.upgrading = true
	case kindStopping:
		k.stopping = true
	case kindReady:
		k.serving, k.complete, k.greeting = true, true, Greeting{Binary: k.greeting.Binary}
		k.passOnTerminate()
		if k.trial != nil {
			k.becomeNewVersion()
		}
	}
}

func (k *keeper) drop(name string) {
	if fd, ok := k.held[name]; ok {
		fd.Close()
		delete(k.held, name)
	}
}

func (k *keeper) passOnTerminate() {
	if k.terminate && k.serving {
		k.tell(message{Kind: kindTerminate})
	}
}

func (k *keeper) sessionEnded(exit Exit) {
	switch killed := exit.Code == killedCode; {
	case k.stopping || !k.complete:
		k.giveUp()
		return
	case k.trial != nil:
		k.upgradeFailed(fmt.Errorf("it ended with status %d before it was serving", exit.Code))
	case k.upgrading:
	default:
		slog.Warn("the session died; starting it again", "status", exit.Code)
		if !killed && exit.Code != unknownCode {
			k.greeting.Crashes++
		}
	}
	k.serving = false
	k.startSession()
}

func (k *keeper) upgradeFailed(cause error) {
	if k.trial != nil {
		k.trial.Stop()
	}
	k.trial, k.upgrading = nil, false
	k.greeting.UpgradeError = fmt.Sprintf("%s did not come up: %v", k.greeting.Binary, cause)
	slog.Error("the upgrade failed; going back", "error", k.greeting.UpgradeError)
}

func (k *keeper) startSession() {
	for ; k.greeting.Crashes < maxCrashes; k.greeting.Crashes++ {
		time.Sleep(time.Duration(k.greeting.Crashes*k.greeting.Crashes) * 20 * time.Millisecond)
		if k.upgrading {
			err := k.handOver(k.greeting.Binary)
			if err == nil {
				return
			}
			k.upgradeFailed(err)
		}
		err := k.handOver(sys.Self())
		if err == nil {
			return
		}
		slog.Error("cannot start the session", "error", err)
	}
	slog.Error("the session will not start; giving up")
	k.giveUp()
}

func (k *keeper) handOver(binary string) error {
	session, cmd, err := startPeer(binary, ResumeCommand)
	if err != nil {
		return err
	}
	pid := cmd.Process.Pid
	_ = cmd.Process.Release()
	k.session, k.sessionPID = session, pid
	if k.upgrading {
		k.trial = time.AfterFunc(startPatience, func() { _ = unix.Kill(-pid, unix.SIGKILL) })
	}
	k.greeting.Upgrade = k.upgrading
	k.tell(message{Kind: kindHello, Version: Version, PID: os.Getpid(), Greeting: &k.greeting})
	for name, fd := range k.held {
		k.tell(withFD(message{Kind: kindHold, Name: name}, fd))
	}
	for _, c := range k.children {
		k.tell(c.message())
	}
	k.tell(message{Kind: kindReady})
	go k.listen(session, pid)
	return nil
}

// giveUp ends every program, after which the keeper exits.
func (k *keeper) giveUp() {
	k.orphaned = true
	for name := range k.held {
		k.drop(name)
	}
	for pid := range k.children {
		k.end(pid)
	}
}

// becomeNewVersion replaces the program and keeps the process, which so stays
// the parent. Like any new keeper it then asks the session for everything.
func (k *keeper) becomeNewVersion() {
	link, err := sys.Dup(k.session)
	if err == nil {
		defer link.Close()
		_, err = unix.FcntlInt(uintptr(link), unix.F_SETFD, 0)
	}
	if err == nil {
		err = syscall.Exec(sys.ProgramOf(k.sessionPID, k.greeting.Binary), []string{programName, KeeperCommand, fmt.Sprint(link)}, os.Environ())
	}
	// The new session may have died already. Its end brings the old version back.
	slog.Error("cannot become the new version", "error", err)
	_ = unix.Kill(-k.sessionPID, unix.SIGKILL)
}
