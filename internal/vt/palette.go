package vt

import (
	"fmt"
	"maps"
	"strconv"
	"strings"
)

// RGB is a colour as 0xRRGGBB.
type RGB uint32

func (c RGB) parts() [3]int { return [3]int{int(c >> 16 & 0xff), int(c >> 8 & 0xff), int(c & 0xff)} }

// String spells the colour as #rrggbb.
func (c RGB) String() string { return fmt.Sprintf("#%06x", uint32(c)) }

// Dark reports whether light text reads better on the colour than dark text.
func (c RGB) Dark() bool {
	p := c.parts()
	return 299*p[0]+587*p[1]+114*p[2] < 128_000
}

// ParseRGB reads X11's forms: #rgb, #rrggbb and so on, and rgb:r/g/b.
func ParseRGB(spec string) (RGB, bool) {
	var fields []string
	if digits, ok := strings.CutPrefix(spec, "#"); ok && len(digits)%3 == 0 {
		n := len(digits) / 3
		fields = []string{digits[:n], digits[n : 2*n], digits[2*n:]}
	} else if list, ok := strings.CutPrefix(spec, "rgb:"); ok {
		fields = strings.Split(list, "/")
	}
	var c RGB
	for _, field := range fields {
		value, err := strconv.ParseUint(field, 16, 16)
		if err != nil || len(field) > 4 {
			return 0, false
		}
		full := uint64(1)<<(4*len(field)) - 1
		c = c<<8 | RGB((value*255+full/2)/full)
	}
	return c, len(fields) == 3
}

// The entries of a Palette after its 256 numbered colours.
const (
	Foreground = 256 + iota
	Background
	CursorColor
	PaletteSize
)

// Palette is the colours that a terminal shows.
type Palette [PaletteSize]RGB

// NewPalette completes sixteen colours with xterm's cube and greys.
func NewPalette(foreground, background, cursor RGB, ansi [16]RGB) Palette {
	p := Palette{Foreground: foreground, Background: background, CursorColor: cursor}
	copy(p[:], ansi[:])
	levels := [6]RGB{0, 95, 135, 175, 215, 255}
	for i := range 216 {
		p[16+i] = levels[i/36]<<16 | levels[i/6%6]<<8 | levels[i%6]
	}
	for i := range 24 {
		p[232+i] = RGB(8+10*i) * 0x010101
	}
	return p
}

// DefaultPalette is that of the theme roost-dark.
var DefaultPalette = NewPalette(0xd7dae0, 0x16181d, 0xd7dae0, [16]RGB{
	0x282c34, 0xe06c75, 0x98c379, 0xe5c07b, 0x61afef, 0xc678dd, 0x56b6c2, 0xc3c8d1,
	0x6b7382, 0xf08a92, 0xb1d898, 0xf0d399, 0x8ac6f5, 0xd89be9, 0x7fd0da, 0xf4f6f9,
})

// Resolve returns the value of c, where the default colour is entry fallback.
func (p *Palette) Resolve(c Color, fallback int) RGB {
	if rgb, direct := c.RGB(); direct {
		return rgb
	}
	if index, indexed := c.Index(); indexed {
		return p[index]
	}
	return p[fallback]
}

// Overrides are the entries of the palette that a program has set. The map is
// replaced at each change, so a copy of it is a snapshot.
type Overrides map[int]RGB

// With returns the palette as a program has changed it.
func (p *Palette) With(overrides Overrides) *Palette {
	changed := *p
	for entry, c := range overrides {
		changed[entry] = c
	}
	return &changed
}

// Palette returns the colours in effect.
func (t *Terminal) Palette() *Palette { return t.theme.With(t.overrides) }

// SetTheme changes the colours, and tells a program that asked to know.
func (t *Terminal) SetTheme(theme *Palette) {
	changed := *theme != *t.theme
	t.theme = theme
	if changed && t.modes&modeSchemeReports != 0 {
		t.reportScheme()
	}
}

func (t *Terminal) color(entry int) RGB {
	if c, overridden := t.overrides[entry]; overridden {
		return c
	}
	return t.theme[entry]
}

func (t *Terminal) reportScheme() {
	if t.color(Background).Dark() {
		t.reply("\x1b[?997;1n")
	} else {
		t.reply("\x1b[?997;2n")
	}
}

// setOrReportColors is OSC 4, with pairs of an index and a colour, and OSC 10
// to 12, where each further colour is for the next number.
func (t *Terminal) setOrReportColors(command string, args []string, terminator string) {
	number, _ := strconv.Atoi(command)
	copied := false
	for ; len(args) > 0 && number <= 12; args = args[1:] {
		entry, name := Foreground+number-10, strconv.Itoa(number)
		if number == 4 {
			index, err := strconv.ParseUint(args[0], 10, 8)
			if args = args[1:]; err != nil || len(args) == 0 {
				return
			}
			entry, name = int(index), fmt.Sprint("4;", index)
		} else {
			number++
		}
		if c, ok := ParseRGB(args[0]); ok {
			if !copied {
				changed := make(Overrides, len(t.overrides)+1)
				maps.Copy(changed, t.overrides)
				t.overrides, copied = changed, true
			}
			t.overrides[entry] = c
		} else if args[0] == "?" {
			p := t.color(entry).parts()
			t.replyf("\x1b]%s;rgb:%04x/%04x/%04x%s", name, p[0]*0x101, p[1]*0x101, p[2]*0x101, terminator)
		}
	}
}

// resetColors is OSC 104, for the listed entries or for all, and OSC 110 to 112.
func (t *Terminal) resetColors(command, list string) {
	number, _ := strconv.Atoi(command)
	t.overrides = maps.Clone(t.overrides)
	switch {
	case number != 104:
		delete(t.overrides, Foreground+number-110)
	case list == "":
		maps.DeleteFunc(t.overrides, func(entry int, _ RGB) bool { return entry < Foreground })
	default:
		for field := range strings.SplitSeq(list, ";") {
			if index, err := strconv.ParseUint(field, 10, 8); err == nil {
				delete(t.overrides, int(index))
			}
		}
	}
}
