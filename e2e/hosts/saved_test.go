package hosts_test

import (
	"os"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestTheHostVerbs(t *testing.T) {
	s := newScene(t)
	s.has(s.ctlFails("host", "add", "--label", "BOX", "--target", "other"), "invalid-param: there is a host \"BOX\" already")
	s.has(s.ctlFails("host", "add", "--label", "Local", "--target", "other"), "label of this machine")
	s.has(s.ctlFails("host", "add", "--label", "x", "--target", "box:22"), "ssh://host:port")
	s.has(s.ctlFails("host", "add", "--label", "x", "--target=-oProxyCommand=x"), "starts with a dash")
	s.has(s.ctlFails("host", "connect", "--id", "nobody"), "not-found")
	s.has(s.ctlFails("host", "status", "--id", "nobody"), "not-found")
	roosttest.Equal(t, "the logins so far", s.sshd.Logins.Load(), 0)
	s.has(s.ctlFails("host", "add", "--label", "x", "--target", "me@box", "--verify"), "was not saved")
	s.has(s.ctlFails("host", "add", "--label", "x", "--target", "box", "--verify"), "roost-session is not running there")
	roosttest.Equal(t, "the list", s.ctl("host", "list"), s.host.ID+" box target=box state=disconnected last_connected=never")

	roosttest.Equal(t, "connect", s.ctl("host", "connect", "--id", s.host.ID), s.host.ID+" box connecting")
	s.until("a retry", func() bool {
		status := s.ctl("host", "status")
		return strings.Contains(status, "box disconnected disconnected — reconnecting in ") &&
			strings.HasSuffix(status, "  armed because: roost-session is not running there")
	})
	s.far.Start()
	s.waitConnected(s.host)
	s.until("a date", func() bool { return strings.Contains(s.ctl("host", "list"), "state=connected last_connected=2") })
	s.has(s.ctl("host", "add", "--label", " by socket ", "--target", s.far.Socket(), "--verify"), "— by socket (its tabs are h2.<id>)")
	s.connect(must(s.desk, wire.HostList, wire.Empty{}).Hosts[1])
	roosttest.Equal(t, "the first link to the same session", s.status(s.host).State, wire.HostConnected)

	s.Close()
	logins := s.sshd.Logins.Load()
	s.desk = openDesk(t, s.home)
	s.WaitText("○ by socket")
	roosttest.Equal(t, "the attempts at launch", s.status(s.host).Generation, 0)
	roosttest.Equal(t, "the logins", s.sshd.Logins.Load(), logins)
	s.connect(s.host)
	s.ctl("host", "remove", "--id", s.host.ID)
	s.waitGone("box")
	roosttest.Equal(t, "the tabs there", len(s.far.Dial().Projects()), 1)
	roosttest.Equal(t, "the next number", s.add("box", "box").Number, 3)
}

func TestADamagedFileOfHostsIsNamedAndKept(t *testing.T) {
	t.Parallel()
	h := newHome(t, "here")
	path := h.Write(".local/share/roost-session/hosts.json", `{"version": 1, "hosts": [`)
	d := openDesk(t, h)
	d.WaitText("hosts.json")
	d.has(d.ctlFails("host", "add", "--label", "x", "--target", "localhost"), path)
	text, _ := os.ReadFile(path)
	roosttest.Equal(t, "the file", string(text), `{"version": 1, "hosts": [`)
}

func TestTheAddHostDialogChecksAndThenStartsTheSession(t *testing.T) {
	s := newScene(t)
	s.command("Add a host")
	s.Type("far:22\r")
	s.WaitText("has a colon")
	s.Type("\x15" + s.home.Path("none.sock") + "\r")
	s.WaitText("Not added: nothing listens on its socket")
	s.Type("\x15box\r")
	s.WaitText(`there is a host "box" already`)
	s.Type("big one\r")
	s.WaitText("● big one")
	hosts := must(s.desk, wire.HostList, wire.Empty{}).Hosts
	roosttest.Equal(t, "the hosts", len(hosts), 2)
	s.waitConnected(hosts[1])
	s.Type("\x1b2")
	s.WaitText("there$")
}

func TestVerifyingLeavesNoControlMaster(t *testing.T) {
	s := newScene(t)
	s.far.Start()
	control := s.home.Path("control")
	config, err := os.ReadFile(s.sshd.Config)
	s.check(err)
	s.check(os.WriteFile(s.sshd.Config, append(config, "ControlMaster auto\nControlPersist 5\nControlPath "+control+"\n"...), 0o600))
	s.ctl("host", "add", "--label", "checked", "--target", "box", "--verify")
	roosttest.Equal(t, "that there is a control socket", exists(control), false)
}
