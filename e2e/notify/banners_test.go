package notify_test

import (
	"fmt"
	"os"
	"strconv"
	"testing"
	"time"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func (s *scene) waitFile(name, text string) {
	s.T.Helper()
	roosttest.Eventually(s.T, func() error {
		content, _ := os.ReadFile(s.home.Path(name))
		return roosttest.Contains(string(content), text)
	})
}

func TestBannerReplacesItsTabsLastAndHasNoMarkup(t *testing.T) {
	s := newScene(t)
	s.notify(s.back, "a < b\x00", "<a href='x'>&\x1b\nnext")
	first := s.expect("a < b", "&lt;a href='x'&gt;&amp;\nnext")
	s.notify(s.front, "other tab", "")
	roosttest.Equal(t, "what another tab's banner replaces", s.expect("other tab", "").replaces, 0)
	s.notify(s.back, "newer", "")
	roosttest.Equal(t, "what the tab's next banner replaces", s.expect("newer", "").replaces, first.id)
	s.ctl(s.back, "tab", "close")
	s.waitClosed(first)
}

func TestOneBannerWithTwoWindows(t *testing.T) {
	s := newScene(t)
	s.notify(s.back, "one", "")
	first := s.expect("one", "")
	second := s.window()
	s.notify(s.back, "two", "")
	s.expect("two", "")
	s.waitClosed(first)
	s.notify(s.back, "three", "")
	s.click(s.expect("three", ""))
	s.waitArrival(second)
}

func TestNoBannerForTheTabInFront(t *testing.T) {
	s := newScene(t)
	s.host.Focus(true)
	s.host.Type("typed") // follows the focus report on the same stream
	s.WaitText(s.front, "typed")
	s.notify(s.front, "seen already", "")
	s.notify(s.back, "unseen", "")
	s.expect("unseen", "")
}

func TestFloodIsPacedAndLosesNoTab(t *testing.T) {
	s := newScene(t)
	const flood = 300
	start := time.Now()
	for i := range flood {
		s.notify(s.back, strconv.Itoa(i), "")
	}
	s.notify(s.front, "quiet tab", "")
	count := 0
	for awaited := map[string]bool{strconv.Itoa(flood - 1): true, "quiet tab": true}; len(awaited) > 0; count++ {
		delete(awaited, s.next().title)
	}
	if allowed := 11 + int(time.Since(start).Seconds()); count > allowed {
		t.Errorf("%d banners where the pace allows %d", count, allowed)
	}
}

func TestBannersThroughTheHostTerminal(t *testing.T) {
	const overSSH, title, body = "SSH_CONNECTION=192.0.2.1 1 192.0.2.2 22", "4;a\a", "b\x1b\\\u009c\nc"
	for name, test := range map[string]struct {
		env  []string
		want string
	}{
		"over ssh": {[]string{overSSH}, "\x1b]9;Roost: 4;a: b\\ c\a"},
		"no bus":   {[]string{"DBUS_SESSION_BUS_ADDRESS=", "TERM=foot"}, "\x1b]777;notify;4,a;b\\ c\x1b\\"},
		"tmux":     {[]string{overSSH, "TMUX=/none,1,0"}, "\x1bPtmux;\x1b\x1b]9;Roost: 4;a: b\\ c\a\x1b\\"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, test.env...)
			s.notify(s.back, title, body)
			s.waitSent(s.host, test.want)
		})
	}
	t.Run("kitty, with no service on the bus", func(t *testing.T) {
		s := newScene(t, "TERM=xterm-kitty")
		_, err := s.conn.ReleaseName(service)
		must(t, err)
		s.notify(s.back, "Done", "")
		s.waitSent(s.host, fmt.Sprintf("\x1b]99;i=roost-%s:d=0:e=1:a=focus,report;RG9uZQ==\x1b\\", s.back))
		s.host.Type(fmt.Sprintf("\x1b]99;i=roost-%s;\x1b\\", s.back))
		s.waitArrival(s.host)
	})
}

func TestNotifyCommandRunsWithNoWindow(t *testing.T) {
	t.Parallel()
	s := &scene{home: roosttest.NewHome(t)}
	s.Conn = s.home.StartQuiet()
	tab := s.open(s.newProject("work"), "build")
	s.home.Write(".config/roost/config.conf", `notify-command = printf '%s|' "$ROOST_NOTIFY_TITLE" "$ROOST_NOTIFY_BODY" `+
		`"$ROOST_NOTIFY_PROJECT" "$ROOST_NOTIFY_TAB" "$ROOST_NOTIFY_STATE" "$ROOST_TAB_ID" >>~/heard`)
	roosttest.Must(s.Conn, wire.TabSetState, wire.TabSetStateParams{TabID: tab, State: "idle"})
	s.notify(tab, "$(echo no) '\x00", "two\nlines")
	s.waitFile("heard", "$(echo no) '|two\nlines|work|build|idle|"+tab.String()+"|")
}
