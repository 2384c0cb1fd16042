package window

import (
	"cmp"
	"fmt"

	"roost/internal/agent"
	"roost/internal/vt"
	"roost/internal/wire"
)

func (w *Window) drawStatusBar() {
	y := w.rows - 1
	if y < 1 {
		return
	}
	bg := w.theme.Panel
	muted := vt.NewStyle(w.theme.Muted, bg, 0)
	w.fill(strip(0, y, w.cols), bg)
	if n := w.notice(); n.text != "" {
		style := vt.NewStyle(0, bg, 0)
		if n.warning {
			style, n.text = style.WithFg(w.theme.Waiting), "! "+n.text
		}
		w.print(1, y, w.cols-1, n.text, style)
		w.onClick(strip(0, y, w.cols), func() { w.retract(n.source) })
		return
	}

	right := w.printRight(w.cols-1, y, " keys", muted)
	leader := vt.NewStyle(0, bg, 0)
	if w.leading {
		leader = vt.NewStyle(w.theme.Accent, bg, vt.Inverse)
	}
	right = w.printRight(right, y, w.keys.leaderName(), leader)
	w.onClick(strip(right, y, w.cols), w.openCommands)
	x, right := 1, w.drawCounts(y, right)-1
	if v := w.activeView(); v != nil && v.firstLine() < v.Top {
		x = w.print(x, y, right, fmt.Sprintf("↑ %d of %d  ", v.Top-v.firstLine(), v.Top-v.First), vt.NewStyle(w.theme.Accent, bg, 0))
	}
	project := w.project()
	if project != nil && w.sidebarWidth() == 0 {
		x = w.print(x, y, right, project.Name+"  ", vt.NewStyle(0, bg, vt.Bold))
	}
	if project != nil && project.Zoomed {
		x = w.print(x, y, right, "zoomed  ", vt.NewStyle(w.theme.Accent, bg, 0))
	}
	x, right = w.drawSegments(x, y, right)
	if project != nil {
		w.print(x, y, right, w.pathOn(w.selected, w.tabs[w.selected].Cwd), muted)
	}
}

// drawCounts says how many agents are in each state, and returns where that starts. An ask counts as waiting.
func (w *Window) drawCounts(y, right int) int {
	counts := map[agent.Lifecycle]int{agent.Waiting: len(w.board.Asks)}
	for _, tab := range w.allTabs() {
		if tab.Agent.Driven() {
			counts[tab.Agent.Lifecycle]++
		}
	}
	right -= 2
	for _, lifecycle := range agent.Lifecycles {
		if m := w.lifecycleMark(lifecycle); counts[lifecycle] > 0 {
			text := fmt.Sprintf("  %s %d %s", m.glyph, counts[lifecycle], m.word)
			if w.cols < narrowCols || w.cols < 3*narrowCols/2 && len(w.board.Segments) > 0 {
				text = fmt.Sprintf("  %s %d", m.glyph, counts[lifecycle])
			}
			end := right
			right = w.printRight(right, y, text, vt.NewStyle(m.color, w.theme.Panel, 0))
			w.onClick(strip(right, y, end), func() {
				w.openInboxAt(func(r *inboxRow) bool { return r.lifecycle() == lifecycle })
			})
		}
	}
	if tab := w.tabs[w.local.drawer]; tab != nil && !w.drawer.open {
		end, m := right, cmp.Or(w.markOf(tab), w.readyMark())
		right = w.printRight(right, y, "  "+m.glyph+" orchestrator", vt.NewStyle(m.color, w.theme.Panel, 0))
		w.onClick(strip(right, y, end), w.enterDrawer)
	}
	return right
}

// pathOn spells a path on the host of an id.
func (w *Window) pathOn(id wire.ID, path string) string {
	if label := w.hostLabel(id); label != "" {
		return label + ":" + path
	}
	return w.paths.Abbreviate(path)
}
