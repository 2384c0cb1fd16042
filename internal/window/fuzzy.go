package window

import (
	"strings"
	"unicode/utf8"
)

// fuzzyScore rates how well lower-case text holds the characters of a query in
// order, and is false if it does not. The query in one piece scores best, then
// characters that start words or follow each other.
func fuzzyScore(text, query string) (score int, ok bool) {
	startsWord := func(at int) bool { return at == 0 || strings.IndexByte(" -_/:.", text[at-1]) >= 0 }
	if at := strings.Index(text, query); at >= 0 {
		score = 1000 - min(at, 100)
		if startsWord(at) {
			score += 200
		}
		return score, true
	}
	next := 0
	for _, char := range query {
		if char == ' ' {
			continue
		}
		gap := strings.IndexRune(text[next:], char)
		switch {
		case gap < 0:
			return 0, false
		case startsWord(next + gap):
			score += 10
		case gap == 0:
			score += 6
		default:
			score -= min(gap, 5)
		}
		next += gap + utf8.RuneLen(char)
	}
	return min(score, 800), true
}
