package frame_test

import (
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/frame"
	"roost/internal/vt/vttest"
)

func TestScreenMirrorsTheTerminal(t *testing.T) {
	vttest.Check(t, func(t *rapid.T) {
		cols, rows := vttest.Size(t)
		term := vttest.Terminal(cols, rows, "")
		var encoder frame.Encoder
		var screen frame.Screen
		var top *int64
		drawn := map[int]string{}
		for range 10 {
			switch rapid.IntRange(0, 6).Draw(t, "step") {
			case 0:
				term.Write([]byte(vttest.AnyOutput.Draw(t, "output")))
			case 1, 2:
				term.Write([]byte(rapid.SampledFrom(vttest.Controls).Draw(t, "control")))
			case 3:
				term.Resize(vttest.Size(t))
			case 4:
				top = rapid.Ptr(rapid.Int64Range(-1, term.Picture().Top+1), true).Draw(t, "top")
			case 5:
				encoder.Reset()
			}
			if body, changed := nextFrame(&encoder, term, top); changed {
				if _, err := screen.Apply(body); err != nil {
					t.Fatal(err)
				}
			}
			if screen.Picture != term.Picture() || !maps.Equal(screen.Overrides, term.Overrides()) || top == nil && screen.ViewTop != screen.Top {
				t.Fatalf("the screen has %+v for %+v", screen.Picture, term.Picture())
			}
			for y, want := range vttest.Rows(term, screen.ViewTop, vttest.Describe)[:screen.Rows] {
				if screen.Changed[y] {
					drawn[y], screen.Changed[y] = vttest.Describe(screen.Lines[y]), false
				}
				if drawn[y] != want {
					t.Fatalf("row %d is %s, not %s", y, drawn[y], want)
				}
			}
		}
	})
}

func TestScrollingSendsOnlyTheNewRow(t *testing.T) {
	term := vttest.Terminal(20, 3, "first\r\nsecond\r\nthird")
	var encoder frame.Encoder
	var screen frame.Screen
	var body []byte
	for _, output := range []string{"", "\r\nfourth"} {
		term.Write([]byte(output))
		body, _ = nextFrame(&encoder, term, nil)
		if _, err := screen.Apply(body); err != nil {
			t.Fatal(err)
		}
	}
	if strings.Contains(string(body), "third") || screen.Scrolled != (frame.Scroll{Bottom: 3, By: 1}) {
		t.Errorf("the frame %q scrolled %+v", body, screen.Scrolled)
	}
	if _, changed := nextFrame(&encoder, term, nil); changed {
		t.Error("an idle terminal has another frame")
	}
}

func TestFrameThatIsCutShortIsRefused(t *testing.T) {
	body, _ := nextFrame(new(frame.Encoder), vttest.Terminal(5, 2, "a\x1b[1m漢\r\ne\u0301"), nil)
	for n := range body {
		if _, err := new(frame.Screen).Apply(body[:n]); err == nil {
			t.Errorf("%d of %d bytes passed", n, len(body))
		}
	}
}
