package ctl

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

// code is the stable part of an error: one of these, or a server's own.
type code wire.Code

const (
	codeNoTarget        code = "no-target"
	codeAmbiguousTarget code = "ambiguous-target"
	codeConnection      code = "connection"
	codeUnsupported     code = "unsupported"
	codeFailed          code = "failed"
	codeUsage           code = "usage"
	codeNotRunning      code = "not-running"
	codeTimeout         code = "timeout"
	codeStalled         code = "stalled"
)

func (c code) exit() int {
	switch c {
	case codeUsage:
		return 2
	case codeNotRunning:
		return 3
	case codeTimeout, codeStalled:
		return 4
	case code(wire.Pending):
		return 5
	default:
		return 1
	}
}

// errReported ends a verb whose output has already said what failed.
var errReported = errors.New("a part failed")

// failure is an error as the user sees it.
type failure struct {
	Code    code   `json:"code"`
	Message string `json:"message"`
	// Reason and ApprovalID are the server's.
	Reason     string  `json:"reason,omitempty"`
	ApprovalID wire.ID `json:"approval_id,omitempty"`

	usage string // the synopsis that follows a refused command line
}

func (f *failure) Error() string { return f.Message }

func fail(c code, format string, args ...any) *failure {
	return &failure{Code: c, Message: fmt.Sprintf(format, args...)}
}

// badArguments refuses a command line, and shows the command's synopsis.
func badArguments(cmd *cobra.Command, format string, args ...any) error {
	f := fail(codeUsage, format, args...)
	_, operands, _ := strings.Cut(cmd.Use, " ")
	if cmd.HasSubCommands() {
		operands = "<COMMAND>"
	}
	f.usage = strings.TrimSpace(cmd.CommandPath() + " [OPTIONS] " + operands)
	return f
}

func classify(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	}
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		return &failure{Code: code(refusal.Code), Message: refusal.Message + advice(refusal), Reason: refusal.Reason, ApprovalID: refusal.ApprovalID}
	}
	if errors.Is(err, wire.ErrConnection) {
		return fail(codeConnection, "%v", err)
	}
	return fail(codeFailed, "%v", err)
}

// advice says what to do next, in this program's terms.
func advice(refusal *wire.Error) string {
	switch refusal.Code {
	case wire.Pending:
		return fmt.Sprintf(" (approval_id %s)", refusal.ApprovalID)
	case wire.Stale:
		return "; `roostctl inbox` shows what is being asked now"
	case wire.RecipeExists:
		return ", or pass --overwrite"
	default:
		return ""
	}
}

// report prints err on standard error and returns its exit code.
func (a *app) report(err error) int {
	f := classify(err)
	if errors.Is(err, errReported) {
		return f.Code.exit()
	}
	if a.json {
		_ = json.NewEncoder(a.stderr).Encode(struct {
			Error *failure `json:"error"`
		}{f})
		return f.Code.exit()
	}
	var text plain
	text.line("roostctl: %s: %s", f.Code, f.Message)
	if f.usage != "" {
		fmt.Fprintf(&text, "\nUsage: %s\n\nFor more information, try '--help'.\n", f.usage)
	}
	_, _ = text.WriteTo(a.stderr)
	return f.Code.exit()
}
