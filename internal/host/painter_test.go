package host

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

// look spells out what a person sees of a cell. Of a blank that is only its
// background, unless a line runs through it.
func look(row *vt.Row, x int, resolve func(vt.Color, int) vt.Color, depth Depth) string {
	c := row.Cell(x)
	extra, attrs := row.Extra(c), c.Style.Attrs()&(vt.UnderlineMask|(vt.Overline<<1-1))
	if c.Width() == 0 {
		return ""
	}
	background := resolve(c.Style.Bg(), vt.Background)
	if c.Blank() && attrs&(vt.Inverse|vt.Strike|vt.Overline|vt.UnderlineMask) == 0 {
		return fmt.Sprint(background, extra.Link)
	}
	var underline vt.Color
	if extra.UnderlineColor != 0 && depth != Depth16 {
		underline = resolve(extra.UnderlineColor, vt.Foreground)
	}
	return fmt.Sprintf("%q %x %x %x %x %s", row.AppendCell(nil, c), attrs, resolve(c.Style.Fg(), vt.Foreground), background, underline, extra.Link)
}

func TestPaintedBytesReproduceTheGrid(t *testing.T) {
	outputs := vttest.Output(vttest.Words, vttest.Pens, vttest.Controls)
	vttest.Check(t, func(t *rapid.T) {
		cols, rows := vttest.Size(t)
		program, outer := vttest.Terminal(cols, rows, ""), vttest.Terminal(cols, rows, enter)
		p := NewPainter([]string{"TERM=" + rapid.SampledFrom([]string{"xterm", "screen"}).Draw(t, "TERM")})
		p.Depth = rapid.SampledFrom([]Depth{Depth16, Depth256, DepthTrue}).Draw(t, "depth")
		p.Synchronizes = rapid.Bool().Draw(t, "synchronizes")
		p.SetPalette(rapid.SampledFrom([]*vt.Palette{nil, &vt.DefaultPalette}).Draw(t, "palette"))
		grid, changed := make([]vt.Row, rows), make([]bool, rows)
		for range 5 {
			top := rapid.IntRange(0, rows-1).Draw(t, "top")
			hint := Scroll{top, rapid.IntRange(top, rows).Draw(t, "bottom"), rapid.IntRange(-2, 2).Draw(t, "by")}
			if rapid.Bool().Draw(t, "the hint is true") && hint.By != 0 {
				program.Write(fmt.Appendf(nil, "\x1b[%d;%dr\x1b[%d%c", top+1, hint.Bottom, max(hint.By, -hint.By), "TS"[min(1, max(0, hint.By))]))
			} else {
				program.Write([]byte(outputs.Draw(t, "output")))
			}
			want := program.Picture()
			for line, row := range program.Lines(want.Top, want.Top+int64(rows)) {
				y := line - want.Top
				changed[y] = row.Stamp() != grid[y].Stamp()
				grid[y].Set(row)
				if vt.TextWidth(row.String()) < row.TextLen() {
					t.Skip("two cells would be one cluster to any terminal")
				}
			}
			p.Paint(grid, changed, cols, hint, Cursor{want.CursorX, want.CursorY, want.CursorVisible, want.CursorShape})
			painted := p.Take()
			outer.Write(painted)

			got := outer.Picture()
			if got.CursorVisible != want.CursorVisible || got.CursorShape != want.CursorShape ||
				got.CursorVisible && (got.CursorX != want.CursorX || got.CursorY != want.CursorY) {
				t.Fatalf("%q left the cursor as in %+v, not %+v", painted, got, want)
			}
			for line, row := range outer.Lines(got.Top, got.Top+int64(rows)) {
				for x := range cols {
					shown := look(row, x, func(c vt.Color, _ int) vt.Color { return c }, p.Depth)
					if meant := look(&grid[line-got.Top], x, p.color, p.Depth); shown != meant {
						t.Fatalf("%q left %s in column %d of row %d, not %s", painted, shown, x, line-got.Top, meant)
					}
				}
			}
		}
	})
}

// paint returns the bytes for rows of text in one style.
func paint(p *Painter, hint Scroll, style vt.Style, texts ...string) string {
	grid, changed := make([]vt.Row, len(texts)), make([]bool, len(texts))
	for y, text := range texts {
		grid[y].Print(0, 40, text, style)
		changed[y] = true
	}
	p.Paint(grid, changed, 40, hint, Cursor{})
	return string(p.Take())
}

func TestOnlyWhatChangedIsPainted(t *testing.T) {
	p := NewPainter(nil)
	a, b, c := strings.Repeat("a", 30), strings.Repeat("b", 30), strings.Repeat("c", 30)
	paint(&p, Scroll{}, vt.Style{}, a, b, c)
	if got := paint(&p, Scroll{}, vt.Style{}, a, b, c); got != "" {
		t.Errorf("the same grid took %q", got)
	}
	if got := paint(&p, Scroll{0, 3, 1}, vt.Style{}, b, c, "new"); strings.ContainsAny(got, "abc") || !strings.Contains(got, "new") {
		t.Errorf("a scroll took %q", got)
	}
}

func TestColoursAreReducedToTheTerminalsDepth(t *testing.T) {
	for environ, want := range map[string]string{
		"TERM=xterm-256color COLORTERM=truecolor": "38;2;255;0;0m",
		"TERM=xterm-256color NO_COLOR=1":          "38;5;196m",
		"TERM=linux":                              "91m",
	} {
		p := NewPainter(strings.Fields(environ))
		if got := paint(&p, Scroll{}, vt.NewStyle(vt.Direct(0xff0000), 0, 0), "x"); !strings.Contains(got, want+"x") {
			t.Errorf("%s: %q lacks %q", environ, got, want)
		}
	}
}

func TestTextAfterAClusterIsPlacedWhateverItsWidthToTheTerminal(t *testing.T) {
	p := NewPainter(nil)
	if got := paint(&p, Scroll{}, vt.Style{}, "\u27a1\ufe0f|"); !strings.Contains(got, "\ufe0f\x1b[1;3H|") {
		t.Errorf("got %q", got)
	}
}

func TestTitleCannotCarryASequence(t *testing.T) {
	var h Host
	h.SetTitle("a\a\x1b[2J\u009c\x9cb")
	if got := string(h.Take()); got != "\x1b]2;a[2Jb\a" {
		t.Errorf("got %q", got)
	}
}
