// Package hosts_test has a real window reach a second home through a real sshd.
package hosts_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/sshd"
	"roost/internal/wire"
)

func TestMain(m *testing.M) { roosttest.Main(m) }

const (
	leader, escape = "\x00", "\x1b[27u"
	configFile     = ".config/roost/config.conf"
)

// desk is a window on this machine.
type desk struct {
	*roosttest.Host
	t    *testing.T
	home *roosttest.Home
	// ui is the window's socket.
	ui *roosttest.Conn
	// tab is the local one that it started on.
	tab wire.ID
}

func newHome(t *testing.T, prompt string) *roosttest.Home {
	h := roosttest.NewHome(t)
	h.Write(".bashrc", "PS1='"+prompt+"$ '\n")
	return h
}

func openDesk(t *testing.T, h *roosttest.Home, env ...string) *desk {
	d := &desk{Host: h.Host(roosttest.HostOptions{Cols: 120, Rows: 36, Env: env}), t: t, home: h}
	d.WaitText("here$")
	var identity wire.Identity
	d.check(json.Unmarshal([]byte(d.ctl("identify", "--json")), &identity))
	client, err := wire.Dial(identity.SocketPath)
	d.check(err)
	t.Cleanup(func() { client.Close() })
	d.ui, d.tab = &roosttest.Conn{Client: client, T: t}, identity.ActiveTabID
	return d
}

// scene is a desk, and a machine that its ssh reaches as any destination.
type scene struct {
	*desk
	far  *roosttest.Home
	sshd *sshd.Server
	host wire.Host
	// there is the far session, once it runs.
	there *roosttest.Conn
}

// newScene saves the far machine as "box". Each prepare may change the two homes first.
func newScene(t *testing.T, prepare ...func(near, far *roosttest.Home)) *scene {
	t.Parallel()
	roosttest.Need(t, sshd.Program)
	near, s := newHome(t, "here"), &scene{far: newHome(t, "there")}
	for _, change := range prepare {
		change(near, s.far)
	}
	var err error
	if s.sshd, err = sshd.Start(near.Path("sshd"), s.far.Dir, s.far.Env); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.sshd.Close)
	near.Env = append(near.Env, "ROOST_SSH_BIN="+s.sshd.SSH)
	s.desk = openDesk(t, near)
	s.host = s.add("box", "box")
	return s
}

// connectedScene also starts the far session, connects, and goes to its tab.
func connectedScene(t *testing.T, prepare ...func(near, far *roosttest.Home)) (s *scene, tab wire.ID) {
	s = newScene(t, prepare...)
	s.there = s.far.Start()
	s.connect(s.host)
	tab = s.there.Active().On(s.host.Number)
	s.focus(tab)
	s.WaitText("there$")
	return s, tab
}

func (d *desk) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func must[P, R any](d *desk, op wire.Op[P, R], params P) R {
	d.t.Helper()
	return roosttest.Must(d.ui, op, params)
}

func refused[P, R any](c *roosttest.Conn, code wire.Code, op wire.Op[P, R], params P) {
	c.T.Helper()
	if _, err := op.Call(c, params); wire.CodeOf(err) != code {
		c.T.Fatalf("%s %.200q: want %s, have %v", op.Name, fmt.Sprint(params), code, err)
	}
}

func (d *desk) ctl(args ...string) string {
	d.t.Helper()
	return strings.TrimSpace(d.home.Run("roostctl", args...))
}

// ctlFails returns what a call that must fail has said.
func (d *desk) ctlFails(args ...string) string {
	d.t.Helper()
	out, err := d.home.Command("roostctl", args...).CombinedOutput()
	if err == nil {
		d.t.Fatalf("roostctl %q succeeded: %s", args, out)
	}
	return string(out)
}

func (d *desk) has(text, part string) {
	d.t.Helper()
	d.check(roosttest.Contains(text, part))
}

func (d *desk) add(label, target string) wire.Host {
	return must(d, wire.HostAdd, wire.HostAddParams{Label: label, Target: target}).Host
}

func (d *desk) status(host wire.Host) wire.HostReport {
	return must(d, wire.HostStatus, wire.HostStatusParams{ID: host.ID}).Hosts[0]
}

func (d *desk) waitStatus(host wire.Host, what string, holds func(wire.HostReport) bool) (report wire.HostReport) {
	d.t.Helper()
	roosttest.Eventually(d.t, func() error {
		if report = d.status(host); !holds(report) {
			return fmt.Errorf("want %s, have %+v on\n%s", what, report, d.Screen())
		}
		return nil
	})
	return report
}

func (d *desk) waitConnected(host wire.Host) wire.HostReport {
	d.t.Helper()
	return d.waitStatus(host, "a connection", func(r wire.HostReport) bool { return r.State == wire.HostConnected && r.Tabs > 0 })
}

func (d *desk) connect(host wire.Host) wire.HostReport {
	d.t.Helper()
	must(d, wire.HostConnect, wire.HostRef{ID: host.ID})
	return d.waitConnected(host)
}

// failure connects, and returns the report of how that failed.
func (d *desk) failure(host wire.Host) wire.HostReport {
	d.t.Helper()
	must(d, wire.HostConnect, wire.HostRef{ID: host.ID})
	return d.waitFailure(host)
}

func (d *desk) waitFailure(host wire.Host) wire.HostReport {
	d.t.Helper()
	return d.waitStatus(host, "a failure", func(r wire.HostReport) bool { return r.Reason != "" && r.State != wire.HostConnecting })
}

func (d *desk) focus(tab wire.ID) { d.ctl("tab", "focus", "--tab", tab.String()) }

func (d *desk) selected() wire.ID { return must(d, wire.AppSelectedTabID, wire.Empty{}).TabID }

func (d *desk) until(what string, holds func() bool) {
	d.t.Helper()
	roosttest.Eventually(d.t, func() error {
		if !holds() {
			return fmt.Errorf("want %s on\n%s", what, d.Screen())
		}
		return nil
	})
}

func (d *desk) waitGone(text string) {
	d.t.Helper()
	d.until("no "+text, func() bool { return !strings.Contains(d.Screen(), text) })
}

// command runs the best match of the command palette.
func (d *desk) command(query string) { d.Type(leader + "p" + query + "\r") }

// worksLocally goes to the first project by key, and runs a command there.
func (d *desk) worksLocally(word string) {
	d.t.Helper()
	d.Type("\x1b1echo " + word + "-$((6*7))\r")
	d.WaitText(word + "-42")
	d.ui.WaitText(d.tab, word+"-42")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
