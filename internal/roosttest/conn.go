package roosttest

import (
	"fmt"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/wire"
)

// Conn is a connection whose helpers fail the test on any error.
type Conn struct {
	*wire.Client
	T testing.TB
}

// Must performs an op that has to succeed.
func Must[P, R any](c *Conn, op wire.Op[P, R], params P) R {
	c.T.Helper()
	result, err := op.Call(c, params)
	if err != nil {
		c.T.Fatalf("%s: %v", op.Name, err)
	}
	return result
}

// Open opens a tab that runs argv, or the shell if there is none.
func (c *Conn) Open(argv ...string) wire.ID {
	c.T.Helper()
	return Must(c, wire.TabOpen, wire.TabOpenParams{Argv: argv}).Tab.ID
}

// Active is the selected tab.
func (c *Conn) Active() wire.ID {
	c.T.Helper()
	return Must(c, wire.Identify, wire.IdentifyParams{}).ActiveTabID
}

// Type writes to the tab's program.
func (c *Conn) Type(id wire.ID, text string) {
	c.T.Helper()
	Must(c, wire.TabWrite, wire.TabDataParams{TabID: id, Data: []byte(text)})
}

// Feed hands the tab's terminal bytes as if its program had printed them.
func (c *Conn) Feed(id wire.ID, text string) {
	c.T.Helper()
	Must(c, wire.TabFeedPTYBytes, wire.TabDataParams{TabID: id, Data: []byte(text)})
}

// Screen is the text of the tab's screen.
func (c *Conn) Screen(id wire.ID) string {
	c.T.Helper()
	return strings.Join(Must(c, wire.TabDump, wire.TabDumpParams{TabID: id}).RowsText, "\n")
}

// Tab is the tab's record, or nil if it has closed.
func (c *Conn) Tab(id wire.ID) *wire.Tab {
	c.T.Helper()
	list := Must(c, wire.TabList, wire.Empty{})
	return list.Tab(id)
}

// WaitText waits until the tab's screen contains text.
func (c *Conn) WaitText(id wire.ID, text string) {
	c.T.Helper()
	Eventually(c.T, func() error { return Contains(c.Screen(id), text) })
}

// WaitTab waits until the tab's record satisfies the condition that want describes.
func (c *Conn) WaitTab(id wire.ID, want string, holds func(*wire.Tab) bool) {
	c.T.Helper()
	Eventually(c.T, func() error {
		tab := c.Tab(id)
		if tab == nil {
			c.T.Fatalf("tab %s closed while waiting for %s", id, want)
		} else if !holds(tab) {
			return fmt.Errorf("want %s, have %+v on the screen\n%s", want, *tab, c.Screen(id))
		}
		return nil
	})
}

// WaitState waits until the tab is in the state.
func (c *Conn) WaitState(id wire.ID, state agent.State) {
	c.T.Helper()
	c.WaitTab(id, "state "+string(state), func(tab *wire.Tab) bool { return tab.State == state })
}

// Contains returns an error that shows the screen, unless the screen has text.
func Contains(screen, text string) error {
	if !strings.Contains(screen, text) {
		return fmt.Errorf("no %q on the screen\n%s", text, strings.TrimRight(screen, "\n"))
	}
	return nil
}
