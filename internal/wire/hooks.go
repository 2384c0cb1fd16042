package wire

import (
	"encoding/json"
	"errors"
)

// AgentSetHooks has the window answer agent-hooks, and make the agents' files match.
var AgentSetHooks = Op[SetHooksParams, SetHooksResult]{"agent.set_hooks"}

type SetHooksParams struct {
	Agents HookChoice `json:"agents"`
}

// HookChoice is a list of agents' names, or "off" when it has none.
type HookChoice []string

func (c HookChoice) MarshalJSON() ([]byte, error) {
	if len(c) == 0 {
		return []byte(`"off"`), nil
	}
	return json.Marshal([]string(c))
}

// UnmarshalJSON leaves the choice nil for "off", and empty for an empty array.
func (c *HookChoice) UnmarshalJSON(data []byte) error {
	if string(data) == `"off"` {
		*c = nil
	} else if json.Unmarshal(data, (*[]string)(c)) != nil || *c == nil {
		return errors.New(`agents: expected an array of names, or "off"`)
	}
	return nil
}

type SetHooksResult struct {
	ConfigPath string      `json:"config_path"`
	Local      HookOutcome `json:"local"`
	Hosts      []HostHooks `json:"hosts"`
}

// HostHooks has a host's outcome, or the reason that it could not be asked.
type HostHooks struct {
	Host   string       `json:"host"`
	Result *HookOutcome `json:"result,omitempty"`
	Error  string       `json:"error,omitempty"`
}

// HookOutcome says what became of each agent's files.
type HookOutcome struct {
	Wired     []string      `json:"wired"`
	Refreshed []string      `json:"refreshed"`
	Current   []string      `json:"current"`
	Removed   []string      `json:"removed"`
	Skipped   []HookSkip    `json:"skipped"`
	Warnings  []HookWarning `json:"warnings"`
	Errors    []HookError   `json:"errors"`
}

type HookSkip struct {
	Agent  string `json:"agent"`
	Reason string `json:"reason"`
}

type HookWarning struct {
	Agent   string `json:"agent"`
	Warning string `json:"warning"`
}

type HookError struct {
	Agent string `json:"agent"`
	Error string `json:"error"`
}
