package workload

import (
	"fmt"
	"strings"
)

const (
	hideCursor = "\x1b[?25l"
	showCursor = "\x1b[?25h"
	eraseRest  = "\x1b[K"
	inverse    = "\x1b[7m"
)

// frame repaints every row in place, as an editor or a monitor does: a title
// bar, a list beside numbered text, a rule and a meter.
func (w *writer) frame() {
	const listWidth, gutterWidth = 24, 6
	w.WriteString(hideCursor)
	w.moveTo(1, 1)
	fmt.Fprintf(w, "%s%-*s%s", inverse, Cols, w.token().text, reset)
	firstLine := w.IntN(9000)
	for row := 2; row < Rows-1; row++ {
		w.moveTo(row, 1)
		w.WriteString(strings.Repeat(" ", listWidth-w.colouredText(listWidth)))
		fmt.Fprintf(w, "\x1b[90m│%4d %s", firstLine+row, reset)
		w.colouredText(min(w.lineWidth(), Cols-listWidth-gutterWidth-1))
		w.WriteString(eraseRest)
	}
	w.moveTo(Rows-1, 1)
	w.WriteString(strings.Repeat("─", Cols))
	w.moveTo(Rows, 1)
	w.style()
	w.WriteString(strings.Repeat("█", w.IntN(Cols/2)) + reset + eraseRest)
	w.moveTo(w.between(2, Rows-2), w.between(listWidth+gutterWidth, Cols))
	w.WriteString(showCursor)
}

func (w *writer) moveTo(row, col int) { fmt.Fprintf(w, "\x1b[%d;%dH", row, col) }
