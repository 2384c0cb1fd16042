package review

import (
	tea "charm.land/bubbletea/v2"
)

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	if name := key.String(); m.editor == nil || name == "enter" || name == "ctrl+enter" || name == "esc" || name == "ctrl+c" {
		return m.act(name)
	}
	m.editor.Key(key)
	return nil
}

// act does what a key or its hint stands for.
func (m *model) act(key string) tea.Cmd {
	m.status = nil
	if m.editor != nil {
		return m.actInEditor(key)
	}
	switch key {
	case "q", "ctrl+c":
		return tea.Quit
	case "tab", "shift+tab":
		m.inList = !m.inList && len(m.Files) > 0
	case "left", "h":
		m.inList = len(m.Files) > 0
	case "right", "l", "esc":
		m.inList = false
	case "enter", "c":
		if !m.inList {
			m.beginComment()
		}
		m.inList = false
	case "d", "delete":
		m.deleteComment()
	case "u":
		m.restoreComment()
	case "s", "o", "ctrl+enter", "super+enter":
		m.beginSending()
	case "n":
		m.jump(fileItem, 1)
	case "p":
		m.jump(fileItem, -1)
	case "]":
		m.jump(hunkItem, 1)
	case "[":
		m.jump(hunkItem, -1)
	case "}":
		m.jump(commentItem, 1)
	case "{":
		m.jump(commentItem, -1)
	default:
		m.move(key)
	}
	return nil
}

func (m *model) move(key string) {
	if m.inList {
		m.list.Key(key)
		m.showFile(m.list.Cursor)
	} else {
		m.diff.Key(key)
	}
}

func (m *model) showFile(i int) {
	if i >= 0 && i < len(m.starts) {
		m.diff.Raise(m.starts[i])
	}
}

func (m *model) actInEditor(key string) tea.Cmd {
	switch {
	case key == "ctrl+j":
		m.editor.Insert("\n")
	case key == "esc" || key == "ctrl+c":
		m.closeEditor()
	case key == "":
	case m.sending:
		return m.send()
	default:
		m.saveComment()
	}
	return nil
}

func (m *model) overList(x int) bool { return m.wide() && x < m.diffLeft() || !m.wide() && m.inList }

func (m *model) wheel(msg tea.MouseWheelMsg) {
	if !m.overList(msg.X) {
		if !m.drafting() {
			m.diff.Wheel(msg)
		}
		return
	}
	before := m.list.Cursor
	m.list.Wheel(msg)
	m.list.Cursor = before
}

func (m *model) click(msg tea.MouseClickMsg) tea.Cmd {
	y := msg.Y - headerRows
	switch {
	case msg.Button != tea.MouseLeft:
	case msg.Y == m.Height-1:
		return m.act(m.hints().At(msg.X))
	case m.sending:
	case m.overList(msg.X):
		if file := m.list.At(y); file >= 0 && m.leaveDraft() {
			m.showFile(file)
			m.inList = false
		}
	default:
		at := m.diff.At(y)
		if at < 0 || m.drafting() && at == m.diff.Cursor {
			break
		}
		if clicked := m.items[at]; m.leaveDraft() {
			m.diff.Cursor, m.inList, m.status = m.find(clicked, at), false, nil
			if clicked.kind == lineItem || clicked.kind == commentItem {
				m.beginComment()
			}
		}
	}
	return nil
}
