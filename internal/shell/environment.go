package shell

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"roost/internal/version"
)

const (
	defaultPath     = "/usr/local/bin:/usr/bin:/bin"
	defaultFeatures = "cwd,title,marks,prompt,ssh-env"
)

type environment map[string]string

func parseEnvironment(entries []string) environment {
	env := make(environment, len(entries))
	for _, entry := range entries {
		if name, value, ok := strings.Cut(entry, "="); ok {
			env[name] = value
		}
	}
	return env
}

func (e environment) list() []string {
	entries := make([]string, 0, len(e))
	for name, value := range e {
		entries = append(entries, name+"="+value)
	}
	slices.Sort(entries)
	return entries
}

func (l *Launcher) tabEnvironment(tabID string) environment {
	env := parseEnvironment(l.Environ)
	maps.Copy(env, l.Added)
	env.dropMarkers()
	maps.Copy(env, environment{
		"TERM":                    "xterm-256color",
		"COLORTERM":               "truecolor",
		"TERM_PROGRAM":            "Roost",
		"TERM_PROGRAM_VERSION":    version.Number,
		"FORCE_HYPERLINK":         "1",
		"PATH":                    cmp.Or(env["PATH"], defaultPath),
		"ROOST_SOCKET":            l.Socket,
		"ROOST_TAB_ID":            tabID,
		"ROOST_SHELL_INTEGRATION": "1",
		"ROOST_RESOURCES_DIR":     l.Resources,
	})
	if _, inherited := env["ROOST_SHELL_FEATURES"]; !inherited {
		env["ROOST_SHELL_FEATURES"] = defaultFeatures
	}
	if l.AgentHook != "" {
		env["ROOST_AGENT_HOOK"] = l.AgentHook
		if dir := filepath.Dir(l.AgentHook); !slices.Contains(filepath.SplitList(env["PATH"]), dir) {
			env["PATH"] += ":" + dir
		}
	}
	return env
}

// Unmarked is an environment without the variables that describe the agent or terminal it came from.
func Unmarked(entries []string) []string {
	env := parseEnvironment(entries)
	env.dropMarkers()
	return env.list()
}
