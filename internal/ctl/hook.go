package ctl

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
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
	if len(args) > 0 && args[0] == booHookVerb {
		_ = sendBooHook(args[1:]) // nobody reads its output
		return true
	}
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
	if err := a.sendHook(verb, operand, time.Now().Add(scaled(hookPatience))); err != nil && os.Getenv("ROOST_DEBUG") != "" {
		_, _ = unix.Write(int(a.stderr.Fd()), fmt.Appendf(nil, "roostctl: %s: %v\n", verb, err))
	}
}

// sendHook says why the tab did not take the event, if it did not.
func (a *app) sendHook(verb, operand string, deadline time.Time) error {
	s := &server{socket: cmp.Or(a.socket, os.Getenv("ROOST_SOCKET"))}
	tab, named, _ := ownTab()
	if named && s.socket != "" {
		_ = s.dial() // early, so that the session accepts while we parse; the call will try again
	}
	payload, err := hookPayload(deadline)
	if err != nil {
		return fmt.Errorf("reading the payload: %w", err)
	} else if !named {
		return errors.New("ROOST_TAB_ID names no tab")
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
		return fmt.Errorf("the payload is no event of %s that is reported", source)
	}
	// Only a person's claude-hook may look for a socket: an agent's could find a stranger.
	if verb == claudeHookVerb && (s.socket == "" || a.target != "") {
		if s, err = a.connectDirect(); err != nil {
			return err
		}
	} else if s.socket == "" {
		return errors.New("ROOST_SOCKET is unset")
	}
	s.deadline = deadline
	reply, err := wire.TabAgentReport.CallRaw(s, wire.TabAgentReportParams{TabID: tab, Report: report})
	if bytes.HasPrefix(reply, []byte(`{"accepted":false`)) { // decoding the whole would slow every hook
		return errors.New("the tab dropped the report; see dropped_reports in tab list --json")
	}
	return err
}

// hookPayload drains stdin, so that the agent's write never fails. A terminal has no payload.
func hookPayload(deadline time.Time) ([]byte, error) {
	stdin := &sys.Timed{FD: sys.FD(unix.Stdin), Deadline: deadline}
	if stdin.IsTerminal() {
		return nil, nil
	}
	payload, err := io.ReadAll(io.LimitReader(stdin, adapter.MaxPayloadBytes+1))
	if len(payload) > adapter.MaxPayloadBytes {
		_, _ = io.Copy(io.Discard, stdin)
		return nil, errors.New("it is larger than 1 MiB")
	}
	return payload, err
}
