package raster

import (
	"image"
	"math"
)

type point struct{ x, y float64 }

func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(k float64) point { return point{p.x * k, p.y * k} }
func (p point) dot(q point) float64   { return p.x*q.x + p.y*q.y }
func (p point) length() float64       { return math.Sqrt(p.dot(p)) }

// shape gives the distance from a point to its edge, which is negative inside.
type shape func(point) float64

// render draws shapes in a cell, with smooth edges.
func render(m metrics, shapes ...shape) *image.Alpha {
	mask := m.blankMask()
	for i := range mask.Pix {
		pixel, coverage := point{float64(i%m.width) + 0.5, float64(i/m.width) + 0.5}, 0.0
		for _, distance := range shapes {
			coverage = max(coverage, 0.5-distance(pixel))
		}
		mask.Pix[i] = uint8(round(opaque * min(coverage, 1)))
	}
	return mask
}

func disc(centre point, radius float64) shape {
	return func(p point) float64 { return p.minus(centre).length() - radius }
}

// edge is a line along the edge of a shape.
func (s shape) edge(thickness float64) shape {
	return func(p point) float64 { return math.Abs(s(p)) - thickness/2 }
}

// line joins points, and has round ends.
func line(thickness float64, points ...point) shape {
	return func(p point) float64 {
		nearest := math.Inf(1)
		for i, from := range points[:len(points)-1] {
			way, offset := points[i+1].minus(from), p.minus(from)
			along := min(max(offset.dot(way)/way.dot(way), 0), 1)
			nearest = min(nearest, offset.minus(way.times(along)).length())
		}
		return nearest - thickness/2
	}
}

// polygon is convex, and its corners go clockwise.
func polygon(corners ...point) shape {
	return func(p point) float64 {
		farthest := math.Inf(-1)
		for i, from := range corners {
			way := corners[(i+1)%len(corners)].minus(from)
			farthest = max(farthest, p.minus(from).dot(point{way.y, -way.x})/way.length())
		}
		return farthest
	}
}
