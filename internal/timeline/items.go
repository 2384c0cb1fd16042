package timeline

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"roost/internal/price"
	"roost/internal/transcript"
	"roost/internal/tui"
	"roost/internal/wire"
	"roost/internal/words"
)

// How many rows a text gets until it is opened.
const promptRows, replyRows = 2, 3

type kind int

const (
	promptItem kind = iota
	callItem
	replyItem
	endItem
	fileItem
)

// item is one stop of the cursor.
type item struct {
	kind kind
	// turn is an index into the conversation's.
	turn int
	call *transcript.Call
	file wire.EditedFile
}

func troubled(call *transcript.Call) bool { return call.Loop() || call.Failed > 0 }

func (m *model) turnItems() (items []item) {
	for i, turn := range m.conversation.Turns {
		if m.troubleOnly && turn.Error == "" && !slices.ContainsFunc(turn.Calls, troubled) {
			continue
		}
		items = append(items, item{kind: promptItem, turn: i})
		for _, call := range turn.Calls {
			if !m.troubleOnly || troubled(call) {
				items = append(items, item{kind: callItem, turn: i, call: call})
			}
		}
		if turn.Reply != "" && !m.troubleOnly {
			items = append(items, item{kind: replyItem, turn: i})
		}
		if turn.Error != "" || turn.Interrupted {
			items = append(items, item{kind: endItem, turn: i})
		}
	}
	return items
}

func (m *model) fileItems() (items []item) {
	for _, file := range m.summary.Files {
		items = append(items, item{kind: fileItem, file: file})
	}
	return items
}

const indent = 4

func (m *model) rows(i int) []tui.Line {
	it, width := m.items[i], m.Width-indent-1
	if it.kind == fileItem {
		return []tui.Line{{tui.Faint.Textf("%10s  ", words.Count(it.file.Edits, "edit")), tui.Normal.Text(tui.Tail(m.shorten(it.file.Path), m.Width-13))}}
	}
	turn := m.conversation.Turns[it.turn]
	switch it.kind {
	case promptItem:
		rows := m.clipped(it, tui.Bold, turn.Prompt, promptRows)
		rows = append(indented(rows, tui.Accent.Textf("%3d ", it.turn+1)), indented(joined(m.turnFacts(it.turn), width), tui.Gap(indent))...)
		if i > 0 {
			rows = slices.Insert(rows, 0, nil)
		}
		return rows
	case callItem:
		return m.callRows(it, width)
	case replyItem:
		return indented(m.clipped(it, tui.Normal, turn.Reply, replyRows), tui.Good.Text("  ● "))
	}
	if turn.Error != "" {
		return indented(m.clipped(it, tui.Bad, turn.Error, replyRows), tui.Bad.Text("  × "))
	}
	return []tui.Line{{tui.Warning.Text("  ■ Interrupted")}}
}

// clipped wraps no more of a text than will show.
func (m *model) clipped(it item, style tui.Style, text string, limit int) []tui.Line {
	width := m.Width - indent - 1
	if m.opened[it] {
		return style.Wrap(text, width)
	}
	rows := style.Wrap(strings.Join(strings.Fields(words.Cut(text, 2*limit*m.Width)), " "), width-2)
	if len(rows) > limit {
		rows = rows[:limit]
		rows[limit-1] = append(rows[limit-1], tui.Faint.Text(" …"))
	}
	return rows
}

func indented(rows []tui.Line, mark tui.Span) []tui.Line {
	for i, row := range rows {
		rows[i], mark = append(tui.Line{mark}, row...), tui.Gap(indent)
	}
	return rows
}

func (m *model) callRows(it item, width int) []tui.Line {
	call, style, mark := it.call, tui.Normal, tui.Faint.Text("  · ")
	var notes tui.Line
	if call.Failed > 0 {
		mark, notes = tui.Bad.Text("  × "), tui.Line{tui.Bad.Text("  failed")}
	}
	if call.Failed > 0 && call.Count > 1 {
		notes = tui.Line{tui.Bad.Textf("  %d failed", call.Failed)}
	}
	if call.Loop() {
		style, mark = tui.Warning, tui.Warning.Text("  ∞ ")
		notes = append(tui.Line{style.Textf("  loop ×%d", call.Count)}, notes...)
	} else if call.Count > 1 {
		notes = append(tui.Line{tui.Faint.Textf("  ×%d", call.Count)}, notes...)
	}
	tool := tui.Style{Fg: style.Fg, Faint: !call.Loop()}
	line := tui.Line{tool.Textf("%-6s ", call.Tool), style.Text(m.shorten(call.Summary))}
	if m.opened[it] {
		rows := append(line, notes...).Fold(width)
		if call.Failure != "" {
			rows = append(rows, tui.Bad.Wrap(call.Failure, width)...)
		}
		return indented(rows, mark)
	}
	return indented([]tui.Line{append(line.Fit(min(line.Width(), width-notes.Width())), notes...)}, mark)
}

// shorten makes a path relative to where the agent works, or to the home directory.
func (m *model) shorten(path string) string {
	if inside, ok := strings.CutPrefix(path, m.conversation.Cwd+"/"); ok && m.conversation.Cwd != "" {
		return inside
	}
	return m.paths.Abbreviate(path)
}

func (m *model) turnFacts(i int) (facts []tui.Span) {
	turn, described := m.conversation.Turns[i], m.summary.Turns[i]
	if !turn.Start.IsZero() {
		facts = append(facts, tui.Faint.Text(turn.Start.Local().Format("15:04")), tui.Faint.Text(duration(turn.End.Sub(turn.Start))))
	}
	if turn.Context > 0 {
		facts = append(facts,
			tui.Faint.Text(m.cost(m.bill.Turns[turn])),
			tui.Faint.Text(price.Tokens(described.OutputTokens)+" out"), tui.Faint.Text(price.Tokens(turn.Context)+" context"),
		)
	}
	return facts
}

func duration(d time.Duration) string {
	switch d = d.Round(time.Second); {
	case d < time.Minute:
		return d.String()
	case d < time.Hour:
		return fmt.Sprintf("%dm %02ds", d/time.Minute, d%time.Minute/time.Second)
	}
	return fmt.Sprintf("%dh %02dm", d/time.Hour, d%time.Hour/time.Minute)
}
