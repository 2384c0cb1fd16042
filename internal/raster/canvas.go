package raster

import (
	"image"
	"image/color"
	"image/draw"

	"roost/internal/vt"
)

const opaque = 0xff

// canvas is an opaque picture.
type canvas struct{ *image.RGBA }

func toRGBA(c vt.RGB) color.RGBA { return color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), opaque} }

func (c canvas) fill(area image.Rectangle, ink vt.RGB) {
	draw.Draw(c.RGBA, area, image.NewUniform(toRGBA(ink)), image.Point{}, draw.Src)
}

// stamp inks a mask, whose bounds are relative to origin.
func (c canvas) stamp(mask *image.Alpha, origin image.Point, ink vt.RGB) {
	draw.DrawMask(c.RGBA, mask.Rect.Add(origin), image.NewUniform(toRGBA(ink)), image.Point{}, mask, mask.Rect.Min, draw.Over)
}

func mix(under, over vt.RGB, opacity vt.RGB) (mixed vt.RGB) {
	for shift := 0; shift < 24; shift += 8 {
		mixed |= (under>>shift&0xff*(opaque-opacity) + over>>shift&0xff*opacity) / opaque << shift
	}
	return mixed
}

// cover sets the opacity of a part of a mask.
func cover(mask *image.Alpha, area image.Rectangle, opacity uint8) {
	draw.Draw(mask, area, image.NewUniform(color.Alpha{opacity}), image.Point{}, draw.Src)
}
