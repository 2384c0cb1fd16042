//go:build linux

package state_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

// standIn is a script that passes for Claude Code, and runs each line that it is sent.
const standIn = `#!/bin/sh
hook() { echo '{"session_id":"talk"}' | "$ROOST_AGENT_HOOK" claude-hook "$1" >/dev/null; }
[ -e "$HOME/broken" ] && { echo "No such conversation"; exit 1; }
printf '%s\n' "$PWD" "$@" >"$HOME/launch"
hook session-start
echo $$ >"$HOME/agent.pid"
while read -r line; do eval "$line"; done
`

// startStandIn returns a tab in which the stand-in is in the middle of a turn.
func startStandIn(t *testing.T, arguments string) (*tab, roosttest.Process) {
	h := roosttest.NewHome(t)
	program := h.Write("project/claude", standIn)
	b := openTab(h)
	b.run("(cd project && exec " + program + " " + arguments + ")")
	pid := b.pidIn("agent.pid")
	roosttest.Equal(t, "the detail before a prompt", b.Tab(b.id).Ownership.Detail, agent.DetailReady)
	b.run("hook prompt-submit")
	b.waitFor("claude", agent.Working)
	return b, pid
}

func TestAKilledAgentLeavesNeitherItsStateNorItsModes(t *testing.T) {
	for name, upset := range map[string]func(*tab){
		"in one session": func(*tab) {},
		"after an upgrade": func(b *tab) {
			b.home.Run("roostctl", "session", "upgrade")
			b.reconnect()
		},
		"after a crash": func(b *tab) {
			session, _ := b.Daemons()
			b.signal(session, syscall.SIGKILL)
			b.reconnect()
		},
	} {
		t.Run(name, func(t *testing.T) {
			b, pid := startStandIn(t, "")
			b.run(`printf '\033[?1049h\033[?1003h\033[?2004h\033[>5u%s-screen' full`)
			b.WaitText(b.id, "full-screen")
			upset(b)
			b.waitFor("claude", agent.Working)
			b.signal(pid, syscall.SIGKILL)
			b.waitPrompt()
			b.WaitText(b.id, "cd project")
			roosttest.Eventually(t, func() error {
				b.Sent(b.id)
				b.Feed(b.id, "\x1b[?1049$p\x1b[?1003$p\x1b[?u\x1b[?2004$p")
				// Bracketed paste is on because the shell has turned it on again.
				return roosttest.Contains(b.Sent(b.id), "\x1b[?1049;2$y\x1b[?1003;2$y\x1b[?0u\x1b[?2004;1$y")
			})
		})
	}
}

func TestAnExitIsSeenUnderAShellWithoutMarks(t *testing.T) {
	h := roosttest.NewHome(t)
	c := h.Start()
	b := &tab{Conn: c, home: h, id: c.Open("sh", "-i")}
	b.run("PS1=; " + h.Write("claude", standIn))
	pid := b.pidIn("agent.pid")
	b.run(`printf '\033[?1049h'; hook prompt-submit`)
	b.waitFor("claude", agent.Working)
	b.signal(pid, syscall.SIGKILL)
	b.WaitState(b.id, agent.StateNone)
	b.WaitText(b.id, "prompt-submit") // typed on the primary screen
}

func TestASuspendedAgentComesBackAsItWas(t *testing.T) {
	b, _ := startStandIn(t, "")
	b.run("hook stop")
	b.waitFor("claude", agent.Finished)
	b.Type(b.id, "\x1a")
	b.WaitState(b.id, agent.StateNone)
	b.run("fg")
	b.waitFor("claude", agent.Finished)
}

func (b *tab) restart() {
	b.T.Helper()
	b.home.Run("roostctl", "session", "stop")
	b.forgetLaunch()
	b.reconnect()
	b.waitPrompt()
}

func (b *tab) forgetLaunch() { _ = os.Remove(b.home.Path("agent.pid")) }

func (b *tab) expectLaunch(arguments ...string) {
	b.T.Helper()
	b.pidIn("agent.pid")
	launch, _ := os.ReadFile(b.home.Path("launch"))
	hooks := b.home.Path(".local/state/roost-session/launch-hooks/roost/hooks/hooks.json")
	roosttest.Equal(b.T, "the directory and arguments", strings.Split(strings.TrimSpace(string(launch)), "\n"),
		append([]string{b.home.Path("project"), "--settings", hooks, "--resume=talk"}, arguments...))
}

func TestShowingATabResumesItsAgentWithItsArguments(t *testing.T) {
	b, _ := startStandIn(t, `--append-system-prompt '$(touch no); "x"' 'first prompt' --verbose`)
	b.restart()
	b.restart() // a tab that nobody has looked at keeps its conversation
	b.home.Window(100, 30)
	b.expectLaunch("--append-system-prompt", `$(touch no); "x"`, "--verbose")
}

func TestAFailedResumeCanBeTriedAgain(t *testing.T) {
	b, _ := startStandIn(t, "")
	b.restart()
	broken := b.home.Write("broken", "")
	b.resume()
	b.WaitText(b.id, "No such conversation")
	b.waitPrompt()
	b.restart()
	roosttest.Equal(t, "mending the agent", os.Remove(broken), nil)
	roosttest.Equal(t, "resumed", b.resume(), []wire.ID{b.id})
	b.expectLaunch()
}

func TestAShutdownsHangUpIsNotAQuit(t *testing.T) {
	b, pid := startStandIn(t, "")
	session, keeper := b.Daemons()
	b.signal(pid, syscall.SIGHUP)
	b.waitPrompt()
	b.signal(session, syscall.SIGTERM)
	waitGone(t, session, keeper)
	b.forgetLaunch()
	b.reconnect()
	b.resume()
	b.expectLaunch()
}

func TestAnAgentThatWasQuitIsNotResumedEvenAfterAShutdown(t *testing.T) {
	b, _ := startStandIn(t, "")
	session, keeper := b.Daemons()
	b.run("exit 0")
	b.waitPrompt()
	b.signal(session, syscall.SIGTERM)
	waitGone(t, session, keeper)
	b.reconnect()
	roosttest.Equal(t, "resumed", b.resume(), []wire.ID{})
}

func TestAnAgentThatOutlivedItsTabIsNotLaunchedAgain(t *testing.T) {
	t.Parallel()
	b, pid := startStandIn(t, "")
	t.Cleanup(func() { _ = syscall.Kill(int(pid), syscall.SIGKILL) })
	b.run("trap '' HUP; hook stop; exec sleep 600")
	b.waitFor("claude", agent.Finished)
	b.restart()
	roosttest.Equal(t, "running, and resumed", []any{pid.Running(), b.resume()}, []any{true, []wire.ID{}})
}

func waitGone(t *testing.T, processes ...roosttest.Process) {
	t.Helper()
	for _, p := range processes {
		roosttest.Eventually(t, func() error {
			if p.Running() {
				return fmt.Errorf("process %d is still running", p)
			}
			return nil
		})
	}
}

func TestAUsersOwnAgentIsKnownByItsNameAndScreen(t *testing.T) {
	h := roosttest.NewHome(t)
	h.Write(".config/roost/agents.conf", "[helper]\nname = My Helper\nprocess = helper\n"+
		"working-title = ^busy\nwaiting-screen = ^Allow\\?\nidle-screen = ^>$\n")
	b := openTab(h)
	b.run(h.Write("helper", "#!/bin/sh\necho '>'\nwhile read -r title text; do printf '\\033[2J\\033[H\\033]2;%s\\007%s' $title $text; done\n"))
	b.waitFor("helper", agent.Inactive)
	for _, step := range []struct {
		line      string
		lifecycle agent.Lifecycle
	}{{"busy >", agent.Working}, {"busy Allow?", agent.Waiting}, {"busy .", agent.Working}, {"calm >", agent.Finished}} {
		b.run(step.line)
		b.waitFor("helper", step.lifecycle)
	}
	b.Type(b.id, "\x04")
	b.waitPrompt()
	b.expect("working waiting ! working finished !")
}
