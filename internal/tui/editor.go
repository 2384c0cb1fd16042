package tui

import (
	"image"
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/clipperhouse/displaywidth"
)

// Editor is text of one or more lines that is being typed.
type Editor struct {
	text []rune
	at   int
}

// NewEditor has its caret at the end of text.
func NewEditor(text string) *Editor {
	e := &Editor{}
	e.Insert(text)
	return e
}

func (e *Editor) String() string { return string(e.text) }

// Insert types text, less its control characters.
func (e *Editor) Insert(text string) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", "    ").Replace(text)
	added := slices.DeleteFunc([]rune(text), func(r rune) bool { return unicode.IsControl(r) && r != '\n' })
	e.text, e.at = slices.Insert(e.text, e.at, added...), e.at+len(added)
}

func (e *Editor) remove(from, to int) { e.text, e.at = slices.Delete(e.text, from, to), from }

// seek goes from the caret in a direction for as long as passes holds.
func (e *Editor) seek(at, step int, passes func(rune) bool) int {
	for next := at + min(0, step); next >= 0 && next < len(e.text) && passes(e.text[next]); next += step {
		at += step
	}
	return at
}

func (e *Editor) lineEdge(at, step int) int {
	return e.seek(at, step, func(r rune) bool { return r != '\n' })
}

func (e *Editor) wordEdge(step int) int {
	return e.seek(e.seek(e.at, step, unicode.IsSpace), step, func(r rune) bool { return !unicode.IsSpace(r) })
}

// Key edits, with the keys of a shell and three for a new line.
func (e *Editor) Key(key tea.KeyPressMsg) {
	start, end := e.lineEdge(e.at, -1), e.lineEdge(e.at, 1)
	switch key.String() {
	case "shift+enter", "alt+enter", "ctrl+j":
		e.Insert("\n")
	case "left", "ctrl+b":
		e.at = max(0, e.at-1)
	case "right", "ctrl+f":
		e.at = min(len(e.text), e.at+1)
	case "alt+left", "ctrl+left", "alt+b":
		e.at = e.wordEdge(-1)
	case "alt+right", "ctrl+right", "alt+f":
		e.at = e.wordEdge(1)
	case "up":
		e.at = max(0, min(start-1, e.lineEdge(start-1, -1)+e.at-start))
	case "down":
		e.at = min(len(e.text), e.lineEdge(end+1, 1), end+1+e.at-start)
	case "home", "ctrl+a":
		e.at = start
	case "end", "ctrl+e":
		e.at = end
	case "backspace", "shift+backspace", "ctrl+h":
		e.remove(max(0, e.at-1), e.at)
	case "delete", "ctrl+d":
		e.remove(e.at, min(len(e.text), e.at+1))
	case "ctrl+u":
		e.remove(start, e.at)
	case "ctrl+k":
		e.remove(e.at, end)
	case "ctrl+w", "alt+backspace", "ctrl+backspace":
		e.remove(e.wordEdge(-1), e.at)
	default:
		e.Insert(key.Text)
	}
}

// Rows draws at most height rows, around the caret.
func (e *Editor) Rows(width, height int) (rows []Line, caret image.Point) {
	for start := 0; start <= len(e.text); {
		end, next := e.rowEnd(start, max(2, width))
		if e.at >= start && e.at < next {
			caret = image.Pt(Line{Normal.Text(string(e.text[start:e.at]))}.Width(), len(rows))
		}
		rows, start = append(rows, Line{Normal.Text(string(e.text[start:end]))}), next
	}
	first := max(0, caret.Y+1-max(1, height))
	return rows[first:min(len(rows), first+max(1, height))], caret.Sub(image.Pt(0, first))
}

// rowEnd breaks after a space if it can, and says where the next row starts.
func (e *Editor) rowEnd(start, width int) (end, next int) {
	afterSpace := 0
	for end = start; end < len(e.text) && e.text[end] != '\n'; end++ {
		if width -= displaywidth.Rune(e.text[end]); width < 0 {
			if afterSpace > 0 {
				end = afterSpace
			}
			return end, end
		}
		if e.text[end] == ' ' {
			afterSpace = end + 1
		}
	}
	return end, end + 1
}
