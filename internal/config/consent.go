package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const consentKey = "agent-hooks"

// HookAgents names the agents that Roost has hooks for, in the order that lists have them.
var HookAgents = []string{"claude", "codex", "grok", "cursor", "opencode"}

// Consent is the value of agent-hooks. An answer with no agents is "off".
type Consent struct {
	Answered bool
	Agents   []string
}

// Allow makes an answer of the names that it knows, and returns the others.
func Allow(names []string) (answer Consent, unknown []string) {
	given := map[string]bool{}
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		if !given[name] && !slices.Contains(HookAgents, name) {
			unknown = append(unknown, name)
		}
		given[name] = true
	}
	return Consent{true, slices.DeleteFunc(slices.Clone(HookAgents), func(name string) bool { return !given[name] })}, unknown
}

// Allows reports whether an agent may be wired.
func (c Consent) Allows(agent string) bool { return slices.Contains(c.Agents, agent) }

// Save writes the answer to config.conf.
func (c Consent) Save(path string) error { return Set(path, consentKey, c.String()) }

func (c Consent) String() string { return cmp.Or(strings.Join(c.Agents, ", "), "off") }

func (c *Consent) parse(value string) error {
	switch value {
	case "off", "false", "no":
		*c = Consent{Answered: true}
		return nil
	case "", "auto":
		*c = Consent{}
		return nil
	}
	answer, unknown := Allow(strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' }))
	*c = (Consent{len(answer.Agents) > 0, answer.Agents})
	if len(unknown) > 0 {
		return fmt.Errorf("%.40q is not one of %s", unknown[0], strings.Join(HookAgents, ", "))
	}
	return nil
}
