// Package protocol_test holds the real session to the {"op"} protocol.
package protocol_test

import (
	"encoding/json"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestMain(m *testing.M) { roosttest.Main(m) }

// session is a running session with one silent tab, and a subscriber.
type session struct {
	*roosttest.Conn
	home         *roosttest.Home
	events       *roosttest.Events
	project, tab wire.ID
}

func start(t *testing.T) session {
	t.Helper()
	h := roosttest.NewHome(t)
	return attach(h, h.StartQuiet())
}

func attach(h *roosttest.Home, c *roosttest.Conn) session {
	first := c.Projects()[0]
	return session{c, h, h.Subscribe(), first.ID, first.Tabs[0].ID}
}

// news returns the events since the last call.
func (s session) news() []wire.Event {
	s.T.Helper()
	return s.events.Since(s.Conn)
}

// expect checks the names of the events since the last call, and returns them.
func (s session) expect(want ...string) []wire.Event {
	s.T.Helper()
	events := s.news()
	roosttest.Equal(s.T, "events", names(events), want)
	return events
}

func names(events []wire.Event) (names []string) {
	for _, e := range events {
		names = append(names, e.Name)
	}
	return names
}

func refused[P, R any](c *roosttest.Conn, op wire.Op[P, R], params P, want wire.Code) {
	c.T.Helper()
	if _, err := op.Call(c, params); wire.CodeOf(err) != want {
		raw, _ := json.Marshal(params)
		c.T.Fatalf("%s %.200s: want %s, have %v", op.Name, raw, want, err)
	}
}

func (s session) newProject(name string) wire.ID {
	s.T.Helper()
	return roosttest.Must(s.Conn, wire.ProjectCreate, wire.ProjectCreateParams{Name: name, Cwd: s.home.Dir}).Project.ID
}

func (s session) open(p wire.TabOpenParams) wire.Tab {
	s.T.Helper()
	return roosttest.Must(s.Conn, wire.TabOpen, p).Tab
}

func (s session) openIn(project wire.ID) wire.ID {
	s.T.Helper()
	return s.open(wire.TabOpenParams{ProjectID: project}).ID
}

func (s session) focus(tab wire.ID) wire.TabFocusResult {
	s.T.Helper()
	return roosttest.Must(s.Conn, wire.TabFocus, wire.TabParams{TabID: tab})
}

func (s session) close(tab wire.ID) {
	s.T.Helper()
	roosttest.Must(s.Conn, wire.TabClose, wire.TabParams{TabID: tab})
}

func (s session) rename(name string) {
	s.T.Helper()
	roosttest.Must(s.Conn, wire.ProjectRename, wire.ProjectName{ProjectID: s.project, Name: name})
}

func (s session) notify(title string) {
	s.T.Helper()
	roosttest.Must(s.Conn, wire.NotificationCreate, wire.NotificationCreateParams{TabID: s.tab, Title: title, Body: "body"})
}

func (s session) dump(tab wire.ID, scrollback uint64) wire.TabDumpResult {
	s.T.Helper()
	return roosttest.Must(s.Conn, wire.TabDump, wire.TabDumpParams{TabID: tab, Scrollback: scrollback})
}

func osc(body string) string { return "\x1b]" + body + "\a" }
