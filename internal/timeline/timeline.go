// Package timeline is "roost timeline": what an agent has done and spent, as its transcript grows.
package timeline

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	tea "charm.land/bubbletea/v2"

	"roost/internal/config"
	"roost/internal/price"
	"roost/internal/transcript"
	"roost/internal/tui"
	"roost/internal/watch"
	"roost/internal/wire"
)

const settle = 100 * time.Millisecond

type model struct {
	tui.Screen
	paths   config.Paths
	changes *watch.Folders

	conversation *transcript.Conversation
	bill         transcript.Bill
	summary      wire.Timeline
	problem      error

	items []item
	list  tui.List
	// opened are the items that show all their text.
	opened                  map[item]bool
	troubleOnly, showsFiles bool
}

// changed says that the transcript may have grown.
type changed struct{}

// Run shows a conversation, given its id or its transcript's path. Given
// neither, it shows the last one that began in the working directory.
func Run(which string) error {
	paths, err := config.FindPaths()
	if err != nil {
		return err
	}
	path, err := find(transcript.ClaudeDir(paths.Home), which)
	if err != nil {
		return err
	}
	m := &model{paths: paths, conversation: transcript.Open(path), opened: map[item]bool{}}
	if m.changes, err = watch.New(settle, nil); err != nil {
		return fmt.Errorf("cannot follow the transcript: %w", err)
	}
	defer m.changes.Close()
	m.list.Rows = m.rows
	m.refresh()
	if m.problem != nil && len(m.items) == 0 {
		return m.problem
	}
	return tui.Run(m, func(send func(tea.Msg)) {
		for range m.changes.Changed {
			send(changed{})
		}
	})
}

func find(claudeDir, which string) (string, error) {
	if which == "" {
		cwd, _ := os.Getwd()
		if path, found := transcript.Latest(claudeDir, cwd); found {
			return path, nil
		}
		return "", fmt.Errorf("no conversation with Claude Code began in %s; name one by its session id or its transcript", cwd)
	}
	if info, err := os.Stat(which); err == nil && info.Mode().IsRegular() {
		return filepath.Abs(which)
	}
	if path, found := transcript.Find(claudeDir, which); found {
		return path, nil
	}
	return "", fmt.Errorf("%q is neither a file nor a session that has a transcript in %s", which, claudeDir)
}

func (m *model) refresh() {
	prices, err := price.Load(m.paths)
	m.problem = err
	if err != nil {
		return
	}
	m.problem = cmp.Or(m.conversation.Refresh(), m.changes.Set(m.conversation.Folders()))
	m.bill = m.conversation.Bill(prices)
	m.summary = m.conversation.Timeline(m.bill, len(m.conversation.Turns))
	m.arrange(!m.showsFiles && m.list.Cursor >= m.list.Len-1)
}

// arrange lists the items again, and goes to the last one if told to follow.
func (m *model) arrange(follow bool) {
	m.items = m.turnItems()
	if m.showsFiles {
		m.items = m.fileItems()
	}
	m.list.Len, m.list.Height = len(m.items), max(0, m.Height-len(m.header())-1)
	m.list.Settle()
	if follow {
		m.list.Select(m.list.Len - 1)
	}
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := m.Follow(msg)
	switch msg := msg.(type) {
	case changed:
		m.refresh()
	case tea.WindowSizeMsg:
		m.arrange(false)
		m.list.Select(m.list.Cursor)
	case tea.KeyPressMsg:
		cmd = m.key(msg.String())
	case tea.MouseWheelMsg:
		m.list.Wheel(msg)
	case tea.MouseClickMsg:
		if at := m.list.At(msg.Y - len(m.header())); at >= 0 && msg.Button == tea.MouseLeft {
			m.list.Cursor = at
			cmd = m.key("enter")
		} else if msg.Y == m.Height-1 {
			cmd = m.key(m.hints().At(msg.X))
		}
	}
	return m, cmd
}

func (m *model) key(key string) tea.Cmd {
	switch key {
	case "q", "ctrl+c":
		return tea.Quit
	case "l":
		m.troubleOnly, m.showsFiles = !m.troubleOnly, false
		m.arrange(true)
	case "f", "tab":
		m.showsFiles, m.list = !m.showsFiles, tui.List{Rows: m.rows}
		m.arrange(!m.showsFiles)
	case "enter":
		if m.list.Len > 0 {
			m.opened[m.items[m.list.Cursor]] = !m.opened[m.items[m.list.Cursor]]
			m.list.Select(m.list.Cursor)
		}
	default:
		m.list.Key(key)
	}
	return nil
}

func (m *model) hints() tui.Hints {
	filter, files := "loops & failures only", "files"
	if m.troubleOnly {
		filter = "show everything"
	}
	if m.showsFiles {
		files = "turns"
	}
	return tui.Hints{{Key: "l", Label: filter}, {Key: "f", Label: files}, {Key: "enter", Label: "expand"}, {Key: "q", Label: "quit"}, {Key: "G", Label: "follow"}}
}
