package notify_test

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/godbus/dbus/v5"

	"roost/internal/roosttest"
)

const service, servicePath = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"

// banner is one call of Notify.
type banner struct {
	id, replaces uint32
	title, body  string
}

// desktop is a notification service on a private dbus-daemon.
type desktop struct {
	t    *testing.T
	conn *dbus.Conn

	mu     sync.Mutex
	shown  []banner
	closed []uint32
	seen   int // of shown, by the test
}

// startBus gives the home a session bus with no services.
func startBus(h *roosttest.Home) (address string) {
	conf := h.Write("bus.conf", `<busconfig><listen>unix:path=`+h.Path("run/private-bus")+`</listen><auth>EXTERNAL</auth>
		<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>`)
	cmd := h.Command(roosttest.Need(h.T, "dbus-daemon"), "--nofork", "--print-address", "--config-file", conf)
	out, err := cmd.StdoutPipe()
	must(h.T, err)
	must(h.T, cmd.Start())
	h.T.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	address, err = bufio.NewReader(out).ReadString('\n')
	must(h.T, err)
	address = strings.TrimSpace(address)
	h.Env = append(h.Env, "DBUS_SESSION_BUS_ADDRESS="+address)
	return address
}

func newDesktop(t *testing.T, address string) *desktop {
	conn, err := dbus.Connect(address)
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	d := &desktop{t: t, conn: conn}
	must(t, conn.Export(d, servicePath, service))
	_, err = conn.RequestName(service, dbus.NameFlagDoNotQueue)
	must(t, err)
	return d
}

func (d *desktop) GetCapabilities() ([]string, *dbus.Error) {
	return []string{"actions", "body", "body-markup"}, nil
}

func (d *desktop) Notify(_ string, replaces uint32, _, title, body string, actions []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	if !slices.Contains(actions, "default") {
		d.t.Errorf("a banner with the actions %q cannot be clicked", actions)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	b := banner{replaces, replaces, title, body}
	if replaces == 0 {
		b.id = uint32(len(d.shown) + 1)
	}
	d.shown = append(d.shown, b)
	return b.id, nil
}

func (d *desktop) CloseNotification(id uint32) *dbus.Error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed = append(d.closed, id)
	return nil
}

// next waits for the next banner.
func (d *desktop) next() (b banner) {
	d.t.Helper()
	roosttest.Eventually(d.t, func() error {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.seen == len(d.shown) {
			return fmt.Errorf("no banner after %+v", d.shown)
		}
		b, d.seen = d.shown[d.seen], d.seen+1
		return nil
	})
	return b
}

// expect checks the next banner, so it also proves that no other came before.
func (d *desktop) expect(title, body string) banner {
	d.t.Helper()
	b := d.next()
	roosttest.Equal(d.t, "the next banner", [2]string{b.title, b.body}, [2]string{title, body})
	return b
}

func (d *desktop) waitClosed(b banner) {
	d.t.Helper()
	roosttest.Eventually(d.t, func() error {
		d.mu.Lock()
		defer d.mu.Unlock()
		if !slices.Contains(d.closed, b.id) {
			return fmt.Errorf("%+v is still on the desktop", b)
		}
		return nil
	})
}

func (d *desktop) click(b banner) {
	must(d.t, d.conn.Emit(servicePath, service+".ActionInvoked", b.id, "default"))
}
