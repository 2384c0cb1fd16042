package work

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestASecretIsHiddenHoweverItsStreamIsCut(t *testing.T) {
	site := NewSite([]string{"A_TOKEN=0101-0101", "B_KEY=xx0101-0101yy", "HOME=/home/somebody", "DB_PASSWORD=postgres"})
	pieces := []string{"0101-0101", "xx0101-0101yy", "0101", "-", "xx", " ", "/home/somebody", "postgres"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), "")
		var shown strings.Builder
		h := hider{secrets: site.secrets, pass: func(text string) { shown.WriteString(text) }}
		for rest := text; rest != ""; {
			cut := rapid.IntRange(1, len(rest)).Draw(t, "cut")
			_, _ = h.Write([]byte(rest[:cut]))
			rest = rest[cut:]
		}
		if h.flush(); shown.String() != site.Hide(text) || site.Exposed(shown.String()) != "" {
			t.Fatalf("%q shows as %q", text, &shown)
		}
		for _, plain := range pieces[6:] {
			if strings.Count(shown.String(), plain) != strings.Count(text, plain) {
				t.Fatalf("%s was hidden in %q", plain, &shown)
			}
		}
	})
}
