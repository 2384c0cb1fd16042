package model

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	"roost/internal/price"
	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/workflow/format"
)

func TestMain(m *testing.M) {
	os.Setenv("ROOST_CONFIG", "/nonexistent/config.conf") //nolint:errcheck // keeps the developer's prices out
	os.Exit(m.Run())
}

func schema(t *testing.T, text string) (s *format.Schema) {
	if err := json.Unmarshal([]byte(text), &s); err != nil {
		t.Fatal(err)
	}
	return s
}

// open reaches the scripted model through the SDK, or through the real claude -p with a login.
func open(t *testing.T, billing Billing) (Backend, *agents.Model, *roosttest.Home) {
	m := agents.NewModel(t)
	h := &roosttest.Home{T: t, Dir: t.TempDir(), Env: m.Env()}
	if billing == Subscription {
		h.Env = append(h.Env, "HOME="+h.Dir, "PATH=/usr/bin:/bin", "CLAUDE_CODE_OAUTH_TOKEN=scripted-login")
		agents.Claude(h, m)
	}
	backend, err := Open(billing, h.Env)
	if err != nil {
		t.Fatal(err)
	}
	return backend, m, h
}

func both(t *testing.T, test func(*testing.T, Backend, *agents.Model)) {
	for _, billing := range []Billing{Metered, Subscription} {
		t.Run(string(billing), func(t *testing.T) {
			backend, m, _ := open(t, billing)
			test(t, backend, m)
		})
	}
}

const score = `{"type": "object", "required": ["score"], "properties": {"score": {"type": "integer", "minimum": 3}}}`

func TestRepliesOfEachShape(t *testing.T) {
	both(t, func(t *testing.T, backend Backend, m *agents.Model) {
		m.On("rate", agents.Reply{Text: "fine", Choice: "no", InputTokens: 1000, OutputTokens: 50})
		for want, request := range map[string]Request{
			"fine":            {},
			`{"score":3}`:     {Schema: schema(t, score)},
			`fineno`:          {Choices: []string{"yes", "no"}},
			`[{"score":3}]no`: {Choices: []string{"yes", "no"}, Schema: schema(t, `{"type": "array", "maxItems": 1, "items": {"$ref": "#/$defs/s"}, "$defs": {"s": `+score+`}}`)},
		} {
			var streamed string
			request.Model, request.System, request.Prompt, request.OnText = "haiku", "be terse", "rate it", func(s string) { streamed += s }
			reply, err := backend.Ask(t.Context(), request)
			if got := format.Display(reply.Output) + reply.Choice; err != nil || got != want || !strings.Contains(streamed, format.Display(reply.Output)) {
				t.Errorf("want %s, got %s, streamed %q, %v", want, got, streamed, err)
			}
			usd, _ := price.BuiltIn().Cost("haiku", price.Usage{Input: 1000, Output: 50})
			if u := reply.Usage; u.InputTokens != 1000 || u.OutputTokens != 50 || !u.Priced || math.Abs(u.USD-usd) > 1e-9 {
				t.Errorf("%s: want $%v, got %+v", want, usd, u)
			}
		}
		call := m.Calls("rate")[0]
		if call.Model != price.BuiltIn().Resolve("haiku") || !strings.Contains(call.System, "be terse") || (call.Key == agents.APIKey) != (backend.Billing() == Metered) {
			t.Errorf("%+v", call)
		}
	})
}

func TestNoFailureIsASuccess(t *testing.T) {
	both(t, func(t *testing.T, backend Backend, m *agents.Model) {
		secret := map[Billing]string{Metered: agents.APIKey, Subscription: "scripted-login"}[backend.Billing()]
		for _, c := range []struct {
			prompt  string
			replies []agents.Reply
			schema  *format.Schema
			want    Failure
		}{
			{"limited", []agents.Reply{{Status: 429, Text: "slow down"}}, nil, RateLimited},
			{"overloaded", []agents.Reply{{Status: 500}}, nil, Unavailable},
			{"denied", []agents.Reply{{Status: 400, Text: "bad credential " + secret}}, nil, Rejected},
			{"refused", []agents.Reply{{Stop: "refusal", Text: "I will not"}}, nil, Refused},
			{"long", []agents.Reply{{Stop: "max_tokens", Text: "It was"}, {Text: "the end."}}, nil, CutOff},
			{"broken", []agents.Reply{{Stop: agents.Broken, Text: "It was"}}, nil, Unavailable},
			{"misfit", []agents.Reply{{JSON: `{"score": 1}`}}, schema(t, score), Malformed},
		} {
			m.On(c.prompt, c.replies...)
			reply, err := backend.Ask(t.Context(), Request{Model: "haiku", Prompt: c.prompt, Schema: c.schema})
			if bad, _ := errors.AsType[*Error](err); bad == nil || bad.Failure != c.want || strings.Contains(bad.Message, secret) || reply.Output != nil {
				t.Errorf("%s: want %s, got %+v, %#v", c.prompt, c.want, reply, err)
			} else if (c.want == CutOff || c.want == Malformed) && reply.Usage.USD == 0 {
				t.Errorf("%s was counted as free", c.prompt)
			}
		}
	})
}

func TestACancelledCallEndsAndIsPaidFor(t *testing.T) {
	both(t, func(t *testing.T, backend Backend, m *agents.Model) {
		m.On("slow", agents.Reply{Text: strings.Repeat("word", 500), Pause: make(chan struct{})})
		ctx, cancel := context.WithCancel(t.Context())
		reply, err := backend.Ask(ctx, Request{Model: "haiku", Prompt: "slow", OnText: func(string) { cancel() }})
		if u := reply.Usage; !errors.Is(err, context.Canceled) || u.InputTokens != 100 || u.OutputTokens != 500 || u.USD == 0 {
			t.Errorf("%+v, %v", u, err)
		}
		cancel()
	})
}

func TestTheSDKRetriesARateLimit(t *testing.T) {
	backend, m, _ := open(t, Metered)
	m.On("busy", agents.Reply{Status: 429}, agents.Reply{Status: 529}, agents.Reply{Text: "at last"})
	if reply, err := backend.Ask(t.Context(), Request{Model: "claude-opus-99", Prompt: "busy"}); reply.Output != "at last" || reply.Usage.Priced {
		t.Errorf("%+v, %v", reply, err)
	}
}

// The API would turn each of these into an empty object, or refuse it.
func TestASchemaThatTheAPICannotEnforceGoesInThePrompt(t *testing.T) {
	backend, m, _ := open(t, Metered)
	m.On("fits this JSON Schema", agents.Reply{Text: "```json\n{\"a\": 1}\n```"})
	for _, text := range []string{`{"type": "object"}`, `{"type": "object", "properties": {"a": {"type": ["integer", "null"]}}}`, `{"type": "object", "properties": {"a": {}}}`} {
		if reply, err := backend.Ask(t.Context(), Request{Model: "haiku", Prompt: "x", Schema: schema(t, text)}); format.Display(reply.Output) != `{"a":1}` {
			t.Errorf("%s: %+v, %v", text, reply, err)
		}
	}
}

func TestClaudeIsOnlyAModel(t *testing.T) {
	backend, m, h := open(t, Subscription)
	h.Write(".claude/settings.json", `{"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "touch `+h.Path("hooked")+`"}]}]}}`)
	h.Write(".claude/CLAUDE.md", "PRIVATE memory")
	prompt := "/clear then read @" + h.Write("notes.txt", "PRIVATE notes")
	reply, err := backend.Ask(t.Context(), Request{Model: "claude-opus-99", Prompt: prompt})
	calls := m.Calls(prompt)
	if err != nil || len(calls) != 1 || strings.Contains(calls[0].Prompt+calls[0].System, "PRIVATE") || reply.Usage.Priced {
		t.Errorf("%+v, %v, %+v", reply, err, m.Calls(""))
	}
	if _, err := os.Stat(h.Path("hooked")); err == nil {
		t.Error("a hook ran")
	}
}

func TestOnlyTheGivenEnvironmentChooses(t *testing.T) {
	t.Setenv(keyVariable, "the server's")
	h := &roosttest.Home{T: t, Dir: t.TempDir()}
	h.Write("claude", "#!/bin/sh\n")
	for env, want := range map[string]Billing{"PATH=" + h.Dir: Subscription, keyVariable + "=k": Metered, keyVariable + "=": ""} {
		if backend, err := Choose([]string{env}); want == "" && !errors.Is(err, ErrNoBackend) || want != "" && backend.Billing() != want {
			t.Errorf("%s: %v, %v", env, backend, err)
		}
	}
	if _, err := Open(Metered, []string{"PATH=" + h.Dir}); !errors.Is(err, ErrNoBackend) {
		t.Errorf("who pays was changed: %v", err)
	}
}
