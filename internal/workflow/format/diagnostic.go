package format

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/clipperhouse/displaywidth"
)

// Diagnostic is one fault in a file. Lines and columns count characters from 1.
type Diagnostic struct {
	File       string `json:"file"`
	Line       int    `json:"line"`
	Column     int    `json:"column"`
	Message    string `json:"message"`
	Suggestion string `json:"suggestion"`
	// Source is the line, with a long one cut down to the fault, and Caret the fault's column in it.
	Source string `json:"source"`
	Caret  int    `json:"caret"`
}

// String lays the fault out as a compiler would.
func (d Diagnostic) String() string {
	before := []rune(d.Source)
	before = before[:max(0, min(d.Caret-1, len(before)))]
	gutter := strings.Repeat(" ", len(fmt.Sprint(d.Line)))
	return fmt.Sprintf("%s:%d:%d: %s\n %d | %s\n %s | %s^\n %s = %s", printable(d.File), d.Line, d.Column, d.Message,
		d.Line, d.Source, gutter, strings.Repeat(" ", displaywidth.String(string(before))), gutter, d.Suggestion)
}

// Diagnostics are all the faults of a workflow and its children.
type Diagnostics []Diagnostic

func (all Diagnostics) Error() string {
	texts := make([]string, len(all))
	for i, d := range all {
		texts[i] = d.String()
	}
	return strings.Join(texts, "\n\n")
}

// excerpt is the part of a line around a column, and that column's place in it.
func excerpt(line []rune, column int) (string, int) {
	const reach = 100
	at := min(column-1, len(line))
	start, end := max(0, at-reach), min(len(line), at+reach)
	return printable(string(line[start:end])), at - start + 1
}

// printable keeps a file's control characters out of the reader's terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
