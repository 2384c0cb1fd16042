// Package review is "roost review": what has changed in a working tree, with a
// person's comments for the agent that changed it.
package review

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"roost/internal/highlight"
	"roost/internal/tui"
	"roost/internal/wire"
)

type model struct {
	tui.Screen
	session session
	snapshot
	loaded  bool
	fatal   error
	colours colours

	items []item
	// starts has the item that begins each file.
	starts     []int
	diff, list tui.List
	// inList gives the keys to the list of files, and on a narrow screen the whole width.
	inList bool

	// draft is the comment being typed, if editor is set and sending is not.
	draft   wire.Comment
	editor  *tui.Editor
	caret   image.Point
	sending bool
	// note is the overall note, and noteKept says that the session has it too.
	note, recipient string
	noteKept        bool
	inFlight        bool
	deleted         *wire.Comment
	status          tui.Line
}

// Run reviews the working tree that dir is in.
func Run(dir string) error {
	s, err := findSession(dir)
	if err != nil {
		return err
	}
	m := &model{session: s, colours: colours{runs: map[highlight.Request][][]highlight.Run{}}}
	m.diff.Rows, m.list.Rows = m.itemRows, m.fileRow
	first := make(chan snapshot, 1)
	go func() { first <- s.read() }() // git works while the screen is set up
	if err := tui.Run(m, func(send func(tea.Msg)) { s.follow(<-first, send) }); err != nil {
		return err
	}
	return m.fatal
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := m.Follow(msg)
	switch msg := msg.(type) {
	case snapshot:
		cmd = m.take(msg)
	case commentsChanged:
		m.Comments = msg
		m.arrange()
	case coloured:
		m.colours.take(msg)
	case sent:
		m.takeSent(msg)
	case trouble:
		m.status = tui.Line{tui.Bad.Text(msg.Error())}
	case tea.KeyPressMsg:
		cmd = m.press(msg)
	case tea.PasteMsg:
		if m.editor != nil {
			m.editor.Insert(msg.Content)
		}
	case tea.MouseWheelMsg:
		m.wheel(msg)
	case tea.MouseClickMsg:
		cmd = m.click(msg)
	}
	m.fit()
	return m, tea.Batch(cmd, m.colourVisible())
}

// take keeps the last diff on screen while git fails, as it may in the middle of a change.
func (m *model) take(next snapshot) tea.Cmd {
	switch {
	case next.err != nil && !m.loaded:
		m.fatal = next.err
		return tea.Quit
	case next.err != nil:
		m.err = next.err
		return nil
	case m.loaded && !m.alone:
		next.Comments = m.Comments // which may be newer
	}
	m.snapshot, m.loaded = next, true
	m.arrange()
	return nil
}
