package work

import (
	"context"
	"errors"
	"fmt"

	"roost/internal/workflow/format"
	"roost/internal/workflow/model"
	"roost/internal/workflow/runs"
)

// Ask is one call to a model.
type Ask struct {
	Model     format.Model   `json:"model"`
	System    string         `json:"system,omitempty"`
	Prompt    string         `json:"prompt"`
	Schema    *format.Schema `json:"output_schema,omitempty"`
	Choices   []string       `json:"choices,omitempty"`
	MaxTokens int            `json:"max_tokens,omitempty"`
}

func (s *Site) ask(ctx context.Context, job *Job, observer Observer) Outcome {
	backend, err := s.Backend(job.Backend)
	if err != nil {
		return Outcome{Pause: &runs.Pause{
			Kind: runs.NoBackend, Transitions: []string{runs.Retry, runs.Fail},
			Prompt: fmt.Sprintf("This run's model calls are billed as %s, which is not possible here (%v). Retry from a shell where it is.", job.Backend, err),
		}}
	}
	a := job.Ask
	reply, err := backend.Ask(ctx, model.Request{
		Model: a.Model, System: a.System, Prompt: a.Prompt, Schema: a.Schema, Choices: a.Choices, MaxTokens: a.MaxTokens, OnText: observer.Text,
	})
	outcome := Result(reply.Output)
	if err != nil {
		refusal, ok := errors.AsType[*model.Error](err)
		outcome = Failure(err)
		outcome.Transient = ok && refusal.Retryable()
	} else if reply.Choice != "" {
		outcome.Transition = reply.Choice
	}
	if used := reply.Usage; used.InputTokens+used.OutputTokens > 0 {
		outcome.Cost = bill(job.Backend, used.USD, used.InputTokens, used.OutputTokens)
		outcome.Cost.Unpriced = !used.Priced
		if !used.Priced && job.CappedInUSD {
			outcome.Error, outcome.Transient = Unpriced(used.Model).Error(), false
		}
	}
	return outcome
}

// Unpriced refuses a model to a run with a cap in dollars.
func Unpriced(name string) error {
	return fmt.Errorf("the model %s has no known price, so a cap in dollars cannot be kept; add it to prices.conf, or cap tokens instead", name)
}

func bill(billing model.Billing, usd float64, input, output int64) runs.Cost {
	cost := runs.Cost{TotalUSD: usd, BillingMode: string(billing), InputTokens: input, OutputTokens: output}
	if billing == model.Metered {
		cost.MeteredUSD = usd
	} else {
		cost.SubscriptionUSD = usd
	}
	return cost
}
