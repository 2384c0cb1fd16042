package window

import (
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"roost/internal/vt"
)

const maxFieldRunes = 1024

// field is a line of text being edited.
type field struct {
	text []rune
	at   int
	// fresh text is selected: typing replaces it, and moving keeps it.
	fresh bool
	// long text, such as a prompt, has lines, and no limit but that of a paste.
	long bool
}

func (f *field) String() string { return string(f.text) }

func (f *field) set(text string) {
	f.text = []rune(text)
	f.at, f.fresh = len(f.text), false
}

func (f *field) insert(text string) {
	if f.fresh {
		f.set("")
	}
	if !f.long {
		text = strings.Trim(text, "\r\n")
	}
	var added []rune
	for _, char := range strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) {
		kept := f.long && (char == '\n' || char == '\t')
		if unicode.IsSpace(char) && !kept {
			char = ' '
		}
		if (f.long || len(f.text)+len(added) < maxFieldRunes) && (kept || !unicode.IsControl(char)) {
			added = append(added, char)
		}
	}
	f.text, f.at = slices.Insert(f.text, f.at, added...), f.at+len(added)
}

func (f *field) remove(from, to int) {
	if f.fresh {
		from, to = 0, len(f.text)
	}
	f.text, f.at = slices.Delete(f.text, from, to), from
}

// breaksLine reports whether a key is one of those that give agents a new line.
func breaksLine(k vt.Key) bool {
	c := chordOf(k)
	return c == chord{vt.KeyEnter, vt.Shift} || c == chord{vt.KeyEnter, vt.Alt} || c == chord{'j', vt.Ctrl}
}

// key edits with the usual keys of a shell.
func (f *field) key(k vt.Key) {
	if f.long && breaksLine(k) {
		f.insert("\n")
		return
	}
	switch c := chordOf(k); c {
	case chord{vt.KeyLeft, 0}, chord{'b', vt.Ctrl}:
		f.at = max(0, f.at-1)
	case chord{vt.KeyRight, 0}, chord{'f', vt.Ctrl}:
		f.at = min(len(f.text), f.at+1)
	case chord{vt.KeyHome, 0}, chord{'a', vt.Ctrl}:
		f.at = 0
	case chord{vt.KeyEnd, 0}, chord{'e', vt.Ctrl}:
		f.at = len(f.text)
	case chord{vt.KeyBackspace, 0}, chord{'h', vt.Ctrl}:
		f.remove(max(0, f.at-1), f.at)
	case chord{vt.KeyDelete, 0}, chord{'d', vt.Ctrl}:
		f.remove(f.at, min(len(f.text), f.at+1))
	case chord{'u', vt.Ctrl}:
		f.remove(0, f.at)
	case chord{'k', vt.Ctrl}:
		f.remove(f.at, len(f.text))
	case chord{'w', vt.Ctrl}, chord{vt.KeyBackspace, vt.Alt}:
		before := strings.TrimRight(string(f.text[:f.at]), " /")
		f.remove(len([]rune(before[:strings.LastIndexAny(before, " /")+1])), f.at)
	default:
		if k.Text == "" || c.mods&^vt.Shift != 0 {
			return
		}
		f.insert(k.Text)
	}
	f.fresh = false
}

// shown is a part of the text, with a character in the place of each that has no shape.
func (f *field) shown(from, to int, newline string) string {
	return strings.NewReplacer("\n", newline, "\t", " ").Replace(string(f.text[from:min(to, len(f.text))]))
}

// draw shows as much as fits before and around the caret, in a line.
func (f *field) draw(w *Window, area image.Rectangle, background vt.Color) {
	if area.Empty() {
		return
	}
	start := max(0, f.at-area.Dx())
	for start < f.at && vt.TextWidth(f.shown(start, f.at, "↵")) >= area.Dx() {
		start++
	}
	style := vt.NewStyle(0, background, 0)
	if f.fresh {
		style = vt.NewStyle(w.theme.Highlighted, w.theme.Selection, 0)
	}
	w.print(area.Min.X, area.Min.Y, area.Max.X, f.shown(start, f.at+maxFieldRunes, "↵"), style)
	w.placeCaret(area.Min.Add(image.Pt(vt.TextWidth(f.shown(start, f.at, "↵")), 0)))
}

// drawWrapped is draw for an area of several lines.
func (f *field) drawWrapped(w *Window, area image.Rectangle, background vt.Color) {
	if area.Empty() {
		return
	}
	start := max(0, f.at-2*area.Dx()*area.Dy())
	lines := wrap(f.shown(start, f.at+area.Dx()*area.Dy(), "\n"), area.Dx()-1)
	row, col := 0, f.at-start
	for ; row < len(lines)-1 && col >= utf8.RuneCountInString(lines[row]); row++ {
		col -= utf8.RuneCountInString(lines[row])
	}
	first := max(0, row-area.Dy()+1)
	for y, line := range lines[first:min(first+area.Dy(), len(lines))] {
		w.print(area.Min.X, area.Min.Y+y, area.Max.X, line, vt.NewStyle(0, background, 0))
	}
	w.placeCaret(area.Min.Add(image.Pt(vt.TextWidth(string([]rune(lines[row])[:col])), row-first)))
}

func (w *Window) placeCaret(at image.Point) {
	if at.In(w.bounds()) {
		w.caret = &at
	}
}
