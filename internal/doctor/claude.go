package doctor

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"roost/internal/hooks"
	"roost/internal/wire"
)

func (x *exam) claude() Section {
	s := x.statuses[slices.IndexFunc(x.statuses, func(s hooks.Status) bool { return s.Name == "claude" })]
	return section("claude", "Claude Code", "process", "claude.observed",
		check("claude.binary", "Program", claudeBinary(s)),
		check("claude.settings", "Settings", claudeSettings(s)),
		check("claude.hook_events", "Hook events", ifHooked(s, hookEvents)),
		check("claude.hook_command", "Hook command", ifHooked(s, hookCommand)),
		check("claude.observed", "Seen on this tab", x.ofTab(func(tab *wire.Tab) finding {
			if !ownedBy(tab, s.Name) {
				return Skipped.because("Claude Code does not own tab %s just now", tab.ID)
			}
			return OK.because("Claude Code owns tab %s", tab.ID)
		})))
}

func claudeBinary(s hooks.Status) finding {
	path, err := exec.LookPath("claude")
	if err != nil && s.Present {
		return Warn.because("%s exists, but claude is not on PATH", s.Agent.Dir)
	} else if err != nil {
		return Skipped.because("not installed")
	}
	line, err := firstLine(path, "--version")
	if err != nil {
		return Warn.because("%s --version: %v", path, err)
	}
	return OK.because("%s", line)
}

func claudeSettings(s hooks.Status) finding {
	if s.Skipped != nil {
		return Fail.because("%s", *s.Skipped)
	} else if _, err := os.Stat(s.Files[0]); err != nil {
		return Skipped.because("there is no %s", s.Files[0])
	}
	return OK.because("%s parses", s.Files[0])
}

func ifHooked(s hooks.Status, look func(hooks.Status) finding) finding {
	if !s.EntriesOnDisk && len(s.Findings.Modified) == 0 {
		return Skipped.because("no hook of Roost's was found in %s", s.Files[0])
	}
	return look(s)
}

func hookEvents(s hooks.Status) finding {
	if missing := s.Findings.Missing; len(missing) > 0 {
		return Fail.because("no hook for %s; %s", strings.Join(missing, ", "), reinstall(s))
	}
	return OK.because("all %d events registered", len(s.Agent.Events))
}

func hookCommand(s hooks.Status) finding {
	if modified := s.Findings.Modified; len(modified) > 0 {
		return Warn.because("the command for %s is not the one that Roost writes", strings.Join(modified, ", "))
	}
	return OK.because("%d hooks have the current command", s.Findings.Entries)
}

// legacySettings looks for an early release's settings file, and for the alias that passed it.
func (x *exam) legacySettings() finding {
	var found []string
	file := x.installer.LegacyFile()
	if _, err := os.Lstat(file); err == nil {
		found = append(found, file)
	}
	for _, name := range []string{".bashrc", ".bash_profile", ".bash_aliases", ".profile", ".zshrc", ".config/fish/config.fish"} {
		path := filepath.Join(x.Paths.Home, name)
		text, _ := os.ReadFile(path) // most are absent
		if slices.ContainsFunc(strings.Split(string(text), "\n"), func(line string) bool {
			return strings.HasPrefix(strings.TrimSpace(line), "alias") && strings.Contains(line, "roost/"+filepath.Base(file))
		}) {
			found = append(found, "the alias in "+path)
		}
	}
	if len(found) > 0 {
		return Warn.because("remove %s, or each event arrives twice", strings.Join(found, " and "))
	}
	return OK.because("no leftover %s or shell alias", filepath.Base(file))
}
