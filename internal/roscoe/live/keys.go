package live

import (
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"roost/internal/desktop"
	"roost/internal/tui"
	"roost/internal/workflow/runs"
)

func (v *view) hints() tui.Hints {
	switch {
	case v.focus == onCancel:
		return tui.Hints{{Key: "y", Label: "cancel the run"}, {Key: "n", Label: "keep it"}}
	case v.focus == onNote:
		return tui.Hints{{Key: "enter", Label: "back to the choices"}, {Key: "ctrl+j", Label: "new line"}}
	case v.run.Status.Ended():
		return tui.Hints{{Key: "q", Label: "quit"}, {Key: "o", Label: "open"}, {Key: "↑↓", Label: "nodes"}, {Key: "space", Label: "fold"}}
	}
	hints := tui.Hints{{Key: "q", Label: "detach"}, {Key: "c", Label: "cancel"}, {Key: "o", Label: "open"}}
	switch {
	case v.focus == onChoices && len(v.run.Pauses) > 1:
		return append(hints, tui.Hints{{Key: "enter", Label: "answer"}, {Key: "n", Label: "note"}, {Key: "]", Label: "next"}, {Key: "tab", Label: "nodes"}}...)
	case v.focus == onChoices:
		return append(hints, tui.Hints{{Key: "enter", Label: "answer"}, {Key: "n", Label: "note"}, {Key: "tab", Label: "nodes"}}...)
	case v.asked.ID != "":
		hints = append(hints, tui.Hint{Key: "tab", Label: "question"})
	}
	return append(hints, tui.Hints{{Key: "↑↓", Label: "nodes"}, {Key: "space", Label: "fold"}}...)
}

func (v *view) press(key string) tea.Cmd {
	v.notice, v.pressed = "", true
	switch {
	case key == "ctrl+c":
		return tea.Quit
	case v.focus == onCancel:
		v.focus = v.resting()
		if key == "y" {
			return v.call(func(id string) (runs.Run, error) { return v.client.Cancel(v.ctx, id) })
		}
	case v.focus == onNote:
		v.focus = onChoices
	case key == "q":
		return tea.Quit
	case key == "c" && !v.run.Status.Ended():
		v.focus = onCancel
	case key == "o":
		return open(v.client.RunURL(v.run.ID))
	case key == "pgup":
		v.scroll -= v.screen.Height / 3
	case key == "pgdown":
		v.scroll += v.screen.Height / 3
	case key == "tab" && v.focus == onChoices:
		v.focus, v.scroll = onTree, 0
	case key == "tab", key == "esc":
		v.focus, v.scroll, v.picked = v.resting(), 0, nil
	case v.focus == onChoices:
		return v.choose(key)
	case len(v.rows) > 0:
		v.browse(key)
	}
	return nil
}

// resting is where the keys go unless the person says otherwise.
func (v *view) resting() focus {
	if v.asked.ID != "" {
		return onChoices
	}
	return onTree
}

func (v *view) choose(key string) tea.Cmd {
	count := len(v.asked.Transitions)
	switch number, _ := strconv.Atoi(key); {
	case key == "enter":
		return v.answer()
	case key == "n":
		v.focus = onNote
	case key == "]":
		v.ask(v.askedIndex() + 1)
	case key == "up", key == "k", key == "left":
		v.choice = (max(0, v.choice) + count - 1) % count
	case key == "down", key == "j", key == "right":
		v.choice = (v.choice + 1) % count
	case number >= 1 && number <= count:
		v.choice = number - 1
	}
	return nil
}

func (v *view) browse(key string) {
	if n := v.rows[min(v.list.Cursor, len(v.rows)-1)]; key == "space" || key == "enter" {
		n.open = new(slices.ContainsFunc(n.children, func(child *node) bool { return !n.shows(child) }))
		v.rows, v.picked = v.nodes.get(0).rows(v.rows[:0]), n
		return
	}
	v.list.Key(key)
	v.picked, v.scroll = v.rows[min(v.list.Cursor, len(v.rows)-1)], 0
}

func (v *view) point(mouse tea.Mouse) tea.Cmd {
	switch row := mouse.Y - 1; {
	case mouse.Button == tea.MouseWheelUp:
		v.scroll -= 3
	case mouse.Button == tea.MouseWheelDown:
		v.scroll += 3
	case mouse.Y == v.screen.Height-1:
		return v.press(v.hints().At(mouse.X))
	case row >= 0 && row < v.list.Height && v.list.At(row) >= 0:
		v.focus, v.picked, v.scroll = onTree, v.rows[v.list.At(row)], 0
	}
	return nil
}

// open shows a page in the browser, or else its link.
func open(link string) tea.Cmd {
	return func() tea.Msg {
		if cmd, seen := desktop.Opener(link); !seen || cmd.Run() != nil {
			return notice("No browser opened. The page is " + link)
		}
		return nil
	}
}
