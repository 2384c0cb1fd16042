package live

import (
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"roost/internal/tui"
	"roost/internal/words"
	"roost/internal/workflow/runs"
)

func (v *view) View() tea.View {
	width, height := v.screen.Width, v.screen.Height
	if width < 20 || height < 6 {
		return v.screen.View([]tui.Line{{tui.Normal.Text("Too small; q leaves")}})
	}
	foot := v.foot(height / 2)
	room := height - 2 - len(foot)
	share := room / 2
	if v.focus != onTree {
		share = room / 3
	}
	v.list.Len, v.list.Height = len(v.rows), max(1, min(len(v.rows), share))
	v.list.Select(v.cursor())
	v.list.Settle()

	style, symbol := mark(v.run.Status)
	title := tui.Line{tui.Gap(1), tui.Bold.Text(v.run.Workflow), tui.Gap(2), style.Textf("%s %s", symbol, v.run.Status), tui.Gap(2), tui.Faint.Text(v.run.ID)}
	figures := tui.Line{tui.Gap(1), tui.Normal.Text(spent(v.run)), tui.Gap(1)}
	if title.Width()+figures.Width() > width {
		title = title[:len(title)-2]
	}
	rows := []tui.Line{tui.Apart(title, figures, width).On(v.screen.Raised())}
	for _, row := range v.list.Visible() {
		rows = append(rows, row.Line)
	}
	rows = append(rows, v.pane(max(0, room-v.list.Height))...)
	frame := v.screen.View(append(rows, foot...))
	if v.focus == onNote {
		frame.Cursor = tea.NewCursor(v.caret.X, v.caret.Y)
	}
	return frame
}

// cursor is the row that the person chose, or else the one where most is happening.
func (v *view) cursor() int {
	if i := slices.Index(v.rows, v.picked); i >= 0 {
		return i
	}
	busiest := len(v.rows) - 1
	for i, n := range slices.Backward(v.rows) {
		if n.Pause != nil && n.Pause.ID == v.asked.ID {
			return i
		} else if n.Status == runs.Running && len(n.children) == 0 {
			busiest = i
		}
	}
	return max(0, busiest)
}

func (v *view) nodeRow(i int) []tui.Line {
	n := v.rows[i]
	style, symbol := mark(n.Status)
	left := tui.Line{tui.Gap(2*n.depth - 1), style.Text(symbol), tui.Gap(1), tui.Normal.Text(n.Name), tui.Gap(2), tui.Faint.Text(n.notes())}
	row := tui.Apart(left, tui.Line{tui.Gap(1), tui.Faint.Text(n.figures()), tui.Gap(1)}, v.screen.Width)
	if i == v.list.Cursor && v.focus == onTree {
		row = row.On(v.screen.Selected())
	}
	return []tui.Line{row}
}

// pane is a heading and that many rows of the question, or of the node under the cursor.
func (v *view) pane(height int) []tui.Line {
	var heading, text string
	style, streams := tui.Bold, false
	if v.asked.ID != "" && v.focus != onTree {
		heading, text, style = v.asked.Node+" asks", v.asked.Prompt, tui.Warning
		if len(v.run.Pauses) > 1 {
			heading += fmt.Sprintf(" (%d of %d)", v.askedIndex()+1, len(v.run.Pauses))
		}
	} else if len(v.rows) > 0 {
		n := v.rows[v.list.Cursor]
		heading, text, streams = n.Path, n.detail(), n.text != ""
	}
	lines := tui.Normal.Wrap(uncoloured(text), v.screen.Width-2)
	hidden := max(0, len(lines)-height)
	// Text that is still being written is read from its end.
	origin := 0
	if streams {
		origin = hidden
	}
	first := max(0, min(origin+v.scroll, hidden))
	v.scroll = first - origin

	var more tui.Line
	if first < hidden {
		more = tui.Line{tui.Accent.Textf(" pgdown: %s more ", words.Count(hidden-first, "line"))}
	}
	rule := tui.Line{tui.Faint.Text("─ "), style.Text(heading), tui.Gap(1)}
	rule = tui.Apart(append(rule, tui.Faint.Text(strings.Repeat("─", max(0, v.screen.Width-rule.Width()-more.Width())))), more, v.screen.Width)
	rows := make([]tui.Line, height)
	for i, line := range lines[first:min(len(lines), first+height)] {
		rows[i] = append(tui.Line{tui.Gap(1)}, line...)
	}
	return append([]tui.Line{rule}, rows...)
}

// detail is what a node writes, or has written, or else what it was given.
func (n *node) detail() string {
	text := cmp.Or(n.text, strings.TrimSpace(n.Error+"\n"+fields(n.Output)), fields(n.Input))
	if len(text) > keptText {
		return words.Head(text, keptText) + "\n… `roscoe monitor --json` has the rest"
	}
	return text
}

// fields writes an object's members under each other, with their texts as texts.
func fields(value json.RawMessage) string {
	var object map[string]json.RawMessage
	if len(value) > keptText {
		return string(value[:keptText+1])
	} else if json.Unmarshal(value, &object) != nil {
		return readable(value)
	}
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if member := strings.TrimSpace(readable(object[key])); member != "" {
			fmt.Fprintf(&text, "%s: %s\n", key, strings.ReplaceAll(member, "\n", "\n  "))
		}
	}
	return text.String()
}

// foot is the choices, the note, a notice and the keys, in at most that many rows.
func (v *view) foot(height int) (rows []tui.Line) {
	switch v.focus {
	case onCancel:
		rows = append(rows, tui.Line{tui.Gap(1), tui.Bad.Text("Cancel this run? What it has under way is stopped.")})
	case onChoices, onNote:
		shown := max(1, height-3)
		first := max(0, v.choice+1-shown)
		for i := first; i < min(len(v.asked.Transitions), first+shown); i++ {
			row := tui.Line{tui.Gap(3), tui.Faint.Textf("%d ", i+1), tui.Normal.Text(v.asked.Transitions[i])}
			if i == v.choice {
				row = append(tui.Line{tui.Accent.Text(" ❯ ")}, row[1:]...).Fit(v.screen.Width).On(v.screen.Selected())
			}
			rows = append(rows, row)
		}
		rows = append(rows, v.noteRows()...)
	}
	if v.notice != "" {
		rows = append(rows, tui.Line{tui.Warning.Text(v.notice)}.Fold(v.screen.Width)...)
	}
	return append(rows, v.hints().Line(&v.screen))
}

func (v *view) noteRows() []tui.Line {
	const label = " Note: "
	if v.focus != onNote && v.note.String() == "" {
		return nil
	}
	rows, caret := v.note.Rows(v.screen.Width-len(label)-1, 3)
	for i := range rows {
		rows[i] = append(tui.Line{tui.Gap(len(label))}, rows[i]...)
	}
	rows[0][0] = tui.Accent.Text(label)
	v.caret = caret.Add(image.Pt(len(label), v.screen.Height-1-len(rows)))
	return rows
}
