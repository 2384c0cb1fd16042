package vt

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Position is a cell, on the screen or in the scrollback.
type Position struct {
	Line int64
	Col  int
}

// Compare orders positions as they are read.
func (p Position) Compare(q Position) int { return cmp.Or(cmp.Compare(p.Line, q.Line), p.Col-q.Col) }

// Span is the cells from Start to End, both included.
type Span struct{ Start, End Position }

// textEnd is where a row's text stops. Spaces count if the line goes on.
func (r *Row) textEnd() int {
	if r.Flags&Wrapped != 0 {
		return r.Len()
	}
	return r.TextLen()
}

// Text returns what a span says: wrapped rows are joined, and lines lose their
// trailing spaces.
func (t *Terminal) Text(span Span) string {
	var text []byte
	for line, row := range t.Lines(span.Start.Line, span.End.Line+1) {
		from, to := 0, row.textEnd()
		if line == span.Start.Line {
			if from = max(0, span.Start.Col); row.Cell(from).Width() == 0 {
				from--
			}
		}
		if line == span.End.Line {
			to = min(to-1, span.End.Col) + 1
		}
		text = row.AppendText(text, from, to)
		if line < span.End.Line && row.Flags&Wrapped == 0 {
			text = append(text, '\n')
		}
	}
	return string(text)
}

// CharacterAt is the cell at a position, or both cells of a wide character.
func (t *Terminal) CharacterAt(at Position) Span {
	span := Span{at, at}
	for _, row := range t.Lines(at.Line, at.Line+1) {
		switch row.Cell(at.Col).Width() {
		case 0:
			span.Start.Col--
		case 2:
			span.End.Col++
		}
	}
	return span
}

// character is a cell with text, as words and links are found among them.
type character struct {
	Span
	text, link string
}

// maxLineRows is how far each way a line is followed for a word or a link.
const maxLineRows = 200

// characters returns those of the whole line that a row is part of.
func (t *Terminal) characters(line int64) (chars []character) {
	first := max(line-maxLineRows, t.Picture().First)
	for number, row := range t.Lines(first, line) {
		if row.Flags&Wrapped == 0 {
			first = number + 1
		}
	}
	for number, row := range t.Lines(first, line+maxLineRows) {
		for x := range row.textEnd() {
			if c := row.Cell(x); c.Width() > 0 {
				span := Span{Position{number, x}, Position{number, x + c.Width() - 1}}
				chars = append(chars, character{span, string(row.AppendCell(nil, c)), row.Extra(c).Link})
			}
		}
		if row.Flags&Wrapped == 0 {
			break
		}
	}
	return chars
}

func indexAt(chars []character, at Position) int {
	return slices.IndexFunc(chars, func(c character) bool { return c.Start.Compare(at) <= 0 && at.Compare(c.End) <= 0 })
}

// run returns the span of the characters around i that are like it.
func run(chars []character, i int, alike func(a, b character) bool) Span {
	first, last := i, i
	for first > 0 && alike(chars[first-1], chars[i]) {
		first--
	}
	for last < len(chars)-1 && alike(chars[last+1], chars[i]) {
		last++
	}
	return Span{chars[first].Start, chars[last].End}
}

// LineAt returns the whole line, with the rows that it wraps onto.
func (t *Terminal) LineAt(at Position) Span {
	chars := t.characters(at.Line)
	if len(chars) == 0 {
		return Span{Position{Line: at.Line}, Position{Line: at.Line}}
	}
	return Span{chars[0].Start, chars[len(chars)-1].End}
}

type wordClass int

const (
	space wordClass = iota
	letter
	punctuation
)

func (c character) class(wordChars string) wordClass {
	switch char, _ := utf8.DecodeRuneInString(c.text); {
	case unicode.IsSpace(char):
		return space
	case unicode.IsLetter(char) || unicode.IsDigit(char) || strings.ContainsRune(wordChars, char):
		return letter
	}
	return punctuation
}

func sameWord(wordChars string) func(a, b character) bool {
	return func(a, b character) bool { return a.class(wordChars) == b.class(wordChars) }
}

// WordAt returns the run of letters, spaces or punctuation at a position.
// The characters of wordChars count as letters.
func (t *Terminal) WordAt(at Position, wordChars string) Span {
	chars := t.characters(at.Line)
	if i := indexAt(chars, at); i >= 0 {
		return run(chars, i, sameWord(wordChars))
	}
	return Span{at, at}
}

// NextWord returns the nearest word that starts after a position, or before it.
func (t *Terminal) NextWord(from Position, backward bool, wordChars string) (Span, bool) {
	p, step := t.Picture(), int64(1)
	if backward {
		step = -1
	}
	for line := from.Line; line >= max(p.First, from.Line-MaxRows) && line < min(p.Top+int64(p.Rows), from.Line+MaxRows); line += step {
		chars, found := t.characters(line), -1
		for i, c := range chars {
			starts := c.class(wordChars) != space && (i == 0 || !sameWord(wordChars)(chars[i-1], c))
			if order := c.Start.Compare(from); starts && (backward && order < 0 || !backward && order > 0 && found < 0) {
				found = i
			}
		}
		if found >= 0 {
			return run(chars, found, sameWord(wordChars)), true
		} else if len(chars) > 0 && backward { // past the other rows of a wrapped line
			line = min(line, chars[0].Start.Line)
		} else if len(chars) > 0 {
			line = max(line, chars[len(chars)-1].End.Line)
		}
	}
	return Span{}, false
}

var urlPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)\\b(?:(?:https?|ftp|file)://|mailto:)[\\pL\\pN/[][^\\s<>\"'`│，。、（）“”]*")
})

// URLs returns the ranges of the addresses in text, less the punctuation of the
// sentence that they stand in.
func URLs(text string) [][]int {
	found := urlPattern().FindAllStringIndex(text, -1)
	for _, at := range found {
		at[1] = at[0] + len(trimURL(text[at[0]:at[1]]))
	}
	return found
}

func trimURL(url string) string {
	const openers, closers = "([{", ")]}"
	var unmatched [len(closers)]int
	for i := range unmatched {
		unmatched[i] = strings.Count(url, closers[i:i+1]) - strings.Count(url, openers[i:i+1])
	}
	for ; ; url = url[:len(url)-1] {
		last := url[len(url)-1:]
		if i := strings.Index(closers, last); i >= 0 && unmatched[i] > 0 {
			unmatched[i]--
		} else if !strings.Contains(".,;:!?", last) {
			return url
		}
	}
}

// LinkAt returns the OSC 8 link, or else the address written out, at a position.
func (t *Terminal) LinkAt(at Position) (span Span, url string) {
	chars := t.characters(at.Line)
	i := indexAt(chars, at)
	if i < 0 {
		return span, ""
	}
	if _, url, _ := strings.Cut(chars[i].link, ";"); url != "" {
		return run(chars, i, func(a, b character) bool { return a.link == b.link }), url
	}
	var text strings.Builder
	offsets := make([]int, len(chars))
	for j, c := range chars {
		offsets[j] = text.Len()
		text.WriteString(c.text)
	}
	for _, found := range URLs(text.String()) {
		if found[0] <= offsets[i] && offsets[i] < found[1] {
			first, _ := slices.BinarySearch(offsets, found[0])
			end, _ := slices.BinarySearch(offsets, found[1])
			return Span{chars[first].Start, chars[end-1].End}, text.String()[found[0]:found[1]]
		}
	}
	return span, ""
}

// Prompt returns the nearest line after or before another on which the shell began a prompt.
func (t *Terminal) Prompt(from int64, backward bool) (line int64, found bool) {
	p := t.Picture()
	start, end := from+1, p.Top+int64(p.Rows)
	if backward {
		start, end = p.First, from
	}
	for number, row := range t.Lines(start, end) {
		if row.Flags&PromptStart != 0 {
			line, found = number, true
			if !backward {
				break
			}
		}
	}
	return line, found
}
