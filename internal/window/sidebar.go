package window

import (
	"image"
	"strconv"

	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

const (
	sidebarCols = 26 // with a blank one before the panes
	// narrowCols is the width below which the sidebar is hidden unless asked for.
	narrowCols = 80
	listTop    = 2
)

type sidebar struct {
	toggled    bool // shown on a narrow screen, or hidden on a wide one
	showAgents bool
	first      int     // of the rows, when they do not all fit
	followed   wire.ID // the tab that first was last moved to reveal
}

func (w *Window) sidebarWidth() int {
	if w.sidebar.toggled == (w.cols >= narrowCols) || w.cols < sidebarCols+4 {
		return 0
	}
	return sidebarCols
}

// A sidebarRow draws itself on row y, up to column end.
type sidebarRow func(y, end int)

func (w *Window) drawSidebar() {
	end := w.sidebarWidth() - 1
	if end < 0 {
		return
	}
	area := image.Rect(0, 0, end, w.mainArea().Max.Y)
	w.fill(area, w.theme.Panel)
	w.onPress(area, w.wheelInSidebar)
	w.print(2, 0, end, "PROJECTS", vt.NewStyle(w.theme.Muted, w.theme.Panel, vt.Bold))
	w.print(end-2, 0, end, "+", vt.NewStyle(w.theme.Muted, w.theme.Panel, 0))
	w.onClick(strip(end-3, 0, end), w.newProject)

	var rows []sidebarRow
	s, room := &w.sidebar, area.Dy()-listTop
	for i, project := range w.layout.Projects {
		start := len(rows)
		rows = w.appendProjectRows(rows, project, i)
		if project == w.project() && s.followed != w.selected {
			s.first, s.followed = min(max(s.first, len(rows)-room), start), w.selected
		}
		if len(w.layout.Projects) <= room/4 {
			rows = append(rows, func(int, int) {})
		}
	}
	s.first = max(0, min(s.first, len(rows)-room))
	for i := range min(room, len(rows)-s.first) {
		rows[s.first+i](listTop+i, end)
	}
	if muted := vt.NewStyle(w.theme.Muted, w.theme.Panel, 0); s.first > 0 {
		w.print(2, listTop-1, end, "↑ more", muted)
	}
}

func (w *Window) wheelInSidebar(m vt.Mouse) {
	switch m.Button {
	case vt.WheelUp:
		w.sidebar.first -= vt.WheelLines
	case vt.WheelDown:
		w.sidebar.first += vt.WheelLines
	}
	w.stale = true
}

func (w *Window) appendProjectRows(rows []sidebarRow, project *workspace.Project, position int) []sidebarRow {
	ids := project.TabIDs()
	urgent, notified := w.summarize(ids)
	bg, weight := w.theme.Panel, vt.Attr(0)
	if project == w.project() {
		bg, weight = w.theme.Raised, vt.Bold
	}
	begin := func(y, end int, click func()) {
		w.fill(strip(0, y, end), bg)
		if urgent.glyph != "" {
			w.print(0, y, end, "▌", vt.NewStyle(urgent.color, bg, 0))
		}
		w.onPress(strip(0, y, end), func(m vt.Mouse) {
			if w.wheelInSidebar(m); m.Button == vt.ButtonLeft {
				click()
			}
		})
	}
	rows = append(rows, func(y, end int) {
		begin(y, end, func() { w.switchProject(project) })
		if position < 9 {
			w.print(2, y, end, strconv.Itoa(position+1), vt.NewStyle(w.theme.Muted, bg, 0))
		}
		right := w.printRight(end-1, y, urgent.glyph, vt.NewStyle(urgent.color, bg, 0))
		if notified {
			right = w.printRight(right, y, badge+" ", vt.NewStyle(w.theme.Accent, bg, vt.Bold))
		}
		w.print(4, y, right-1, project.Name, vt.NewStyle(0, bg, weight))
	})
	for _, id := range ids {
		if tab := w.tabs[id]; w.sidebar.showAgents && hasLiveAgent(tab) {
			rows = append(rows, func(y, end int) {
				begin(y, end, func() { w.focusTab(id) })
				m, name := w.markOf(tab), vt.NewStyle(w.theme.Muted, bg, 0)
				if id == w.selected {
					name = name.WithFg(0)
				}
				w.print(4, y, end, m.glyph, vt.NewStyle(m.color, bg, 0))
				right := w.printRight(end-1, y, m.word, vt.NewStyle(m.color, bg, 0))
				w.print(6, y, right-1, tab.Agent.Owner.Source, name)
			})
		}
	}
	return rows
}
