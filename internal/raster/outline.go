package raster

import (
	"image"
	"image/draw"
	"unicode"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/vector"
)

const (
	// imitatedSlant is that of an italic made from an upright face.
	imitatedSlant = 0.2
	// overhang is how much wider than its cell a glyph may be before it is shrunk.
	overhang = 1.15
)

// outline draws a font's glyph in the middle of a cell, and imitates the variant
// that the face is missing. It returns nil if the font has no such glyph.
func outline(face *sfnt.Font, char rune, imitate variant, m metrics) *image.Alpha {
	index, err := face.GlyphIndex(nil, char)
	if err != nil || index == 0 {
		return nil
	}
	segments, err := face.LoadGlyph(nil, index, toFixed(m.em), nil)
	if err != nil || len(segments) == 0 {
		return nil
	}
	ink := segments.Bounds()
	inkWidth, middle := fromFixed(ink.Max.X-ink.Min.X), advanceOf(face, char, m.em)/2
	shrink := min(1, overhang*float64(m.width)/inkWidth)
	if shrink < 1 || middle == 0 || unicode.IsMark(char) {
		middle = fromFixed(ink.Min.X+ink.Max.X) / 2
	}
	slant := 0.0
	if imitate&italic != 0 {
		slant = imitatedSlant
	}

	// The margin holds what leans out of the cell.
	margin := m.height / 4
	mask := image.NewAlpha(image.Rect(0, 0, m.width, m.height).Inset(-margin))
	// Glyphs shrink and lean about the middle of a small letter.
	pivot := point{float64(margin) + float64(m.width)/2, float64(margin+m.baseline) - m.em/4}
	trace := func(shift float64) {
		fillOutline(mask, segments, func(p point) point {
			p = point{p.x - middle, p.y + m.em/4}.times(shrink)
			return pivot.plus(point{p.x - slant*p.y + shift, p.y})
		})
	}
	trace(0)
	if imitate&bold != 0 {
		trace(m.em / 24)
	}
	strengthen(mask)
	return trimmed(mask)
}

func fillOutline(mask *image.Alpha, segments sfnt.Segments, place func(point) point) {
	path := vector.NewRasterizer(mask.Rect.Dx(), mask.Rect.Dy())
	for _, segment := range segments {
		var x, y [3]float32
		for i, arg := range segment.Args {
			p := place(point{fromFixed(arg.X), fromFixed(arg.Y)})
			x[i], y[i] = float32(p.x), float32(p.y)
		}
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			path.MoveTo(x[0], y[0])
		case sfnt.SegmentOpLineTo:
			path.LineTo(x[0], y[0])
		case sfnt.SegmentOpQuadTo:
			path.QuadTo(x[0], y[0], x[1], y[1])
		case sfnt.SegmentOpCubeTo:
			path.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	path.DrawOp = draw.Over
	path.Draw(mask, mask.Rect, image.Opaque, image.Point{})
}

// strengthen raises partial coverage, since unhinted stems look washed out.
func strengthen(mask *image.Alpha) {
	for i, a := range mask.Pix {
		mask.Pix[i] = a + uint8(int(a)*int(opaque-a)/(2*opaque))
	}
}

// trimmed leaves out the empty border, which would be blended at every use.
func trimmed(mask *image.Alpha) *image.Alpha {
	var ink image.Rectangle
	for i, a := range mask.Pix {
		if a != 0 {
			ink = ink.Union(image.Rect(0, 0, 1, 1).Add(image.Pt(i%mask.Stride, i/mask.Stride)))
		}
	}
	return mask.SubImage(ink.Add(mask.Rect.Min)).(*image.Alpha)
}
