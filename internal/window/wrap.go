package window

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/clipperhouse/displaywidth"
)

// wrap breaks text into lines of at most width columns, after a space where it
// can. Nothing is dropped: the lines add up to the text, newlines included.
func wrap(text string, width int) (lines []string) {
	start, end, used := 0, 0, 0
	gap, usedAtGap := 0, 0 // just after the last space
	for g := displaywidth.StringGraphemes(text); g.Next(); {
		if used+g.Width() > width && gap > start {
			lines, start, used = append(lines, text[start:gap]), gap, used-usedAtGap
		}
		if used+g.Width() > width && end > start {
			lines, start, used = append(lines, text[start:end]), end, 0
		}
		end, used = end+len(g.Value()), used+g.Width()
		switch text[end-1] {
		case '\n':
			lines, start, used = append(lines, text[start:end]), end, 0
		case ' ':
			gap, usedAtGap = end, used
		}
	}
	return append(lines, text[start:])
}

// spellOut writes the characters that have no shape as escapes, so that text
// which a person is to allow hides nothing.
func spellOut(text string) string {
	var out strings.Builder
	for _, char := range text {
		if char == '\n' || unicode.IsGraphic(char) {
			out.WriteRune(char)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(char), "'"))
		}
	}
	return out.String()
}

// gist runs the words of text together, as far as a line could show them.
func gist(text string) string {
	const enough = 4096
	return strings.Join(strings.Fields(text[:min(len(text), enough)]), " ")
}
