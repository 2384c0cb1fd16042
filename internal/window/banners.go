package window

import (
	"strings"

	"roost/internal/banner"
	"roost/internal/frame"
	"roost/internal/remote"
	"roost/internal/vt"
	"roost/internal/wire"
)

// banners are those that this window has put on the desktop.
type banners struct {
	desktop *banner.Desktop
	shown   map[wire.ID]bool
}

func (w *Window) applyBanner(l *link, b frame.Banner) {
	if b.Elsewhere {
		w.withdrawBanner(b.Tab)
		return
	} else if !l.host.allows(paceBanner) {
		return
	} else if l.host != nil {
		remote.Trim(&b, maxHostText)
		b.Title = l.label + ": " + b.Title
	}
	if w.banners.desktop == nil {
		w.banners = banners{shown: map[wire.ID]bool{}, desktop: banner.NewDesktop(banner.Options{
			Socket:  w.profile.Socket(),
			Clicked: func(tab wire.ID) { w.spawn(func() { w.update(func() { w.followBanner(tab) }) }) },
			Refused: func(b banner.Banner) {
				w.update(func() {
					w.host.Notify(b.Tab, b.Title, b.Body)
					w.stale = true
				})
			},
		})}
	}
	lines := strings.Split(b.Body, "\n")
	for i, line := range lines {
		lines[i] = vt.Printable(line)
	}
	w.banners.shown[b.Tab] = true
	w.banners.desktop.Show(banner.Banner{Tab: b.Tab, Title: vt.Printable(b.Title), Body: strings.Join(lines, "\n")})
}

// raiseMissedBanners finds, in the first update after a host was lost, what
// came up meanwhile and still waits to be seen.
func (w *Window) raiseMissedBanners(l *link, update frame.Update) {
	if l.host == nil || l.greeted || len(l.projects) == 0 {
		return
	}
	for _, tab := range update.Tabs {
		if tab == nil || !tab.Notification.Pending {
			continue
		} else if old := w.tabs[tab.ID]; old == nil || old.Notification != tab.Notification {
			w.applyBanner(l, frame.Banner{Tab: tab.ID, Title: tab.Notification.Title, Body: tab.Notification.Body})
		}
	}
	if update.Board != nil {
		for _, ask := range update.Board.Asks {
			if !w.isAsk(ask.ID) {
				w.applyBanner(l, frame.Banner{Tab: ask.ID, Title: ask.Source, Body: ask.Title})
			}
		}
	}
}

func (w *Window) followBanner(tab wire.ID) {
	w.host.Raise()
	w.touch()
	w.focusTab(tab)
}

// withdrawSeenBanners takes down those whose notification has been cleared.
func (w *Window) withdrawSeenBanners(changed frame.Update) {
	for _, tab := range changed.Tabs {
		if tab != nil && !tab.Notification.Pending {
			w.withdrawBanner(tab.ID)
		}
	}
	for id := range w.banners.shown {
		if w.tabs[id] == nil && !w.isAsk(id) {
			w.withdrawBanner(id)
		}
	}
}

func (w *Window) withdrawBanner(tab wire.ID) {
	if w.banners.shown[tab] {
		delete(w.banners.shown, tab)
		w.banners.desktop.Withdraw(tab)
	}
}
