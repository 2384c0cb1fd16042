package vt

import (
	"fmt"
	"strings"
)

// Tail returns the last lines of text, scrollback included, or with 0 those of the screen.
func (t *Terminal) Tail(lines int) string {
	p := t.Picture()
	if lines <= 0 {
		return strings.Join(t.ScreenTail(p.Rows), "\n")
	}
	return strings.Join(t.lastLines(lines, p.First), "\n")
}

// ScreenTail returns the last lines of text that are on the screen.
func (t *Terminal) ScreenTail(lines int) []string { return t.lastLines(lines, t.Picture().Top) }

func (t *Terminal) lastLines(lines int, first int64) []string {
	p := t.Picture()
	end := Position{p.Top + int64(p.Rows) - 1, MaxCols}
	// A line may wrap onto any number of rows, and the last rows may be blank.
	for rows := int64(lines) + 2; ; rows *= 4 {
		start := max(first, end.Line-rows)
		all := strings.Split(strings.TrimRight(t.Text(Span{Position{Line: start}, end}), "\n"), "\n")
		if len(all) > lines || start == first {
			return all[max(0, len(all)-lines):]
		}
	}
}

// LastOutput returns what the last command printed, between the shell's marks.
func (t *Terminal) LastOutput() (text string, found bool) {
	p := t.Picture()
	if p.Alternate {
		return t.Tail(0), true
	}
	bottom := Position{p.Top + int64(p.Rows) - 1, MaxCols}
	// Its start may have left the scrollback.
	span, open := Span{Position{Line: p.First}, bottom}, true
	for line, row := range t.Lines(p.First, bottom.Line+1) {
		if row.Flags&OutputStart != 0 {
			span, open, found = Span{Position{Line: line}, bottom}, true, true
		}
		if row.Flags&PromptStart != 0 && open {
			span.End, open, found = Position{line, t.outputEnd - 1}, false, found || line > p.First
		}
	}
	return strings.TrimRight(t.Text(span), "\n"), found
}

// AppendStyled appends what draws the screen on a blank terminal of its size.
func (t *Terminal) AppendStyled(dst []byte) []byte {
	p := t.Picture()
	var style Style
	for line, row := range t.Lines(p.Top, p.Top+int64(p.Rows)) {
		if line > p.Top {
			dst = append(dst, "\r\n"...)
		}
		for x := range row.Len() {
			if cell := row.Cell(x); cell.Style != style && cell.Width() > 0 {
				dst = append(AppendSGR(append(dst, "\x1b[0"...), Style{}, cell.Style, 0, 0), 'm')
				style = cell.Style
			}
			if row.Cell(x).Width() > 0 {
				dst = row.AppendText(dst, x, x+1)
			}
		}
	}
	return fmt.Appendf(dst, "\x1b[0m\x1b[%d;%dH", p.CursorY+1, p.CursorX+1)
}
