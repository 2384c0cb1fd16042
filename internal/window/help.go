package window

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"roost/internal/vt"
)

// helpEntry is a line of the leader's help: an action, or a family of them.
type helpEntry struct {
	keys  []string
	first *action
}

// helpSections returns the entries of each topic.
func (w *Window) helpSections() (sections [][]helpEntry) {
	for i := range actions {
		a := &actions[i]
		b, bound := w.keys.bindingFor(a.id, func(b binding) bool { return b.afterLeader })
		if !bound {
			continue
		}
		s := slices.IndexFunc(sections, func(entries []helpEntry) bool { return entries[0].first.topic == a.topic })
		if s < 0 {
			s, sections = len(sections), append(sections, nil)
		}
		if last := len(sections[s]) - 1; a.family != "" && last >= 0 && sections[s][last].first.family == a.family {
			sections[s][last].keys = append(sections[s][last].keys, b.String())
		} else {
			sections[s] = append(sections[s], helpEntry{[]string{b.String()}, a})
		}
	}
	return sections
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

// stack puts sections, each under its heading, in as low a block of columns as
// will hold them whole and in order. It returns the column and row of each.
func stack(sections [][]helpEntry, columns, gap int) (places []image.Point, height int) {
	for ; ; height++ {
		var at image.Point
		fits := true
		places = places[:0]
		for _, entries := range sections {
			if at.Y+1+len(entries) > height {
				at = image.Pt(at.X+1, 0)
			}
			places, fits = append(places, at), fits && at.X < columns && len(entries) < height
			at.Y += 1 + len(entries) + gap
		}
		if fits {
			return places, height
		}
	}
}

// drawLeaderHelp lists what can follow the leader, above the status bar.
func (w *Window) drawLeaderHelp() {
	const narrowest, widest, keyWidth = 25, 28, 5
	sections, columns, room := w.helpSections(), max(1, min((w.cols-4)/narrowest, 5)), w.rows-3
	columnWidth := max(narrowest, min((w.cols-4)/columns, widest))
	places, height := stack(sections, columns, 1)
	if height > room {
		places, height = stack(sections, columns, 0)
	}
	width := min(w.cols, columns*columnWidth+4)
	inside := w.box(image.Rect((w.cols-width)/2, w.rows-height-3, (w.cols+width)/2, w.rows-1), w.keys.leaderName()+", then")
	if height > inside.Dy() && inside.Dy() > 1 {
		inside.Max.Y--
		w.print(inside.Min.X, inside.Max.Y, inside.Max.X, "… more in the palette", w.mutedOnPanel())
	}
	for s, entries := range sections {
		x, y := inside.Min.X+places[s].X*columnWidth, inside.Min.Y+places[s].Y
		end := min(x+columnWidth-1, inside.Max.X)
		if y >= inside.Max.Y {
			continue
		}
		w.heading(strip(x, y, end-1), entries[0].first.topic)
		for _, e := range entries[:min(len(entries), inside.Max.Y-y-1)] {
			y++
			if len(e.keys) == 1 {
				w.onClick(strip(x, y, end), func() { w.perform(e.first) })
			}
			after := w.print(x, y, end, e.label(), vt.NewStyle(w.theme.Accent, w.theme.Panel, vt.Bold))
			w.print(max(x+keyWidth, after+1), y, end, cmp.Or(e.first.family, e.first.title), vt.NewStyle(0, w.theme.Panel, 0))
		}
	}
}
