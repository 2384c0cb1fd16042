package window

import (
	"cmp"

	"roost/internal/wire"
)

// hostCommands are the rows that hosts add to the command palette.
func (w *Window) hostCommands() []paletteRow {
	rows := []paletteRow{newRow("host:add", "Add a host", "", w.openAddHost)}
	if len(w.connected()) > 1 {
		row := newRow("host:new_project_on", "New project on a host", "", w.chooseHostForProject)
		row.stays = true
		rows = append(rows, row)
	}
	for _, l := range w.hosts() {
		rows = append(rows, w.commandsFor(l)...)
	}
	return rows
}

func (w *Window) chooseHostForProject() {
	var rows []paletteRow
	for _, l := range w.connected() {
		id := "local"
		if l.host != nil {
			id = l.host.ID
		}
		rows = append(rows, newRow("host:create_on:"+id, cmp.Or(l.label, "This machine"), "", func() { w.newProjectOn(l) }))
	}
	w.openPalette(&paletteFrame{name: "hosts", title: "New project on", rows: rows})
}

func (w *Window) commandsFor(l *link) (rows []paletteRow) {
	h := l.host
	add := func(verb, title string, run func()) {
		rows = append(rows, newRow("host:"+verb+":"+h.ID, title, "", func() {
			if w.linkTo(l.number) == l { // another window may have removed it since
				run()
			}
		}))
	}
	if r := h.remedy(); r != nil {
		add(r.id, r.verb+" Roost on "+l.label, func() { w.offerRemedy(l, func() bool { return w.overlay == nil }) })
	}
	if l.socket == nil && !l.isSelf() || l.quiet() {
		add("connect", "Connect to "+l.label, func() { w.connectHost(l, true) })
	}
	if failure := h.failure; failure != nil {
		add("why", "Show why there is no link to "+l.label, func() {
			w.confirm("host_failure", l.label+": "+failure.Reason, cmp.Or(failure.Detail, "That is all that is known."), "", nil)
		})
	}
	if l.socket != nil {
		add("create_on", "New project on "+l.label, func() { w.newProjectOn(l) })
	}
	if l.dot() != dotOffline || len(l.projects) > 0 {
		add("disconnect", "Disconnect from "+l.label, func() { w.disconnectHost(l) })
	}
	if l.socket != nil {
		add("stop", "Stop the session on "+l.label, func() {
			w.confirm("stop_host", "Stop the session on "+l.label+"?", "That ends what runs in every tab there.", "Stop", func() {
				tellOn(w, l, wire.SessionStop, wire.Empty{})
			})
		})
	}
	add("remove", "Remove the saved host "+l.label, func() {
		if err := w.removeHost(l); err != nil {
			w.warn(noticeAction, explain(err))
		} else {
			w.say("Removed %s (%s). What runs there keeps running.", l.label, h.Target)
		}
	})
	return rows
}
