//go:build linux

package state_test

import (
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

// gate is a command that ends once the test has made the file.
const gate = `sh -c 'until [ -e ~/go ]; do sleep 0.05; done'`

// expectUnsent offers a prompt for longer than an unknown program is given to turn into an agent.
func (b *tab) expectUnsent() {
	b.T.Helper()
	_, err := wire.TabPrompt.Call(b.Conn, wire.TabPromptParams{TabID: b.id, Text: "touch misfired", WaitMS: new(uint32(1500))})
	roosttest.Equal(b.T, "the answer to a prompt", wire.CodeOf(err), wire.NotReady)
}

func TestAPromptWaitsForAnAgentThatIsSlowToStart(t *testing.T) {
	for name, launch := range map[string]func(*tab){
		"after another command": func(b *tab) {
			b.run(gate + "; ./claude")
			b.WaitState(b.id, agent.StateRunning)
		},
		"in the tab's command": func(b *tab) { b.id = b.Open("sh", "-c", gate+"; ./claude") },
		"behind start-up files": func(b *tab) {
			b.home.Write(".bashrc", gate+"\n")
			b.id = b.Open()
			b.run("./claude")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := roosttest.NewHome(t)
			h.Write("claude", standIn)
			b := openTab(h)
			launch(b)
			b.expectUnsent()
			h.Write("go", "")
			b.pidIn("agent.pid")
		})
	}
}

func TestAPromptWaitsForAResume(t *testing.T) {
	t.Parallel()
	b, _ := startStandIn(t, "")
	b.restart()
	b.resume()
	b.expectUnsent() // the stand-in draws no input box
	b.expectLaunch()
}

func TestAHeldTabEndsInAShellWithIntegration(t *testing.T) {
	for _, name := range []string{"bash", "zsh", "fish"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := roosttest.NewHome(t)
			h.Env = append(h.Env, "SHELL="+roosttest.Need(t, name))
			h.Write(".zshrc", "")
			c := h.Start()
			const script = `printf '\033]7501;state=working:app=toy\007<%s>' "$ZDOTDIR"; read -r _`
			id := roosttest.Must(c, wire.TabOpen, wire.TabOpenParams{Title: "job", Argv: wire.Held([]string{"sh", "-c", script})}).Tab.ID
			c.WaitText(id, "<>")
			c.WaitState(id, agent.StateRunning)
			c.Type(id, "\r")
			c.WaitTab(id, "a prompt", func(t *wire.Tab) bool { return t.Shell == agent.ShellAtPrompt && t.State == agent.StateNone })
			if name != "fish" { // which sets a title of its own
				roosttest.Equal(t, "the title", c.Tab(id).Title, "job")
			}
		})
	}
}
