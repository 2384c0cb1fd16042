package model

import (
	"fmt"
	"slices"
	"strings"

	"roost/internal/config"
	"roost/internal/price"
	"roost/internal/shell"
)

const keyVariable = "ANTHROPIC_API_KEY"

// Choose picks the API if an environment has a key, and else claude -p.
func Choose(env []string) (Backend, error) {
	if getenv(env, keyVariable) != "" {
		return Open(Metered, env)
	}
	return Open(Subscription, env)
}

// Open gives the back end that bills in one way, or ErrNoBackend. It never falls back on the other.
func Open(billing Billing, env []string) (Backend, error) {
	paths, err := config.FindPaths()
	if err != nil {
		return nil, err
	}
	prices, err := price.Load(paths)
	if err != nil {
		return nil, err
	}
	if key := getenv(env, keyVariable); billing == Metered && key != "" {
		return checked{newAPI(key, getenv(env, "ANTHROPIC_BASE_URL"), prices), secretsOf(env)}, nil
	} else if billing != Subscription {
		return nil, ErrNoBackend
	}
	program, err := shell.LookPath("claude", getenv(env, "PATH"), "/")
	if err != nil {
		return nil, ErrNoBackend
	}
	// With a key in its environment, claude would bill that.
	keyless := slices.DeleteFunc(shell.Unmarked(env), func(entry string) bool { return strings.HasPrefix(entry, keyVariable+"=") })
	return checked{&cli{program, keyless, prices}, secretsOf(env)}, nil
}

func getenv(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// secretsOf hides an environment's credentials, which a gateway's error may quote.
func secretsOf(env []string) *strings.Replacer {
	const shortest = 4
	var pairs []string
	for _, name := range []string{keyVariable, "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"} {
		if secret := getenv(env, name); len(secret) >= shortest {
			pairs = append(pairs, secret, fmt.Sprintf("[%s]", name))
		}
	}
	return strings.NewReplacer(pairs...)
}
