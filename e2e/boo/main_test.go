// Package boo tests the {"cmd"} socket from outside, as scripts use it.
package boo

import (
	"crypto/rand"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
	"roost/internal/workspace"
)

func TestMain(m *testing.M) {
	_, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "12") // unless the command line gives others
	roosttest.Main(m)
}

// scene is a session with one shell at its prompt, and a connection in each dialect.
type scene struct {
	*roosttest.Boo
	t    *testing.T
	home *roosttest.Home
	ops  *roosttest.Conn
	// window is nil if there is none.
	window             *roosttest.Host
	project, pane, tab string
}

func start(t *testing.T, h *roosttest.Home) *scene {
	t.Helper()
	s := &scene{t: t, home: h, ops: h.Start(), Boo: h.Boo()}
	first := s.ops.Tab(s.ops.Active())
	s.project, s.pane, s.tab = first.ProjectID.String(), first.PaneID.String(), first.ID.String()
	s.ops.WaitText(first.ID, "$")
	return s
}

func newScene(t *testing.T) *scene {
	t.Helper()
	t.Parallel()
	return start(t, roosttest.NewHome(t))
}

func (s *scene) openWindow() *scene {
	s.t.Helper()
	s.window = s.home.Host(roosttest.HostOptions{Cols: 140, Rows: 40})
	s.window.WaitText("PROJECTS")
	return s
}

// withAndWithoutAWindow runs a test twice.
func withAndWithoutAWindow(t *testing.T, test func(*testing.T, *scene)) {
	t.Parallel()
	t.Run("no window", func(t *testing.T) { test(t, newScene(t)) })
	t.Run("window", func(t *testing.T) { test(t, newScene(t).openWindow()) })
}

// shows waits for text in the window, if there is one.
func (s *scene) shows(text string) {
	s.t.Helper()
	if s.window != nil {
		s.window.WaitText(text)
	}
}

// hides waits for text to leave the window, if there is one.
func (s *scene) hides(text string) {
	s.t.Helper()
	roosttest.Eventually(s.t, func() error {
		if s.window != nil && strings.Contains(s.window.Screen(), text) {
			return fmt.Errorf("%q is still on the screen\n%s", text, s.window.Screen())
		}
		return nil
	})
}

func (s *scene) id(text string) wire.ID {
	s.t.Helper()
	id, err := workspace.ParseID(text)
	if err != nil {
		s.t.Fatal(err)
	}
	return id
}

// tabOf is the tab that a pane shows.
func (s *scene) tabOf(pane string) wire.ID {
	s.t.Helper()
	return roosttest.Must(s.ops, wire.PaneGet, wire.PaneParams{PaneID: s.id(pane)}).TabID
}

// variable is from the environment of a tab's shell.
func (s *scene) variable(tab wire.ID, name string) string {
	s.t.Helper()
	return s.run(tab, `echo "$`+name+`"`)
}

// run types a line into a tab's shell, as a person would, and returns what it printed. It must succeed.
func (s *scene) run(tab wire.ID, line string) (printed string) {
	s.t.Helper()
	file := s.home.Path("tmp/" + rand.Text())
	s.ops.Type(tab, fmt.Sprintf("%s >%s; echo \"exit\"\"=$?\" >>%[2]s\r", line, file))
	roosttest.Eventually(s.t, func() error {
		text, _ := os.ReadFile(file)
		printed = string(text)
		return roosttest.Contains(printed, "exit=")
	})
	printed, status, _ := strings.Cut(printed, "exit=")
	roosttest.Equal(s.t, "the status of "+line, status, "0\n")
	return strings.TrimSuffix(printed, "\n")
}

// recorder opens a tab whose program reads raw input and says nothing.
func (s *scene) recorder() *wire.Tab {
	s.t.Helper()
	id := s.ops.Open("/bin/sh", "-c", `stty raw -echo; printf '\033[?2004hready'; exec cat >/dev/null`)
	s.ops.WaitText(id, "ready")
	return s.ops.Tab(id)
}

// received waits until the tab's program has been sent exactly this since the last call.
func (s *scene) received(tab wire.ID, want string) {
	s.t.Helper()
	var have string
	roosttest.Eventually(s.t, func() error {
		if have += s.ops.Sent(tab); have != want {
			return fmt.Errorf("the program got %q, not %q", have, want)
		}
		return nil
	})
}
