package vttest

import (
	"fmt"

	"roost/internal/vt"
)

// Describe spells out a row's flags and every cell that is not a plain blank.
func Describe(row *vt.Row) string {
	text := fmt.Appendf(nil, "flags %d:", row.Flags)
	for x := range row.Len() {
		c := row.Cell(x)
		if extra := row.Extra(c); !c.Blank() || c.Style != (vt.Style{}) || extra != (vt.Extra{}) {
			text = fmt.Appendf(text, " %d%q%x%v", x, row.AppendCell(nil, c), c.Style, extra)
		}
	}
	return string(text)
}

// Rows gives the rows numbered from a line on, each as spell has it.
func Rows(term *vt.Terminal, from int64, spell func(*vt.Row) string) (rows []string) {
	p := term.Picture()
	for _, row := range term.Lines(from, p.Top+int64(p.Rows)) {
		rows = append(rows, spell(row))
	}
	return rows
}

// Screen is the text of the rows on the screen.
func Screen(term *vt.Terminal) []string { return Rows(term, term.Picture().Top, (*vt.Row).String) }
