package window

import (
	"roost/internal/remote"
	"roost/internal/wire"
)

// isSelf reports whether a saved host is localhost. Its session is the window's
// own, so it gets no stream and no rows: it is a second name for the local tabs.
func (l *link) isSelf() bool { return l.host != nil && l.host.target.Kind == remote.Localhost }

// serving returns the link that has a host's tabs.
func (w *Window) serving(l *link) *link {
	if l.isSelf() && l.host.state == wire.HostConnected {
		return w.local
	}
	return l
}

// localize makes an id on localhost the bare one that it stands for.
func (w *Window) localize(id *wire.ID) {
	if l := w.linkOf(*id); l != nil && w.serving(l) == w.local {
		*id = id.Bare()
	}
}
