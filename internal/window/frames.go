package window

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"roost/internal/config"
	"roost/internal/raster"
	"roost/internal/theme"
	"roost/internal/wire"
	"roost/internal/workspace"
)

func (w *Window) openCommands() {
	rows := make([]paletteRow, len(actions))
	for i, a := range actions {
		rows[i] = w.actionRow(a.id)
	}
	// The row for this very frame goes last, where Enter does not land on it.
	w.openPalette(&paletteFrame{name: "commands", title: "Commands", rows: slices.Concat(rows[1:], w.hostCommands(), rows[:1])})
}

// openChoice offers the values of a setting, and tries each as it is highlighted.
func (w *Window) openChoice(frame, title, key string, names []string, current string, try func(string)) {
	f := &paletteFrame{name: frame, title: title, preview: func(row paletteRow) { try(row.ID) }}
	f.left = func() { try(current) }
	for _, name := range names {
		row := newRow(name, name, "", func() {
			current = name
			w.saveSetting(key, name)
		})
		if name == current {
			row.hint = "current"
		}
		f.rows = append(f.rows, row)
	}
	w.openPalette(f)
	f.selected = max(0, f.indexOf(current))
}

func (w *Window) openThemes() {
	w.openChoice("themes", "Themes", "theme", theme.Names(), w.themeName, w.useTheme)
}

func (w *Window) openFonts() {
	var families []string
	var current string
	font := w.font
	w.unlocked(func() {
		families = raster.Families()
		current, _, _ = font.Resolve()
	})
	w.openChoice("fonts", "Font of screenshots", "font-family", families, current, func(name string) { w.font.Family = name })
}

func (w *Window) openNotifications() {
	w.openPalette(&paletteFrame{name: "notifications", title: "Notifications", rebuild: func() (rows []paletteRow) {
		tabs := slices.DeleteFunc(w.allTabs(), func(tab *workspace.Tab) bool { return !tab.Notification.Pending })
		slices.SortStableFunc(tabs, func(a, b *workspace.Tab) int { return cmp.Compare(b.Notification.At, a.Notification.At) })
		for _, tab := range tabs {
			n := tab.Notification
			row := newRow("notif:"+tab.ID.String(), cmp.Or(n.Title, tab.Title), n.Body, func() { w.focusTab(tab.ID) })
			row.hint = fmt.Sprintf("%.32s · %s", w.whereIs(tab.ID), ago(n.At))
			row.mark = cmp.Or(w.markOf(tab), mark{glyph: badge, color: w.theme.Accent})
			rows = append(rows, row)
		}
		return orElse(rows, "notif:none", "No notifications")
	}})
}

// openAgents lists agents, those that need a person most first.
func (w *Window) openAgents() {
	type directory struct {
		host int
		path string
	}
	metrics, asked := map[directory]string{}, map[directory]bool{}
	f := &paletteFrame{name: "agents", title: "Agents"}
	f.rebuild = func() (rows []paletteRow) {
		tabs := slices.DeleteFunc(w.allTabs(), func(tab *workspace.Tab) bool { return !isAgent(tab) })
		slices.SortStableFunc(tabs, func(a, b *workspace.Tab) int { return b.Agent.Effective().Rank() - a.Agent.Effective().Rank() })
		for _, tab := range tabs {
			dir := directory{tab.ID.Host(), tab.Cwd}
			rows = append(rows, w.agentRow(tab, metrics[dir]))
			if !asked[dir] {
				asked[dir] = true
				later(w, wire.TabGit, wire.TabGitParams{TabID: tab.ID, Changes: true}, func(status wire.GitStatus) {
					metrics[dir], w.stale = describeChanges(status), true
					f.setRows(f.rebuild())
				})
			}
		}
		return orElse(rows, "agents:empty", "No agent is running")
	}
	w.openPalette(f)
}

func describeChanges(status wire.GitStatus) string {
	if status.Files == 0 {
		return "—"
	}
	return fmt.Sprintf("%df +%d -%d", status.Files, status.Added, status.Removed)
}

func (w *Window) agentRow(tab *workspace.Tab, metrics string) paletteRow {
	a := &wire.PaletteAgent{
		Lifecycle: string(tab.Agent.Effective()), Agent: tab.Agent.Owner.Source, Project: w.layout.ProjectOf(tab.ID).Name, Name: tab.Title,
		StatusText: statusText(tab), TimeText: ago(tab.Agent.Owner.LastEventAt), MetricsText: metrics,
	}
	row := newRow("agent:"+tab.ID.String(), a.Agent+" · "+w.whereIs(tab.ID), a.StatusText, func() { w.focusTab(tab.ID) })
	row.Agent, row.mark = a, cmp.Or(w.markOf(tab), mark{glyph: "·", color: w.theme.Muted})
	row.hint = strings.TrimSpace(metrics + "  " + a.TimeText)
	return row
}

func (w *Window) openLauncher() {
	w.loadSettings()
	var rows []paletteRow
	for i, command := range w.settings.Commands {
		rows = append(rows, newRow(fmt.Sprint("launch:", i), command.Label, command.Run, func() {
			params := w.here()
			shell := []string{config.Shell(), "-lc"}
			if w.front != w.local {
				shell = []string{"sh", "-c", `exec "${SHELL:-sh}" -lc "$0"`}
			}
			params.Title, params.Argv = command.Title, slices.Concat([]string{"env"}, command.Env, shell, []string{command.Run})
			if command.Hold {
				params.Argv = wire.Held(params.Argv)
			}
			w.openTab(params)
		}))
	}
	w.openPalette(&paletteFrame{name: "launcher", title: "Launcher",
		rows: orElse(rows, "launch:none", `No commands. Add one to config.conf: command = label="…" run="…"`)})
}
