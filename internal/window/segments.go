package window

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"roost/internal/vt"
	"roost/internal/wire"
)

const (
	defaultPriority = 50
	widestSegment   = 40
)

// icons has a glyph for the first word of the common symbol names, such as checkmark.circle.fill.
var icons = map[string]string{
	"checkmark": "✓", "xmark": "✗", "exclamationmark": "!", "questionmark": "?", "info": "i", "plus": "+", "minus": "−",
	"circle": "●", "square": "■", "triangle": "▲", "star": "★", "heart": "♥", "flag": "⚑", "bolt": "↯", "bell": "♪",
	"play": "▸", "pause": "‖", "stop": "■", "clock": "◷", "timer": "◷", "hourglass": "◷", "gear": "⚙", "gearshape": "⚙",
	"arrow": "→", "arrow.up": "↑", "arrow.down": "↓", "arrow.left": "←", "arrow.clockwise": "↻", "arrow.triangle": "⎇",
}

// glyphFor takes a glyph as it is, and stands a dot in for a name that it does not know.
func glyphFor(icon string) string {
	if vt.TextWidth(icon) <= 2 {
		return icon
	}
	words := strings.SplitN(icon+".", ".", 3)
	return cmp.Or(icons[words[0]+"."+words[1]], icons[words[0]], badge)
}

func (w *Window) tint(name string) vt.Color {
	if digits, isHex := strings.CutPrefix(name, "#"); isHex && len(digits) == 6 {
		rgb, _ := strconv.ParseUint(digits, 16, 24)
		return vt.Direct(vt.RGB(rgb))
	}
	return map[string]vt.Color{
		"red": vt.Indexed(1), "green": vt.Indexed(2), "yellow": vt.Indexed(3), "blue": vt.Indexed(4), "purple": vt.Indexed(5),
		"orange": w.theme.Waiting, "accent": w.theme.Accent,
	}[name]
}

// drawSegments puts scripts' text at both ends of the room between x and end,
// as much of it as fits by priority, and returns the room that is left.
func (w *Window) drawSegments(x, y, end int) (int, int) {
	priority := func(s wire.Segment) int { return *cmp.Or(s.Priority, new(defaultPriority)) }
	byPriority := func(a, b wire.Segment) int { return cmp.Compare(priority(a), priority(b)) }
	for _, s := range slices.SortedStableFunc(slices.Values(w.board.Segments), byPriority) {
		text, style := gist(glyphFor(s.Icon)+" "+s.Text), vt.NewStyle(w.tint(s.Tint), w.theme.Panel, 0)
		width := min(vt.TextWidth(text), widestSegment, end-x)
		switch {
		case width < min(vt.TextWidth(text), 6):
		case s.Position == wire.Left:
			x = w.print(x, y, x+width, text, style) + 2
		default:
			w.print(end-width, y, end, text, style)
			end -= width + 2
		}
	}
	return x, end
}
