package ctl

import (
	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) respond() *cobra.Command {
	var (
		toAgent   wire.RespondParams
		toAsk     wire.AskAnswerParams
		updatedAt float64
	)
	cmd := a.verb("respond [approve|deny|CHOICE]", "Answer an agent or a question in the inbox", func(cmd *cobra.Command, args []string) (err error) {
		flags := cmd.Flags()
		if flags.Changed("ask") {
			if toAsk.Choice = flags.Arg(0); toAsk.Choice == "" {
				return badArguments(cmd, "give one of the question's choices; `roostctl inbox` shows them")
			}
			return perform(a, wire.AskAnswer, toAsk, nil)
		}
		if toAgent.TabID, _, err = flagTab(cmd, tabFlag); err != nil {
			return err
		}
		toAgent.Response, toAgent.UpdatedAt = wire.Verdict(flags.Arg(0)), when(flags.Changed("updated-at"), updatedAt)
		isVerdict, byFlag := toAgent.Response == wire.Approve || toAgent.Response == wire.Deny, toAgent.Option > 0 || flags.Changed("text")
		if isVerdict == byFlag || len(args) > 0 && !isVerdict {
			return badArguments(cmd, "give one answer: approve, deny, --option (from 1) or --text")
		}
		return perform(a, wire.AgentRespond, toAgent, nil)
	})
	cmd.Args, cmd.ValidArgs = cobra.MaximumNArgs(1), []string{string(wire.Approve), string(wire.Deny)}
	cmd.Example = "  roostctl respond --tab 5 approve\n  roostctl respond --tab 5 --option 2\n" +
		"  roostctl respond --tab 5 --text 'Run the tests too.'\n  roostctl respond --ask 9 allow"
	flags := cmd.Flags()
	flags.String(tabFlag, "", "the `id` of the agent's tab")
	flags.Var(count(&toAgent.Option), "option", "pick this option of the agent's dialog, counted from 1")
	flags.StringVar(&toAgent.Text, "text", "", "send a prompt to an agent that has no dialog open")
	flags.Float64Var(&updatedAt, "updated-at", 0, "refuse if the agent has asked something new since the inbox showed this `time`")
	flags.Var(idValue(&toAsk.ID), "ask", "the question or approval card")
	flags.StringVar(&toAsk.Note, "note", "", "a remark to go with the choice")
	requireOneOf(cmd, tabFlag, "ask")
	cmd.MarkFlagsMutuallyExclusive("ask", "option", "text")
	cmd.MarkFlagsMutuallyExclusive("ask", "updated-at")
	cmd.MarkFlagsMutuallyExclusive(tabFlag, "note")
	return cmd
}
