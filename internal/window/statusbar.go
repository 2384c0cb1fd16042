package window

import (
	"fmt"
	"strings"
	"time"

	"roost/internal/agent"
	"roost/internal/vt"
	"roost/internal/workspace"
)

// notice is a line for the person, in the status bar.
type notice struct {
	text    string
	source  string
	warning bool
}

// Where a notice came from. Those from the first three stay until they are no longer true.
const (
	noticeLink    = "connection"
	noticeDisk    = "durability"
	noticeConfig  = "config"
	noticeSession = "session"
	noticeAction  = "action"
)

func (w *Window) warn(source, text string) {
	w.show(notice{strings.ReplaceAll(text, "\n", " "), source, true})
}

func (w *Window) say(format string, args ...any) {
	w.show(notice{fmt.Sprintf(format, args...), noticeAction, false})
}

func (w *Window) show(n notice) {
	w.notices++
	w.notice, w.stale = n, true
	lasts := map[string]time.Duration{noticeAction: 4 * time.Second, noticeSession: 30 * time.Second}[n.source]
	if lasts > 0 {
		w.after(lasts, func() {
			if w.notice == n {
				w.retract(n.source)
			}
		})
	}
}

// retract takes the notice down if it came from source, and brings back any
// fault in the config that it was covering.
func (w *Window) retract(source string) {
	if w.notice.source == source {
		if w.show(notice{}); source != noticeConfig {
			w.reportProblems()
		}
	}
}

func (w *Window) drawStatusBar() {
	y := w.rows - 1
	if y < 1 {
		return
	}
	bg := w.theme.Panel
	muted := vt.NewStyle(w.theme.Muted, bg, 0)
	w.fill(strip(0, y, w.cols), bg)
	if n := w.notice; n.text != "" {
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
