package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"roost/internal/agent"
	"roost/internal/sys"
	"roost/internal/wire"
)

// shellProgram is the path of a program that may be a shell.
type shellProgram string

// family is bash, zsh or fish, or empty for a shell that Roost has no script for.
func (s shellProgram) family() string {
	name := filepath.Base(string(s))
	for _, family := range []string{"bash", "zsh", "fish"} {
		if strings.HasPrefix(name, family) {
			return family
		}
	}
	return ""
}

func parentProgram() shellProgram {
	path, err := os.Readlink(sys.ProgramOf(os.Getppid(), ""))
	if parent, _ := sys.Inspect(os.Getppid()); err != nil && len(parent.Args) > 0 {
		path = parent.Args[0]
	}
	return shellProgram(strings.TrimPrefix(path, "-"))
}

func (x *exam) shell() Section {
	parent := parentProgram()
	// An agent or a script may stand between doctor and the tab's shell.
	shell := parent
	if shell.family() == "" {
		shell = shellProgram(os.Getenv("SHELL"))
	}
	current := fact("%s (pid %d)", parent, os.Getppid())
	if parent == "" {
		current = fact("unknown")
	}
	return section("shell", "Shell integration", "process", "shell.marks_observed",
		check("shell.login", "Login shell", x.insideTab(func() finding { return executable("SHELL", Warn) })),
		observe("shell.current", "Current shell", current),
		check("shell.integration", "Integration marker", x.insideTab(integrationMarker)),
		check("shell.resources", "Integration script", x.insideTab(shell.script)),
		check("shell.marks_feature", "Marks feature", x.insideTab(marksFeature)),
		check("shell.marks_capability", "Marks capability", x.insideTab(shell.capability)),
		check("shell.marks_observed", "Marks observed", x.insideTab(x.marksObserved)))
}

func integrationMarker() finding {
	if marker := os.Getenv("ROOST_SHELL_INTEGRATION"); marker != "1" {
		return Fail.because("ROOST_SHELL_INTEGRATION is %.40q, not 1", marker)
	}
	return OK.because("ROOST_SHELL_INTEGRATION=1")
}

func (s shellProgram) script() finding {
	dir := os.Getenv("ROOST_RESOURCES_DIR")
	if dir == "" {
		return Fail.because("ROOST_RESOURCES_DIR is unset")
	} else if s.family() == "" {
		return Skipped.because("Roost has scripts for bash, zsh and fish only")
	}
	path := filepath.Join(dir, "shell-integration", "roost."+s.family())
	if _, err := os.ReadFile(path); err != nil {
		return Fail.because("%v", err)
	}
	return OK.because("%s", path)
}

func marksFeature() finding {
	if slices.Contains(strings.Split(os.Getenv("ROOST_SHELL_FEATURES"), ","), "no-marks") {
		return Skipped.because("ROOST_SHELL_FEATURES has no-marks")
	}
	return OK.because("marks are on")
}

func (s shellProgram) capability() finding {
	switch family := s.family(); {
	case s == "":
		return Skipped.because("the shell is unknown")
	case family == "":
		return Warn.because("%s does not mark its commands; bash 4.4 or later, zsh and fish do", s)
	case family != "bash":
		return OK.because("%s marks its commands", family)
	}
	var major, minor int
	line, _ := firstLine(string(s), "--version")
	number := line[max(0, strings.IndexAny(line, "0123456789")):]
	if _, err := fmt.Sscanf(number, "%d.%d", &major, &minor); err != nil {
		return Skipped.because("%s did not tell its version", s)
	} else if major < 4 || major == 4 && minor < 4 {
		return Warn.because("bash %d.%d cannot mark the start of a command; 4.4 can", major, minor)
	}
	return OK.because("bash %d.%d marks its commands", major, minor)
}

func (x *exam) marksObserved() finding {
	if feature := marksFeature(); feature.status == Skipped {
		return feature
	} else if x.selected != x.ownTab {
		return Skipped.because("the selected tab is not the one that doctor runs in")
	}
	return x.ofTab(func(tab *wire.Tab) finding {
		if tab.Shell == agent.ShellUnknown {
			return Fail.because("this tab has had no OSC 133 mark, so its shell has not loaded the integration")
		}
		return OK.because("this tab's shell marks its commands")
	})
}
