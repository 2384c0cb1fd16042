package workload

import (
	"fmt"
	"math/rand/v2"
)

const reset = "\x1b[0m"

type rgb struct{ r, g, b uint8 }

// themeSize is how many 24-bit colours recur, as those of a syntax theme do.
const themeSize = 48

func randomColour(r *rand.Rand) rgb {
	bits := r.Uint32()
	return rgb{uint8(bits), uint8(bits >> 8), uint8(bits >> 16)}
}

func newTheme(r *rand.Rand) (theme [themeSize]rgb) {
	for i := range theme {
		theme[i] = randomColour(r)
	}
	return theme
}

var attributes = []string{"", "", "", "", "", "", "1;", "1;", "2;", "3;", "4;", "22;"}

// style writes one SGR sequence: a reset, or one of 16, 256 or 2^24 colours.
func (w *writer) style() {
	const foreground, background, bright, extended = 30, 40, 60, 8
	layer, attribute := foreground, pick(w.Rand, attributes)
	if w.chance(10) {
		layer = background
	}
	switch depth := w.IntN(100); {
	case depth < 25:
		w.WriteString(reset)
	case depth < 55:
		fmt.Fprintf(w, "\x1b[%s%dm", attribute, layer+w.IntN(8)+bright*w.IntN(2))
	case depth < 80:
		fmt.Fprintf(w, "\x1b[%s%d;5;%dm", attribute, layer+extended, w.IntN(256))
	default:
		c := pick(w.Rand, w.theme[:])
		if w.chance(10) {
			c = randomColour(w.Rand)
		}
		fmt.Fprintf(w, "\x1b[%s%d;2;%d;%d;%dm", attribute, layer+extended, c.r, c.g, c.b)
	}
}
