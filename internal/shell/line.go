package shell

import "strings"

// Line is the command line that a shell reads as these words, whatever is in them.
func Line(words []string) string {
	// A backslash before a newline or a tab would not survive, so those go in quotes.
	blanks := strings.NewReplacer("\\\n", "'\n'", "\\\t", "'\t'")
	spelled := make([]string, len(words))
	for i, word := range words {
		if spelled[i] = blanks.Replace(Escape(word)); word == "" {
			spelled[i] = "''"
		}
	}
	return strings.Join(spelled, " ")
}
