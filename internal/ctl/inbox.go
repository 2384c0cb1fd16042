package ctl

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) inbox() *cobra.Command {
	var params wire.InboxParams
	cmd := a.verb("inbox", "List every agent and question, those that need you first", func(*cobra.Command, []string) error {
		return perform(a, wire.InboxList, params, func(out *plain, inbox wire.Inbox) {
			for _, ask := range inbox.Asks {
				describeAsk(out, ask)
			}
			for _, item := range inbox.Items {
				describeItem(out, item)
			}
		})
	})
	cmd.Flags().Var(count(&params.Preview), "preview", "show this many lines of the end of each screen")
	return cmd
}

func describeAsk(out *plain, ask wire.Ask) {
	out.line("! ask %s [%s] %s: %s", ask.ID, ask.Kind, ask.Source, ask.Title)
	for line := range strings.Lines(ask.Body) {
		out.line("    %s", strings.TrimSuffix(line, "\n"))
	}
	out.line("    choices: %s", strings.Join(ask.Choices, " | "))
}

func describeItem(out *plain, item wire.InboxItem) {
	heading := item.Label
	if said := cmp.Or(item.Message, item.Tool); said != nil {
		heading += ": " + strings.Join(strings.Fields(*said), " ")
	}
	out.line("%s tab %s [%s] %s", cmp.Or(marked(item.Attention, "!"), " "), item.TabID, item.State, heading)
	if item.Dialog != nil {
		for _, line := range item.Dialog.Text {
			out.line("    %s", line)
		}
		for i, option := range item.Dialog.Options {
			out.line("    %d. %s", i+1, option)
		}
	}
	if item.State == wire.InboxNeedsInput {
		out.line("    updated_at: %s", strconv.FormatFloat(item.UpdatedAt, 'f', -1, 64))
	}
	for _, line := range item.Preview {
		out.line("    │ %s", line)
	}
}

func (a *app) jump() *cobra.Command {
	cmd := a.verb("jump", "Go to the next agent that needs you, and print its tab's id", func(cmd *cobra.Command, _ []string) error {
		tab, _, err := flagTab(cmd, tabFlag)
		if err != nil {
			return err
		}
		return perform(a, wire.AgentJump, wire.JumpParams{TabID: tab}, func(out *plain, to wire.TabParams) { out.line("%s", to.TabID) })
	})
	cmd.Flags().String(tabFlag, "", "go to the agent in the tab with this `id` instead")
	return cmd
}
