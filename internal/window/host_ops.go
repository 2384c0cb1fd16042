package window

import "roost/internal/wire"

func init() {
	serve(wire.HostAdd, func(w *Window, p wire.HostAddParams) (wire.HostResult, error) {
		l, err := w.addHost(p.Label, p.Target)
		if err != nil {
			return wire.HostResult{}, err
		}
		return wire.HostResult{Host: l.host.Host}, nil
	})
	serve(wire.HostList, func(w *Window, _ wire.Empty) (wire.Hosts, error) {
		hosts, err := w.savedHosts().List()
		return wire.Hosts{Hosts: hosts}, err
	})
	serve(wire.HostRemove, func(w *Window, p wire.HostRef) (wire.Empty, error) {
		l, err := w.findHost(p.ID)
		if err == nil {
			err = w.removeHost(l)
		}
		return wire.Empty{}, err
	})
	serveTurn(wire.HostConnect, func(w *Window, l *link) { w.connectHost(l, false) })
	serveTurn(wire.HostDisconnect, (*Window).disconnectHost)
	serve(wire.HostStatus, (*Window).serveHostStatus)

	// The session passes these on only if they name a host.
	serve(wire.TabFocus, func(w *Window, p wire.TabParams) (wire.TabFocusResult, error) {
		_, err := request(w, wire.TabFocus, p)
		return wire.TabFocusResult{}, err
	})
	serve(wire.TabSendFile, (*Window).sendFiles)
	relay(wire.TabDump)
	relay(wire.TabDumpResolved)
	relay(wire.TabCapturePTYInput)
	relay(wire.TabReorder)
	relay(wire.ProjectReorder)
}

func relay[P, R any](op wire.Op[P, R]) {
	serve(op, func(w *Window, params P) (R, error) { return request(w, op, params) })
}

func serveTurn(op wire.Op[wire.HostRef, wire.HostTurned], turn func(*Window, *link)) {
	serve(op, func(w *Window, p wire.HostRef) (wire.HostTurned, error) {
		l, err := w.findHost(p.ID)
		if err != nil {
			return wire.HostTurned{}, err
		}
		turn(w, l)
		return wire.HostTurned{Host: l.host.Host, State: l.host.state}, nil
	})
}

func (w *Window) serveHostStatus(p wire.HostStatusParams) (wire.HostReports, error) {
	reports, err := wire.HostReports{Hosts: []wire.HostReport{}}, w.loadHosts()
	for _, l := range w.hosts() {
		if p.ID == "" || p.ID == l.host.ID {
			reports.Hosts = append(reports.Hosts, w.reportOn(l))
		}
	}
	if p.ID != "" && len(reports.Hosts) == 0 {
		_, err = w.findHost(p.ID)
	}
	return reports, err
}

func (w *Window) dumpHosts(dump *wire.SidebarDump) {
	if len(w.hosts()) > 0 {
		dump.Sections = []wire.SidebarSection{{Role: "session", Label: "local", State: wire.HostConnected, Dot: dotConnected}}
	}
	for _, l := range w.hosts() {
		h := l.host
		if l.isSelf() {
			dump.Sections[0].SavedID = h.ID
			continue
		}
		dump.Sections = append(dump.Sections, wire.SidebarSection{
			Role: "host", Label: l.label, State: h.state, Dot: l.dot(), SavedID: h.ID, ReconnectRow: l.socket == nil && h.state != wire.HostConnecting,
		})
		entry := wire.SidebarHost{ID: h.ID, Label: l.label, State: h.state, Projects: []wire.SidebarHostProject{}}
		for _, project := range l.listed() {
			row := wire.SidebarHostProject{Key: project.ID, Name: project.Name, Tabs: []wire.SidebarHostTab{}}
			for _, id := range project.TabIDs() {
				row.Tabs = append(row.Tabs, wire.SidebarHostTab{Key: id, Title: w.tabs[id].Title})
			}
			entry.Projects = append(entry.Projects, row)
		}
		dump.Hosts = append(dump.Hosts, entry)
	}
}
