//go:build linux

package cost_test

import (
	"math"
	"testing"

	"roost/internal/price"
	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
)

func TestAliasesMeanAndCostWhatTheyDoInClaudeCode(t *testing.T) {
	h, prices := roosttest.NewHome(t), price.BuiltIn()
	agents.Claude(h, agents.NewModel(t))
	for _, alias := range []string{"haiku", "sonnet", "opus"} {
		used := decode[struct {
			ModelUsage map[string]struct {
				InputTokens, OutputTokens int64
				CostUSD                   float64
			}
		}](t, h.Run(roosttest.Need(t, "claude"), "-p", "hello", "--bare", "--output-format", "json", "--model", alias)).ModelUsage
		theirs := used[prices.Resolve(alias)]
		if ours, _ := prices.Cost(alias, price.Usage{Input: theirs.InputTokens, Output: theirs.OutputTokens}); ours == 0 || math.Abs(ours-theirs.CostUSD) > 1e-12 {
			t.Errorf("%s is %s and costs %v; Claude Code has %+v", alias, prices.Resolve(alias), ours, used)
		}
	}
}
