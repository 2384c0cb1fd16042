package window

import (
	"cmp"
	"fmt"
	"image"
	"strconv"
	"strings"

	"roost/internal/agent"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/words"
	"roost/internal/workspace"
)

const (
	sidebarCols = 28 // with a blank one before the panes
	// narrowCols is the width below which the sidebar is hidden unless asked for.
	narrowCols = 80
	listTop    = 2
)

type sidebar struct {
	// The person's choice holds for the kind of screen on which it was made.
	hiddenWide, shownNarrow bool

	showAgents bool
	first      int     // of the rows, when they do not all fit
	followed   wire.ID // the tab that first was last moved to reveal
	// lastInGroup is the project that this window was on last, in each group.
	lastInGroup map[groupKey]wire.ID
}

func (w *Window) wide() bool { return w.cols-w.drawerWidth() >= narrowCols }

func (w *Window) sidebarWidth() int {
	if wide := w.wide(); wide && w.sidebar.hiddenWide || !wide && !w.sidebar.shownNarrow || w.cols-w.drawerWidth() < sidebarCols+4 {
		return 0
	}
	return sidebarCols
}

func (w *Window) toggleSidebar() {
	if s := &w.sidebar; w.wide() {
		s.hiddenWide = !s.hiddenWide
	} else {
		s.shownNarrow = !s.shownNarrow
	}
}

// A sidebarRow draws itself on row y, up to column end.
type sidebarRow func(y, end int)

func blankRow(int, int) {}

func (w *Window) drawSidebar() {
	end := w.sidebarWidth() - 1
	if end < 0 {
		return
	}
	area := image.Rect(0, 0, end, w.mainArea().Max.Y)
	w.fill(area, w.theme.Panel)
	if w.theme.Panel == 0 { // no shade sets it apart
		w.drawRule(image.Rect(end, 0, end+1, area.Max.Y))
	}
	w.onPress(area, w.wheelInSidebar)
	w.print(2, 0, end, "PROJECTS", vt.NewStyle(w.theme.Muted, w.theme.Panel, vt.Bold))
	w.print(end-2, 0, end, "+", vt.NewStyle(w.theme.Muted, w.theme.Panel, 0))
	w.onClick(strip(end-3, 0, end), w.newLocalProject)

	others := w.otherGroupRows()
	others = others[:min(len(others), area.Dy()/3)]
	for i, row := range others {
		row(area.Max.Y-len(others)+i, end)
	}

	var rows []sidebarRow
	s, room := &w.sidebar, area.Dy()-listTop-len(others)-min(1, len(others))
	position, roomy := 0, len(w.listed()) <= room/4
	for _, l := range w.links {
		rows = w.appendHostRows(rows, l)
		for i, project := range l.listed() {
			if roomy && i > 0 {
				rows = append(rows, blankRow)
			}
			start := len(rows)
			rows, position = w.appendProjectRows(rows, project, position), position+1
			if project == w.project() && s.followed != w.selected {
				s.first, s.followed = min(max(s.first, len(rows)-room), start), w.selected
			}
		}
	}
	s.first = max(0, min(s.first, len(rows)-room))
	for i := range min(room, len(rows)-s.first) {
		rows[s.first+i](listTop+i, end)
	}
	muted := vt.NewStyle(w.theme.Muted, w.theme.Panel, 0)
	if s.first > 0 && room > 0 {
		w.print(2, listTop-1, end, "↑ more", muted)
	}
	if s.first+room < len(rows) && room > 0 {
		w.printRight(end-1, listTop-1, "↓ more", muted)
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

// sidebarAgents returns the project's tabs that get a row. One that reported by
// OSC 7501 alone leaves no session behind, so it goes when its agent does.
func (w *Window) sidebarAgents(project *workspace.Project) (tabs []*workspace.Tab) {
	for _, id := range project.TabIDs() {
		tab := w.tabs[id]
		if owner := tab.Agent.Owner; isAgent(tab) && (tab.Agent.Driven() || owner.SessionID != "" || owner.Detail != agent.DetailGone) {
			tabs = append(tabs, tab)
		}
	}
	return tabs
}

func (w *Window) appendProjectRows(rows []sidebarRow, project *workspace.Project, position int) []sidebarRow {
	urgent, notified := w.summarize(project.TabIDs())
	bg, weight := w.theme.Panel, vt.Attr(0)
	if project == w.project() {
		bg, weight = w.theme.Raised, vt.Bold
	}
	muted := vt.NewStyle(w.theme.Muted, bg, 0)
	begin := func(y, end int, tab wire.ID) {
		w.fill(strip(0, y, end), bg)
		if urgent.glyph != "" {
			w.print(0, y, end, "▌", vt.NewStyle(urgent.color, bg, 0))
		}
		w.hotspots = append(w.hotspots, hotspot{area: strip(0, y, end), project: project.ID, press: func(m vt.Mouse) {
			w.pressInSidebar(project, tab, m)
		}})
	}
	rows = append(rows, func(y, end int) {
		begin(y, end, 0)
		if position < 9 {
			w.print(2, y, end, strconv.Itoa(position+1), muted)
		}
		w.print(4, y, w.drawMarks(y, end, urgent, notified, bg), project.Name, vt.NewStyle(0, bg, weight))
	})
	if name := w.branchOf(project); name != "" {
		rows = append(rows, func(y, end int) {
			begin(y, end, 0)
			w.print(4, y, end-1, "⎇ "+name, muted)
		})
	}
	if task := w.taskMark(project); task.Files > 0 {
		rows = append(rows, func(y, end int) {
			begin(y, end, 0)
			x := w.print(4, y, end-1, fmt.Sprintf("+%d ", task.Added), muted.WithFg(w.tint("green")))
			x = w.print(x, y, end-1, fmt.Sprintf("−%d ", task.Removed), muted.WithFg(w.tint("red")))
			w.print(x, y, end-1, "in "+words.Count(task.Files, "file"), muted)
		})
		if len(task.Overlaps) > 0 {
			rows = append(rows, func(y, end int) {
				begin(y, end, 0)
				w.drawOverlaps(task, y, end, bg)
			})
		}
	}
	if !w.sidebar.showAgents {
		return rows
	}
	for _, tab := range w.sidebarAgents(project) {
		rows = append(rows, func(y, end int) {
			begin(y, end, tab.ID)
			w.drawAgentRow(tab, y, end, bg)
		})
	}
	return rows
}

// drawMarks ends a row with the state of some tabs, and returns where its text must stop.
func (w *Window) drawMarks(y, end int, urgent mark, notified bool, bg vt.Color) int {
	right := w.printRight(end-1, y, urgent.glyph, vt.NewStyle(urgent.color, bg, 0))
	if notified {
		right = w.printRight(right, y, badge+" ", vt.NewStyle(w.theme.Accent, bg, vt.Bold))
	}
	return right - 1
}

func (w *Window) drawAgentRow(tab *workspace.Tab, y, end int, bg vt.Color) {
	m, title := w.markOf(tab), vt.NewStyle(0, bg, 0)
	if tab.ID == w.selected {
		title = title.With(vt.Bold)
	}
	w.print(4, y, end, cmp.Or(m.glyph, "·"), vt.NewStyle(cmp.Or(m.color, w.theme.Muted), bg, 0))
	source := tab.Agent.Owner.Source
	right := end - 1 - min(vt.TextWidth(source), 8)
	w.print(right, y, end-1, source, vt.NewStyle(w.theme.Muted, bg, 0))
	w.print(6, y, right-1, tab.Title, title)
}

func (w *Window) drawOverlaps(task wire.TaskMark, y, end int, bg vt.Color) {
	with := task.Overlaps[0].Name
	if len(task.Overlaps) > 1 {
		with = words.Count(len(task.Overlaps), "task")
	}
	w.print(4, y, end-1, "! overlaps "+with, vt.NewStyle(w.theme.Waiting, bg, 0))
	w.onClick(strip(4, y, end), func() {
		w.confirm("overlaps", task.Name+" may conflict", strings.TrimSpace(describeOverlaps(task)), "", nil)
	})
}

// pressInSidebar is for a project's rows; tab is set on that of an agent.
func (w *Window) pressInSidebar(project *workspace.Project, tab wire.ID, m vt.Mouse) {
	w.wheelInSidebar(m)
	switch {
	case m.Button == vt.ButtonRight && tab != 0:
		w.openTabMenu(tab, m)
	case m.Button == vt.ButtonRight:
		w.openProjectMenu(project, m)
	case m.Button != vt.ButtonLeft:
	case tab != 0:
		w.focusTab(tab)
	case w.mouse.clicks == 2:
		w.renameProject(project)
	default:
		w.switchProject(project)
		w.onDrop(m, func(spot hotspot) { w.moveProject(project.ID, spot.project) })
	}
}
