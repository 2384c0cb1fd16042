package raster

import "image"

// mark draws the symbols that the window and the agents show state with. Few
// fonts have them all, and a script that samples a dot wants its exact colour.
func mark(char rune, m metrics) *image.Alpha {
	centre, thin := m.centre(), float64(m.stroke)
	thick := 1.6 * thin
	// The radius ends between two pixels, which keeps a ring sharp.
	radius := min(float64(m.width)-centre.x, float64(round(0.28*m.em-thin/2))+thin/2)
	// path takes pairs of x and y, in radii from the centre.
	path := func(xy ...float64) (points []point) {
		for i := 0; i < len(xy); i += 2 {
			points = append(points, centre.plus(point{xy[i], xy[i+1]}.times(radius)))
		}
		return points
	}
	stroke := func(thickness float64, xy ...float64) shape { return line(thickness, path(xy...)...) }
	arrow := func(x, y, length float64) *image.Alpha {
		tipX, tipY := x*length, y*length
		return render(m, stroke(thin, -tipX, -tipY, tipX, tipY),
			stroke(1.1*thin, tipX-0.7*(x+y), tipY-0.7*(y+x), tipX, tipY, tipX-0.7*(x-y), tipY-0.7*(y-x)))
	}
	switch char {
	case '●', '⏺':
		return render(m, disc(centre, radius))
	case '○':
		return render(m, disc(centre, radius-thin/2).edge(1.1*thin))
	case '•':
		return render(m, disc(centre, 0.6*radius))
	case '·', '⬝':
		return render(m, disc(centre, thin))
	case '…':
		onBaseline := point{centre.x, float64(m.baseline) - thin/2}
		step := point{float64(m.width / 3), 0}
		return render(m, disc(onBaseline.minus(step), 0.7*thin), disc(onBaseline, 0.7*thin), disc(onBaseline.plus(step), 0.7*thin))
	case '◆':
		return render(m, polygon(path(0, -1.25, 1.1, 0, 0, 1.25, -1.1, 0)...))
	case '▸':
		return render(m, polygon(path(-0.6, -0.85, 0.85, 0, -0.6, 0.85)...))
	case '▾':
		return render(m, polygon(path(-0.85, -0.6, 0.85, -0.6, 0, 0.85)...))
	case '⏵':
		return render(m, polygon(path(-0.7, -1, 0.95, 0, -0.7, 1)...))
	case '⏸':
		return render(m, stroke(2*thin, -0.45, -0.75, -0.45, 0.75), stroke(2*thin, 0.45, -0.75, 0.45, 0.75))
	case '✓':
		return render(m, stroke(thick, -0.95, 0.05, -0.5, 0.7, 0.7, -0.98))
	case '✗':
		return render(m, stroke(thick, -0.75, -0.85, 0.75, 0.85), stroke(thick, -0.75, 0.85, 0.75, -0.85))
	case '‹':
		return render(m, stroke(1.4*thin, 0.55, -0.75, -0.05, 0, 0.55, 0.75))
	case '›':
		return render(m, stroke(1.4*thin, -0.55, -0.75, 0.05, 0, -0.55, 0.75))
	case '❯':
		return render(m, stroke(2*thin, -0.7, -1.1, 0.08, 0, -0.7, 1.1))
	case '↑':
		return arrow(0, -1, 1.15)
	case '↓':
		return arrow(0, 1, 1.15)
	case '←':
		return arrow(-1, 0, 0.87)
	case '→':
		return arrow(1, 0, 0.87)
	case '⎇':
		tips := path(-0.57, -1.15, -0.57, 1.15, 0.57, -0.8)
		return render(m, line(thin, tips[0], tips[1]), stroke(1.3*thin, -0.57, 0.5, 0, 0, 0.57, -0.3, 0.57, -0.8),
			disc(tips[0], 0.38*radius), disc(tips[1], 0.38*radius), disc(tips[2], 0.38*radius))
	case '✳':
		return render(m, stroke(thin, -0.87, 0, 0.87, 0), stroke(thin, 0, -0.95, 0, 0.95),
			stroke(0.8*thin, -0.68, -0.68, 0.68, 0.68), stroke(0.8*thin, -0.68, 0.68, 0.68, -0.68))
	case '⎿':
		foot := float64(m.baseline) - thin/2
		return render(m, line(thin, point{centre.x, 0}, point{centre.x, foot}, point{float64(m.width), foot}))
	}
	return nil
}
