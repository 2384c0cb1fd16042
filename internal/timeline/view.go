package timeline

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"roost/internal/price"
	"roost/internal/transcript"
	"roost/internal/tui"
	"roost/internal/words"
)

// fullHeaderHeight is the least screen that has room for all the totals.
const fullHeaderHeight = 16

func (m *model) View() tea.View {
	rows := m.header()
	for y, row := range m.list.Visible() {
		if m.list.Len == 0 && y == 1 {
			row.Line = tui.Line{tui.Gap(indent), tui.Faint.Text(m.whyEmpty())}
		} else if row.Item == m.list.Cursor && row.Line != nil {
			row.Line = row.Fit(m.Width).On(m.Selected())
		}
		rows = append(rows, row.Line)
	}
	return m.Screen.View(append(rows, m.hints().Line(&m.Screen)))
}

func (m *model) whyEmpty() string {
	switch {
	case m.showsFiles:
		return "No file has been edited."
	case m.troubleOnly:
		return "No loops and no failures."
	}
	return "No prompt yet."
}

func (m *model) header() []tui.Line {
	c := m.conversation
	title := tui.Line{tui.Bold.Text(" " + cmp.Or(c.Title, transcript.SessionID(c.Path)))}
	rows := []tui.Line{tui.Apart(title, tui.Line{tui.Bold.Textf(" %s ", m.cost(m.bill.Total))}, m.Width).On(m.Raised())}
	if m.Height >= fullHeaderHeight {
		for _, facts := range [][]tui.Span{m.whereabouts(), m.counts(), m.tokens()} {
			for _, row := range joined(facts, m.Width-2) {
				rows = append(rows, append(tui.Line{tui.Gap(1)}, row...))
			}
		}
	}
	if m.problem != nil {
		rows = append(rows, tui.Bad.Wrap(m.problem.Error(), m.Width)...)
	}
	return append(rows, tui.Line{tui.Faint.Text(strings.Repeat("─", m.Width))})
}

// cost marks an estimate.
func (m *model) cost(sum price.Sum) string {
	if m.bill.Exact || sum.Rounded() == nil {
		return sum.Describe()
	}
	return "≈ " + sum.Describe()
}

func (m *model) whereabouts() (facts []tui.Span) {
	c := m.conversation
	for _, fact := range append([]string{tui.Tail(m.paths.Abbreviate(c.Cwd), m.Width-2), c.Branch}, m.bill.Models...) {
		if fact != "" && fact != "HEAD" {
			facts = append(facts, tui.Faint.Text(fact))
		}
	}
	if !c.Start.IsZero() {
		facts = append(facts, tui.Faint.Text(c.Start.Local().Format("2 Jan 15:04")), tui.Faint.Text(duration(c.End.Sub(c.Start))))
	}
	return facts
}

func (m *model) counts() []tui.Span {
	s, failed := &m.summary, 0
	for _, turn := range s.Turns {
		failed += turn.Failed
	}
	facts := []tui.Span{
		tui.Normal.Text(words.Count(s.Prompts, "prompt")), tui.Normal.Text(words.Count(s.ToolCalls, "tool call")),
		tui.Normal.Text(words.Count(len(s.Files), "file")),
	}
	if s.Loops > 0 {
		facts = append(facts, tui.Warning.Text(words.Count(s.Loops, "loop")))
	}
	if failed > 0 {
		facts = append(facts, tui.Bad.Textf("%d failed", failed))
	}
	return facts
}

func (m *model) tokens() []tui.Span {
	count := func(n int64, what string) tui.Span { return tui.Normal.Text(price.Tokens(n) + " " + what) }
	main := m.bill.Main
	facts := []tui.Span{count(main.Input, "in"), count(main.Output, "out"), count(main.CacheRead, "cache read"), count(main.CacheWrite(), "cache write")}
	if sub := m.bill.Subagents; sub.Total() > 0 {
		facts = append(facts, count(sub.Total(), "in subagents, "+m.cost(sub)))
	}
	for _, model := range m.bill.Total.Unpriced {
		facts = append(facts, tui.Warning.Text("no price for "+model))
	}
	return facts
}

// joined puts dots between facts, and starts a new row for one that does not fit.
func joined(facts []tui.Span, width int) (rows []tui.Line) {
	dot := tui.Faint.Text(" · ")
	for _, fact := range facts {
		if n := len(rows); n > 0 && rows[n-1].Width()+(tui.Line{dot, fact}).Width() <= width {
			rows[n-1] = append(rows[n-1], dot, fact)
		} else {
			rows = append(rows, tui.Line{fact})
		}
	}
	return rows
}
