//go:build linux

// Package state_test follows agents' state through hooks, exits and restarts.
package state_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/wire"
)

func TestMain(m *testing.M) { roosttest.Main(m) }

// tab is a shell whose notifications are being collected.
type tab struct {
	*roosttest.Conn
	home   *roosttest.Home
	id     wire.ID
	events *roosttest.Events
	last   agent.Lifecycle
}

func openTab(h *roosttest.Home) *tab {
	h.T.Helper()
	c := h.Start()
	b := &tab{c, h, c.Open(), h.Subscribe(), agent.Inactive}
	b.waitPrompt()
	return b
}

// reconnect finds the tab again in a new session.
func (b *tab) reconnect() { b.Conn, b.events = b.home.Start(), b.home.Subscribe() }

func (b *tab) run(line string) { b.Type(b.id, line+"\r") }

func (b *tab) waitPrompt() {
	b.T.Helper()
	b.WaitTab(b.id, "a prompt and no owner", func(t *wire.Tab) bool { return t.Shell == agent.ShellAtPrompt && !t.HookActive })
}

func (b *tab) waitFor(source string, lifecycle agent.Lifecycle) {
	b.T.Helper()
	b.WaitTab(b.id, source+" "+string(lifecycle), func(t *wire.Tab) bool {
		return t.HookActive && t.Ownership.Source == source && t.Lifecycle == lifecycle
	})
}

// conversation waits for a hook to have named the tab's conversation.
func (b *tab) conversation() string {
	b.T.Helper()
	b.WaitTab(b.id, "a session id", func(t *wire.Tab) bool { return t.HookActive && t.Ownership.SessionID != "" })
	return b.Tab(b.id).Ownership.SessionID
}

func (b *tab) expect(want string) {
	b.T.Helper()
	roosttest.Equal(b.T, "changes and notifications", b.trail(), want)
}

// trail is the tab's changes of lifecycle since the last call, with "!" for each notification.
func (b *tab) trail() string {
	b.T.Helper()
	var trail []string
	for _, event := range b.events.Since(b.Conn) {
		if change, ok := wire.AgentReportChanged.Match(event); ok && change.TabID == b.id && change.Lifecycle != b.last {
			if b.last = change.Lifecycle; b.last != agent.Inactive {
				trail = append(trail, string(b.last))
			}
		}
		if fired, ok := wire.NotificationFired.Match(event); ok && fired.TabID == b.id {
			trail = append(trail, "!")
		}
	}
	return strings.Join(trail, " ")
}

// pidIn waits for a program to write its process id to a file in the home.
func (b *tab) pidIn(name string) (pid roosttest.Process) {
	b.T.Helper()
	roosttest.Eventually(b.T, func() error {
		text, _ := os.ReadFile(b.home.Path(name))
		_, err := fmt.Sscanln(string(text), &pid)
		return err
	})
	return pid
}

// wired sets a real agent up, with Roost's hooks.
func wired(t *testing.T, setup agents.Setup) (*roosttest.Home, *agents.Model, agents.Agent) {
	h, model := roosttest.NewHome(t), agents.NewModel(t)
	a := setup(h, model)
	h.Env = append(h.Env, "ROOST_AGENT_HOOKS_FORCE=1")
	h.Run("roostctl", "agent", "install", a.Source)
	return h, model, a
}

// prompt submits text. An agent that has only just started may lose the Enter.
func (b *tab) prompt(text string) {
	b.T.Helper()
	b.Type(b.id, "\x1b[200~"+text+" \x1b[201~")
	b.WaitText(b.id, text)
	b.pressUntil("\r", agent.Working)
}

// pressUntil repeats a key, which agents ignore at some moments, until it has had its effect.
func (b *tab) pressUntil(key string, lifecycle agent.Lifecycle) {
	b.T.Helper()
	var pressed time.Time
	b.WaitTab(b.id, string(lifecycle), func(t *wire.Tab) bool {
		if t.Lifecycle != lifecycle && time.Since(pressed) > 2*time.Second {
			b.Type(b.id, key)
			pressed = time.Now()
		}
		return t.Lifecycle == lifecycle
	})
}
