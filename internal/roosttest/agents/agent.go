package agents

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

// keyRepeat leaves an agent time to react before a key is pressed again.
const keyRepeat = 500 * time.Millisecond

// Agent is an agent that has been set up in a home.
type Agent struct {
	// Source is the name under which it owns a tab.
	Source string
	// Command starts it from a shell.
	Command string
	// Dialog is on its screen while it asks for permission to run a command.
	Dialog string
}

// WaitReady waits until the agent has started in the tab and takes input.
func (a Agent) WaitReady(c *roosttest.Conn, id wire.ID) {
	c.T.Helper()
	c.WaitTab(id, "the owner "+a.Source, func(tab *wire.Tab) bool {
		return tab.Ownership != nil && tab.Ownership.Source == a.Source
	})
}

// AnswerDialog waits for the permission dialog, and presses a key until it has
// gone: for a moment after one opens, the agents ignore keys and do not show it.
func (a Agent) AnswerDialog(t testing.TB, screen func() string, press func()) {
	t.Helper()
	roosttest.Eventually(t, func() error { return roosttest.Contains(screen(), a.Dialog) })
	var pressed time.Time
	roosttest.Eventually(t, func() error {
		shown := screen()
		if !strings.Contains(shown, a.Dialog) {
			return nil
		}
		if time.Since(pressed) > keyRepeat {
			press()
			pressed = time.Now()
		}
		return fmt.Errorf("the dialog stays open\n%s", shown)
	})
}
