package window

import "roost/internal/vt"

// appendHostRows heads the projects of a host.
func (w *Window) appendHostRows(rows []sidebarRow, l *link) []sidebarRow {
	if l == w.local {
		return rows
	}
	return append(rows, blankRow, func(y, end int) { w.print(2, y, end, l.label, vt.NewStyle(w.theme.Muted, w.theme.Panel, vt.Bold)) })
}
