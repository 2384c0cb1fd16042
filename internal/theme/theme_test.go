package theme_test

import (
	"math"
	"testing"

	"roost/internal/theme"
	"roost/internal/vt"
)

// luminance is as WCAG defines it, plus its allowance for glare.
func luminance(c vt.RGB) float64 {
	sum := 0.05
	for i, weight := range []float64{0.0722, 0.7152, 0.2126} {
		sum += weight * math.Pow((float64(c>>(8*i)&0xff)/255+0.055)/1.055, 2.4)
	}
	return sum
}

func checkLegible(t *testing.T, th *theme.Theme) {
	shades := map[vt.RGB]bool{}
	for _, shade := range []vt.Color{0, th.Panel, th.Raised, th.Selection, th.Match} {
		shades[th.Palette.Resolve(shade, vt.Background)] = true
	}
	if shaded := th.Panel != 0; shaded && len(shades) != 5 {
		t.Errorf("%s: two backgrounds are the same", th.Name)
	}
	for what, c := range map[string]struct {
		fg, bg vt.Color
		least  float64
	}{
		"text": {0, 0, 7}, "selected text": {th.Highlighted, th.Selection, 4}, "a match": {th.Highlighted, th.Match, 4},
		"the selected row": {0, th.Raised, 4.5},
		"muted text":       {th.Muted, th.Panel, 4}, "the accent": {th.Accent, th.Raised, 3},
		"working": {th.Working, th.Raised, 2.7}, "waiting": {th.Waiting, th.Raised, 2.7},
		"finished": {th.Finished, th.Raised, 2.7}, "failed": {th.Failed, th.Raised, 2.7},
	} {
		a, b := luminance(th.Palette.Resolve(c.fg, vt.Foreground)), luminance(th.Palette.Resolve(c.bg, vt.Background))
		if ratio := max(a/b, b/a); ratio < c.least {
			t.Errorf("%s: %s has a contrast of %.1f, below %.1f", th.Name, what, ratio, c.least)
		}
	}
}

func TestEveryThemeIsLegibleAlsoIn256Colours(t *testing.T) {
	checkLegible(t, theme.Basic(vt.DefaultPalette))
	dark := map[bool]int{}
	for _, name := range theme.Names() {
		th, known := theme.Named(name)
		if !known {
			t.Fatalf("%s is listed, and unknown", name)
		}
		dark[th.Palette[vt.Background].Dark()]++
		checkLegible(t, th)
		reduced := th.In256Colors()
		reduced.Name += " in 256 colours"
		checkLegible(t, reduced)
	}
	if dark[true] < 5 || dark[false] < 3 {
		t.Fatalf("%d dark themes and %d light ones", dark[true], dark[false])
	}
}
