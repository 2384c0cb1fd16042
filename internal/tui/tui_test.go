package tui

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"pgregory.net/rapid"
)

func textOf(rows ...Line) string {
	var text strings.Builder
	for _, span := range slices.Concat(rows...) {
		text.WriteString(span.text)
	}
	return text.String()
}

var anyText = rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{"a", "word ", "\t", "\n", "\r", "\x1b[2J", "\u009b", "\xff", "日", "e\u0301", "👩‍👩‍👧", "\u202e"})),
	func(parts []string) string { return strings.Join(parts, "") })

func TestAnyTextStaysTextAndInItsColumns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, width := anyText.Draw(t, "text"), rapid.IntRange(2, 30).Draw(t, "width")
		line := Line{Bold.Text(text), Normal.Text(anyText.Draw(t, "more"))}
		typed, caret := NewEditor(text).Rows(width, 3)
		for _, row := range slices.Concat(line.Fold(width), Normal.Wrap(text, width), []Line{line.Fit(width)}) {
			if shown := textOf(row); row.Width() > width || !utf8.ValidString(shown) || strings.ContainsFunc(shown, unicode.IsControl) || strings.Contains(shown, "\u202e") {
				t.Fatalf("%q in %d columns", shown, width)
			}
		}
		if line.Fit(width).Width() != width || textOf(line.Fold(width)...) != textOf(line) || caret.Y >= len(typed) {
			t.Fatalf("fitted %q, folded %q, caret %v", textOf(line.Fit(width)), textOf(line.Fold(width)...), caret)
		}
	})
}

func TestAListKeepsItsCursorOnScreenAndReachesEveryRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		heights := rapid.SliceOfN(rapid.IntRange(1, 9), 1, 20).Draw(t, "heights")
		l := &List{Len: len(heights), Height: rapid.IntRange(1, 7).Draw(t, "height"), Rows: func(i int) []Line { return make([]Line, heights[i]) }}
		for _, key := range rapid.SliceOf(rapid.SampledFrom([]string{"j", "k", "space", "b", "g", "G", "ctrl+d", "ctrl+u"})).Draw(t, "keys") {
			if l.Key(key); !slices.ContainsFunc(l.Visible(), func(row Row) bool { return row.Item == l.Cursor }) {
				t.Fatalf("the cursor %d is not among %v", l.Cursor, l.Visible())
			}
		}
		l.Key("g")
		seen, rows := map[[2]int]bool{}, 0
		for _, height := range heights {
			rows += height
		}
		for range 2 * rows {
			for _, row := range l.Visible() {
				if row.Item >= 0 {
					seen[[2]int{row.Item, row.Part}] = true
				}
			}
			l.Key("j")
		}
		if len(seen) != rows {
			t.Fatalf("going down shows %d rows of %d", len(seen), rows)
		}
	})
}

func TestEditing(t *testing.T) {
	e := NewEditor("one two\r\nthree\x1b")
	for _, key := range []tea.KeyPressMsg{
		{Code: tea.KeyDown}, {Code: tea.KeyUp}, {Code: tea.KeyUp}, {Code: tea.KeyEnd}, {Code: 'w', Mod: tea.ModCtrl}, {Code: '2', Text: "2"},
		{Code: tea.KeyDown}, {Code: tea.KeyBackspace}, {Code: tea.KeyEnter, Mod: tea.ModShift}, {Code: 'é', Text: "é"},
	} {
		e.Key(key)
	}
	if want := "one 2\nthre\né"; e.String() != want {
		t.Fatalf("have %q, want %q", e, want)
	}
}
