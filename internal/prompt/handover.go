package prompt

import (
	"fmt"
	"strings"
)

// maxHandOver is how many characters of a long text are kept: its end, where errors usually are.
const maxHandOver = 60_000

// SelectionHeading introduces text that was selected in dir, which may be unknown.
func SelectionHeading(dir string) string { return "From my terminal" + within(dir) }

// OutputHeading introduces a command's output. The exit code is nil while it runs.
func OutputHeading(command string, exitCode *int, dir string) string {
	line, _, _ := strings.Cut(command, "\n")
	heading := "Output of `" + line + "`"
	if command == "" {
		heading = "Output of the last command"
	}
	if exitCode == nil {
		heading += " (still running)"
	} else if *exitCode != 0 {
		heading += fmt.Sprintf(" (exit code %d)", *exitCode)
	}
	return heading + within(dir)
}

func within(dir string) string {
	if dir == "" {
		return ""
	}
	return " in " + dir
}

// Fenced sets a body below its heading, in a fence that nothing in it can close.
func Fenced(heading, body string) string {
	heading, body = heading+":", strings.TrimRight(body, "\n")
	if characters := []rune(body); len(characters) > maxHandOver {
		body, heading = string(characters[len(characters)-maxHandOver:]), heading+" (end only, it was longer)"
		if _, whole, found := strings.Cut(body, "\n"); found {
			body = whole
		}
	}
	longest := 2
	for run := range strings.FieldsFuncSeq(body, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1) + "\n"
	return heading + "\n" + fence + body + "\n" + fence
}
