// Package tui has what the full-screen programs that run in a tab share: styled
// lines, a scrolling list, a text editor and a row of hints.
package tui

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/clipperhouse/displaywidth"
)

// Style is how text looks. A nil colour is the terminal's own.
type Style struct {
	Fg, Bg      color.Color
	Bold, Faint bool
}

// Span is text in one style. It is safe to print, as only [Style.Text] makes one.
type Span struct {
	text  string
	style Style
}

// Text returns text in this style, as [Plain] shows it.
func (s Style) Text(text string) Span { return Span{Plain(text), s} }

// Textf is Text with a format.
func (s Style) Textf(format string, args ...any) Span { return s.Text(fmt.Sprintf(format, args...)) }

const tabWidth = 4

// Plain spells out all that would command a terminal or reorder text, instead of being text.
func Plain(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var plain strings.Builder
	column := 0
	for _, r := range text {
		column++
		switch {
		case r == '\t':
			plain.WriteString(strings.Repeat(" ", tabWidth-(column-1)%tabWidth))
			column = 0
		case r < ' ' || r == 0x7f:
			plain.WriteString("^" + string(r^0x40))
		case unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&plain, "<U+%04X>", r)
		default:
			plain.WriteRune(r)
		}
	}
	return plain.String()
}

// Line is one row of the screen.
type Line []Span

// Gap is n spaces.
func Gap(n int) Span { return Span{text: strings.Repeat(" ", max(0, n))} }

// Width is in columns.
func (l Line) Width() (width int) {
	for _, span := range l {
		width += displaywidth.String(span.text)
	}
	return width
}

// split returns the first columns of the line, and the rest.
func (l Line) split(columns int) (head, rest Line) {
	for i, span := range l {
		at := 0
		for clusters := displaywidth.StringGraphemes(span.text); clusters.Next(); at += len(clusters.Value()) {
			if columns -= clusters.Width(); columns < 0 {
				return append(l[:i:i], Span{span.text[:at], span.style}), append(Line{{span.text[at:], span.style}}, l[i+1:]...)
			}
		}
	}
	return l[:len(l):len(l)], nil
}

// Fit makes the line exactly that wide, with spaces or with an ellipsis.
func (l Line) Fit(width int) Line {
	head, rest := l.split(max(0, width))
	if rest != nil && width > 0 {
		head, rest = l.split(width - 1)
		head = append(head, Span{"…", rest[0].style})
	}
	return append(head, Gap(width-head.Width()))
}

// Fold breaks the line into rows, each after a space if there is one near its end.
func (l Line) Fold(width int) (rows []Line) {
	for width = max(2, width); ; {
		head, rest := l.split(width)
		if rest == nil {
			return append(rows, head)
		}
		if word := head.lastWordWidth(); word < width/3 {
			head, rest = l.split(head.Width() - word)
		}
		rows, l = append(rows, head), rest
	}
}

func (l Line) lastWordWidth() (width int) {
	for _, span := range slices.Backward(l) {
		space := strings.LastIndexByte(span.text, ' ')
		width += displaywidth.String(span.text[space+1:])
		if space >= 0 {
			break
		}
	}
	return width
}

// Apart puts two lines at the two ends of a row. The left one gives way.
func Apart(left, right Line, width int) Line {
	return append(left.Fit(width-right.Width()), right...).Fit(width)
}

// Over puts a mark in the place of the line's first column, on the same background.
func (l Line) Over(mark Span) Line {
	head, rest := l.split(1)
	if len(head) > 0 {
		mark.style.Bg = head[0].style.Bg
	}
	return append(Line{mark}, rest...)
}

// On gives a background to all of the line that has none.
func (l Line) On(background color.Color) Line {
	filled := make(Line, len(l))
	for i, span := range l {
		filled[i] = span
		if span.style.Bg == nil {
			filled[i].style.Bg = background
		}
	}
	return filled
}

// Wrap breaks text at its newlines, and between words.
func (s Style) Wrap(text string, width int) (rows []Line) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		for row := range strings.SplitSeq(ansi.Wrap(Plain(strings.TrimSuffix(paragraph, "\r")), max(2, width), ""), "\n") {
			rows = append(rows, Line{{row, s}})
		}
	}
	return rows
}

// Tail keeps the end of a path that is too wide.
func Tail(path string, width int) string {
	path = Plain(path)
	if excess := displaywidth.String(path) - width; excess > 0 {
		return ansi.TruncateLeft(path, excess+1, "…")
	}
	return path
}

func (l Line) writeTo(out *strings.Builder) {
	for _, span := range l {
		var sgr ansi.Style
		if span.style.Bold {
			sgr = sgr.Bold()
		}
		if span.style.Faint {
			sgr = sgr.Faint()
		}
		if span.style.Fg != nil {
			sgr = sgr.ForegroundColor(span.style.Fg)
		}
		if span.style.Bg != nil {
			sgr = sgr.BackgroundColor(span.style.Bg)
		}
		out.WriteString(sgr.Styled(span.text))
	}
}
