package known

import (
	"slices"
	"strings"
	"unicode"

	"roost/internal/agent"
)

// maxArgumentBytes is a little under what Linux lets one argument have.
const maxArgumentBytes = 100 << 10

// Launchable lists the agents that Roost can start with a prompt.
func Launchable() []string {
	return []string{agent.SourceClaude, agent.SourceCodex, agent.SourceOpenCode}
}

// LaunchCommand is the command line that starts an agent on its first prompt.
// One that is too long for that comes back as toPaste.
func LaunchCommand(source, model string, args []string, prompt string) (argv []string, toPaste string) {
	argv = []string{source}
	if source == agent.SourceCodex && !slices.Contains(args, "--no-daemon") {
		argv = append(argv, "--no-daemon")
	}
	if strings.HasPrefix(model, "-") {
		argv = append(argv, "--model="+model)
	} else if model != "" {
		argv = append(argv, "--model", model)
	}
	argv, prompt = append(argv, args...), asText(prompt)
	switch {
	case prompt == "":
		return argv, ""
	case len(prompt) > maxArgumentBytes:
		return argv, prompt
	case source == agent.SourceOpenCode:
		return append(argv, "--prompt="+prompt), ""
	}
	return append(argv, "--", prompt), ""
}

// asText keeps an agent from taking a prompt for a command of its own, or of a shell.
func asText(prompt string) string {
	prompt = strings.ReplaceAll(prompt, "\x00", "")
	// A paste drops control characters, and the agents drop white space.
	bare := strings.TrimFunc(prompt, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\ufeff' })
	lastWord := prompt[strings.LastIndexAny(prompt, " \n")+1:]
	switch {
	case bare == "":
		return ""
	case bare[0] == '/' || bare[0] == '!' || among("exit quit :q :q! :wq :wq!", bare):
		return asText("Task: " + prompt)
	case strings.Trim(prompt, "abcdefghijklmnopqrstuvwxyz-") == "": // even after "--", Claude Code runs a subcommand of that name
		return prompt + " "
	case strings.Contains(lastWord, "@"): // else opencode waits in its menu of files
		return prompt + " "
	}
	return prompt
}
