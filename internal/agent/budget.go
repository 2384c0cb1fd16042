package agent

import (
	"slices"
	"strings"
)

// DetailOverBudget is the owner's detail while its budget holds it.
const DetailOverBudget = "over_budget"

// Amount is money and tokens. As a limit, either may be 0 for none.
type Amount struct {
	USD    float64 `json:"usd,omitempty"`
	Tokens int64   `json:"tokens,omitempty"`
}

// Budget limits what the agents in a tab spend.
type Budget struct {
	Allowance Amount `json:"allowance"`
	// Forgiven had been spent when a person last let the agent go on.
	Forgiven Amount `json:"forgiven,omitzero"`
	// Transcripts are those of the conversations that count, so that /clear saves nothing.
	Transcripts []string  `json:"transcripts,omitempty"`
	Crossed     Overspent `json:"crossed,omitzero"`
	// Stands is where the agent really is, while the tab shows that it waits.
	Stands Lifecycle `json:"stands,omitempty"`
}

type (
	// Allowance replaces the tab's budget. The zero one clears it.
	Allowance Amount
	// Overspent is the finding that the budget has been crossed, or cannot be kept.
	Overspent struct {
		Spent   Amount `json:"spent"`
		Message string `json:"message"`
	}
	// Renewal is a person's word that the agent may spend as much again.
	Renewal struct{}
)

func (Allowance) sign() {}
func (Overspent) sign() {}
func (Renewal) sign()   {}

// Limited reports whether there is a budget.
func (b *Budget) Limited() bool { return b.Allowance != Amount{} }

// Over reports whether it has been crossed.
func (b *Budget) Over() bool { return b.Crossed.Message != "" }

// Overrunning reports whether the agent is in a turn that the budget does not allow.
func (b *Budget) Overrunning() bool { return b.Stands == Working || b.Stands == Waiting }

// Limit is the most that may have been spent in all.
func (b *Budget) Limit() (limit Amount) {
	if b.Allowance.USD > 0 {
		limit.USD = b.Forgiven.USD + b.Allowance.USD
	}
	if b.Allowance.Tokens > 0 {
		limit.Tokens = b.Forgiven.Tokens + b.Allowance.Tokens
	}
	return limit
}

// unhold lets a sign see the agent as it really is, and reports whether it was held.
func (r *Record) unhold() bool {
	stands := r.Budget.Stands
	r.Budget.Stands = ""
	if stands == "" || r.Lifecycle != Waiting || r.agentSource() == "" {
		return false
	}
	r.Lifecycle = stands
	r.editOwner(func(owner *Owner) { owner.Detail = string(stands) })
	return true
}

// keepBudget applies a sign to the budget. An agent that is over it waits for a
// person, whatever the agent says of itself.
func (r *Record) keepBudget(sign Sign, out Outcome, wasHeld bool) Outcome {
	b := &r.Budget
	switch s := sign.(type) {
	case Hook:
		if out.Accepted && s.Action != Release && strings.HasSuffix(s.Transcript, "/"+s.SessionID+".jsonl") && s.SessionID != "" {
			r.Transcript = s.Transcript
		}
	case Allowance:
		*b = (Budget{Allowance: Amount(s), Transcripts: b.Transcripts})
		if !b.Limited() {
			b.Transcripts = nil
		}
	case Overspent:
		b.Crossed = s
	case Renewal:
		b.Forgiven, b.Crossed = b.Crossed.Spent, Overspent{}
	}
	current := r.ownedBy(SourceClaude) && strings.HasSuffix(r.Transcript, "/"+r.Owner.SessionID+".jsonl")
	if b.Limited() && current && !slices.Contains(b.Transcripts, r.Transcript) {
		b.Transcripts = append(slices.Clip(b.Transcripts), r.Transcript)
	}
	if !b.Over() || r.agentSource() == "" || r.Shell == ShellAtPrompt {
		if wasHeld && out.Attention == "" {
			out.Attention = AttentionClear
		}
		return out
	}
	b.Stands, r.Lifecycle = r.Lifecycle, Waiting
	r.editOwner(func(owner *Owner) { owner.Detail = DetailOverBudget })
	if wasHeld {
		return Outcome{Accepted: out.Accepted}
	}
	return Outcome{out.Accepted, AttentionSet, DisplayName(r.Owner.Source), b.Crossed.Message}
}
