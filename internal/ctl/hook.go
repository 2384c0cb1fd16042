package ctl

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"strings"
	"sync"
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
	answer := sync.OnceFunc(func() {
		_, _ = unix.Write(int(a.stdout.Fd()), []byte("{}\n")) // os.File would make a closed pipe fatal
	})
	defer answer()
	defer func() { _ = recover() }()
	// Nothing can interrupt a read of stdin, and a second goroutine would cost every call a thread.
	time.AfterFunc(scaled(hookPatience), func() {
		answer()
		os.Exit(0)
	})
	a.sendHook(verb, operand)
}

func (a *app) sendHook(verb, operand string) {
	payload, whole := a.hookPayload()
	tab, named, _ := ownTab()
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
	s := &server{socket: cmp.Or(a.socket, os.Getenv("ROOST_SOCKET"))}
	// Only a person's claude-hook may look for a socket: an agent's could find a stranger.
	if verb == claudeHookVerb && (s.socket == "" || a.target != "") {
		var err error
		if s, err = a.connectDirect(); err != nil {
			return
		}
	}
	if s.socket != "" {
		_, _ = wire.TabAgentReport.CallRaw(s, wire.TabAgentReportParams{TabID: tab, Report: report})
	}
}

// hookPayload drains stdin, so that the agent's write never fails. A terminal has no payload.
func (a *app) hookPayload() (payload []byte, whole bool) {
	if file, ok := a.stdin.(*os.File); ok && sys.FD(file.Fd()).IsTerminal() {
		return nil, true
	}
	payload, err := io.ReadAll(io.LimitReader(a.stdin, adapter.MaxPayloadBytes+1))
	if len(payload) > adapter.MaxPayloadBytes {
		_, _ = io.Copy(io.Discard, a.stdin)
		return nil, false
	}
	return payload, err == nil
}
