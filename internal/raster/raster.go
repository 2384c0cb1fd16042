// Package raster draws a grid of cells to a PNG, with no display and no C
// library. It does no work, and reads no font, until it is asked to.
package raster

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	imagepng "image/png"

	"roost/internal/vt"
)

// maxPixels is an 8K screen, which takes 128 MiB to draw.
const maxPixels = 1 << 25

// Scene is what a picture shows.
type Scene struct {
	Rows             []vt.Row
	Cols             int
	Palette          *vt.Palette
	CursorX, CursorY int
	CursorVisible    bool
	CursorShape      vt.CursorShape
}

// PNG draws the scene. Each cell has scale times the size that [Font.Resolve] gives.
func PNG(scene Scene, font Font, scale int) (png []byte, width, height int, err error) {
	if scene.Cols < 1 || len(scene.Rows) < 1 || scale < 1 {
		return nil, 0, 0, fmt.Errorf("cannot draw %dx%d cells at scale %d", scene.Cols, len(scene.Rows), scale)
	}
	setter := newTypesetter(font, min(scale, maxPixels))
	defer setter.close()
	// In floating point, where the product cannot overflow.
	if float64(scene.Cols)*float64(len(scene.Rows))*float64(setter.cell.width)*float64(setter.cell.height) > maxPixels {
		return nil, 0, 0, fmt.Errorf("%dx%d cells at scale %d need more than the %d pixels that a screenshot may have",
			scene.Cols, len(scene.Rows), scale, maxPixels)
	}
	width, height = scene.Cols*setter.cell.width, len(scene.Rows)*setter.cell.height
	scene.Palette = cmp.Or(scene.Palette, &vt.DefaultPalette)
	picture := canvas{image.NewRGBA(image.Rect(0, 0, width, height))}
	(&painter{scene, picture, setter}).paint()

	var encoded bytes.Buffer
	encoder := imagepng.Encoder{CompressionLevel: imagepng.BestSpeed}
	if err := encoder.Encode(&encoded, picture.RGBA); err != nil {
		return nil, 0, 0, err
	}
	return encoded.Bytes(), width, height, nil
}
