package model

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"roost/internal/price"
	"roost/internal/workflow/format"
)

const (
	defaultMaxTokens = 32_000
	// silence is how long the API may send nothing before a call is given up.
	silence = 10 * time.Minute
)

// connections are shared by all runs, and kept for as many calls as a wide map makes at once.
var connections = sync.OnceValue(func() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	return &http.Client{Transport: transport}
})

// api is the Anthropic API. The SDK repeats a request that meets a rate limit or an outage.
type api struct {
	client anthropic.Client
	prices *price.Table
}

func newAPI(key, baseURL string, prices *price.Table) *api {
	options := []option.RequestOption{option.WithoutEnvironmentDefaults(), option.WithHTTPClient(connections()), option.WithAPIKey(key)}
	if baseURL != "" {
		options = append(options, option.WithBaseURL(baseURL))
	}
	return &api{anthropic.NewClient(options...), prices}
}

func (*api) Billing() Billing { return Metered }

func (a *api) send(ctx context.Context, request Request, schema map[string]any) (string, Usage, *Error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(silence, cancel)
	defer watchdog.Stop()

	params := a.params(request, schema)
	stream := a.client.Messages.NewStreaming(ctx, params)
	defer stream.Close()
	var text strings.Builder
	var message anthropic.Message
	var thought int
	for stream.Next() {
		watchdog.Reset(silence)
		switch event := stream.Current(); event.Type {
		case "message_start", "message_delta":
			_ = message.Accumulate(event) // only content blocks can fail, and it copies their text for each piece
		case "content_block_delta":
			text.WriteString(event.Delta.Text)
			thought += len(event.Delta.Thinking)
			request.OnText(event.Delta.Text)
		}
	}
	tokens := tokensOf(message.Usage)
	if message.StopReason == "" {
		tokens = brokenOff(tokens, text.Len()+thought)
	}
	usage := usageOf(a.prices, params.Model, tokens)
	if err := stream.Err(); err != nil {
		return "", usage, streamError(err)
	}
	return text.String(), usage, stopError(string(message.StopReason))
}

func (a *api) params(request Request, schema map[string]any) anthropic.MessageNewParams {
	params := anthropic.MessageNewParams{
		Model:     a.prices.Resolve(string(request.Model)),
		MaxTokens: int64(cmp.Or(request.MaxTokens, defaultMaxTokens)),
		Messages:  []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(request.Prompt))},
	}
	if enforceable(schema) {
		// This moves the keywords that the API refuses, such as minimum, into descriptions.
		params.OutputConfig.Format.Schema, _ = anthropic.BetaJSONSchemaOutputFormat(schema).Schema.(map[string]any)
	}
	if schema != nil && params.OutputConfig.Format.Schema == nil {
		request.System += "\n\nReply with nothing but JSON that fits this JSON Schema:\n" + format.Display(schema)
	}
	if system := strings.TrimSpace(request.System); system != "" {
		params.System = []anthropic.TextBlockParam{{Text: system}}
	}
	return params
}

func streamError(err error) *Error {
	if refusal, ok := errors.AsType[*anthropic.Error](err); ok && refusal.StatusCode >= http.StatusBadRequest {
		return statusError(refusal.StatusCode, refusal.Message)
	} else if request, ok := errors.AsType[*url.Error](err); ok {
		return failed(Unavailable, "the model cannot be reached: %v", request.Err) // the URL may hold a password
	}
	return failed(Unavailable, "the reply broke off: %v", err)
}
