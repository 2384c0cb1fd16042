package frame_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"roost/internal/frame"
	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

// nextFrame returns the body of the terminal's next frame, after its tab.
func nextFrame(e *frame.Encoder, term *vt.Terminal, top *int64) (body []byte, changed bool) {
	start := frame.BeginFor(nil, frame.KindFrame, 1)
	message, changed := e.Append(start, term, top)
	return message[len(start):], changed
}

// FuzzApply checks that whatever a session sends leaves a screen that is safe to draw.
func FuzzApply(f *testing.F) {
	for seed := range 16 {
		var encoder frame.Encoder
		term := vttest.Terminal(10, 4, vttest.AnyOutput.Example(seed))
		first, _ := nextFrame(&encoder, term, nil)
		term.Write([]byte("\x1b[S" + vttest.Pens[seed%len(vttest.Pens)] + vttest.Words[seed%len(vttest.Words)]))
		second, _ := nextFrame(&encoder, term, nil)
		f.Add(first, second)
	}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var screen frame.Screen
		for _, body := range [][]byte{first, second, first, second} {
			if _, err := screen.Apply(body); err != nil || len(screen.Lines) == 0 {
				continue
			}
			if len(screen.Lines) != screen.Rows || len(screen.Changed) != screen.Rows ||
				screen.CursorX < 0 || screen.CursorX >= screen.Cols || screen.CursorY < 0 || screen.CursorY >= screen.Rows ||
				screen.ViewTop < screen.First || screen.ViewTop > screen.Top {
				t.Fatalf("%d lines from %d for %+v", len(screen.Lines), screen.ViewTop, screen.Picture)
			}
			seen := map[*vt.Row]bool{}
			for y, row := range screen.Lines {
				if seen[row] {
					t.Fatalf("row %d is on the screen twice", y)
				}
				seen[row] = true
				checkRow(t, row, screen.Cols)
			}
		}
	})
}

func checkRow(t *testing.T, row *vt.Row, cols int) {
	var drawn, copied vt.Row
	drawn.Splice(1, row, 0, cols)
	text := drawn.String()
	for x := range row.Len() {
		text += row.Extra(row.Cell(x)).Link
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		t.Fatalf("the row would send %q to the terminal", text)
	}
	if _, err := copied.Unpack(row.Pack(nil)); err != nil || vttest.Describe(&copied) != vttest.Describe(row) {
		t.Fatalf("%s packs to %s (%v)", vttest.Describe(row), vttest.Describe(&copied), err)
	}
}
