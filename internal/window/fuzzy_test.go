package window

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func filtered(query string, titles ...string) (kept []string) {
	f := &paletteFrame{}
	f.query.set(query)
	var rows []paletteRow
	for _, title := range titles {
		rows = append(rows, newRow("id:"+title, title, "", nil))
	}
	f.setRows(rows)
	for _, i := range f.shown {
		kept = append(kept, f.rows[i].Title)
	}
	return kept
}

func TestTheBestMatchComesFirst(t *testing.T) {
	for query, want := range map[string][]string{
		"TAB": {"Table", "New tab", "Stable", "Take a break", "Atlas bar"},
		"nt":  {"Print", "New tab", "Nest"},
		"écl": {"Éclair", "Une école"},
	} {
		worstFirst := append(slices.Clone(want), "None of ours")
		slices.Reverse(worstFirst)
		if have := filtered(query, worstFirst...); !slices.Equal(have, want) {
			t.Errorf("%q: have %q, want %q", query, have, want)
		}
	}
}

func TestTheFilterKeepsExactlyTheRowsWithTheQueryInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		title, query := rapid.StringMatching(`[abAé漢 /]{0,12}`).Draw(t, "title"), rapid.StringMatching(`[abBé漢 ]{0,4}`).Draw(t, "query")
		inOrder := regexp.MustCompile("(?i)" + strings.Join(strings.Split(strings.ReplaceAll(query, " ", ""), ""), ".*"))
		if kept := len(filtered(query, title)) == 1; kept != inOrder.MatchString(title) {
			t.Fatalf("kept: %t", kept)
		}
	})
}
