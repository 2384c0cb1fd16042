package window

import (
	"cmp"
	"slices"
	"strings"

	"roost/internal/agent"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// group is the projects that a window shows together.
type group []*workspace.Project

// groupKey tells apart the first groups of two hosts, which both have the id 0.
type groupKey struct {
	host  int
	group wire.ID
}

func groupOf(project *workspace.Project) groupKey { return groupKey{project.ID.Host(), project.Group} }

func (w *Window) groups() (groups []group) {
	index := map[groupKey]int{}
	for _, project := range w.layout.Projects {
		i, known := index[groupOf(project)]
		if !known {
			i, groups = len(groups), append(groups, nil)
			index[groupOf(project)] = i
		}
		groups[i] = append(groups[i], project)
	}
	return groups
}

func (g group) tabIDs() (ids []wire.ID) {
	for _, project := range g {
		ids = append(ids, project.TabIDs()...)
	}
	return ids
}

func (w *Window) groupName(g group) string {
	var names []string
	for _, project := range g {
		names = append(names, project.Name)
	}
	return strings.TrimPrefix(w.hostLabel(g[0].ID)+": "+strings.Join(names, ", "), ": ")
}

// switchGroup goes to the project that this window left the group from.
func (w *Window) switchGroup(g group) {
	last := w.sidebar.lastInGroup[groupOf(g[0])]
	w.switchProject(g[max(0, slices.IndexFunc(g, func(p *workspace.Project) bool { return p.ID == last }))])
}

func (w *Window) openGroups() {
	f := &paletteFrame{name: "groups", title: "Groups", rebuild: func() (rows []paletteRow) {
		for _, g := range w.groups() {
			row := newRow("group:"+g[0].ID.String(), w.groupName(g), "", func() { w.switchGroup(g) })
			urgent, _ := w.summarize(g.tabIDs())
			row.mark = cmp.Or(urgent, mark{glyph: "·", color: w.theme.Muted})
			if slices.Contains(g, w.project()) {
				row.hint = "current"
			}
			rows = append(rows, row)
		}
		return append(rows, w.footRows("new_group", "move_project_to_new_group", "merge_groups")...)
	}}
	w.openPalette(f)
	// Enter goes to the next group, so that two are a key apart.
	groups := w.groups()
	f.selected = (1 + slices.IndexFunc(groups, func(g group) bool { return slices.Contains(g, w.project()) })) % max(1, len(groups))
}

func (w *Window) newGroup() {
	w.leaveDrawer()
	call(w, wire.GroupCreate, wire.Empty{})
}

func (w *Window) moveToNewGroup(project *workspace.Project) {
	if project != nil {
		call(w, wire.GroupSplit, wire.ProjectParams{ProjectID: project.ID})
	}
}

// otherGroupRows end the sidebar: a row for each group that it does not list,
// and one for each agent there that needs the person.
func (w *Window) otherGroupRows() (rows []sidebarRow) {
	listed := w.listed()
	for _, g := range w.groups() {
		if slices.Contains(listed, g[0]) {
			continue
		}
		ids := g.tabIDs()
		urgent, notified := w.summarize(ids)
		rows = append(rows, func(y, end int) {
			w.print(2, y, w.drawMarks(y, end, urgent, notified, w.theme.Panel), w.groupName(g), w.mutedOnPanel())
			w.onClick(strip(0, y, end), func() { w.switchGroup(g) })
		})
		for _, id := range ids {
			if tab := w.tabs[id]; isAgent(tab) && (tab.Agent.Effective() == agent.Waiting || tab.Notification.Pending) {
				rows = append(rows, func(y, end int) {
					w.drawAgentRow(tab, y, end, w.theme.Panel)
					w.onClick(strip(0, y, end), func() { w.focusTab(id) })
				})
			}
		}
	}
	if len(rows) == 0 {
		return nil
	}
	return slices.Insert(rows, 0, func(y, end int) {
		w.print(2, y, end, "OTHER GROUPS", w.mutedOnPanel().With(vt.Bold))
		w.onClick(strip(0, y, end), w.openGroups)
	})
}
