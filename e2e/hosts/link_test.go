package hosts_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"roost/internal/roosttest"
	"roost/internal/roosttest/sshd"
	"roost/internal/wire"
)

// waitSameScreen waits until the window shows every row of a host's tab where it belongs.
func (s *scene) waitSameScreen(tab wire.ID) {
	s.t.Helper()
	const left, top = 28, 1
	roosttest.Eventually(s.t, func() error {
		shown := strings.Split(s.Screen(), "\n")
		for y, want := range strings.Split(s.there.Screen(tab.Bare()), "\n") {
			row := []rune(shown[top+y])
			if have := string(row[min(left, len(row)):]); have != want {
				return fmt.Errorf("row %d is %q, not %q, on\n%s", y, have, want, s.Screen())
			}
		}
		return nil
	})
}

const flood = `until [ -e stop ]; do seq -f "flood $((++n)) %g" 3000; sleep 0.02; done; echo ended-$((1+1))` + "\r"

func TestTheLinkIsCutInAFlood(t *testing.T) {
	s, tab := connectedScene(t)
	before := s.status(s.host)
	s.sshd.SetLink(sshd.Link{RoundTrip: 20 * time.Millisecond, BitsPerSecond: 1e6})
	s.Type(flood)
	s.WaitText("flood 3")
	s.sshd.SetLink(sshd.Link{Down: true})
	s.WaitText("box · connection lost")
	report := s.waitStatus(s.host, "a second retry", func(r wire.HostReport) bool { return r.Retry != nil && r.Retry.Attempt == 2 })
	if r := report.Retry; r.Budget != 10 || r.DelayMS < 1000 || r.DelayMS > 2000 || r.Reason == "" {
		t.Fatalf("the second retry is %+v", *r)
	}
	s.Type("lost-keys")
	s.WaitText("Not sent: box is not connected")
	s.far.Write("stop", "")
	s.there.WaitText(tab.Bare(), "ended-2")
	roosttest.Must(s.there, wire.TabSetTitle, wire.TabSetTitleParams{TabID: tab.Bare(), Title: "renamed-meanwhile"})
	roosttest.Must(s.there, wire.NotificationCreate, wire.NotificationCreateParams{TabID: tab.Bare(), Title: "Raised meanwhile"})

	s.sshd.SetLink(sshd.Link{})
	after := s.waitConnected(s.host)
	roosttest.Equal(t, "the connection", *after.Connect, wire.HostConnection{SessionID: before.Connect.SessionID, Resumed: true})
	s.WaitText("renamed-meanwhile")
	s.until("the banner that was missed", func() bool { return strings.Contains(s.Received(), "box: Raised meanwhile") })
	s.Type("echo again-$((1+1))\r")
	s.WaitText("again-2")
	s.waitSameScreen(tab)
	if strings.Contains(s.there.Screen(tab.Bare())+s.ui.Screen(s.tab), "lost-keys") {
		t.Fatal("keys typed while the host was away were delivered")
	}
}

func TestTheLinkFallsSilentInAFlood(t *testing.T) {
	s, tab := connectedScene(t)
	s.Focus(true)
	s.Type(flood)
	s.WaitText("flood 3")
	s.sshd.Freeze()
	s.Paste(strings.Repeat("more than any buffer holds ", 200_000))
	s.Type(leader + "t") // which waits for an answer
	s.WaitText("box · not answering")
	s.worksLocally("alive")
	s.far.Write("stop", "")
	s.waitStatus(s.host, "a new connection", func(r wire.HostReport) bool { return r.Generation > 1 && r.Connect != nil })

	// The host never heard the old stream end, on which somebody was looking at this tab.
	s.until("a banner", func() bool {
		roosttest.Must(s.there, wire.NotificationCreate, wire.NotificationCreateParams{TabID: tab.Bare(), Title: "Over here"})
		return strings.Contains(s.Received(), "box: Over here")
	})
	s.focus(tab)
	s.WaitText("ended-2")
	s.waitSameScreen(tab)
}

func TestFailuresThatNeedAPersonAreNotRetried(t *testing.T) {
	appendTo := func(path, text string) error {
		old, _ := os.ReadFile(path)
		return os.WriteFile(path, append(old, text...), 0o600)
	}
	for _, c := range []struct {
		name, reason string
		spoil        func(*sshd.Server) error
	}{
		{"changed host key", "its host key has changed", func(s *sshd.Server) error { return s.NewKey("host_key") }},
		{"changed host key that ssh would let pass", "its host key has changed", func(s *sshd.Server) error {
			if err := appendTo(s.Config, "StrictHostKeyChecking no\nLogLevel QUIET\n"); err != nil {
				return err
			}
			return s.NewKey("host_key")
		}},
		{"unknown host key", "its host key is not known", func(s *sshd.Server) error { return os.Truncate(s.Path("known_hosts"), 0) }},
		{"refused login", "it refused the login", func(s *sshd.Server) error { return s.NewKey("user_key") }},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, _ := connectedScene(t)
			s.check(c.spoil(s.sshd))
			known, _ := os.ReadFile(s.sshd.Path("known_hosts"))
			s.sshd.SetLink(sshd.Link{Down: true})
			s.sshd.SetLink(sshd.Link{})
			report := s.waitStatus(s.host, c.reason, func(r wire.HostReport) bool { return r.Reason == c.reason })
			roosttest.Equal(t, "the retry", report.Retry, nil)
			roosttest.Equal(t, "the state", report.State, wire.HostDisconnected)
			s.WaitText("box · " + c.reason)
			roosttest.Equal(t, "the reason when asked again", s.failure(s.host).Reason, c.reason)
			after, _ := os.ReadFile(s.sshd.Path("known_hosts"))
			roosttest.Equal(t, "the known hosts", after, known)
		})
	}
}
