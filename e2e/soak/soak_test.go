//go:build linux

// Package soak_test keeps a session busy for a long time, and holds it to flat
// memory and descriptors. "make soak" runs it.
package soak_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

var duration = flag.Duration("soak", 0, "how long to soak; 0 only tries each kind of visit and kill")

func TestMain(m *testing.M) { roosttest.Main(m) }

// busy fills its scrollback, and then prints about 3 KB a second. Its titles
// and links never repeat, so that a table which keeps them would grow.
const busy = `#!/bin/bash
stty -echo
for ((n = 0; ; )); do
	printf -v out '\e]0;step %d\a\e]8;;https://example.com/%d\a' $n $n
	for _ in {1..32}; do
		printf -v out '%sline %d \e[38;5;%dmcompiling\e[m café 日本語 of a package with a long name, %d\e]8;;\a\n' "$out" $((++n)) $((n % 256)) $SRANDOM
	done
	printf %s "$out"
	((n > 10000)) && read -t 1
done
`

type soak struct {
	*roosttest.Conn
	home *roosttest.Home
	// tabs are the busy ones, which must last.
	tabs          []wire.ID
	window        *roosttest.Host
	windowPID     roosttest.Process
	visits, kills int
}

func begin(t *testing.T, tabs int) *soak {
	h := roosttest.NewHome(t)
	s := &soak{Conn: h.Start(), home: h}
	s.SetDeadline(time.Time{})
	s.tabs = append(s.tabs, s.Active())
	program := h.Write("busy", busy)
	s.Type(s.tabs[0], "exec "+program+"\r")
	for len(s.tabs) < tabs {
		s.tabs = append(s.tabs, s.Open(program))
	}
	for _, id := range s.tabs {
		s.WaitText(id, "compiling")
	}
	s.window = h.Host(roosttest.HostOptions{Cols: 140, Rows: 40, Command: "echo $$ >window.pid; exec roost"})
	s.window.WaitText("compiling")
	pid, err := strconv.Atoi(strings.TrimSpace(h.Run("/bin/cat", "window.pid")))
	roosttest.Equal(t, "the window's id", err, nil)
	s.windowPID = roosttest.Process(pid)
	return s
}

func TestEachVisitAndKillLeavesTheBusyTabsWhole(t *testing.T) {
	s := begin(t, 3)
	for _, v := range visits {
		s.receive(v)
		s.killDuring(v)
	}
	s.checkTabs()
}

// A kill would hide a leak in what it kills, so the middle stretch has none.
func TestSoak(t *testing.T) {
	if *duration == 0 {
		t.Skip("it runs only with -soak DURATION")
	}
	s := begin(t, 50)
	s.run(*duration*2/10, true)
	s.run(*duration/10, false) // the last session to start grows to its working size
	early := s.run(*duration/10, false)
	s.run(*duration*3/10, false)
	late := s.run(*duration/10, false)
	s.run(*duration/10, true)
	afterKills := s.run(*duration/10, false)
	s.checkTabs()
	t.Logf("%d visits and %d kills", s.visits, s.kills)
	late.checkFlat(t, "without kills", early)
	afterKills.checkFlat(t, "after more kills", early)
}

// run receives visits for a time, and returns what was usual meanwhile.
func (s *soak) run(length time.Duration, kills bool) usage {
	const pause, visitsPerKill, visitsPerSample = 100 * time.Millisecond, 25, 10
	var samples []usage
	for n, end := 0, time.Now().Add(length); time.Now().Before(end); n++ {
		if v := visits[rand.N(len(visits))]; kills && rand.N(visitsPerKill) == 0 {
			s.killDuring(v)
		} else {
			s.receive(v)
		}
		if time.Sleep(pause); n%visitsPerSample == 0 {
			samples = append(samples, s.sample())
		}
	}
	usual := median(samples)
	s.T.Logf("%s, kills %-5t %s", length, kills, usual)
	return usual
}

func (s *soak) receive(v visit) {
	s.visits++
	if err := v.do(s); err != nil {
		s.T.Fatalf("%s: %v", v.name, err)
	}
}

// killDuring kills the session or its keeper under a visit, which may then fail.
func (s *soak) killDuring(v visit) {
	s.kills++
	victim, keeper := s.Daemons()
	if rand.N(2) == 0 {
		victim = keeper
	}
	time.AfterFunc(rand.N(20*time.Millisecond), func() { _ = unix.Kill(int(victim), unix.SIGKILL) })
	_ = v.do(s)
	roosttest.Eventually(s.T, func() error {
		if victim.Running() {
			return fmt.Errorf("process %d outlives its kill", victim)
		}
		return nil
	})
	s.Daemons()
	roosttest.Eventually(s.T, s.closeVisitors)
}

// checkTabs has each busy tab still printing, with no line lost or repeated.
func (s *soak) checkTabs() {
	for _, id := range s.tabs {
		last := s.lastLine(id)
		roosttest.Eventually(s.T, func() error {
			if s.lastLine(id) == last {
				return fmt.Errorf("tab %s has stopped at line %d", id, last)
			}
			return nil
		})
	}
	roosttest.Must(s.Conn, wire.TabFocus, wire.TabParams{TabID: s.tabs[0]})
	s.window.WaitText("compiling")
	if log, _ := os.ReadFile(s.home.Path(".local/state/roost-session/roost.log")); strings.Contains(string(log), "panic") {
		s.T.Error("the log has a panic")
	}
}

func (s *soak) lastLine(id wire.ID) (last int) {
	for _, line := range s.Lines(id) {
		var n int
		if _, err := fmt.Sscanf(line, "line %d %s", &n, new(string)); err != nil {
			continue
		}
		if last > 0 && n != last+1 {
			s.T.Fatalf("in tab %s, line %d follows line %d", id, n, last)
		}
		last = n
	}
	return last
}
