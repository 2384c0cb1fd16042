package window

import (
	"cmp"
	"strings"

	"roost/internal/remote"
	"roost/internal/vt"
	"roost/internal/wire"
)

const (
	dotConnected = "connected"
	dotPending   = "pending"
	dotOffline   = "offline"
)

func (l *link) dot() string {
	switch {
	case l.progress() != "":
		return dotPending
	case l.socket != nil:
		return dotConnected
	}
	return dotOffline
}

func (w *Window) hostMark(l *link) mark {
	green := vt.Indexed(2)
	switch dot := l.dot(); {
	case dot == dotConnected:
		return mark{glyph: "●", color: green}
	case dot == dotPending:
		return mark{glyph: "◐", color: w.theme.Waiting}
	case l.host.failure != nil:
		return mark{glyph: "✗", color: w.theme.Failed}
	}
	return mark{glyph: "○", color: w.theme.Muted}
}

// nextStep is what a person would most likely do about a host, if anything.
func (w *Window) nextStep(l *link) (title string, run func()) {
	switch h, r := l.host, l.host.remedy(); {
	case r != nil:
		return r.verb + " Roost there", func() { w.offerRemedy(l, func() bool { return w.overlay == nil }) }
	case h.stopInstalling != nil || h.state == wire.HostConnecting:
		return "", nil
	case l.socket != nil && len(l.projects) == 0:
		return "New project", func() { w.newProjectOn(l) }
	case l.socket != nil:
		return "", nil
	case h.target.Kind != remote.Socket && (h.state == wire.HostStopped || h.failure != nil && h.failure.Cause == remote.NoSession):
		title = "Start its session"
	case h.failure != nil:
		title = "Try again now"
	}
	return cmp.Or(title, "Connect"), func() { w.connectHost(l, true) }
}

// appendHostRows heads the projects of a host with how it stands.
func (w *Window) appendHostRows(rows []sidebarRow, l *link) []sidebarRow {
	if l.host == nil || l.isSelf() {
		return rows
	}
	muted := w.mutedOnPanel()
	rows = append(rows, blankRow, func(y, end int) {
		m, right := w.hostMark(l), end-1
		w.onPress(strip(0, y, end), func(mouse vt.Mouse) { w.pressOnHost(l, mouse) })
		if l.dot() == dotConnected {
			right = w.printRight(right, y, "+", muted)
			w.onClick(strip(right-1, y, end), func() { w.newProjectOn(l) })
			right = w.printRight(right-1, y, w.rollup(l), muted)
		}
		w.print(2, y, end, m.glyph, vt.NewStyle(m.color, w.theme.Panel, 0))
		w.print(4, y, right-1, l.label, muted.With(vt.Bold))
	})
	var lines []string
	if h := l.host; h.failure != nil && h.stopInstalling == nil {
		lines = wrap(h.failure.Reason, sidebarCols-6)
	} else if h.state == wire.HostStopped {
		lines = []string{"its session stopped"}
	}
	if progress := l.progress(); progress != "" {
		lines = append(lines, strings.Replace(progress, "reconnecting", "again", 1))
	}
	for _, line := range lines {
		rows = append(rows, func(y, end int) {
			w.onPress(strip(0, y, end), func(mouse vt.Mouse) { w.pressOnHost(l, mouse) })
			w.print(4, y, end, line, muted)
		})
	}
	if title, run := w.nextStep(l); run != nil {
		rows = append(rows, func(y, end int) {
			w.print(4, y, end-1, "› "+title, vt.NewStyle(w.theme.Accent, w.theme.Panel, 0))
			w.onPress(strip(0, y, end), func(mouse vt.Mouse) {
				w.wheelInSidebar(mouse)
				if mouse.Button == vt.ButtonLeft {
					run()
				}
			})
		})
	}
	return rows
}

func (w *Window) pressOnHost(l *link, m vt.Mouse) {
	w.wheelInSidebar(m)
	if m.Button == vt.ButtonLeft || m.Button == vt.ButtonRight {
		var items []menuItem
		for _, row := range w.commandsFor(l) {
			items = append(items, menuItem{row.Title, "", row.run})
		}
		w.openMenu(m, items...)
	}
}

// drawHostState marks the tabs of a host that is away as the last that was seen of them.
func (w *Window) drawHostState() {
	l := w.front
	if l.host == nil || l.socket != nil && !l.quiet() {
		return
	}
	for _, p := range w.panes {
		for y := p.view.area.Min.Y; y < p.view.area.Max.Y; y++ {
			w.grid[y].Restyle(p.view.area.Min.X, p.view.area.Dx(), func(s vt.Style) vt.Style { return s.With(vt.Faint) })
		}
	}
	words := []string{l.label}
	if l.host.failure != nil {
		words = append(words, l.host.failure.Reason)
	}
	words = append(words, cmp.Or(l.progress(), "disconnected"))
	area := w.mainArea()
	line := strip(area.Min.X, area.Max.Y-1, area.Max.X)
	w.fill(line, w.theme.Raised)
	x := w.print(line.Min.X+1, line.Min.Y, line.Max.X, strings.Join(words, " · "), vt.NewStyle(w.theme.Waiting, w.theme.Raised, 0))
	if title, run := w.nextStep(l); run != nil {
		w.button(x+2, line.Min.Y, line.Max.X, "›", title, run)
	}
}
