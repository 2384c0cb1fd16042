// Package theme has the window's colour schemes.
package theme

import (
	"slices"
	"strings"

	"roost/internal/vt"
)

// Names of the default theme, and of the one that takes the host terminal's colours.
const (
	Default = "roost-dark"
	Host    = "host"
)

// Theme is a terminal palette, and the window's own colours that go with it.
type Theme struct {
	Name    string
	Palette vt.Palette

	Panel  vt.Color // behind the sidebar, the tab bars and dialogs
	Raised vt.Color // behind what is selected on a panel
	Line   vt.Color // dividers and frames
	Muted  vt.Color // text of less weight
	Accent vt.Color
	// Selection is behind selected text, and Match behind what a search found.
	Selection, Match vt.Color
	Highlighted      vt.Color // text on either

	Working, Waiting, Finished, Failed vt.Color
}

// Blend moves a colour towards another by a share in a hundred.
func Blend(from, to vt.RGB, share vt.RGB) (mixed vt.RGB) {
	for shift := 0; shift < 24; shift += 8 {
		mixed |= (from>>shift&0xff*(100-share) + to>>shift&0xff*share) / 100 << shift
	}
	return mixed
}

// New derives a theme from a palette. The colours of the states are the same
// in every dark theme, and in every light one, so that they are learnt once.
func New(name string, p vt.Palette) *Theme {
	fg, bg := p[vt.Foreground], p[vt.Background]
	shade := func(share vt.RGB) vt.Color { return vt.Direct(Blend(bg, fg, share)) }
	t := &Theme{
		Name: name, Palette: p, Panel: shade(5), Raised: shade(14), Line: shade(25), Muted: shade(62), Accent: vt.Direct(p[4]),
		Selection: vt.Direct(Blend(bg, p[4], 35)), Match: vt.Direct(Blend(bg, p[3], 36)),
		Working: vt.Direct(0x61afef), Waiting: vt.Direct(0xe5a93c), Finished: vt.Direct(0x8b93a1), Failed: vt.Direct(0xf5707b),
	}
	if !bg.Dark() {
		t.Muted = shade(75)
		t.Working, t.Waiting, t.Finished, t.Failed = vt.Direct(0x1f6fd6), vt.Direct(0xa66200), vt.Direct(0x6b7280), vt.Direct(0xd1242f)
	}
	return t
}

// Basic is the theme for a terminal of sixteen colours, where no shade would
// survive: it uses the terminal's own.
func Basic(p vt.Palette) *Theme {
	return &Theme{
		Name: Host, Palette: p, Line: vt.Indexed(8), Accent: vt.Indexed(6),
		Selection: vt.Indexed(6), Match: vt.Indexed(3), Highlighted: vt.Indexed(0),
		Working: vt.Indexed(12), Waiting: vt.Indexed(11), Finished: vt.Indexed(8), Failed: vt.Indexed(9),
	}
}

// Names lists the themes.
func Names() []string {
	names := []string{Default}
	for _, s := range schemes {
		names = append(names, s.name)
	}
	return append(names, Host)
}

// Named returns a built-in theme, in any case. For Host it returns the colours
// to assume until the terminal has told its own.
func Named(name string) (*Theme, bool) {
	name = strings.ToLower(name)
	if name == Default || name == Host {
		return New(name, vt.DefaultPalette), true
	}
	i := slices.IndexFunc(schemes, func(s scheme) bool { return s.name == name })
	if i < 0 {
		return nil, false
	}
	s := schemes[i]
	return New(name, vt.NewPalette(s.foreground, s.background, s.foreground, s.ansi)), true
}
