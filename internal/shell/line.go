package shell

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Escape makes one word of text that has no control characters, for sh, bash,
// zsh and fish alike. It uses backslashes, as terminals do for a dropped file,
// which is the form in which agents recognise a path.
func Escape(text string) string {
	var word strings.Builder
	for _, r := range []byte(text) {
		plain := r >= utf8.RuneSelf || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		if !plain && !strings.ContainsRune("/._-+,:@", rune(r)) {
			word.WriteByte('\\')
		}
		word.WriteByte(r)
	}
	return word.String()
}

// Line is the command line that a shell reads as these words, whatever is in them.
func Line(words []string) string {
	// A backslash before a newline or a tab would not survive, so those go in quotes.
	blanks := strings.NewReplacer("\\\n", "'\n'", "\\\t", "'\t'")
	spelled := make([]string, len(words))
	for i, word := range words {
		spelled[i] = blanks.Replace(Escape(word))
		if word == "" {
			spelled[i] = "''"
		}
	}
	return strings.Join(spelled, " ")
}

// ExecLine is the line with which an sh whose environment is env becomes the command.
func (c Command) ExecLine(env []string) string {
	var line strings.Builder
	for _, variable := range c.Env {
		if !slices.Contains(env, variable) {
			line.WriteString(Line([]string{"export", variable}) + "; ")
		}
	}
	words := []string{"exec", c.Path}
	if strings.HasPrefix(c.Args[0], "-") { // sh cannot give a program another name
		words = append(words, "-l")
	}
	return line.String() + Line(append(words, c.Args[1:]...))
}
