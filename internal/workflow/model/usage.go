package model

import (
	"github.com/anthropics/anthropic-sdk-go/v2"

	"roost/internal/price"
)

const bytesPerToken = 4

func tokensOf(u anthropic.Usage) price.Usage {
	hour := u.CacheCreation.Ephemeral1hInputTokens
	return price.Usage{
		Input: u.InputTokens, Output: u.OutputTokens, CacheRead: u.CacheReadInputTokens,
		CacheWrite5m: max(0, u.CacheCreationInputTokens-hour), CacheWrite1h: hour,
	}
}

// brokenOff estimates the output of a reply whose count, which comes at its end, never came.
func brokenOff(tokens price.Usage, written int) price.Usage {
	tokens.Output = max(tokens.Output, int64(written/bytesPerToken))
	return tokens
}

func usageOf(prices *price.Table, model string, tokens price.Usage) Usage {
	usd, priced := prices.Cost(model, tokens)
	return Usage{Model: model, InputTokens: tokens.Prompt(), OutputTokens: tokens.Output, USD: usd, Priced: priced || tokens.Total() == 0}
}
