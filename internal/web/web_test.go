package web

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/frame"
	"roost/internal/vt"
	"roost/internal/vt/vttest"
	"roost/internal/web/api"
)

// A page that applies each Screen must have the terminal's text, with every column accounted for.
func TestScreensAddUpToTheTerminal(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"word ", "日本", "é", "e\u0301", "👩‍💻", "───", "━", "\r\n", "\t", "\x1b[1;31m", "\x1b[7m", "\x1b[m", "\x1b[2;3H", "\x1b[K", "\x1b[2P", "\x1bM", "\x1b[?1049h", "\x1b[?1049l",
	})
	rapid.Check(t, func(t *rapid.T) {
		terminal := vttest.Terminal(12, 4, "")
		var encoder frame.Encoder
		copied := screenCopy{theme: &vt.DefaultPalette}
		page := map[int][]api.Span{}
		for _, output := range rapid.SliceOf(rapid.SliceOf(pieces)).Draw(t, "outputs") {
			terminal.Write([]byte(strings.Join(output, "")))
			message, _ := encoder.Append(frame.BeginFor(nil, frame.KindFrame, 1), terminal, nil)
			screen, err := copied.apply(message[len(frame.BeginFor(nil, frame.KindFrame, 1)):])
			if err != nil {
				t.Fatal(err)
			}
			for _, line := range screen.Lines {
				page[line.Y] = line.Spans
			}
			for number, row := range terminal.Lines(screen.Top, screen.Top+4) {
				x := 0
				for _, span := range page[int(number-screen.Top)] {
					if want := string(row.AppendText(nil, x, x+span.Cols)); span.Text != want || span.Cols > 2 && len([]rune(want)) != span.Cols {
						t.Fatalf("line %d has %+v at column %d, want %q", number, span, x, want)
					}
					x += span.Cols
				}
				if x < row.TextLen() {
					t.Fatalf("line %d, %q, stops at column %d", number, row, x)
				}
			}
		}
	})
}

func FuzzPublicURL(f *testing.F) {
	for _, seed := range []string{"https://a.example", " HTTP://[::1]:80/ ", "https://a.example/path", "a.example", "https://u@a.example:8443"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		origin, err := parsePublicURL(text)
		if err != nil {
			return
		}
		if strings.Count(origin.String(), "/") != 2 || strings.ContainsAny(origin.String(), "@?# ") {
			t.Fatalf("%q was read as %s, which is no origin", text, origin)
		}
	})
}
