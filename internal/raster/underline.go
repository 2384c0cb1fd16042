package raster

import (
	"image"
	"math"
)

// The styles after the single underline, numbered as in SGR 4:n.
const (
	doubleUnderline = iota + 2
	curlyUnderline
	dottedUnderline
	dashedUnderline
)

func (m metrics) strikeTop() int { return m.baseline - round(0.28*m.em) - m.stroke/2 }

// underline draws a stretch that begins at pixel left of the picture, so that
// its pattern runs on from the cell before.
func underline(m metrics, style, left, width int) *image.Alpha {
	period, stroke := m.width, float64(m.stroke)
	top := min(m.baseline+m.stroke, m.height-3*m.stroke)
	m.width = width
	if style == curlyUnderline {
		return render(m, func(p point) float64 {
			frequency := 2 * math.Pi / float64(period)
			sin, cos := math.Sincos(p.x * frequency)
			return math.Abs(p.y-float64(top)-(1.5+sin)*stroke)/math.Hypot(1, stroke*frequency*cos) - stroke/2
		})
	}
	mask := m.blankMask()
	rule := image.Rect(0, top, width, top+m.stroke)
	cover(mask, rule, opaque)
	if style == doubleUnderline {
		cover(mask, rule.Add(image.Pt(0, 2*m.stroke)), opaque)
	}
	for x := range width {
		if style == dottedUnderline && (left+x)/m.stroke%2 == 1 || style == dashedUnderline && x%period >= period*2/3 {
			cover(mask, image.Rect(x, 0, x+1, m.height), 0)
		}
	}
	return mask
}
