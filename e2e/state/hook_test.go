//go:build linux

package state_test

import (
	"io"
	"net"
	"os"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

// hook runs roostctl as a hook, which must answer {} and nothing else.
func hook(h *roosttest.Home, socket string, id wire.ID, stdin io.Reader, args ...string) {
	h.T.Helper()
	cmd := h.Command("roostctl", args...)
	cmd.Env, cmd.Stdin = append(cmd.Env, "ROOST_SOCKET="+socket, "ROOST_TAB_ID="+id.String()), stdin
	out, err := cmd.CombinedOutput()
	roosttest.Equal(h.T, "the hook's answer", []any{string(out), err}, []any{"{}\n", nil})
}

func TestHooksTypedByHand(t *testing.T) {
	h := roosttest.NewHome(t)
	h.Env = append(h.Env, "ROOST_TEST_TIMEOUT_SCALE=10")
	b := openTab(h)
	for _, step := range []struct {
		event, payload string
		lifecycle      agent.Lifecycle
	}{
		{"session-start", "", agent.Inactive},
		{"prompt-submit", "\n", agent.Working},
		{"stop", `{"session_id":"stale"}`, agent.Working},
		{"Stop", "", agent.Finished},
		{"SessionStart", `{"session_id":"t1"}`, agent.Inactive},
		{"notification", `{"session_id":"t1","notification_type":"permission_prompt","message":"go ahead?"}`, agent.Waiting},
	} {
		hook(h, h.Socket(), b.id, strings.NewReader(step.payload), "claude-hook", step.event)
		roosttest.Equal(t, "after "+step.event, b.Tab(b.id).Lifecycle, step.lifecycle)
	}
	hook(h, "", b.id, strings.NewReader(`{"session_id":"t1"}`), "--target", "session", "claude-hook", "session-end")
	b.waitPrompt()
	b.expect("working finished ! waiting !")

	b.run(`roostctl claude-hook session-start`) // its stdin is the terminal
	roosttest.Equal(t, "the session id", b.conversation(), "manual:"+b.id.String())
}

func TestAHookNeverBlocksOrFails(t *testing.T) {
	h := roosttest.NewHome(t)
	h.Env = append(h.Env, "ROOST_TEST_TIMEOUT_SCALE=0.1")
	mute, err := net.Listen("unix", h.Path("mute.sock"))
	roosttest.Equal(t, "listening", err, nil)
	defer mute.Close()
	endless, writer, err := os.Pipe()
	roosttest.Equal(t, "a pipe", err, nil)
	defer writer.Close()
	defer endless.Close()

	const stop = `{"session_id":"s","hook_event_name":"Stop"}`
	hook(h, h.Path("mute.sock"), 1, endless, "agent-hook", "claude")
	hook(h, h.Path("mute.sock"), 1, strings.NewReader(stop), "agent-hook", "claude")
	for _, payload := range []string{stop, "{", strings.Repeat(" ", 2<<20) + stop} {
		for _, args := range [][]string{{"agent-hook", "codex"}, {"agent-hook", "stranger"}, {"agent-hook"}, {"claude-hook", "stop", "--odd"}} {
			hook(h, h.Path("absent.sock"), 1, strings.NewReader(payload), args...)
		}
	}

	endless.Close()
	cmd := h.Command("roostctl", "agent-hook", "claude")
	cmd.Stdout = writer
	roosttest.Equal(t, "with nobody to read the answer", cmd.Run(), nil)
}

func TestAHookExplainsItselfOnlyWhenAsked(t *testing.T) {
	h := roosttest.NewHome(t)
	tab := h.StartQuiet().Active()
	stderr := func(debug, payload string) string {
		var said strings.Builder
		cmd := h.Command("roostctl", "agent-hook", "claude")
		cmd.Env = append(cmd.Env, "ROOST_DEBUG="+debug, "ROOST_SOCKET="+h.Socket(), "ROOST_TAB_ID="+tab.String())
		cmd.Stdin, cmd.Stderr = strings.NewReader(payload), &said
		out, err := cmd.Output()
		roosttest.Equal(t, "the outcome", err, nil)
		roosttest.Equal(t, "the answer", string(out), "{}\n")
		return said.String()
	}
	const unowned = `{"session_id":"s","hook_event_name":"Stop"}`
	roosttest.Equal(t, "unasked", stderr("", unowned), "")
	roosttest.Equal(t, "a dropped report", roosttest.Contains(stderr("1", unowned), "dropped the report"), nil)
	roosttest.Equal(t, "rubbish", roosttest.Contains(stderr("1", "{"), "no event of claude"), nil)
	roosttest.Equal(t, "a report that was taken", stderr("1", `{"session_id":"s","hook_event_name":"SessionStart"}`), "")
}
