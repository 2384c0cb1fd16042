package window

import (
	"image"
	"slices"

	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// menu is a context menu.
type menu struct {
	inert
	at       image.Point
	over     wire.ID // the selected tab, which most items act on
	items    []menuItem
	selected int
}

type menuItem struct {
	title, keys string
	run         func()
}

func (w *Window) openMenu(m vt.Mouse, items ...menuItem) {
	w.setOverlay(&menu{at: image.Pt(m.X, m.Y+1), over: w.selected, items: items})
}

func (m *menu) refresh(w *Window) {
	if w.selected != m.over {
		w.setOverlay(nil)
	}
}

// item is an action's entry in a menu. Given run, it acts on what was clicked instead.
func (w *Window) item(id string, run func()) menuItem {
	a := actionNamed(id)
	if run == nil {
		run = func() { a.run(w) }
	}
	return menuItem{a.title, w.keys.describe(id), run}
}

func (w *Window) openTabMenu(id wire.ID, m vt.Mouse) {
	onTab := func(action string) menuItem {
		return w.item(action, func() {
			w.focusTab(id)
			if w.selected == id {
				actionNamed(action).run(w)
			}
		})
	}
	w.openMenu(m, append(w.timelineItem(id), onTab("new_tab"), w.item("rename_tab", func() { w.renameTab(id) }),
		onTab("move_tab_left"), onTab("move_tab_right"), w.item("close_tab", func() { w.closeTab(id) }))...)
}

// timelineItem is there only for an agent's tab.
func (w *Window) timelineItem(id wire.ID) []menuItem {
	if tab := w.tabs[id]; tab == nil || !isAgent(tab) {
		return nil
	}
	return []menuItem{w.item("agent_timeline", func() { w.openTimeline(id) })}
}

func (w *Window) openProjectMenu(project *workspace.Project, m vt.Mouse) {
	var items []menuItem
	add := func(id string, run func(*workspace.Project)) {
		items = append(items, w.item(id, func() { run(project) }))
	}
	add("new_tab", func(p *workspace.Project) { w.openTab(wire.TabOpenParams{ProjectID: p.ID}) })
	add("new_agent_task", func(p *workspace.Project) {
		w.switchProject(p)
		w.newTask()
	})
	add("review_changes", w.reviewChanges)
	if len(w.sidebarAgents(project)) > 0 {
		add("agent_timeline", w.openProjectTimeline)
	}
	if project.Task != 0 {
		add("merge_task", w.mergeTask)
		add("discard_task", w.discardTask)
	} else {
		items = append(items, w.item("restore_task", nil))
	}
	add("rename_project", w.renameProject)
	add("move_project_up", func(p *workspace.Project) { w.shiftProject(p, -1) })
	add("move_project_down", func(p *workspace.Project) { w.shiftProject(p, 1) })
	add("move_project_to_new_group", w.moveToNewGroup)
	add("save_recipe", w.saveRecipe)
	add("close_project", w.closeProject)
	w.openMenu(m, items...)
}

func (w *Window) openViewMenu(v *view, m vt.Mouse) {
	var items []menuItem
	if link := w.locate(v, wire.TargetLink, v.positionAt(m.X, m.Y), false); link.Found {
		items = append(items, menuItem{"Open link", "", func() { w.openLink(link.URL) }}, menuItem{"Copy link", "", func() { w.copyText(link.URL) }})
	}
	sending := w.handOverItems(v)
	if w.keyTab() != v.tab {
		return // it has closed meanwhile
	}
	ids := []string{"paste", "search"}
	if v.selection != nil {
		ids = append([]string{"copy"}, ids...)
	}
	if project := w.project(); v.tab == w.selected {
		ids = append(ids, "split_right", "split_down")
		if project.Root.Pane == nil {
			ids = append(ids, "zoom_pane", "swap_pane", "equalize_panes", "close_pane")
		}
	}
	for _, id := range ids {
		items = append(items, w.item(id, nil))
	}
	w.openMenu(m, slices.Concat(items, sending, w.timelineItem(v.tab))...)
}

func (m *menu) draw(w *Window) {
	w.dismissOutside()
	size := image.Pt(0, len(m.items)+2)
	for _, item := range m.items {
		size.X = max(size.X, vt.TextWidth(item.title)+vt.TextWidth(item.keys)+7)
	}
	at := image.Pt(max(0, min(m.at.X, w.cols-size.X)), max(0, min(m.at.Y, w.rows-size.Y)))
	inside := w.box(image.Rectangle{at, at.Add(size)}, "")
	for i, item := range m.items[:min(len(m.items), inside.Dy())] {
		y := inside.Min.Y + i
		bg := w.choiceRow(inside, y, i == m.selected, func() { w.closeAnd(item.run) })
		right := w.printRight(inside.Max.X, y, item.keys, vt.NewStyle(w.theme.Muted, bg, 0))
		w.print(inside.Min.X, y, right, item.title, vt.NewStyle(0, bg, 0))
	}
}

// choiceRow readies a row of a list inside a box, and returns its background.
func (w *Window) choiceRow(inside image.Rectangle, y int, selected bool, click func()) vt.Color {
	row := strip(inside.Min.X-1, y, inside.Max.X+1)
	w.onClick(row, click)
	if !selected {
		return w.theme.Panel
	}
	w.fill(row, w.theme.Raised)
	w.print(row.Min.X, y, row.Max.X, "▎", vt.NewStyle(w.theme.Accent, w.theme.Raised, 0))
	return w.theme.Raised
}

func (m *menu) key(w *Window, k vt.Key) {
	switch {
	case cancels(k):
		w.setOverlay(nil)
	case accepts(k):
		w.closeAnd(m.items[m.selected].run)
	default:
		m.selected = (m.selected + len(m.items) + listStep(k)) % len(m.items)
	}
}

// listStep is how far a key moves through a short list.
func listStep(k vt.Key) int {
	return map[string]int{"↓": 1, "j": 1, "Tab": 1, "↑": -1, "k": -1}[chordOf(k).String()]
}
