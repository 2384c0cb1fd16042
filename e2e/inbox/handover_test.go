package inbox_test

import (
	"fmt"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestTheLastCommandOfEachShellGoesToTheAgentFenced(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			h := roosttest.NewHome(t)
			h.Env = append(h.Env, "SHELL="+roosttest.Need(t, shell))
			h.Write(".zshrc", "unsetopt prompt_sp\n")
			d := newDesk(h)
			agent := d.standIn("done")
			refused(d, wire.AgentHandOver, wire.HandOverParams{FromTabID: agent, Selection: "to itself"}, wire.NotFound)

			const command = "echo 'a\\ b;é'; sh -c 'echo \"\\`\\`\\`\"; exit 3'"
			tab := roosttest.Must(d.Conn, wire.TabOpen, wire.TabOpenParams{Command: command}).Tab.ID
			roosttest.Eventually(t, func() error {
				if last, err := wire.TabLastCommand.Call(d.Conn, wire.TabParams{TabID: tab}); err != nil || last.ExitCode == nil {
					return fmt.Errorf("%+v, %w, on\n%s", last, err, d.Screen(tab))
				}
				return nil
			})
			roosttest.Must(d.Conn, wire.AgentHandOver, wire.HandOverParams{FromTabID: tab})
			want := "Output of `" + command + "` (exit code 3) in ~:\n````\na\\ b;é\n```\n````\n"
			roosttest.Equal(t, "the paste", d.Sent(agent), "\x1b[200~"+strings.ReplaceAll(want, "\n", "\r")+"\x1b[201~")
			roosttest.Equal(t, "the active tab", d.Active(), agent)

			d.report(agent, "needs-input", "May I?")
			refused(d, wire.AgentHandOver, wire.HandOverParams{FromTabID: tab, Selection: "yes"}, wire.Blocked)
		})
	}
}

func TestALongCommandRunsWholeInAnyShell(t *testing.T) {
	for _, shell := range []string{"bash", "sh"} {
		t.Run(shell, func(t *testing.T) {
			h := roosttest.NewHome(t)
			h.Env = append(h.Env, "SHELL=/bin/"+shell)
			h.Write(".bashrc", "read -t 0.2 swallowed\n")
			d := newDesk(h)
			command := "printf %s " + strings.Repeat("x", 9000) + " | wc -c\necho \"$GREETING\""
			tab := roosttest.Must(d.Conn, wire.TabOpen, wire.TabOpenParams{Command: command, Env: map[string]string{"GREETING": "hello"}, Rows: 200}).Tab.ID
			d.WaitText(tab, "9000\n")
			d.WaitText(tab, "hello")
		})
	}
}

func TestAnEventTypedAtAPromptOutlastsIt(t *testing.T) {
	d := newDesk(roosttest.NewHome(t))
	tab := d.Active()
	d.Type(tab, `echo '{"cmd":"agent_event","tab_id":"'$BOO_TAB_ID'","event":"needs-input","agent":"aider"}' | nc -U "$BOO_SOCK"`+"\recho $((6*7))nd\r")
	d.WaitText(tab, "42nd\n$")
	roosttest.Equal(t, "the state", d.waitItem(tab, "an item", func(wire.InboxItem) bool { return true }).State, wire.InboxNeedsInput)
}
