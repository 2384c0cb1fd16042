package model

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"roost/internal/price"
	"roost/internal/workflow/format"
)

// plainSystem takes the place of Claude Code's own prompt, which is long and about coding.
const plainSystem = "Do what the message asks, and reply with the result alone."

const maxLine = 64 << 20

// cli is claude -p, cut down to a bare model: no tools, hooks, memory or files.
type cli struct {
	program string
	env     []string
	prices  *price.Table
}

func (*cli) Billing() Billing { return Subscription }

func (c *cli) send(ctx context.Context, request Request, schema map[string]any) (string, Usage, *Error) {
	usage := Usage{Model: c.prices.Resolve(string(request.Model)), Priced: true}
	system, err := os.CreateTemp("", "roscoe-system-*") // it may be too long for an argument
	if err == nil {
		defer os.Remove(system.Name()) //nolint:errcheck // nothing more can be done
		_, err = system.WriteString(cmp.Or(request.System, plainSystem))
		err = errors.Join(err, system.Close())
	}
	if err != nil {
		return "", usage, failed(Unavailable, "cannot run claude: %v", err)
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := c.command(ctx, request, schema, system.Name())
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", usage, failed(Unavailable, "cannot run claude: %v", err)
	}
	result, streamed, stopped := follow(stdout, request.OnText)
	if result == nil {
		cancel()
	}
	if err := cmd.Wait(); result == nil {
		return "", usageOf(c.prices, usage.Model, streamed), failed(Unavailable, "claude -p ended without a result (%v): %s", err, strings.TrimSpace(stderr.String()))
	}
	text, bad := result.text(schema != nil)
	return text, result.usage(usage, c.prices), cmp.Or(stopped, bad)
}

func (c *cli) command(ctx context.Context, request Request, schema map[string]any, systemFile string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.program, "-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages",
		"--model", c.prices.Resolve(string(request.Model)), "--system-prompt-file", systemFile, "--no-session-persistence",
		"--tools", "", "--strict-mcp-config", "--disable-slash-commands", "--settings", `{"disableAllHooks":true}`)
	if schema != nil {
		cmd.Args = append(cmd.Args, "--json-schema", format.Display(schema))
	}
	// Without attachments, an @path in the prompt stays text and reads no file.
	cmd.Env = append(slices.Clip(c.env), "CLAUDE_CODE_SAFE_MODE=1", "CLAUDE_CODE_DISABLE_ATTACHMENTS=1")
	if request.MaxTokens > 0 {
		cmd.Env = append(cmd.Env, fmt.Sprint("CLAUDE_CODE_MAX_OUTPUT_TOKENS=", request.MaxTokens))
	}
	// --tools would swallow a prompt given as an argument.
	prompt := request.Prompt
	if strings.HasPrefix(strings.TrimSpace(prompt), "/") {
		prompt = "The message follows.\n\n" + prompt // or it is taken for a command
	}
	cmd.Dir, cmd.Stdin = "/", strings.NewReader(prompt)
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// cliLine is a line of stream-json: an event of the API, or the result.
type cliLine struct {
	Type  string
	Event struct {
		Message struct{ Usage anthropic.Usage }
		Delta   struct {
			Thinking    string
			Text        string
			PartialJSON string `json:"partial_json"`
			StopReason  string `json:"stop_reason"`
		}
	}
	IsError    bool `json:"is_error"`
	Result     string
	Errors     []string
	Status     int             `json:"api_error_status"`
	Structured json.RawMessage `json:"structured_output"`
	USD        float64         `json:"total_cost_usd"`
	ModelUsage map[string]struct {
		InputTokens, OutputTokens, CacheReadInputTokens, CacheCreationInputTokens int64
		CostBasis                                                                 string
	}
}

// follow reads up to the result. It notes a reply that stopped early, because
// claude then asks for the rest and gives only that last piece as its result.
// What has streamed is all that is known of the cost if no result comes.
func follow(stdout io.Reader, onText func(string)) (result *cliLine, streamed price.Usage, stopped *Error) {
	written := 0
	lines := bufio.NewScanner(stdout)
	for lines.Buffer(nil, maxLine); lines.Scan(); {
		var line cliLine
		if json.Unmarshal(lines.Bytes(), &line) != nil {
			continue // a warning, or a kind of line that is not needed here
		}
		delta := line.Event.Delta
		streamed.Add(tokensOf(line.Event.Message.Usage))
		written += len(delta.Text) + len(delta.PartialJSON) + len(delta.Thinking)
		if line.Type == "result" {
			result = &line
		} else if delta.StopReason != "" {
			stopped = cmp.Or(stopped, stopError(delta.StopReason))
		} else if piece := delta.Text + delta.PartialJSON; piece != "" {
			onText(piece)
		}
	}
	return result, brokenOff(streamed, written), stopped
}

// text trusts neither the exit status nor the subtype: both can say success after a failure.
func (r *cliLine) text(structured bool) (string, *Error) {
	message := strings.TrimSpace(r.Result + " " + strings.Join(r.Errors, "; "))
	switch {
	case r.IsError && r.Status != 0:
		return "", statusError(r.Status, message)
	case r.IsError && strings.HasPrefix(message, "API Error"):
		return "", failed(Unavailable, "claude -p failed: %s", message)
	case r.IsError:
		return "", failed(Rejected, "claude -p failed: %s", message)
	case structured && len(r.Structured) == 0:
		return "", failed(Malformed, "the model gave no reply that fits its schema: %.200q", r.Result)
	case structured:
		return string(r.Structured), nil
	}
	return r.Result, nil
}

// usage adds up every request that claude made. For a model that it does not
// know it guesses a price, which only the user's own table may replace.
func (r *cliLine) usage(u Usage, prices *price.Table) Usage {
	var tokens price.Usage
	guessed := false
	for _, m := range r.ModelUsage {
		tokens.Add(price.Usage{Input: m.InputTokens, Output: m.OutputTokens, CacheRead: m.CacheReadInputTokens, CacheWrite5m: m.CacheCreationInputTokens})
		guessed = guessed || m.CostBasis == "unknown"
	}
	u.InputTokens, u.OutputTokens, u.USD = tokens.Prompt(), tokens.Output, r.USD
	if guessed {
		u.USD, u.Priced = prices.Cost(u.Model, tokens)
	}
	return u
}
