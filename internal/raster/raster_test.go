package raster

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"strings"
	"testing"

	"roost/internal/vt"
)

const (
	ink, paper, cursorInk vt.RGB = 0xffffff, 0x000000, 0x00ff00
	red                   vt.RGB = 0xc81e28
	inRed                        = "\x1b[38;2;200;30;40m"
)

// TestMain hides this machine's fonts.
func TestMain(m *testing.M) {
	installed.once.Do(func() {})
	os.Exit(m.Run())
}

func sceneOf(cols, rows int, output string) Scene {
	palette := vt.NewPalette(ink, paper, cursorInk, [16]vt.RGB{1: red})
	terminal := vt.New(cols, rows, vt.Options{})
	terminal.Write([]byte("\x1b[?25l" + output))
	p := terminal.Picture()
	scene := Scene{make([]vt.Row, rows), cols, &palette, p.CursorX, p.CursorY, p.CursorVisible, p.CursorShape}
	for number, row := range terminal.Lines(p.Top, p.Top+int64(rows)) {
		scene.Rows[number-p.Top].Set(row)
	}
	return scene
}

// shot is a decoded picture, and w and h are the size of its cells.
type shot struct {
	*image.RGBA
	w, h int
}

func shoot(t *testing.T, scene Scene, font Font, scale int) shot {
	t.Helper()
	data, width, height, err := PNG(scene, font, scale)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	_, w, h := font.Resolve()
	want := image.Pt(scene.Cols*w*scale, len(scene.Rows)*h*scale)
	if picture.Bounds().Size() != want || image.Pt(width, height) != want {
		t.Fatalf("a picture of %v, said to be %dx%d; want %v", picture.Bounds(), width, height, want)
	}
	return shot{picture.(*image.RGBA), w * scale, h * scale}
}

func shootLine(t *testing.T, output string) shot {
	t.Helper()
	return shoot(t, sceneOf(4, 1, output), Font{}, 1)
}

func (s shot) at(x, y int) vt.RGB {
	c := s.RGBAAt(x, y)
	return vt.RGB(c.R)<<16 | vt.RGB(c.G)<<8 | vt.RGB(c.B)
}

func (s shot) same(other shot) bool { return bytes.Equal(s.Pix, other.Pix) }

// find returns the bounds and the number of the pixels of a colour.
func (s shot) find(color vt.RGB) (bounds image.Rectangle, count int) {
	for y := range s.Rect.Dy() {
		for x := range s.Rect.Dx() {
			if s.at(x, y) == color {
				bounds, count = bounds.Union(image.Rect(x, y, x+1, y+1)), count+1
			}
		}
	}
	return bounds, count
}

func eachSize(t *testing.T, test func(t *testing.T, font Font, scale int)) {
	for _, size := range []float64{11, 13, 14, 16, 22} {
		for scale := 1; scale <= 2; scale++ {
			t.Run(fmt.Sprintf("%vpx at %dx", size, scale), func(t *testing.T) { test(t, Font{Size: size}, scale) })
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ cols, rows, scale int }{
		{0, 1, 1}, {1, 0, 1}, {1, 1, 0}, {1000, 1000, 1}, {1, 1, math.MaxInt}, {math.MaxInt, 1, 2},
	} {
		if _, _, _, err := PNG(Scene{Rows: make([]vt.Row, c.rows), Cols: c.cols}, Font{}, c.scale); err == nil {
			t.Errorf("%+v was drawn", c)
		}
	}
}

func TestAnySizeOfFontDraws(t *testing.T) {
	for _, size := range []float64{math.NaN(), -1, 0.01, 13.5, math.Inf(1)} {
		if _, count := shoot(t, sceneOf(8, 1, "\x1b[4:3m█a╭●⣿漢"), Font{Size: size}, 1).find(ink); count == 0 {
			t.Errorf("size %v drew nothing", size)
		}
	}
}

func TestColours(t *testing.T) {
	for output, want := range map[string]vt.RGB{
		"": paper, "█": ink, "\x1b[31m█": red, inRed + "█": red, "\x1b[41m ": red, "\x1b[31;7m ": red,
		"\x1b[7m█": paper, "\x1b[2m█": 0x969696, "\x1b[8;4;41m█": red, "░": 0x404040, "▒": 0x808080, "▓": 0xc0c0c0,
	} {
		s := shootLine(t, output)
		if _, count := (shot{RGBA: s.SubImage(image.Rect(0, 0, s.w, s.h)).(*image.RGBA)}).find(want); count != s.w*s.h {
			t.Errorf("%q has %d pixels of %v, not the whole cell", output, count, want)
		}
	}
}

func TestEveryAttributeLooksDifferent(t *testing.T) {
	seen := map[string]string{}
	for sgr := range strings.FieldsSeq("0 1 2 3 1;3 4 4:2 4:3 4:4 4:5 7 8 9 53") {
		pixels := string(shootLine(t, "\x1b["+sgr+"mRoo").Pix)
		if other, twice := seen[pixels]; twice {
			t.Errorf("SGR %s looks like %s", sgr, other)
		}
		seen[pixels] = sgr
	}
}

func TestRulesLieWhereTheyBelong(t *testing.T) {
	for sgr, third := range map[string]int{"53;31": 0, "9;31": 1, "4;31": 2, "4;58;5;1": 2, "4:2;58;2;200;30;40": 2} {
		s := shootLine(t, "\x1b["+sgr+"m  ")
		if bounds, _ := s.find(red); bounds.Dx() != 2*s.w || bounds.Min.Y*3/s.h != third {
			t.Errorf("SGR %s drew in %v", sgr, bounds)
		}
	}
}

func TestCursor(t *testing.T) {
	_, w, h := Font{}.Resolve()
	for output, want := range map[string]image.Rectangle{
		" ":                   {},
		" \x1b[?25h":          image.Rect(w, 0, 2*w, h),
		" \x1b[?25h\x1b[2 q":  image.Rect(w, 0, 2*w, h),
		" \x1b[?25h\x1b[4 q":  image.Rect(w, h-2, 2*w, h),
		" \x1b[?25h\x1b[5 q":  image.Rect(w, 0, w+2, h),
		"漢\x1b[?25h\x1b[1;2H": image.Rect(0, 0, 2*w, h),
	} {
		if bounds, _ := shootLine(t, output).find(cursorInk); bounds != want {
			t.Errorf("%q has its cursor in %v, not %v", output, bounds, want)
		}
	}
	if s := shootLine(t, "●\r\x1b[?25h"); s.at(w/2, h/2) != paper {
		t.Error("a block hides the character under it")
	}
}

func TestMarksHaveTheirExactColour(t *testing.T) {
	eachSize(t, func(t *testing.T, font Font, scale int) {
		for _, char := range "●◆✓✗▸•‹›↑↓←→·⎇❯⏺✳" {
			if s := shoot(t, sceneOf(1, 1, inRed+string(char)), font, scale); s.at(s.w/2, s.h/2) != red {
				t.Errorf("the centre of %c is %v", char, s.at(s.w/2, s.h/2))
			}
		}
		for _, char := range "○…" {
			s := shoot(t, sceneOf(1, 1, inRed+string(char)), font, scale)
			if _, count := s.find(red); count == 0 || s.at(s.w/2, s.h/2) != paper {
				t.Errorf("%c has %d pixels of its colour, and %v at the centre", char, count, s.at(s.w/2, s.h/2))
			}
		}
	})
}

// At each edge, a character must have the pixels of the straight line that continues it.
func TestBoxDrawingJoins(t *testing.T) {
	straight := map[byte]string{absent: "  ", light: "─│", heavy: "━┃", double: "═║"}
	eachSize(t, func(t *testing.T, font Font, scale int) {
		border := func(char rune, arm int) (pixels []vt.RGB) {
			s := shoot(t, sceneOf(1, 1, string(char)), font, scale)
			edge := [...]image.Rectangle{
				image.Rect(0, 0, 1, s.h), image.Rect(s.w-1, 0, s.w, s.h), image.Rect(0, 0, s.w, 1), image.Rect(0, s.h-1, s.w, s.h),
			}[arm]
			for i := range edge.Dx() * edge.Dy() {
				pixels = append(pixels, s.at(edge.Min.X+i%edge.Dx(), edge.Min.Y+i/edge.Dx()))
			}
			return pixels
		}
		for char, arms := range map[rune]string{
			'┌': ".l.l", '┛': "h.h.", '┼': "llll", '╀': "llhl", '┭': "hl.l", '╔': ".d.d", '╬': "dddd", '╢': "l.dd",
			'╧': "ddl.", '╭': ".l.l", '╮': "l..l", '╯': "l.l.", '╰': ".ll.", '╴': "l...", '╿': "..hl",
		} {
			for arm := range arms {
				have, want := border(char, arm), border([]rune(straight[arms[arm]])[arm/2], arm^1)
				if fmt.Sprint(have) != fmt.Sprint(want) {
					t.Errorf("edge %d of %c is %v, not %v", arm, char, have, want)
				}
			}
		}
	})
}

func TestGeometricCharactersAreAllDistinct(t *testing.T) {
	seen := map[string]rune{string(shoot(t, sceneOf(1, 1, "\U0010fffd"), Font{}, 2).Pix): 0x10fffd}
	for _, span := range [][2]rune{{0x2500, 0x259f}, {0x2800, 0x28ff}, {0xe0b0, 0xe0b8}} {
		for char := span[0]; char <= span[1]; char++ {
			pixels := string(shoot(t, sceneOf(1, 1, string(char)), Font{}, 2).Pix)
			if other, twice := seen[pixels]; twice {
				t.Errorf("%U looks like %U", char, other)
			}
			seen[pixels] = char
		}
	}
}

func TestBlocksComplementEachOther(t *testing.T) {
	eachSize(t, func(t *testing.T, font Font, scale int) {
		for _, pair := range [][2]string{{"▀", "▄"}, {"▌", "▐"}, {"▚", "▞"}, {"▘", "▟"}, {"▝", "▙"}, {"▖", "▜"}, {"▗", "▛"}, {"▔", "▇"}, {"▕", "▉"}} {
			if !shoot(t, sceneOf(1, 1, pair[0]), font, scale).same(shoot(t, sceneOf(1, 1, "\x1b[7m"+pair[1]), font, scale)) {
				t.Errorf("%s is not the inverse of %s", pair[0], pair[1])
			}
		}
	})
}

func TestAMissingWideCharacterIsABoxOverBothCells(t *testing.T) {
	s := shootLine(t, "漢")
	if bounds, count := s.find(ink); bounds.Dx() != 2*s.w-2 || count != 2*(bounds.Dx()+bounds.Dy())-4 {
		t.Errorf("%d pixels in %v", count, bounds)
	}
}

func TestAnAccentJoinsItsLetter(t *testing.T) {
	if s := shootLine(t, "e\u0301"); !s.same(shootLine(t, "é")) || s.same(shootLine(t, "e")) {
		t.Error("e and an acute accent do not make é")
	}
}

func BenchmarkPNG(b *testing.B) {
	var text strings.Builder
	for i := range 130 * 36 {
		fmt.Fprintf(&text, "\x1b[0;%d;38;5;%dm%c", i/50%5, 17+i/7%200, '!'+i*i%9973%94)
	}
	scene := sceneOf(130, 36, text.String())
	for scale := 1; scale <= 2; scale++ {
		b.Run(fmt.Sprintf("%dx", scale), func(b *testing.B) {
			for b.Loop() {
				if _, _, _, err := PNG(scene, Font{}, scale); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
