// Package inbox_test covers answering agents, and the policy on who may.
package inbox_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestMain(m *testing.M) { roosttest.Main(m) }

// desk is a session, with a connection in each protocol.
type desk struct {
	*roosttest.Conn
	home *roosttest.Home
	boo  *roosttest.Boo
}

func newDesk(h *roosttest.Home) *desk {
	conn := h.Start()
	return &desk{conn, h, h.Boo()}
}

func (d *desk) inbox() wire.Inbox {
	d.T.Helper()
	return roosttest.Must(d.Conn, wire.InboxList, wire.InboxParams{})
}

// waitItem waits until the tab's item satisfies the condition that want describes.
func (d *desk) waitItem(tab wire.ID, want string, holds func(wire.InboxItem) bool) (found wire.InboxItem) {
	d.T.Helper()
	roosttest.Eventually(d.T, func() error {
		for _, item := range d.inbox().Items {
			if item.TabID == tab {
				found = item
			}
		}
		if found.TabID == 0 || !holds(found) {
			return fmt.Errorf("want %s, have %+v with %+v on\n%s", want, found, found.Dialog, d.Screen(tab))
		}
		return nil
	})
	return found
}

func (d *desk) waitState(tab wire.ID, state wire.InboxState) wire.InboxItem {
	d.T.Helper()
	return d.waitItem(tab, string(state), func(item wire.InboxItem) bool { return item.State == state })
}

func (d *desk) waitAsk(title string) (found wire.Ask) {
	d.T.Helper()
	roosttest.Eventually(d.T, func() error {
		asks := d.inbox().Asks
		for _, found = range asks {
			if strings.Contains(found.Title, title) {
				return nil
			}
		}
		return fmt.Errorf("no ask of %q among %+v", title, asks)
	})
	return found
}

func (d *desk) answer(ask wire.Ask, choice string) {
	d.T.Helper()
	roosttest.Must(d.Conn, wire.AskAnswer, wire.AskAnswerParams{ID: ask.ID, Choice: choice})
}

// standIn opens a tab that reports itself as an agent, and otherwise only reads.
func (d *desk) standIn(event string) wire.ID {
	d.T.Helper()
	tab := d.Open("sh", "-c", `printf '\033[?2004hready'; exec cat >/dev/null`)
	d.WaitText(tab, "ready")
	d.report(tab, event, "")
	return tab
}

func (d *desk) report(tab wire.ID, event, message string) {
	d.T.Helper()
	roosttest.Must(d.Conn, wire.AgentEvent, wire.AgentEventParams{TabID: tab, Event: event, Agent: "bot", Message: message})
}

// token opens a plain tab and returns its token.
func (d *desk) token() string {
	d.T.Helper()
	tab := d.Open("sh", "-c", `echo "$BOO_TOKEN" end; exec cat`)
	d.WaitText(tab, " end")
	return strings.Fields(d.Screen(tab))[0]
}

func (d *desk) exists(name string) bool {
	_, err := os.Stat(d.home.Path(name))
	return err == nil
}

func refused[P, R any](d *desk, op wire.Op[P, R], params P, code wire.Code) {
	d.T.Helper()
	if _, err := op.Call(d.Conn, params); wire.CodeOf(err) != code {
		d.T.Fatalf("%s %+v gave %v, want %s", op.Name, params, err, code)
	}
}
