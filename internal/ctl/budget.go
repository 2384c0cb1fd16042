package ctl

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"roost/internal/wire"
)

func (a *app) budget() *cobra.Command {
	var budget wire.Budget
	var none bool
	cmd := a.tabVerb("budget", "Limit what the agent in a tab may spend in all", func(cmd *cobra.Command, tab wire.ID) error {
		if budget == (wire.Budget{}) && !none {
			return badArguments(cmd, "a limit must be more than 0; --clear removes the budget")
		}
		return perform(a, wire.AgentSetBudget, wire.BudgetParams{TabID: tab, Budget: budget}, nil)
	})
	cmd.Example = "  roostctl budget --tab 5 --usd 10\n  roostctl budget --tab 5 --clear"
	cmd.Flags().Var(dollars(&budget.USD), "usd", "interrupt the agent past this cost")
	cmd.Flags().Int64Var(&budget.Tokens, "tokens", 0, "interrupt it past `n` tokens of every kind")
	cmd.Flags().BoolVar(&none, "clear", false, "remove the budget")
	cmd.MarkFlagsOneRequired("usd", "tokens", "clear")
	cmd.MarkFlagsMutuallyExclusive("usd", "clear")
	cmd.MarkFlagsMutuallyExclusive("tokens", "clear")
	return cmd
}

func dollars(into *float64) pflag.Value {
	return &value{"usd", func(text string) (err error) {
		if *into, err = strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64); err != nil || !(*into > 0) || math.IsInf(*into, 0) {
			return errors.New("expected an amount of dollars above 0, such as 2.50")
		}
		return nil
	}}
}
