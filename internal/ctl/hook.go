package ctl

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"roost/internal/adapter"
	"roost/internal/agent"
	"roost/internal/sys"
	"roost/internal/wire"
)

const (
	agentHookVerb, claudeHookVerb = "agent-hook", "claude-hook"
	// hookPatience bounds a whole hook, since the agent waits for it.
	hookPatience = 2 * time.Second
)

// ranHook answers a hook as agents spell it, without building the parser.
func (a *app) ranHook(args []string) bool {
	if len(args) != 2 || args[0] != agentHookVerb && args[0] != claudeHookVerb || strings.HasPrefix(args[1], "-") {
		return false
	}
	a.runHook(args[0], args[1])
	return true
}

func (a *app) agentHook() *cobra.Command {
	return a.hookVerb(agentHookVerb, "<AGENT>", "Report the hook event on stdin, for claude, codex, grok, cursor or opencode")
}

func (a *app) claudeHook() *cobra.Command {
	return a.hookVerb(claudeHookVerb, "<EVENT>", "Report one of Claude Code's hook events, such as session-start or stop")
}

func (a *app) hookVerb(verb, operand, summary string) *cobra.Command {
	cmd := a.verb(verb+" "+operand, summary, func(_ *cobra.Command, args []string) error {
		a.runHook(verb, append(args, "")[0])
		return nil
	})
	cmd.Args, cmd.FParseErrWhitelist.UnknownFlags = cobra.ArbitraryArgs, true
	return cmd
}

// runHook always answers {}: an agent may take anything else for a decision.
func (a *app) runHook(verb, operand string) {
	defer func() {
		_ = recover()
		_, _ = unix.Write(int(a.stdout.Fd()), []byte("{}\n")) // os.File would make a closed pipe fatal
	}()
	a.sendHook(verb, operand, time.Now().Add(scaled(hookPatience)))
}

func (a *app) sendHook(verb, operand string, deadline time.Time) {
	s := &server{socket: cmp.Or(a.socket, os.Getenv("ROOST_SOCKET"))}
	tab, named, _ := ownTab()
	if named && s.socket != "" {
		_ = s.dial() // early, so that the session accepts while we parse; the call will try again
	}
	payload, whole := hookPayload(deadline)
	if !whole || !named {
		return
	}
	if len(bytes.TrimSpace(payload)) == 0 {
		payload = []byte(`{"session_id":"manual:` + tab.String() + `"}`)
	}
	source, event := operand, ""
	if verb == claudeHookVerb {
		source, event = agent.SourceClaude, operand
	}
	report, wanted := adapter.Translate(source, event, payload)
	if !wanted {
		return
	}
	// Only a person's claude-hook may look for a socket: an agent's could find a stranger.
	if verb == claudeHookVerb && (s.socket == "" || a.target != "") {
		var err error
		if s, err = a.connectDirect(); err != nil {
			return
		}
	}
	if s.deadline = deadline; s.socket != "" {
		_, _ = wire.TabAgentReport.CallRaw(s, wire.TabAgentReportParams{TabID: tab, Report: report})
	}
}

// hookPayload drains stdin, so that the agent's write never fails. A terminal has no payload.
func hookPayload(deadline time.Time) (payload []byte, whole bool) {
	stdin := &sys.Timed{FD: sys.FD(unix.Stdin), Deadline: deadline}
	if stdin.IsTerminal() {
		return nil, true
	}
	payload, err := io.ReadAll(io.LimitReader(stdin, adapter.MaxPayloadBytes+1))
	if len(payload) > adapter.MaxPayloadBytes {
		_, _ = io.Copy(io.Discard, stdin)
		return nil, false
	}
	return payload, err == nil
}
