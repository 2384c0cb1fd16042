package banner

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"roost/internal/wire"
)

const (
	notifications     = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"
	// patience is how long a desktop may take over one banner.
	patience = 10 * time.Second
)

// bus is the freedesktop.org notification service.
type bus struct {
	address string
	clicked func(tab wire.ID)
	conn    *dbus.Conn

	// mu is held across a call, so that a click finds the id which that call returns.
	mu    sync.Mutex
	shown map[wire.ID]uint32
}

func addressOf(socket string) string { return "unix:path=" + dbus.EscapeBusAddressValue(socket) }

// connect dials only the address that it was given: it never starts a bus.
func (b *bus) connect() error {
	if b.conn != nil && b.conn.Connected() {
		return nil
	}
	ctx, hangUp := context.WithCancel(context.Background())
	defer time.AfterFunc(patience, hangUp).Stop()
	conn, err := dbus.Connect(b.address, dbus.WithContext(ctx), dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	if err != nil {
		return err
	}
	err = cmp.Or(
		conn.AddMatchSignal(dbus.WithMatchSender(notifications), dbus.WithMatchInterface(notifications)),
		conn.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, notifications)),
	)
	if err != nil {
		conn.Close()
		return err
	}
	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	go func() {
		for signal := range signals {
			if tab := b.note(signal); tab != 0 {
				b.clicked(tab)
			}
		}
	}()
	b.conn, b.shown = conn, map[wire.ID]uint32{}
	return nil
}

// note follows the fate of our banners, and returns the tab of one that was clicked.
func (b *bus) note(signal *dbus.Signal) (clicked wire.ID) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(signal.Body) < 2 {
		return 0
	}
	id, _ := signal.Body[0].(uint32)
	switch signal.Name {
	case "org.freedesktop.DBus.NameOwnerChanged":
		if oldOwner := signal.Body[1]; oldOwner != "" {
			clear(b.shown) // the next service gives the same ids to other programs
		}
	case notifications + ".NotificationClosed":
		maps.DeleteFunc(b.shown, func(_ wire.ID, ours uint32) bool { return ours == id })
	case notifications + ".ActionInvoked":
		for tab, ours := range b.shown {
			if ours == id {
				return tab
			}
		}
	}
	return 0
}

func (b *bus) call(method string, args ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return b.conn.Object(notifications, notificationsPath).CallWithContext(ctx, notifications+"."+method, 0, args...)
}

func (b *bus) show(banner Banner) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.connect(); err != nil {
		return err
	}
	var capabilities []string
	if err := b.call("GetCapabilities").Store(&capabilities); err != nil {
		return err
	}
	if slices.Contains(capabilities, "body-markup") { // a summary is never markup
		banner.Body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(banner.Body)
	}
	const defaultExpiry = int32(-1)
	var id uint32
	err := b.call("Notify", "Roost", b.shown[banner.Tab], "utilities-terminal", banner.Title, banner.Body,
		[]string{"default", "Show"}, map[string]dbus.Variant{}, defaultExpiry).Store(&id)
	if err == nil {
		b.shown[banner.Tab] = id
	}
	return err
}

func (b *bus) withdraw(tab wire.ID) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if id, shown := b.shown[tab]; shown {
		delete(b.shown, tab)
		b.call("CloseNotification", id)
	}
}
