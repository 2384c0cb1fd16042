package raster

import "image"

// quadrants has, from U+2596, bits for the upper left, upper right, lower left and lower right.
const quadrants = "\x04\x08\x01\x0d\x09\x07\x0b\x02\x06\x0e"

func blockElement(char rune, m metrics) *image.Alpha {
	if char < '▀' || char > '▟' {
		return nil
	}
	mask := m.blankMask()
	eighths := func(left, top, right, bottom int) {
		x := func(n int) int { return (n*m.width + 4) / 8 }
		y := func(n int) int { return (n*m.height + 4) / 8 }
		cover(mask, image.Rect(x(left), y(top), x(right), y(bottom)), opaque)
	}
	switch {
	case char == '▀':
		eighths(0, 0, 8, 4)
	case char <= '█':
		eighths(0, int('█'-char), 8, 8)
	case char <= '▏':
		eighths(0, 0, int('▐'-char), 8)
	case char == '▐':
		eighths(4, 0, 8, 8)
	case char <= '▓':
		cover(mask, mask.Rect, uint8(char-'▐')*64)
	case char == '▔':
		eighths(0, 0, 8, 1)
	case char == '▕':
		eighths(7, 0, 8, 8)
	default:
		for i := range 4 {
			if left, top := i%2*4, i/2*4; quadrants[char-'▖']>>i&1 != 0 {
				eighths(left, top, left+4, top+4)
			}
		}
	}
	return mask
}

func braille(char rune, m metrics) *image.Alpha {
	if char < 0x2800 || char > 0x28ff {
		return nil
	}
	mask, size := m.blankMask(), max(m.width/4, 1)
	// The fourth row was added to the script later, so it has the last two bits.
	for bit, dot := range [8]image.Point{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}} {
		if char>>bit&1 != 0 {
			x, y := (2*dot.X+1)*m.width/4-size/2, (2*dot.Y+1)*m.height/8-size/2
			cover(mask, image.Rect(x, y, x+size, y+size), opaque)
		}
	}
	return mask
}

// powerline draws the separators of shell prompts, which must fill the cell's height.
func powerline(char rune, m metrics) *image.Alpha {
	w, h, stroke := float64(m.width), float64(m.height), float64(m.stroke)
	topLeft, topRight, bottomLeft, bottomRight := point{0, 0}, point{w, 0}, point{0, h}, point{w, h}
	left, right, radius := point{0, h / 2}, point{w, h / 2}, h/2
	switch char {
	case 0xe0b0:
		return render(m, polygon(topLeft, right, bottomLeft))
	case 0xe0b1:
		return render(m, line(stroke, topLeft, right, bottomLeft))
	case 0xe0b2:
		return render(m, polygon(topRight, bottomRight, left))
	case 0xe0b3:
		return render(m, line(stroke, topRight, left, bottomRight))
	case 0xe0b4:
		return render(m, disc(point{w - radius, radius}, radius))
	case 0xe0b5:
		return render(m, disc(point{w - radius, radius}, radius-stroke/2).edge(stroke))
	case 0xe0b6:
		return render(m, disc(point{radius, radius}, radius))
	case 0xe0b7:
		return render(m, disc(point{radius, radius}, radius-stroke/2).edge(stroke))
	case 0xe0b8:
		return render(m, polygon(topLeft, bottomRight, bottomLeft))
	case 0xe0ba:
		return render(m, polygon(topRight, bottomRight, bottomLeft))
	case 0xe0bc:
		return render(m, polygon(topLeft, topRight, bottomLeft))
	case 0xe0be:
		return render(m, polygon(topLeft, topRight, bottomRight))
	case 0xe0b9, 0xe0bf:
		return boxDrawing('╲', m)
	case 0xe0bb, 0xe0bd:
		return boxDrawing('╱', m)
	}
	return nil
}
