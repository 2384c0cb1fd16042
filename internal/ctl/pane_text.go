package ctl

import (
	"strings"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) paneRead() *cobra.Command {
	params := wire.TabTailParams{Lines: 100}
	cmd := a.paneVerb("read", "Print the last lines of a pane's output", orActive, func(_ *cobra.Command, s *server, pane wire.PanePlace) error {
		params.TabID = pane.TabID
		return performOn(a, s, wire.TabTail, params, func(out *plain, tail wire.TabTailResult) {
			for line := range strings.Lines(tail.Text) {
				out.line("%s", strings.TrimSuffix(line, "\n"))
			}
		})
	})
	cmd.Example = "  roostctl pane read --pane 7 --lines 500 | grep FAIL"
	cmd.Flags().Var(count(&params.Lines), "lines", "how many, at most 5000; 0 is the screen (default 100)")
	return cmd
}

func (a *app) paneSend() *cobra.Command {
	var (
		key      string
		noSubmit bool
	)
	cmd := a.paneVerb("send TEXT", "Paste text into a pane and press Enter, or press one key", orRefuse, func(cmd *cobra.Command, s *server, pane wire.PanePlace) error {
		if hasText := cmd.Flags().NArg() > 0; hasText == (key != "") {
			return badArguments(cmd, "give a text or --key")
		}
		return performOn(a, s, wire.TabSend, wire.TabSendParams{TabID: pane.TabID, Text: cmd.Flags().Arg(0), Key: key, Submit: key == "" && !noSubmit}, nil)
	})
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.Example = "  roostctl pane send --pane 7 'npm test'\n  roostctl pane send --pane 7 --key ctrl_c"
	cmd.Flags().BoolVar(&noSubmit, "no-submit", false, "type the text as it is, with no Enter")
	cmd.Flags().StringVar(&key, "key", "", "enter, tab, escape, backspace, up, down, left, right, or ctrl_ and a letter")
	return cmd
}
