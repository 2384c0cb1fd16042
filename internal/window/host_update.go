package window

import (
	"context"
	"fmt"

	"roost/internal/remote"
	"roost/internal/remote/install"
	"roost/internal/version"
	"roost/internal/wire"
)

// remedy is what would bring a host to this window's version.
type remedy struct {
	id, verb string // of its palette row
	copies   bool   // this machine's programs
}

func (h *remoteHost) remedy() *remedy {
	overSSH := h.target.Kind == remote.SSH
	switch {
	case h.stopInstalling != nil:
	case overSSH && h.failure != nil && h.failure.Cause == remote.NotInstalled:
		return &remedy{"update", "Install", true}
	case overSSH && (h.failure != nil && h.failure.Curable() || h.state == wire.HostConnected && h.older):
		return &remedy{"update", "Update", true}
	case h.state == wire.HostConnected && h.replaced:
		return &remedy{"restart", "Upgrade", false}
	}
	return nil
}

// offerRemedy asks before anything is changed on a host, if the moment is still apt.
func (w *Window) offerRemedy(l *link, apt func() bool) {
	r, target := l.host.remedy(), l.host.target
	if r == nil {
		return
	}
	title := r.verb + " Roost on " + l.label + "?"
	if !r.copies {
		if apt() {
			w.confirm("upgrade_host", title, "A new version is installed there. Every tab keeps running.", r.verb,
				func() { w.background(func() { callOn(w, l, wire.SessionUpgrade, wire.Empty{}) }) })
		}
		return
	}
	w.spawn(func() {
		dir, err := install.Survey(context.Background(), target)
		w.update(func() {
			if err != nil {
				w.warn(noticeSession, fmt.Sprintf("Cannot copy Roost to %s: %v", l.label, err))
			} else if apt() {
				detail := fmt.Sprintf("That copies Roost %s from this machine to %s there. Any tab there keeps running.", version.Number, dir)
				w.confirm("install_host", title, detail, r.verb, func() { w.installOn(l, target) })
			}
		})
	})
}

func (w *Window) installOn(l *link, target remote.Target) {
	h := l.host
	ctx, cancel := context.WithCancel(context.Background())
	h.stopInstalling = cancel
	w.retract(noticeSession)
	w.spawn(func() {
		defer cancel()
		err := install.Copy(ctx, target)
		w.update(func() {
			h.stopInstalling, w.stale = nil, true
			if ctx.Err() != nil {
				w.say("Stopped installing on %s.", l.label)
			} else if err != nil {
				w.warn(noticeSession, fmt.Sprintf("Roost was not installed on %s: %v", l.label, err))
			} else {
				w.say("%s has Roost %s.", l.label, version.Number)
				w.connectHost(l, true)
			}
		})
	})
}
