// Package hooks puts Roost's hooks into the agents' own settings, and takes
// them out again. It plans an agent's edits in full before it writes any.
package hooks

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// Version counts changes to what is installed.
const Version = 3

// Agent is an agent whose settings Roost can edit.
type Agent struct {
	Name, Title string
	// Dir exists once the agent is installed.
	Dir string
	// Files are the ones that get Roost's entries.
	Files  []string
	Events []string
	form   form
}

// form is a way to keep hooks. Its methods only plan, and note in the record
// what taking the hooks out will need to know.
type form interface {
	wire(Agent, *record, *plan) error
	unwire(Agent, *record, *plan) error
}

func agentsOf(home, configHome string) []Agent {
	const (
		common = "SessionStart UserPromptSubmit PreToolUse PostToolUse Stop SessionEnd "
		claude = common + "PostToolUseFailure PermissionDenied Notification StopFailure "
		cursor = "sessionStart beforeSubmitPrompt preToolUse postToolUse postToolUseFailure afterAgentResponse stop sessionEnd"
	)
	agent := func(name, title, variable, dir string, f form, events string, files ...string) Agent {
		dir, _ = filepath.Abs(cmp.Or(os.Getenv(variable), dir))
		for i, file := range files {
			files[i] = filepath.Join(dir, file)
		}
		return Agent{name, title, dir, files, strings.Fields(events), f}
	}
	return []Agent{
		agent("claude", "Claude Code", "CLAUDE_CONFIG_DIR", home+"/.claude", merged{}, claude+"PermissionRequest", "settings.json"),
		agent("codex", "Codex", "CODEX_HOME", home+"/.codex", codex{}, common+"PermissionRequest Interrupt", "hooks.json", "config.toml"),
		agent("grok", "Grok", "GROK_HOME", home+"/.grok", ownFile{}, claude+"StopCancelled", "hooks/roost.json"),
		agent("cursor", "Cursor", "CURSOR_CONFIG_DIR", home+"/.cursor", merged{flat: true}, cursor, "hooks.json"),
		agent("opencode", "OpenCode", "OPENCODE_CONFIG_DIR", configHome+"/opencode", plugin{}, "", "plugins/roost-agent-state.js"),
	}
}

// Present reports whether the agent is installed.
func (a Agent) Present() bool {
	info, err := os.Stat(a.Dir)
	return err == nil && info.IsDir()
}

// Command is what the agent runs on every event. It prints a whole JSON object
// and succeeds whatever happens, since anything else may be read as a denial.
// Grok refuses a command that names a variable without a default.
func (a Agent) Command() string {
	return `sh -c 'if [ -n "${ROOST_AGENT_HOOK:-}" ] && reply=$("${ROOST_AGENT_HOOK:-}" agent-hook ` + a.Name + ` 2>/dev/null); ` +
		`then :; else reply=; cat >/dev/null; fi; [ -n "${reply:-}" ] || reply={}; printf "%s\n" "${reply:-}"; exit 0'`
}

// resembles reports whether a command is Roost's, or one that was made from it.
func (a Agent) resembles(command string) bool {
	return strings.Contains(command, "ROOST_AGENT_HOOK") && strings.Contains(command, "agent-hook "+a.Name)
}
