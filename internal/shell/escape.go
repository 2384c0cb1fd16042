package shell

import (
	"strings"
	"unicode/utf8"
)

// Escape makes one word of text that has no control characters, for sh, bash,
// zsh and fish alike. It uses backslashes, as terminals do for a dropped file,
// which is the form in which agents recognise a path.
func Escape(text string) string {
	var word strings.Builder
	for _, r := range text {
		plain := r >= utf8.RuneSelf || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		if !plain && !strings.ContainsRune("/._-+,:@", r) {
			word.WriteByte('\\')
		}
		word.WriteRune(r)
	}
	return word.String()
}
