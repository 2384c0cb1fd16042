package window

import (
	"cmp"
	"slices"
	"strconv"

	"roost/internal/vt"
	"roost/internal/wire"
)

// Titles shrink from the first of these widths to the second before tabs go out of sight.
const widestTitle, narrowestTitle = 24, 8

// pillWidth counts the number, the mark, the title, the badge and the spaces
// between. It does not depend on state, so pills stay put as agents work.
func (w *Window) pillWidth(id wire.ID, position, titleRoom int) int {
	return len(strconv.Itoa(position+1)) + min(vt.TextWidth(w.tabs[id].Title), titleRoom) + 7
}

func (w *Window) drawTabBar(p pane) {
	if p.bar.Empty() {
		return
	}
	const plusWidth, moreWidth = 3, 4
	y, room := p.bar.Min.Y, p.bar.Dx()-plusWidth
	w.fill(p.bar, w.theme.Panel)
	w.onPress(p.bar, w.pressOnDivider) // the bar of a lower pane is what divides it from the one above
	span := func(from, to, titleRoom int) (width int) {
		for i := from; i < to && width <= room; i++ {
			width += w.pillWidth(p.Tabs[i], i, titleRoom)
		}
		return width
	}
	titleRoom, from, to := widestTitle, 0, len(p.Tabs)
	for titleRoom > narrowestTitle && span(from, to, titleRoom) > room {
		titleRoom--
	}
	if span(from, to, titleRoom) > room {
		from = slices.Index(p.Tabs, p.view.tab)
		to, room = from+1, room-2*moreWidth
		for grown := true; grown; {
			grown = false
			if from > 0 && span(from-1, to, titleRoom) <= room {
				from, grown = from-1, true
			}
			if to < len(p.Tabs) && span(from, to+1, titleRoom) <= room {
				to, grown = to+1, true
			}
		}
	}

	x := p.bar.Min.X
	if from > 0 {
		x = w.drawMore(x, p, "‹", p.Tabs[:from], p.Tabs[from-1])
	}
	for i := from; i < to; i++ {
		end := min(x+w.pillWidth(p.Tabs[i], i, titleRoom), p.bar.Max.X)
		w.drawPill(p, i, x, end)
		x = end
	}
	if to < len(p.Tabs) {
		x = w.drawMore(x, p, "›", p.Tabs[to:], p.Tabs[to])
	}
	w.print(x+1, y, p.bar.Max.X, "+", vt.NewStyle(w.theme.Muted, w.theme.Panel, 0))
	w.onClick(strip(x, y, x+plusWidth).Intersect(p.bar), func() {
		w.focusTab(p.view.tab)
		w.newTab()
	})
}

func (w *Window) drawPill(p pane, position, x, end int) {
	tab, y := w.tabs[p.Tabs[position]], p.bar.Min.Y
	bg, title, number := w.theme.Panel, vt.NewStyle(w.theme.Muted, w.theme.Panel, 0), w.theme.Muted
	if tab.ID == p.view.tab {
		bg = w.theme.Raised
		title = vt.NewStyle(0, bg, 0)
	}
	area := strip(x, y, end)
	w.fill(area, bg)
	if tab.ID == w.keyTab() {
		title, number = title.With(vt.Bold), w.theme.Accent
		w.print(x, y, end, "▎", vt.NewStyle(w.theme.Accent, bg, 0))
	}
	x = w.print(x+1, y, end, strconv.Itoa(position+1), vt.NewStyle(number, bg, 0))
	m := w.markOf(tab)
	w.print(x+1, y, end, cmp.Or(m.glyph, "·"), vt.NewStyle(cmp.Or(m.color, w.theme.Line), bg, 0))
	w.print(x+3, y, end-3, tab.Title, title)
	if tab.Notification.Pending && tab.ID != w.selected {
		w.print(end-2, y, end, badge, vt.NewStyle(w.theme.Accent, bg, vt.Bold))
	}
	w.hotspots = append(w.hotspots, hotspot{area: area, tab: tab.ID, press: func(m vt.Mouse) { w.pressOnPill(tab.ID, m) }})
}

func (w *Window) pressOnPill(id wire.ID, m vt.Mouse) {
	switch {
	case m.Button == vt.ButtonLeft && w.mouse.clicks == 2:
		w.renameTab(id)
	case m.Button == vt.ButtonLeft:
		w.focusTab(id)
		w.onDrop(m, func(spot hotspot) {
			tabs, _ := w.siblings()
			w.moveTab(id, slices.Index(tabs, spot.tab))
		})
	case m.Button == vt.ButtonMiddle:
		w.closeTab(id)
	case m.Button == vt.ButtonRight:
		w.openTabMenu(id, m)
	}
}

// drawMore stands for tabs out of sight, with the mark of the most urgent.
func (w *Window) drawMore(x int, p pane, arrow string, hidden []wire.ID, nearest wire.ID) int {
	y := p.bar.Min.Y
	urgent, notified := w.summarize(hidden)
	w.print(x+1, y, p.bar.Max.X, arrow, vt.NewStyle(w.theme.Muted, w.theme.Panel, 0))
	w.print(x+2, y, p.bar.Max.X, urgent.glyph, vt.NewStyle(urgent.color, w.theme.Panel, 0))
	if notified {
		w.print(x+3, y, p.bar.Max.X, badge, vt.NewStyle(w.theme.Accent, w.theme.Panel, vt.Bold))
	}
	w.onClick(strip(x, y, x+4).Intersect(p.bar), func() { w.focusTab(nearest) })
	return x + 4
}
