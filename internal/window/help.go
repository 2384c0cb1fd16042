package window

import (
	"cmp"
	"image"
	"strings"

	"roost/internal/vt"
)

// helpEntry is a line of the leader's help: an action, or a family of them.
type helpEntry struct {
	keys  []string
	first *action
}

func (w *Window) helpEntries() (entries []helpEntry) {
	for i := range actions {
		a := &actions[i]
		b, bound := w.keys.bindingFor(a.id, func(b binding) bool { return b.afterLeader })
		if last := len(entries) - 1; bound && a.family != "" && last >= 0 && entries[last].first.family == a.family {
			entries[last].keys = append(entries[last].keys, b.String())
		} else if bound {
			entries = append(entries, helpEntry{[]string{b.String()}, a})
		}
	}
	return entries
}

func (e helpEntry) label() string {
	switch joined := strings.Join(e.keys, ""); {
	case joined == "123456789":
		return "1-9"
	case len(e.keys) > 2 && len(joined) == len(e.keys):
		return joined
	}
	return strings.Join(e.keys, " ")
}

// drawLeaderHelp lists what can follow the leader, above the status bar.
func (w *Window) drawLeaderHelp() {
	const columnWidth, keyWidth = 25, 5
	entries := w.helpEntries()
	columns := max(1, min((w.cols-4)/columnWidth, 5))
	height := (len(entries) + columns - 1) / columns
	width := min(w.cols, columns*columnWidth+4)
	inside := w.box(image.Rect((w.cols-width)/2, w.rows-height-3, (w.cols+width)/2, w.rows-1), w.keys.leaderName()+", then")
	if height > inside.Dy() && inside.Dy() > 1 {
		inside.Max.Y--
		height = inside.Dy()
		entries = entries[:height*columns]
		w.print(inside.Min.X, inside.Max.Y, inside.Max.X, "… more in the palette", vt.NewStyle(w.theme.Muted, w.theme.Panel, 0))
	}
	for i, e := range entries {
		x, y := inside.Min.X+i/height*columnWidth, inside.Min.Y+i%height
		if y >= inside.Max.Y {
			continue
		}
		end := min(x+columnWidth-1, inside.Max.X)
		if len(e.keys) == 1 {
			w.onClick(strip(x, y, end), func() { w.perform(e.first) })
		}
		x = max(x+keyWidth, 1+w.print(x, y, end, e.label(), vt.NewStyle(w.theme.Accent, w.theme.Panel, vt.Bold)))
		w.print(x, y, end, cmp.Or(e.first.family, e.first.title), vt.NewStyle(0, w.theme.Panel, 0))
	}
}
