package hooks

import (
	"path/filepath"
	"strings"
)

// LegacyFile is where early releases kept Claude's hooks, for a shell alias to pass on.
func (in *Installer) LegacyFile() string { return filepath.Join(in.dir, "claude-settings.json") }

// planLegacyRemoval plans to delete that file unless the user has edited it.
func (in *Installer) planLegacyRemoval(p *plan) {
	s, err := openSettings(in.LegacyFile(), false)
	if err == nil && s.holdsOnly(isLegacyCommand) {
		p.remove(s.file)
	}
}

func isLegacyCommand(command string) bool {
	program, event, found := strings.Cut(command, " claude-hook ")
	return found && filepath.Base(strings.Trim(program, `'"`)) == "roostctl" && !strings.ContainsAny(program, ";&|") && !strings.Contains(event, " ")
}
