package workload

import (
	"strconv"
	"strings"
)

// lineWidth is mostly that of code or prose; some lines are blank, and some wrap.
func (w *writer) lineWidth() int {
	switch shape := w.IntN(100); {
	case shape < 5:
		return 0
	case shape < 25:
		return w.between(10, 40)
	case shape < 95:
		return w.between(40, Cols)
	default:
		return w.between(Cols, 3*Cols)
	}
}

// token is a word, or now and then a number or a hash that is never repeated.
func (w *writer) token() word {
	var text string
	switch shape := w.IntN(100); {
	case shape < 6:
		text = strconv.Itoa(w.IntN(100_000))
	case shape < 8:
		text = strconv.FormatUint(uint64(w.Uint32()), 16)
	default:
		return w.words.draw()
	}
	return word{text, len(text)}
}

// text writes tokens in at most width columns, and calls before ahead of each.
// It returns the number of columns that it used.
func (w *writer) text(width int, before func()) int {
	gap, used := "", 0
	if w.chance(40) {
		gap = strings.Repeat("    ", w.between(1, 3))
	}
	for {
		next := w.token()
		if used+len(gap)+next.width > width {
			return used
		}
		w.WriteString(gap)
		before()
		w.WriteString(next.text)
		gap, used = " ", used+len(gap)+next.width
	}
}

func (w *writer) plainLine() {
	w.text(w.lineWidth(), func() {})
	w.WriteString(newline)
}

// colouredText changes style every two or three words, as highlighted code does.
func (w *writer) colouredText(width int) int {
	used := w.text(width, func() {
		if w.chance(40) {
			w.style()
		}
	})
	w.WriteString(reset)
	return used
}

func (w *writer) colouredLine() {
	w.colouredText(w.lineWidth())
	w.WriteString(newline)
}

func (w *writer) cjkLine() {
	for left := w.lineWidth(); left > 0; {
		next := w.ideographs.draw()
		if w.chance(8) {
			next = w.token()
			next = word{" " + next.text + " ", next.width + 2}
		}
		w.WriteString(next.text)
		left -= next.width
	}
	w.WriteString(newline)
}
