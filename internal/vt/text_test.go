package vt_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/vt"
)

func showing(cols int, text string) *vt.Terminal {
	term := vt.New(cols, 3, vt.Options{Scrollback: 10_000})
	term.Write([]byte(strings.ReplaceAll(text, "\n", "\r\n")))
	return term
}

// drawProse prints random lines, which wrap and scroll, and perhaps rewraps them.
func drawProse(t *rapid.T) (*vt.Terminal, string) {
	pieces := rapid.SampledFrom([]string{"a", "b", "A", "É", "Ａ", "漢", "e\u0301", "👍🏽", " a", "  b", "\n"})
	text := strings.Join(rapid.SliceOfN(pieces, 0, 80).Draw(t, "text"), "") + "."
	term := showing(rapid.IntRange(2, 12).Draw(t, "cols"), text)
	if rapid.Bool().Draw(t, "resized") {
		term.Resize(rapid.IntRange(2, 12).Draw(t, "new cols"), 3)
	}
	return term, text
}

func TestTextGivesBackWhatWasPrinted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		term, text := drawProse(t)
		p := term.Picture()
		equal(t, "text", strings.TrimRight(term.Text(vt.Span{End: vt.Position{Line: p.Top + 2, Col: p.Cols}}), "\n"), text)
	})
}

func TestFindVisitsEveryMatchInTurn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		term, text := drawProse(t)
		query, backward := rapid.SampledFrom([]string{"a", "A", "ab", "a a", "é", "ａ", "a漢", "漢漢", "👍🏽b"}).Draw(t, "query"), rapid.Bool().Draw(t, "backward")
		fold := func(text string) string {
			if query == strings.ToLower(query) {
				return strings.ToLower(text)
			}
			return text
		}
		count, at := strings.Count(fold(text), query), vt.Position{Line: -1}
		equal(t, "count", term.Find(vt.NewQuery(query), at, backward).Count, count)
		for i := range 2 * count {
			m, want := term.Find(vt.NewQuery(query), at, backward), i%count+1
			if backward {
				want = count - i%count
			}
			equal(t, "index", m.Index, want)
			equal(t, "text", fold(term.Text(m.Span)), query)
			at = m.Start
		}
	})
}

func TestWordAtIsTheSameFromEachOfItsCells(t *testing.T) {
	term := showing(5, "ab ~/漢字.go:1,,  e\u0301x")
	var words []string
	for i := range 25 {
		at := vt.Position{Line: int64(i / 5), Col: i % 5}
		if word := term.Text(term.WordAt(at, "~/.:")); word != "" && (words == nil || words[len(words)-1] != word) {
			words = append(words, word)
		}
	}
	sameLines(t, words, []string{"ab", " ", "~/漢字.go:1", ",,", "  ", "e\u0301x"})
}

func TestNextWordCrossesBlankAndWrappedLines(t *testing.T) {
	term := showing(4, "one\n\n"+strings.Repeat("x", 30)+" two")
	at, words := vt.Position{}, ""
	for _, backward := range []bool{false, false, false, true, true, true} {
		if span, found := term.NextWord(at, backward, ""); found {
			at, words = span.Start, words+term.Text(span)[:1]
		}
	}
	equal(t, "initials", words, "xtxo")
}

func TestLinkAtLeavesOutTheSentence(t *testing.T) {
	for text, want := range map[string]string{
		"at https://a.test/x.":                     "https://a.test/x",
		"(HTTP://a.test/f_(x)), and":               "HTTP://a.test/f_(x)",
		"[](https://a.test/?q=[1])":                "https://a.test/?q=[1]",
		"<https://[::1]:80/>":                      "https://[::1]:80/",
		"见 https://a.test/漢。下":                     "https://a.test/漢",
		"file:///a" + strings.Repeat(")", 500):     "file:///a",
		"mailto:a@b.test!":                         "mailto:a@b.test",
		"mailto:... or https://.":                  "",
		"nothttps://a.test":                        "",
		"\x1b]8;;https://b.test\ahttps://a.test\a": "https://b.test",
	} {
		term := showing(7, text)
		span, url := term.LinkAt(vt.Position{Col: 5})
		if equal(t, text, url, want); url != "" && !strings.Contains(text, "\x1b") {
			equal(t, "the span in "+text, term.Text(span), want)
		}
	}
}
