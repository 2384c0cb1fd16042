package transcript

import (
	"slices"

	"roost/internal/price"
)

// Bill is what a conversation has cost.
type Bill struct {
	Main, Subagents, Total price.Sum
	// Exact says that the total is Claude Code's own figure, to which the parts are scaled.
	Exact bool
	Turns map[*Turn]price.Sum
	// Models are in the order of their first use.
	Models []string
}

// Bill prices what has been read.
func (c *Conversation) Bill(prices *price.Table) Bill {
	b := c.estimate(prices, 1)
	// After a kill, a resumed agent's figure lacks what its last process spent.
	if own := c.own; own.known && !own.guessed && (own.tokens == 0 || own.tokens >= b.Total.Total()) {
		if b.Total.USD > 0 && len(b.Total.Unpriced) == 0 {
			b = c.estimate(prices, own.usd/b.Total.USD)
		}
		b.Exact, b.Total = true, price.Sum{Usage: b.Total.Usage, USD: own.usd}
	}
	return b
}

func (c *Conversation) estimate(prices *price.Table, scale float64) Bill {
	b := Bill{Turns: map[*Turn]price.Sum{}, Models: []string{}}
	for _, q := range c.requests {
		if !slices.Contains(b.Models, q.model) {
			b.Models = append(b.Models, q.model)
		}
		var one price.Sum
		usd, priced := prices.Cost(q.model, q.usage)
		one.Count(q.model, q.usage, scale*usd, priced)
		b.Total.Merge(one)
		if q.turn == nil {
			b.Subagents.Merge(one)
			continue
		}
		b.Main.Merge(one)
		one.Merge(b.Turns[q.turn])
		b.Turns[q.turn] = one
	}
	return b
}
