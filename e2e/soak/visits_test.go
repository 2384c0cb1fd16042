//go:build linux

package soak_test

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"slices"
	"strings"
	"time"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

// A visit is a client that comes, does something and goes.
type visit struct {
	name string
	do   func(*soak) error
}

var visits = []visit{
	{"a window", (*soak).openWindow},
	{"a reader", withClient((*soak).read)},
	{"a subscriber", withClient((*soak).subscribe)},
	{"an ask", withClient((*soak).ask)},
	{"a tab", withClient((*soak).openTab)},
	{"a project", (*soak).openProject},
	{"a script", (*soak).script},
	{"an agent's hooks", (*soak).hooks},
	{"half a request", (*soak).breakOff},
}

func withClient(do func(*soak, *wire.Client) error) func(*soak) error {
	return func(s *soak) error {
		c, err := wire.Dial(s.home.Socket())
		if err != nil {
			return err
		}
		defer c.Close()
		c.SetDeadline(time.Now().Add(roosttest.Patience))
		return do(s, c)
	}
}

func failure[R any](_ R, err error) error { return err }

func (s *soak) anyTab() wire.ID { return s.tabs[mathrand.N(len(s.tabs))] }

func (s *soak) openWindow() error {
	window := s.home.Host(roosttest.HostOptions{Cols: 120 + mathrand.N(60), Rows: 30 + mathrand.N(20)})
	defer window.Close()
	window.WaitText("compiling")
	return nil
}

func (s *soak) read(c *wire.Client) error {
	return errors.Join(
		failure(wire.TabFocus.Call(c, wire.TabParams{TabID: s.anyTab()})),
		failure(wire.TabDump.Call(c, wire.TabDumpParams{TabID: s.anyTab(), Scrollback: 2000})),
		failure(wire.InboxList.Call(c, wire.InboxParams{Preview: 5})))
}

func (s *soak) subscribe(c *wire.Client) error {
	if _, err := wire.EventsSubscribe.Call(c, wire.SubscribeParams{}); err != nil {
		return err
	}
	return failure(c.Next())
}

// ask has one question answered, and leaves another behind.
func (s *soak) ask(c *wire.Client) error {
	question := wire.AskPostParams{Source: "Soak", Title: rand.Text(), Body: strings.Repeat("Go on? ", 500), Choices: []string{"yes", "no"}}
	posted, err := wire.AskPost.Call(c, question)
	return errors.Join(err,
		failure(wire.AskAnswer.Call(c, wire.AskAnswerParams{ID: posted.ID, Choice: "yes"})),
		failure(wire.AskPost.Call(c, question)))
}

// openTab closes one tab while it floods, and lets another end by itself.
func (s *soak) openTab(c *wire.Client) error {
	flood, err := wire.TabOpen.Call(c, wire.TabOpenParams{Argv: []string{"yes"}})
	return errors.Join(err,
		failure(wire.TabOpen.Call(c, wire.TabOpenParams{Argv: []string{"seq", "5000"}, Activate: new(false)})),
		failure(wire.TabClose.Call(c, wire.TabParams{TabID: flood.Tab.ID})))
}

func (s *soak) openProject() error {
	return errors.Join(s.commands(`{"cmd":"new_workspace","path":"~"}`, `{"cmd":"split_pane","command":"seq 100"}`), s.closeVisitors())
}

// closeVisitors closes all but the busy tabs.
func (s *soak) closeVisitors() error {
	list, err := wire.TabList.Call(s, wire.Empty{})
	for _, project := range list.Projects {
		for _, tab := range project.Tabs {
			if !slices.Contains(s.tabs, tab.ID) {
				_, _ = wire.TabClose.Call(s, wire.TabParams{TabID: tab.ID}) // it may have ended by itself
			}
		}
	}
	return errors.Join(err, failure(wire.TabFocus.Call(s, wire.TabParams{TabID: s.anyTab()})))
}

func (s *soak) script() error {
	lines := []string{
		`{"cmd":"subscribe","events":["*"]}`,
		fmt.Sprintf(`{"cmd":"plugin.register","namespace":"n%d"}`, s.visits),
		fmt.Sprintf(`{"cmd":"statusbar.set","id":%q,"text":"until I go"}`, rand.Text()),
		fmt.Sprintf(`{"cmd":"statusbar.set","id":%q,"text":"for a while","ttl":1}`, rand.Text()),
		`{"cmd":"get_layout","scope":"app"}`,
		`{"cmd":"get_screen"}`,
	}
	tab, conversation := s.anyTab(), rand.Text()
	for _, event := range []string{"working", "needs-input", "done", "end"}[:1+mathrand.N(4)] {
		lines = append(lines, fmt.Sprintf(`{"cmd":"agent_event","tab_id":"%s","agent":"soak","event":%q,"session_id":%q,"message":%q}`, tab, event, conversation, rand.Text()))
	}
	return s.commands(lines...)
}

// commands sends lines of the {"cmd"} protocol, each of which must succeed.
func (s *soak) commands(lines ...string) error {
	conn, err := net.Dial("unix", s.home.BooSocket())
	if err != nil {
		return err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(roosttest.Patience))
	replies := bufio.NewReader(conn)
	for _, line := range lines {
		_, err := fmt.Fprintln(conn, line)
		var reply string
		for err == nil && roosttest.JSON(reply).At("ok") == "" {
			reply, err = replies.ReadString('\n')
		}
		if err != nil || roosttest.JSON(reply).At("ok") != "true" {
			return errors.Join(err, fmt.Errorf("%s got %s", line, reply))
		}
	}
	return nil
}

func (s *soak) hooks() error {
	tab, conversation := s.anyTab(), rand.Text()
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "PermissionRequest", "Stop", "SessionEnd"} {
		hook := s.home.Command("roostctl", "agent-hook", "claude")
		hook.Env = append(hook.Env, "ROOST_TAB_ID="+tab.String(), "ROOST_SOCKET="+s.home.Socket())
		hook.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"tool_name":"Bash"}`, event, conversation))
		if err := hook.Run(); err != nil {
			return err
		}
	}
	return nil
}

func (s *soak) breakOff() error {
	for _, socket := range []string{s.home.Socket(), s.home.BooSocket()} {
		conn, err := net.Dial("unix", socket)
		if err != nil {
			return err
		}
		_, err = fmt.Fprint(conn, `{"id":"`, strings.Repeat("1", 100_000))
		if err := errors.Join(err, conn.Close()); err != nil {
			return err
		}
	}
	return nil
}
