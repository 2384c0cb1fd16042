package review

import (
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"roost/internal/git"
	"roost/internal/tui"
	"roost/internal/words"
)

const (
	// sideBySideWidth is the least screen that has room for the list beside the diff.
	sideBySideWidth = 100
	maxListWidth    = 40
	noteRows        = 5
	headerRows      = 1
)

func (m *model) wide() bool { return m.Width >= sideBySideWidth && len(m.Files) > 0 }

func (m *model) listWidth() int {
	if m.wide() {
		return min(maxListWidth, m.Width/4)
	}
	return m.Width
}

// diffLeft is the diff's first column.
func (m *model) diffLeft() int {
	if m.wide() {
		return m.listWidth() + 1
	}
	return 0
}

func (m *model) diffWidth() int { return m.Width - m.diffLeft() }

// fit follows any change: it sizes the two lists, and has the one follow the other.
func (m *model) fit() {
	footer, _ := m.footer()
	m.diff.Height = max(0, m.Height-headerRows-len(footer))
	m.list.Height = m.diff.Height
	m.diff.Settle()
	if m.drafting() {
		m.diff.Select(m.diff.Cursor)
	}
	if file := m.fileAt(m.diff.Cursor); file != m.list.Cursor {
		m.list.Select(file)
	}
	m.list.Settle()
}

func (m *model) View() tea.View {
	rows := []tui.Line{m.header()}
	var caret *image.Point
	files := m.list.Visible()
	for y, row := range m.diff.Visible() {
		line := row.Line
		if row.Item == m.diff.Cursor && line != nil {
			line = m.marked(line)
			if m.drafting() && row.Part == m.caret.Y {
				caret = &image.Point{X: m.diffLeft() + m.caret.X, Y: len(rows)}
			}
		} else if len(m.items) == 0 && y == 1 && m.loaded {
			line = tui.Line{tui.Faint.Textf("  No changes since %s. They show here as they are made.", m.Base)}
		}
		file := files[y].Fit(m.listWidth())
		if files[y].Item == m.list.Cursor && m.inList {
			file = file.On(m.Selected())
		} else if files[y].Item == m.list.Cursor {
			file = file.On(m.Raised())
		}
		if m.wide() {
			line = slices.Concat(file, tui.Line{tui.Faint.Text("│")}, line)
		} else if m.inList {
			line = file
		}
		rows = append(rows, line)
	}
	footer, inNote := m.footer()
	if m.sending {
		caret = new(inNote.Add(image.Pt(0, len(rows))))
	}
	view := m.Screen.View(append(rows, footer...))
	if caret != nil {
		view.Cursor = tea.NewCursor(caret.X, caret.Y)
	}
	return view
}

// marked shows the cursor. A changed line keeps its own colour.
func (m *model) marked(line tui.Line) tui.Line {
	if m.inList || m.editor != nil {
		return line
	}
	return line.Fit(m.diffWidth()).Over(tui.Accent.Text("▌")).On(m.Selected())
}

func (m *model) header() tui.Line {
	if !m.loaded {
		return tui.Line{tui.Faint.Text(" Reading the changes…")}.Fit(m.Width).On(m.Raised())
	}
	left := tui.Line{tui.Bold.Text(" " + m.Name), tui.Faint.Text(" against " + m.Base)}
	right := append(tui.Line{tui.Normal.Text(" " + words.Count(len(m.Files), "file"))}, sizes(git.Totals(git.Summary(m.Files)))...)
	if n := len(m.Comments); n > 0 {
		right = append(right, tui.Warning.Text("  "+words.Count(n, "comment")))
	}
	// With no list beside it, only this says whose lines are at the top.
	if top := m.itemAt(m.diff.Top); !m.wide() && !m.inList && top.hunk != nil {
		left = tui.Line{tui.Bold.Text(" " + tui.Tail(top.file.Path, m.Width-right.Width()-2))}
	}
	return tui.Apart(left, append(right, tui.Gap(1)), m.Width).On(m.Raised())
}

// footer has the overall note while that is typed, any news, and the keys.
func (m *model) footer() (rows []tui.Line, caret image.Point) {
	if m.sending {
		title := tui.Bold.Textf(" Send %s to %s", words.Count(len(m.Comments), "comment"), m.recipient)
		typed, at := m.editor.Rows(m.Width-3, noteRows)
		if m.editor.String() == "" {
			typed[0] = tui.Line{tui.Faint.Text("An overall note, if you like")}
		}
		rows, caret = append(rows, tui.Line{title}.Fit(m.Width).On(m.Selected())), at.Add(image.Pt(2, 1))
		for _, row := range typed {
			rows = append(rows, append(tui.Line{tui.Accent.Text("▎ ")}, row...))
		}
	}
	if m.err != nil {
		rows = append(rows, tui.Line{tui.Bad.Text(" " + m.err.Error())})
	}
	if m.status != nil {
		for _, row := range m.status.Fold(m.Width - 2) {
			rows = append(rows, append(tui.Line{tui.Gap(1)}, row...))
		}
	}
	return append(rows, m.hints().Line(&m.Screen)), caret
}

func (m *model) hints() tui.Hints {
	send, quit := tui.Hint{Key: "s", Label: "send to agent"}, tui.Hint{Key: "q", Label: "quit"}
	files, newLine := tui.Hint{Key: "tab", Label: "files"}, tui.Hint{Key: "ctrl+j", Label: "new line"}
	moves := tui.Hints{{Key: "n", Label: "next file"}, {Key: "p", Label: "previous"}, {Key: "]", Label: "next hunk"}, {Key: "}", Label: "next comment"}}
	switch {
	case m.sending:
		return tui.Hints{{Key: "enter", Label: "send"}, {Key: "esc", Label: "back"}, newLine}
	case m.drafting():
		return tui.Hints{{Key: "enter", Label: "save"}, {Key: "esc", Label: "cancel"}, newLine}
	case m.inList:
		return tui.Hints{{Key: "enter", Label: "show"}, send, quit}
	case m.itemAt(m.diff.Cursor).kind == commentItem:
		return append(tui.Hints{{Key: "c", Label: "edit"}, {Key: "d", Label: "delete"}, send, files, quit}, moves...)
	}
	return append(tui.Hints{{Key: "c", Label: "comment"}, send, files, quit}, moves...)
}
