package format

import (
	"fmt"
	"strings"
)

// Suggest names the candidate that a mistyped word most resembles, or else lists them.
func Suggest(word, plural string, candidates []string) string {
	const listed = 16
	switch best := nearest(word, candidates); {
	case best != "":
		return fmt.Sprintf("did you mean %q?", best)
	case len(candidates) == 0:
		return "there are no " + plural
	case len(candidates) > listed:
		return fmt.Sprintf("the %s are %s and %d more", plural, strings.Join(candidates[:listed], ", "), len(candidates)-listed)
	}
	return fmt.Sprintf("the %s are %s", plural, strings.Join(candidates, ", "))
}

// nearest is the candidate that was probably meant, or empty.
func nearest(word string, candidates []string) (best string) {
	word = strings.ToLower(word)
	least := min(min(len(word), 12)/3+2, len(word))
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		if d := distance(word, lower, least); d < least {
			best, least = candidate, d
		} else if best == "" && len(word) >= 3 && strings.HasPrefix(lower, word) {
			best = candidate
		}
	}
	return best
}

// distance counts the edits between two words, a swap of neighbours as one. It
// does not trouble to count far past a limit.
func distance(a, b string, limit int) int {
	if len(a)-len(b) > limit || len(b)-len(a) > limit || len(a) > 100 {
		return limit + 1
	}
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range len(b) {
			change := last[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, row[j]+1, last[j+1]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
