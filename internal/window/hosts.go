package window

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"roost/internal/frame"
	"roost/internal/remote"
	"roost/internal/vt"
	"roost/internal/watch"
	"roost/internal/wire"
	"roost/internal/words"
)

// remoteHost is how the window stands with a saved host.
type remoteHost struct {
	wire.Host
	target     remote.Target
	state      wire.HostState
	generation uint64
	// hangUp ends the connection, or the attempts at one.
	hangUp  context.CancelFunc
	failure *remote.Failure
	retry   *wire.HostRetry
	retryAt time.Time

	// resumed says that a lost link came back to the same process.
	resumed bool
	// connected lasts as long as the stream does.
	connected context.Context
	// older says that its session is of an earlier version than this window,
	// and replaced that it has a newer binary there.
	older, replaced bool
	// stopInstalling is set while Roost is being copied there.
	stopInstalling context.CancelFunc
	// uploaded is closed when the last drop of files has been dealt with.
	uploaded chan struct{}

	weights   map[wire.ID]int // the size of each tab's record
	unweighed int             // bytes of frames
	credit    [paces]*rate.Limiter
}

func (w *Window) savedHosts() remote.Saved { return remote.SavedIn(w.paths) }

// hosts lists the links to saved hosts.
func (w *Window) hosts() []*link { return slices.Clone(w.links[1:]) }

// watchHosts follows the saved hosts, which another window may change.
func (w *Window) watchHosts() {
	load := func() {
		if err := w.loadHosts(); err != nil {
			w.warn(noticeSession, err.Error())
		}
	}
	w.update(func() {
		load()
		for _, l := range w.hosts() {
			if l.isSelf() { // nothing is dialled over a network unasked
				w.connectHost(l, false)
			}
		}
	})
	watch.File(string(w.savedHosts()), func() { w.update(load) })
}

func (w *Window) loadHosts() error {
	saved, err := w.savedHosts().List()
	if err != nil {
		return err
	}
	links := []*link{w.local}
	for _, host := range saved {
		l := w.linkTo(host.Number)
		if l == nil || l.host.ID != host.ID {
			l = &link{number: host.Number, host: &remoteHost{state: wire.HostDisconnected, weights: map[wire.ID]int{}}}
		}
		l.label, l.host.Host = vt.Printable(host.Label), host
		if l.socket == nil {
			l.host.target, _ = remote.Classify(host.Target) // connecting says what is wrong
		}
		links = append(links, l)
	}
	for _, l := range w.hosts() {
		if !slices.Contains(links, l) {
			w.disconnectHost(l)
		}
	}
	if len(links)+len(w.links) > 2 {
		w.links = links
		w.merge()
	}
	return nil
}

func (w *Window) addHost(label, target string) (*link, error) {
	host, err := w.savedHosts().Add(label, target)
	if err != nil {
		return nil, err
	}
	return w.findHost(host.ID)
}

func (w *Window) removeHost(l *link) error {
	if err := w.savedHosts().Remove(l.host.ID); err != nil {
		return err
	}
	return w.loadHosts()
}

func (w *Window) findHost(id string) (*link, error) {
	if err := w.loadHosts(); err != nil {
		return nil, err
	}
	for _, l := range w.hosts() {
		if l.host.ID == id {
			return l, nil
		}
	}
	return nil, wire.Errorf(wire.NotFound, "there is no host %.40q", id)
}

func (w *Window) reportOn(l *link) wire.HostReport {
	h := l.host
	report := wire.HostReport{Host: h.Host, Generation: h.generation, State: h.state, Retry: h.retry, Rollup: w.rollup(l)}
	for _, project := range w.serving(l).listed() {
		report.Tabs += len(project.TabIDs())
	}
	if h.failure != nil {
		report.Reason, report.Detail = h.failure.Reason, h.failure.Detail
	}
	if h.state == wire.HostConnected {
		report.Connect, report.PayloadKind = &wire.HostConnection{SessionID: w.serving(l).sessionID, Resumed: h.resumed}, frame.Capability
	}
	return report
}

// rollup sums a host up in a line.
func (w *Window) rollup(l *link) string {
	const longest = 60
	h := l.host
	if h.state == wire.HostConnected && !l.quiet() {
		agents := 0
		for _, project := range w.serving(l).projects {
			agents += len(w.sidebarAgents(project))
		}
		if agents == 0 {
			return ""
		}
		return words.Count(agents, "agent")
	}
	text := string(h.state)
	if progress := l.progress(); h.state == wire.HostConnected {
		text = progress
	} else if h.retry != nil {
		text += " — " + progress
	} else if h.failure != nil && h.state != wire.HostConnecting {
		text += " — " + h.failure.Reason
	}
	return words.Cut(text, longest)
}

// progress says what the window is doing about a host, if anything.
func (l *link) progress() string {
	switch h := l.host; {
	case h.stopInstalling != nil:
		return "installing…"
	case l.quiet():
		return "not answering…"
	case h.state == wire.HostConnecting:
		return "connecting…"
	case h.retry != nil:
		seconds := max(1, time.Until(h.retryAt).Round(time.Second)/time.Second)
		return fmt.Sprintf("reconnecting in %ds (%d/%d)", seconds, h.retry.Attempt, h.retry.Budget)
	}
	return ""
}
