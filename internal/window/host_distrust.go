package window

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"time"

	"golang.org/x/time/rate"

	"roost/internal/agent"
	"roost/internal/frame"
	"roost/internal/remote"
	"roost/internal/wire"
)

// What a host may make the window keep. No honest session comes near these.
const (
	maxHostText    = 4 << 10 // a name, a title or a notification
	maxHostAsk     = 64 << 10
	maxHostItems   = 2000 // tabs, projects, asks, segments or tasks
	maxHostScreens = 128 << 20
)

var errServesNoHost = wire.Errorf(wire.NotSupported, "a window on another machine serves no op")

// admit bounds an update from a host. This machine's, whose h is nil, needs no bounds.
func (h *remoteHost) admit(update *frame.Update) error {
	if h == nil {
		return nil
	}
	remote.Trim(update.Layout, maxHostText)
	remote.Trim(&update.Tabs, maxHostText)
	remote.Trim(update.Board, maxHostAsk)
	for _, tab := range update.Tabs {
		if tab != nil {
			if !tab.Agent.Owned() {
				tab.Agent.Lifecycle = agent.Inactive
			}
			record, _ := json.Marshal(tab) // it came as JSON
			h.weights[tab.ID] = len(record)
		}
	}
	items := 0
	if layout := update.Layout; layout != nil {
		if err := layout.Check(); err != nil {
			return err
		}
		placed := map[wire.ID]bool{}
		for _, project := range layout.Projects {
			for _, id := range project.TabIDs() {
				placed[id] = true
			}
		}
		maps.DeleteFunc(h.weights, func(id wire.ID, _ int) bool { return !placed[id] })
		items = len(layout.Projects)
	}
	if board := update.Board; board != nil {
		items = max(items, len(board.Asks), len(board.Segments), len(board.Tasks))
	}
	total := 0
	for _, weight := range h.weights {
		total += weight
	}
	if max(items, len(h.weights)) > maxHostItems || total > remote.MaxMessage {
		return errors.New("its workspace is too large")
	}
	return nil
}

// weighScreens bounds what frames add up to, and looks only now and then.
func (w *Window) weighScreens(l *link, received int) error {
	const weighEvery = 1 << 20
	if l.host.unweighed += received; l.host.unweighed < weighEvery {
		return nil
	}
	l.host.unweighed = 0
	total := 0
	for _, v := range w.views {
		if v.link == l {
			total += v.Footprint()
		}
	}
	if total > maxHostScreens {
		return fmt.Errorf("its screens take more than %d MiB", maxHostScreens>>20)
	}
	return nil
}

// pace is a kind of interruption, of which a host gets a burst and then a few each second.
type pace int

const (
	paceBanner pace = iota
	paceNotice
	paceBell
	paceCopy
	paces
)

// allows always holds for this machine, whose h is nil.
func (h *remoteHost) allows(kind pace) bool {
	const burst, interval = 20, 500 * time.Millisecond
	if h == nil {
		return true
	}
	if h.credit[kind] == nil {
		h.credit[kind] = rate.NewLimiter(rate.Every(interval), burst)
	}
	return h.credit[kind].Allow()
}

// relayNotice shows a session's own words; a host's go under its name.
func (w *Window) relayNotice(l *link, text string) {
	if l.host == nil {
		w.warn(noticeSession, text)
	} else if l.host.allows(paceNotice) {
		w.warn(noticeSession, l.label+": "+remote.Text(remote.Clip(text, maxHostText)))
	}
}
