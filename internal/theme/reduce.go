package theme

import (
	"slices"

	"roost/internal/vt"
)

// The first of xterm's 256 colours that every terminal shows alike, and the first grey.
const firstFixed, firstGrey = 16, 232

// nearest returns the fixed colour that is most like c, from an index on, that is not taken.
func nearest(c vt.RGB, from int, taken ...vt.Color) (index uint8) {
	least := 1 << 30
	for i := from; i < vt.Foreground; i++ {
		distance := 0
		for shift := 0; shift < 24; shift += 8 {
			d := int(c>>shift&0xff) - int(vt.DefaultPalette[i]>>shift&0xff)
			distance += d * d
		}
		if distance < least && !slices.Contains(taken, vt.Indexed(uint8(i))) {
			index, least = uint8(i), distance
		}
	}
	return index
}

// In256Colors returns the theme as a terminal of 256 colours can show it, so
// that programs which ask are told of the colours really on screen.
func (t *Theme) In256Colors() *Theme {
	p := t.Palette
	for i, c := range p {
		p[i] = vt.DefaultPalette[nearest(c, firstFixed)]
	}
	reduced := New(t.Name, p)
	reduced.ReduceShades()
	return reduced
}

// ReduceShades keeps the backgrounds apart on a terminal of 256 colours, where
// the nearest colour to each could be the same.
func (t *Theme) ReduceShades() {
	taken := []vt.Color{vt.Indexed(nearest(t.Palette[vt.Background], firstFixed))}
	reduce := func(shade *vt.Color, from int) {
		*shade = vt.Indexed(nearest(t.Palette.Resolve(*shade, vt.Background), from, taken...))
		taken = append(taken, *shade)
	}
	for _, shade := range []*vt.Color{&t.Panel, &t.Raised, &t.Line} {
		reduce(shade, firstGrey)
	}
	reduce(&t.Selection, firstFixed)
	reduce(&t.Match, firstFixed)
}
