// Package workload generates terminal output for benchmarks, the same for the
// same seed.
package workload

import (
	"bytes"
	"math/rand/v2"
)

// Cols and Rows are the size of the terminal that the output is made for.
const (
	Cols = 120
	Rows = 40
)

// Kind is one kind of output. Make returns exactly size bytes, which end
// between characters and with the colours reset. Lines end in CR LF, as an
// emulator receives them.
type Kind struct {
	Name string
	Make func(seed uint64, size int) []byte
}

// Kinds lists every kind of output.
var Kinds = []Kind{
	{"plain", fill((*writer).plainLine)},
	{"coloured", fill((*writer).colouredLine)},
	{"CJK", fill((*writer).cjkLine)},
	{"redraws", fill((*writer).frame)},
}

// ColouredLines returns count coloured lines, none of which wraps.
func ColouredLines(seed uint64, count int) []byte {
	w := newWriter(seed)
	for range count {
		w.colouredText(min(w.lineWidth(), Cols-1))
		w.WriteString(newline)
	}
	return w.Bytes()
}

const newline = "\r\n"

// writer collects the output, and holds the source of its randomness.
type writer struct {
	bytes.Buffer
	*rand.Rand
	words, ideographs vocabulary
	theme             [themeSize]rgb
}

func newWriter(seed uint64) *writer {
	r := rand.New(rand.NewPCG(seed, 0))
	return &writer{Rand: r, words: latinVocabulary(r), ideographs: cjkVocabulary(r), theme: newTheme(r)}
}

// fill repeats piece for as long as a whole one fits, and pads the rest with
// carriage returns, which leave the screen as it is.
func fill(piece func(*writer)) func(uint64, int) []byte {
	return func(seed uint64, size int) []byte {
		w := newWriter(seed)
		w.Grow(size)
		whole := 0
		for w.Len() <= size {
			whole = w.Len()
			piece(w)
		}
		w.Truncate(whole)
		w.Write(bytes.Repeat([]byte{'\r'}, size-whole))
		return w.Bytes()
	}
}

func (w *writer) chance(percent int) bool { return w.IntN(100) < percent }

// between returns a number from low to high, both included.
func (w *writer) between(low, high int) int { return low + w.IntN(high-low+1) }
