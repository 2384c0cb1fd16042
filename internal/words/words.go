// Package words counts, shortens and unquotes text.
package words

import (
	"fmt"
	"strings"
)

// Count is a number with its noun, such as "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Cut returns a copy of text with at most limit characters, of which the last is … if some are lost.
func Cut(text string, limit int) string {
	characters, last := 0, 0
	for at := range text {
		if characters++; characters > limit {
			return text[:last] + "…"
		}
		last = at
	}
	return strings.Clone(text)
}

// Head returns a copy of the whole characters in the first size bytes of text.
func Head(text string, size int) string {
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), size)], ""))
}

// Tail is Head for the last bytes.
func Tail(text string, size int) string { return Head(text[max(0, len(text)-size):], size) }

// Unquoted takes off a pair of quotes, and leaves any backslash as it is.
func Unquoted(value string) string {
	if last := len(value) - 1; last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') {
		return value[1:last]
	}
	return value
}
