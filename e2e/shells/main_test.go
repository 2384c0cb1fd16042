// Package shells tests what runs in a tab: its environment, and the real bash,
// zsh and fish with their integration.
package shells

import (
	"fmt"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestMain(m *testing.M) { roosttest.Main(m) }

// shell is a supported shell. Its rc makes the prompt "<last status>> ".
type shell struct{ name, rcFile, rc string }

var (
	bash = shell{"bash", ".bashrc", "set -u\nPS1='$?> '\n"}
	zsh  = shell{"zsh", ".zshrc", "set -u\nPS1='%?> '\n"}
	fish = shell{"fish", ".config/fish/config.fish", "set fish_greeting\nfunction fish_prompt; echo \"$status> \"; end\n"}
)

// home makes a user of this shell, with more lines in its rc.
func (s shell) home(t *testing.T, more string) *roosttest.Home {
	h := roosttest.NewHome(t)
	h.Env = append(h.Env, "SHELL="+roosttest.Need(t, s.name))
	h.Write(s.rcFile, s.rc+more+"\n")
	h.Write(".local/share/fish/generated_completions/none", "") // or fish generates them in the background
	return h
}

func eachShell(t *testing.T, test func(*testing.T, shell)) {
	for _, s := range []shell{bash, zsh, fish} {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			test(t, s)
		})
	}
}

// tab is an open tab.
type tab struct {
	*roosttest.Conn
	id wire.ID
}

// open starts the session and a tab in the home, and waits for the first prompt.
func open(h *roosttest.Home, argv ...string) tab {
	h.T.Helper()
	c := h.Start()
	t := tab{c, roosttest.Must(c, wire.TabOpen, wire.TabOpenParams{Argv: argv, Cwd: h.Dir, Cols: 200}).Tab.ID}
	c.WaitText(t.id, "0>")
	return t
}

func (t tab) enter(line string) {
	t.T.Helper()
	t.Type(t.id, line+"\r")
}

// expect enters a line and waits for text on the screen.
func (t tab) expect(line, text string) {
	t.T.Helper()
	t.enter(line)
	t.WaitText(t.id, text)
}

// waitScreen waits until the screen is these rows and nothing else.
func (t tab) waitScreen(rows ...string) {
	t.T.Helper()
	roosttest.Eventually(t.T, func() error {
		have := strings.Split(strings.TrimRight(t.Screen(t.id), " \n"), "\n")
		for i := range have {
			have[i] = strings.TrimRight(have[i], " ")
		}
		if have, want := strings.Join(have, "\n"), strings.Join(rows, "\n"); have != want {
			return fmt.Errorf("have the screen\n%s\nwant\n%s", have, want)
		}
		return nil
	})
}

func (t tab) waitShell(state agent.Shell) {
	t.T.Helper()
	t.WaitTab(t.id, "shell state "+string(state), func(tab *wire.Tab) bool { return tab.Shell == state })
}

func (t tab) waitTitle(title string) {
	t.T.Helper()
	t.WaitTab(t.id, "the title "+title, func(tab *wire.Tab) bool { return tab.Title == title })
}

// checkMarks runs a command and sees the shell report its start and its end.
func (t tab) checkMarks() {
	t.T.Helper()
	t.waitShell(agent.ShellAtPrompt)
	t.expect("sh -c 'echo $0ell is busy; read line'", "shell is busy")
	t.WaitState(t.id, agent.StateRunning)
	t.enter("")
	t.waitShell(agent.ShellAtPrompt)
	t.WaitState(t.id, agent.StateNone)
}
