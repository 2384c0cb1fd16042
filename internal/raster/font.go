package raster

import (
	"image"
	"math"
	"slices"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

const (
	builtInFamily = "Go Mono"

	defaultSize, minSize, maxSize = 14, 4, 256
	// minLineHeight, in ems, gives air to fonts whose lines would touch.
	minLineHeight = 1.28
)

// Font is the font that the user asked for.
type Font struct {
	// Family is a comma list, of which the first that is installed is used, or else Go Mono.
	Family string
	// Size is in pixels.
	Size float64
}

// Families lists Go Mono, and then the monospace families that are installed.
func Families() []string {
	var names []string
	for _, file := range installedFonts() {
		if file.monospace && file.family != builtInFamily {
			names = append(names, file.family)
		}
	}
	slices.Sort(names)
	return append([]string{builtInFamily}, slices.Compact(names)...)
}

// Resolve returns the family that will be used, and the size of a cell at scale 1.
func (f Font) Resolve() (family string, cellWidth, cellHeight int) {
	setter := newTypesetter(f, 1)
	defer setter.close()
	return setter.family.name, setter.cell.width, setter.cell.height
}

func (f Font) pixels() float64 {
	if f.Size > 0 {
		return min(max(f.Size, minSize), maxSize)
	}
	return defaultSize
}

// openFamily opens the first family of the list that can be read.
func (f Font) openFamily(fonts *library) family {
	for name := range strings.SplitSeq(f.Family, ",") {
		name = strings.Trim(name, " \t\"'")
		if strings.EqualFold(name, builtInFamily) {
			break
		}
		if name == "" {
			continue
		}
		if found, ok := fonts.family(name); ok {
			return found
		}
	}
	return builtIn()
}

// metrics are the measures of a cell, in pixels.
type metrics struct {
	em                      float64
	width, height, baseline int
	stroke                  int // the thickness of a light line
}

// measure rounds at scale 1, so that a larger scale is an exact multiple.
func measure(face *sfnt.Font, size float64, scale int) metrics {
	// A font that cannot say has the usual proportions.
	width, ascent, descent := 0.6*size, 0.95*size, 0.25*size
	if advance := advanceOf(face, 'M', size); advance > 0 {
		width = advance
	}
	if m, err := face.Metrics(nil, toFixed(size), font.HintingNone); err == nil && m.Ascent > 0 {
		ascent, descent = fromFixed(m.Ascent), fromFixed(m.Descent)
	}
	height := round(max(ascent+descent, minLineHeight*size))
	return metrics{
		em:       size * float64(scale),
		width:    max(round(width+0.25), 1) * scale, // letters bear a gap better than a squeeze
		height:   height * scale,
		baseline: round((float64(height)+ascent-descent)/2) * scale,
		stroke:   max(round(size/defaultSize), 1) * scale,
	}
}

// advanceOf is 0 for a character that the font lacks.
func advanceOf(face *sfnt.Font, char rune, size float64) float64 {
	index, err := face.GlyphIndex(nil, char)
	if err != nil || index == 0 {
		return 0
	}
	advance, err := face.GlyphAdvance(nil, index, toFixed(size), font.HintingNone)
	if err != nil {
		return 0
	}
	return fromFixed(advance)
}

func (m metrics) blankMask() *image.Alpha { return image.NewAlpha(image.Rect(0, 0, m.width, m.height)) }

// centre is where a light vertical line crosses a light horizontal one.
func (m metrics) centre() point {
	half := float64(m.stroke) / 2
	return point{float64(bandStart(m.width, m.stroke)) + half, float64(bandStart(m.height, m.stroke)) + half}
}

// bandStart centres a band on whole pixels, so that it covers the middle one.
func bandStart(length, thickness int) int { return length/2 - thickness/2 }

func round(x float64) int               { return int(math.Round(x)) }
func toFixed(x float64) fixed.Int26_6   { return fixed.Int26_6(round(x * 64)) }
func fromFixed(x fixed.Int26_6) float64 { return float64(x) / 64 }
