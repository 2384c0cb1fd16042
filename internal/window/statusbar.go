package window

import (
	"fmt"
	"strings"

	"roost/internal/agent"
	"roost/internal/vt"
	"roost/internal/workspace"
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
	counts := map[agent.Lifecycle]int{}
	for _, tab := range w.tabs {
		if tab.Agent.Driven() {
			counts[tab.Agent.Lifecycle]++
		}
	}
	for _, lifecycle := range agent.Lifecycles {
		if m := w.lifecycleMark(lifecycle); counts[lifecycle] > 0 {
			text := fmt.Sprintf("%s %d %s   ", m.glyph, counts[lifecycle], m.word)
			if w.cols < narrowCols {
				text = fmt.Sprintf("%s %d  ", m.glyph, counts[lifecycle])
			}
			end := right
			right = w.printRight(right, y, text, vt.NewStyle(m.color, bg, 0))
			w.onClick(strip(right, y, end), func() {
				w.focusNext(func(tab *workspace.Tab) bool { return tab.Agent.Driven() && tab.Agent.Lifecycle == lifecycle })
			})
		}
	}

	x, v := 1, w.activeView()
	if v == nil {
		return
	}
	if w.sidebarWidth() == 0 {
		x = w.print(x, y, right-2, w.project().Name+"  ", vt.NewStyle(0, bg, vt.Bold))
	}
	if w.project().Zoomed {
		x = w.print(x, y, right-2, "zoomed  ", vt.NewStyle(w.theme.Accent, bg, 0))
	}
	if v.firstLine() < v.Top {
		x = w.print(x, y, right-2, fmt.Sprintf("↑ %d of %d  ", v.Top-v.firstLine(), v.Top-v.First), vt.NewStyle(w.theme.Accent, bg, 0))
	}
	w.print(x, y, right-2, w.abbreviate(w.tabs[v.tab].Cwd), muted)
}

// abbreviate writes the home directory as a tilde.
func (w *Window) abbreviate(path string) string {
	if rest, ok := strings.CutPrefix(path, w.paths.Home); ok && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}
