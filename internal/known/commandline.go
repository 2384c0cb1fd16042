package known

import (
	"path/filepath"
	"slices"
	"strings"
)

const (
	// prefixes run their first argument that is not a flag.
	prefixes = "exec command env time nohup then do sh bash zsh fish npx bunx"
	// runners run an argument that follows words of their own.
	runners = "timeout nice npm pnpm yarn direnv mise asdf nix devbox dotenv op $ROOST_AGENT_HOOK"
)

// Launches returns the source of the first agent that a line of shell would
// start, or "". It is a guess: nothing is expanded, and quotes count for nothing.
func (c Catalog) Launches(line string) string {
	for command := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(";&|(){}\n", r) }) {
		underRunner := false
		for word := range strings.FieldsSeq(command) {
			if strings.Contains(word, "=") || word[0] == '-' {
				continue
			}
			name := filepath.Base(strings.Trim(word, `'"`))
			if i := slices.IndexFunc(c, func(a *Agent) bool { return slices.Contains(a.processes, name) }); i >= 0 {
				return c[i].Source
			}
			if underRunner = underRunner || among(runners, name); !underRunner && !among(prefixes, name) {
				break
			}
		}
	}
	return ""
}
