// Package banner shows notifications on the desktop that a window runs on.
package banner

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"

	"roost/internal/wire"
)

// Banner is a tab's notification.
type Banner struct {
	Tab         wire.ID
	Title, Body string
}

// Options say how a Desktop reaches back. The functions are called from its own goroutines.
type Options struct {
	// Clicked is called with the tab of a banner that the person has clicked.
	Clicked func(tab wire.ID)
	// Refused is called with a banner that no desktop would show.
	Refused func(Banner)
	// Socket is the session's, for a click that can only run a command.
	Socket string
}

// service is a desktop's way of showing banners. A tab has at most one.
type service interface {
	show(Banner) error
	withdraw(tab wire.ID)
}

// Desktop shows banners in the background, so a slow desktop holds nothing up.
type Desktop struct {
	options Options
	service service // nil where there is no desktop

	mu sync.Mutex
	// wanted has the newest wish for each tab in order; nil withdraws.
	wanted  map[wire.ID]*Banner
	order   []wire.ID
	working bool
}

// NewDesktop connects to nothing until the first banner.
func NewDesktop(options Options) *Desktop {
	return &Desktop{options: options, service: findService(options), wanted: map[wire.ID]*Banner{}}
}

func findService(options Options) service {
	if os.Getenv("SSH_CONNECTION") != "" || os.Getenv("SSH_TTY") != "" {
		return nil // this machine may have a desktop, but the person is not at it
	}
	if runtime.GOOS == "darwin" {
		if program, err := exec.LookPath("terminal-notifier"); err == nil {
			return newNotifier(program, options.Socket)
		}
		return nil
	}
	if address := os.Getenv("DBUS_SESSION_BUS_ADDRESS"); address != "" {
		return &bus{address: address, clicked: options.Clicked}
	}
	if dir := os.Getenv("XDG_RUNTIME_DIR"); dir != "" {
		return &bus{address: addressOf(filepath.Join(dir, "bus")), clicked: options.Clicked}
	}
	return nil
}

// Show shows a banner in place of its tab's last.
func (d *Desktop) Show(b Banner) { d.want(b.Tab, &b) }

// Withdraw takes a tab's banner off the desktop.
func (d *Desktop) Withdraw(tab wire.ID) { d.want(tab, nil) }

func (d *Desktop) want(tab wire.ID, b *Banner) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, waiting := d.wanted[tab]; !waiting {
		d.order = append(d.order, tab)
	}
	d.wanted[tab] = b
	if !d.working {
		d.working = true
		go d.work()
	}
}

func (d *Desktop) next() (tab wire.ID, b *Banner, ok bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.working = len(d.order) > 0; !d.working {
		return 0, nil, false
	}
	tab, d.order = d.order[0], d.order[1:]
	b = d.wanted[tab]
	delete(d.wanted, tab)
	return tab, b, true
}

func (d *Desktop) work() {
	for tab, b, ok := d.next(); ok; tab, b, ok = d.next() {
		switch {
		case b == nil && d.service != nil:
			d.service.withdraw(tab)
		case b != nil && (d.service == nil || d.service.show(*b) != nil):
			d.options.Refused(*b)
		}
	}
}
