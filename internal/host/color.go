package host

import (
	"image/color"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"roost/internal/vt"
)

// Depth is how many colours a terminal shows.
type Depth = colorprofile.Profile

// The depths that the window tells apart.
const (
	Depth16   = colorprofile.ANSI
	Depth256  = colorprofile.ANSI256
	DepthTrue = colorprofile.TrueColor
)

func getenv(environ []string, name string) string {
	for _, entry := range slices.Backward(environ) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

func detectDepth(environ []string) Depth {
	// NO_COLOR is for the programs in tabs to heed; dropping their colours is not ours to do.
	environ = slices.DeleteFunc(slices.Clone(environ), func(entry string) bool { return strings.HasPrefix(entry, "NO_COLOR=") })
	if getenv(environ, "TMUX") != "" || strings.HasPrefix(getenv(environ, "TERM"), "tmux") {
		return DepthTrue // tmux takes any colour, and reduces it for its own terminal
	}
	return max(colorprofile.Env(environ), Depth16)
}

// SetPalette says how default and numbered colours are to look. With nil they
// are left to the terminal.
func (p *Painter) SetPalette(palette *vt.Palette) {
	p.palette = palette
	p.Invalidate()
}

// resolve returns a style in the colours that the terminal is sent.
func (p *Painter) resolve(s vt.Style) vt.Style {
	return s.WithFg(p.color(s.Fg(), vt.Foreground)).WithBg(p.color(s.Bg(), vt.Background))
}

func (p *Painter) color(c vt.Color, fallback int) vt.Color {
	index, indexed := c.Index()
	if p.palette != nil && (c == 0 || indexed && index < 16) {
		c, indexed = vt.Direct(p.palette.Resolve(c, fallback)), false
	}
	if c == 0 || p.Depth == DepthTrue || indexed && (index < 16 || p.Depth == Depth256) {
		return c
	}
	reduced, known := p.reduced[c]
	if !known {
		rgb := vt.DefaultPalette.Resolve(c, fallback)
		exact := color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
		reduced = vt.Indexed(uint8(ansi.Convert256(exact)))
		if p.Depth == Depth16 {
			reduced = vt.Indexed(uint8(ansi.Convert16(exact)))
		}
		if len(p.reduced) > 4096 {
			clear(p.reduced)
		}
		p.reduced[c] = reduced
	}
	return reduced
}
