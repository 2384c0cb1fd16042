package window

import (
	"image"
	"slices"
	"strings"
	"unicode"

	"roost/internal/vt"
)

const maxFieldRunes = 1024

// field is a line of text being edited.
type field struct {
	text []rune
	at   int
	// fresh text is selected: typing replaces it, and moving keeps it.
	fresh bool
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
	var added []rune
	for _, char := range strings.Trim(text, "\r\n") {
		if unicode.IsSpace(char) {
			char = ' '
		}
		if len(f.text)+len(added) < maxFieldRunes && !unicode.IsControl(char) {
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

// key edits with the usual keys of a shell.
func (f *field) key(k vt.Key) {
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

// draw shows as much as fits before and around the caret.
func (f *field) draw(w *Window, area image.Rectangle, background vt.Color) {
	if area.Empty() {
		return
	}
	start := max(0, f.at-area.Dx())
	for start < f.at && vt.TextWidth(string(f.text[start:f.at])) >= area.Dx() {
		start++
	}
	style := vt.NewStyle(0, background, 0)
	if f.fresh {
		style = vt.NewStyle(w.theme.Highlighted, w.theme.Selection, 0)
	}
	w.print(area.Min.X, area.Min.Y, area.Max.X, string(f.text[start:]), style)
	if caret := area.Min.Add(image.Pt(vt.TextWidth(string(f.text[start:f.at])), 0)); caret.In(w.bounds()) {
		w.caret = &caret
	}
}
