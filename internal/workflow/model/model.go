// Package model asks language models, through the Anthropic API or claude -p.
package model

import (
	"context"
	"errors"

	"roost/internal/workflow/format"
)

// Billing says who pays for a back end's calls, and so names it.
type Billing string

const (
	// Metered is the API, with a key.
	Metered Billing = "metered"
	// Subscription is claude -p, with its login.
	Subscription Billing = "subscription"
)

// Backend is a way to reach models. Goroutines may share one.
type Backend interface {
	Billing() Billing
	// Ask makes one call. The reply's Usage counts also when there is an
	// error, which is the context's or an *Error.
	Ask(ctx context.Context, request Request) (Reply, error)
}

// Request is a question to a model.
type Request struct {
	// Model is an alias or an API id.
	Model  format.Model
	System string
	Prompt string
	// Schema, if any, is what the reply's Output must fit.
	Schema *format.Schema
	// Choices, if any, are the transitions from which the model picks one.
	// Without a Schema, Output is then its text: the answer, or a vote's reason.
	Choices []string
	// MaxTokens may be zero, for the default.
	MaxTokens int
	// OnText, if any, gets the reply piece by piece, as it is written.
	OnText func(string)
}

// Reply is a model's answer.
type Reply struct {
	// Output is text, or a JSON value that fits the request's schema.
	Output any
	// Choice is one of the request's Choices.
	Choice string
	Usage  Usage
}

// Usage is what a call spent.
type Usage struct {
	// Model is the API id.
	Model string
	// InputTokens include those read from the cache and written to it.
	InputTokens, OutputTokens int64
	// USD is the API's price, whoever pays. It means nothing unless Priced.
	USD    float64
	Priced bool
}

// Failure is a kind of error.
type Failure string

const (
	RateLimited Failure = "rate_limited"
	Unavailable Failure = "unavailable" // the network, an overloaded server, a broken stream
	Rejected    Failure = "rejected"    // a bad key, model or request
	Refused     Failure = "refused"     // the model declined
	CutOff      Failure = "cut_off"     // the reply reached max_tokens
	Malformed   Failure = "malformed"   // the reply is empty, or breaks its schema
)

// Error is a failed call. Its message never holds a key.
type Error struct {
	Failure Failure
	Message string
}

func (e *Error) Error() string { return e.Message }

// Retryable says whether the same call may succeed another time.
func (e *Error) Retryable() bool {
	return e.Failure == RateLimited || e.Failure == Unavailable || e.Failure == Malformed
}

// ErrNoBackend says that an environment offers no way to a model.
var ErrNoBackend = errors.New("no model can be reached: set ANTHROPIC_API_KEY, or install Claude Code and log in")
