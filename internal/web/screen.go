package web

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"roost/internal/frame"
	"roost/internal/theme"
	"roost/internal/vt"
	"roost/internal/web/api"
)

// faintShare is how much of its colour faint text keeps, in a hundred.
const faintShare = 60

// screenCopy follows a tab's frames, as a window does, and puts each in the form that a page draws.
type screenCopy struct {
	frame.Screen
	theme *vt.Palette
	drawn vt.Palette
}

func (c *screenCopy) apply(body []byte) (*api.Screen, error) {
	ack, err := c.Apply(body)
	if err != nil {
		return nil, err
	}
	palette := c.theme.With(c.Overrides)
	if c.ReverseVideo {
		palette[vt.Foreground], palette[vt.Background] = palette[vt.Background], palette[vt.Foreground]
	}
	screen := &api.Screen{
		Cols: c.Cols, Rows: c.Rows, First: c.First, Top: c.Top, ViewTop: c.ViewTop,
		Foreground: palette[vt.Foreground].String(), Background: palette[vt.Background].String(),
		Mouse: c.Mouse != vt.MouseOff, Alternate: c.Alternate, Lines: []api.Line{}, Ack: ack,
	}
	if y := c.CursorY + int(c.Top-c.ViewTop); c.CursorVisible && y < c.Rows {
		screen.Cursor = &api.Cell{X: c.CursorX, Y: y}
	}
	recoloured := *palette != c.drawn
	for y, row := range c.Lines {
		if c.Changed[y] || recoloured {
			screen.Lines = append(screen.Lines, api.Line{Y: y, Spans: spans(row, palette)})
		}
	}
	clear(c.Changed)
	c.drawn = *palette
	return screen, nil
}

// spans cuts a row where its style changes, and around each character whose
// width depends on the browser's fonts, so that nothing shifts the columns after it.
func spans(row *vt.Row, palette *vt.Palette) []api.Span {
	found := []api.Span{}
	var first, next []byte
	for end := 0; end < row.Len(); {
		start := end
		cell := row.Cell(start)
		first = row.AppendCell(first[:0], cell)
		for end = start + max(1, cell.Width()); end < row.Len() && cell.Width() == 1 && row.Cell(end).Style == cell.Style; end++ {
			next = row.AppendCell(next[:0], row.Cell(end))
			if joins := len(first) == 1 && len(next) == 1 || isRule(first) && bytes.Equal(first, next); !joins {
				break
			}
		}
		span := styled(cell.Style, palette)
		span.Cols, span.Text = end-start, string(row.AppendText(nil, start, end))
		if cell.Style.Attrs()&vt.Hidden != 0 {
			span.Text = strings.Repeat(" ", span.Cols)
		}
		found = append(found, span)
	}
	return found
}

// isRule holds for box drawing and block characters, which come in long runs.
func isRule(text []byte) bool {
	char, size := utf8.DecodeRune(text)
	return size == len(text) && char >= '─' && char <= '▟'
}

var looks = []struct {
	attr vt.Attr
	word string
}{{vt.Bold, "bold"}, {vt.Italic, "italic"}, {vt.UnderlineMask, "underline"}, {vt.Strike, "strike"}}

func styled(style vt.Style, palette *vt.Palette) (span api.Span) {
	fg, bg := palette.Resolve(style.Fg(), vt.Foreground), palette.Resolve(style.Bg(), vt.Background)
	if style.Attrs()&vt.Inverse != 0 {
		fg, bg = bg, fg
	}
	if style.Attrs()&vt.Faint != 0 {
		fg = theme.Blend(bg, fg, faintShare)
	}
	if fg != palette[vt.Foreground] {
		span.Foreground = fg.String()
	}
	if bg != palette[vt.Background] {
		span.Background = bg.String()
	}
	for _, look := range looks {
		if style.Attrs()&look.attr != 0 {
			span.Look = strings.TrimSpace(span.Look + " " + look.word)
		}
	}
	return span
}
