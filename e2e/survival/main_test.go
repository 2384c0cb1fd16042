//go:build linux

// Package survival_test kills, upgrades and restarts the real session. It finds
// the processes through /proc.
package survival_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestMain(m *testing.M) { roosttest.Main(m) }

const (
	binaryFile = "bin/roost-session"
	configFile = ".config/roost/config.conf"
	stateDir   = ".local/share/roost-session"
)

// rig is a running session whose binary is the test's own to replace.
type rig struct {
	*roosttest.Conn
	home *roosttest.Home
}

func newHome(t *testing.T) *roosttest.Home {
	t.Helper()
	t.Parallel()
	h := roosttest.NewHome(t)
	install(h, binaryFile, roosttest.Bin("roost-session"))
	h.Env = append(h.Env, "ROOST_SESSION_BIN="+h.Path(binaryFile))
	return h
}

// install puts a new copy of a program in the home, as a package manager would.
func install(h *roosttest.Home, name, source string) string {
	h.T.Helper()
	h.Write("bin/.keep", "")
	h.Run("/bin/sh", "-c", `cp "$0" "$1.new" && mv "$1.new" "$1"`, source, h.Path(name))
	return h.Path(name)
}

func start(h *roosttest.Home) rig      { return rig{h.Start(), h} }
func startQuiet(h *roosttest.Home) rig { return rig{h.StartQuiet(), h} }

func (r rig) identity() wire.SessionIdentity {
	r.T.Helper()
	return roosttest.Must(r.Conn, wire.SessionIdentify, wire.Empty{})
}

func (r rig) signal(signal unix.Signal, processes ...roosttest.Process) {
	r.T.Helper()
	for _, p := range processes {
		roosttest.Equal(r.T, fmt.Sprint("signalling ", p), unix.Kill(int(p), signal), nil)
	}
}

// end sends a signal, and waits until the processes have exited.
func (r rig) end(signal unix.Signal, processes ...roosttest.Process) {
	r.T.Helper()
	r.signal(signal, processes...)
	r.waitGone(processes...)
}

func (r rig) waitGone(processes ...roosttest.Process) {
	r.T.Helper()
	for _, p := range processes {
		r.until(fmt.Sprint("the end of process ", p), func() bool { return !p.Running() })
	}
}

func (r rig) until(what string, holds func() bool) {
	r.T.Helper()
	roosttest.Eventually(r.T, func() error {
		if !holds() {
			return fmt.Errorf("still waiting for %s", what)
		}
		return nil
	})
}

func (r rig) killSession() {
	r.T.Helper()
	session, _ := r.Daemons()
	r.end(unix.SIGKILL, session)
	r.identity()
}

func (r rig) killKeeper() {
	r.T.Helper()
	_, keeper := r.Daemons()
	r.end(unix.SIGKILL, keeper)
	r.identity()
}

func (r rig) upgrade() { r.home.Ctl("session", "upgrade") }
func (r rig) stop()    { r.home.Ctl("session", "stop") }

// terminate ends the session as a shutdown does.
func (r rig) terminate() {
	r.T.Helper()
	session, keeper := r.Daemons()
	r.end(unix.SIGTERM, session)
	r.waitGone(keeper)
}

func (r rig) terminateKeeper() {
	r.T.Helper()
	session, keeper := r.Daemons()
	r.end(unix.SIGTERM, keeper)
	r.waitGone(session)
}

// loseBoth is a power cut, as far as Roost can tell.
func (r rig) loseBoth() {
	r.T.Helper()
	session, keeper := r.Daemons()
	r.freeze(keeper)
	r.end(unix.SIGKILL, session, keeper)
}

func (r rig) freeze(p roosttest.Process) {
	r.T.Helper()
	r.signal(unix.SIGSTOP, p)
	r.until("the process to stop", func() bool { return strings.HasPrefix(p.Status("State"), "T") })
}

// inGap kills the session, and keeps the next from starting until do returns.
func (r rig) inGap(do func(keeper roosttest.Process)) {
	r.T.Helper()
	session, keeper := r.Daemons()
	r.freeze(keeper)
	defer r.signal(unix.SIGCONT, keeper)
	r.end(unix.SIGKILL, session)
	do(keeper)
}

// eachDisruption runs a test for each thing that tabs must live through.
func eachDisruption(t *testing.T, test func(h *roosttest.Home, disrupt func(rig))) {
	t.Parallel()
	for name, disrupt := range map[string]func(rig){
		"session killed": rig.killSession,
		"both killed in turn": func(r rig) {
			r.killKeeper()
			r.killSession()
		},
		"upgraded": rig.upgrade,
	} {
		t.Run(name, func(t *testing.T) { test(newHome(t), disrupt) })
	}
}

// program is a tab that answers each line with its process id.
type program struct {
	rig
	id  wire.ID
	pid roosttest.Process
}

// run opens a tab that runs a script first.
func (r rig) run(script string) program {
	r.T.Helper()
	p := program{rig: r, id: r.Open("sh", "-c", `stty -echo; `+script+`
		echo "pid $$."; while read word; do echo "$word $$."; done`)}
	r.WaitText(p.id, "pid ")
	r.until("the whole line", func() bool {
		_, rest, _ := strings.Cut(r.Screen(p.id), "pid ")
		_, err := fmt.Sscanf(rest, "%d.", &p.pid)
		return err == nil
	})
	return p
}

// checkAlive has the same process answer through the same tab.
func (p program) checkAlive() {
	p.T.Helper()
	word := rand.Text()
	p.Type(p.id, word+"\r")
	p.WaitText(p.id, fmt.Sprintf("%s %d.", word, p.pid))
}

// ownProcesses lists the processes that run a program installed in the home.
func (r rig) ownProcesses() (own []roosttest.Process) {
	for _, p := range roosttest.Processes() {
		if program, _ := os.Readlink(p.Path("exe")); strings.HasPrefix(program, r.home.Dir+"/") {
			own = append(own, p)
		}
	}
	return own
}

// fails runs a session verb that must fail, and checks what it says.
func fails(h *roosttest.Home, verb, want string) {
	h.T.Helper()
	out, err := h.Command("roostctl", "session", verb).CombinedOutput()
	if err == nil || !strings.Contains(string(out), want) {
		h.T.Fatalf("session %s: want a failure with %q, have %v\n%s", verb, want, err, out)
	}
}

func read(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}
