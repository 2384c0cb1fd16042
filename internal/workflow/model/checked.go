package model

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
)

// transport carries a question to a model and brings its raw reply back.
type transport interface {
	Billing() Billing
	send(ctx context.Context, request Request, schema map[string]any) (string, Usage, *Error)
}

// checked is what both back ends share: no reply passes unless it fits, and no error holds a key.
type checked struct {
	transport
	secrets *strings.Replacer
}

func (c checked) Ask(ctx context.Context, request Request) (reply Reply, _ error) {
	if strings.TrimSpace(request.Prompt) == "" {
		return Reply{Usage: Usage{Priced: true}}, failed(Rejected, "the prompt is empty")
	}
	if request.OnText == nil {
		request.OnText = func(string) {}
	}
	shape := shapeOf(request)
	text, usage, bad := c.send(ctx, request, shape.schema)
	if bad == nil {
		reply, bad = shape.read(text)
	}
	reply.Usage = usage
	switch {
	case bad == nil:
		return reply, nil
	case ctx.Err() != nil:
		return reply, ctx.Err()
	}
	return reply, failed(bad.Failure, "%.2000s", c.secrets.Replace(bad.Message))
}

func failed(failure Failure, format string, args ...any) *Error {
	return &Error{failure, fmt.Sprintf(format, args...)}
}

// statusError classes an answer of the API by its HTTP status.
func statusError(status int, message string) *Error {
	message = cmp.Or(message, http.StatusText(status))
	switch {
	case status == http.StatusTooManyRequests:
		return failed(RateLimited, "the model's rate limit was reached (429): %s", message)
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout, status == http.StatusConflict:
		return failed(Unavailable, "the model is unavailable (%d): %s", status, message)
	case status == http.StatusUnauthorized:
		return failed(Rejected, "the key or login was not accepted (401): %s", message)
	}
	return failed(Rejected, "the API rejected the request (%d): %s", status, message)
}

// stopError is nil if a reply has ended because it was complete.
func stopError(reason string) *Error {
	switch reason {
	case "end_turn", "stop_sequence", "tool_use":
		return nil
	case "refusal":
		return failed(Refused, "the model refused to answer")
	case "max_tokens":
		return failed(CutOff, "the reply was cut off at its token limit; raise max_tokens, or ask for less")
	case "model_context_window_exceeded":
		return failed(CutOff, "the reply was cut off, as the model's context is full; shorten the prompt")
	case "":
		return failed(Unavailable, "the connection to the model broke before the reply had ended")
	}
	return failed(CutOff, "the reply stopped early (%s)", reason)
}
