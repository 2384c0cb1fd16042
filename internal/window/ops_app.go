package window

import (
	"cmp"

	"roost/internal/raster"
	"roost/internal/vt"
	"roost/internal/wire"
)

// catchUp returns once the grid shows all that the session had when it was called.
func (w *Window) catchUp() {
	w.arrange()
	_, _ = request(w, wire.Identify, wire.IdentifyParams{}) // frames that were asked for come before its answer
	w.arrange()
	w.compose()
	w.stale = true
}

func (w *Window) serveScreenshot(p wire.ScreenshotParams) (shot wire.Screenshot, err error) {
	shot.Scale = 1
	if p.Scale != nil {
		shot.Scale = *p.Scale
	}
	if shot.Scale != 1 && shot.Scale != 2 {
		return shot, wire.Errorf(wire.InvalidParam, "scale is 1 or 2, not %d", shot.Scale)
	}
	w.catchUp()
	cursor, palette, font := w.cursor(), w.theme.Palette, w.font
	scene := raster.Scene{
		Rows: make([]vt.Row, len(w.grid)), Cols: w.cols, Palette: &palette,
		CursorX: cursor.X, CursorY: cursor.Y, CursorVisible: cursor.Visible, CursorShape: cursor.Shape,
	}
	for y := range w.grid {
		scene.Rows[y].Set(&w.grid[y])
	}
	w.unlocked(func() { shot.PNG, shot.Width, shot.Height, err = raster.PNG(scene, font, shot.Scale) })
	if err != nil {
		return shot, wire.Errorf(wire.TooLarge, "%v", err)
	}
	return shot, nil
}

func (w *Window) serveRenderStats(p wire.RenderStatsParams) (wire.RenderStats, error) {
	stats := w.stats
	if p.Reset {
		w.stats = wire.RenderStats{}
	}
	return stats, nil
}

func (w *Window) serveSidebarDump(wire.Empty) (wire.SidebarDump, error) {
	dump := wire.SidebarDump{AgentsVisible: w.sidebar.showAgents, Projects: []wire.SidebarProject{}}
	for _, project := range w.layout.Projects {
		entry := wire.SidebarProject{ProjectID: project.ID, Branch: w.branchOf(project), Agents: []wire.SidebarAgent{}}
		for _, tab := range w.sidebarAgents(project) {
			entry.Agents = append(entry.Agents, wire.SidebarAgent{
				TabID: tab.ID, Name: tab.Title, Lifecycle: string(tab.Agent.Effective()), StatusText: statusText(tab),
				TimeText: ago(tab.Agent.Owner.LastEventAt), IsActive: tab.ID == w.selected,
			})
		}
		dump.Projects = append(dump.Projects, entry)
	}
	w.dumpHosts(&dump)
	return dump, nil
}

func (w *Window) serveWindowMetrics(wire.Empty) (wire.WindowMetrics, error) {
	family, width, height := w.font.Resolve()
	metrics := wire.WindowMetrics{
		WindowWidth: w.cols * width, WindowHeight: w.rows * height, SidebarWidth: w.sidebarWidth() * width,
		SidebarCollapsed: w.sidebarWidth() == 0, FontFamily: family, Cols: w.cols, Rows: w.rows,
	}
	if v := w.inputView(); v != nil {
		metrics.TerminalTop = new(v.area.Min.Y * height)
	}
	return metrics, nil
}

func (w *Window) serveNoticeDump(wire.Empty) (wire.NoticeDump, error) {
	dump := wire.NoticeDump{Generation: w.notices}
	if n := w.notice(); n.text != "" {
		dump.BottomLine = (&wire.BottomLine{Text: n.text, Severity: "info", Source: n.source})
		if n.warning {
			dump.BottomLine.Severity = "warn"
		}
	}
	if q, asking := w.overlay.(question); asking {
		dump.Terminal = q.describe(w)
	} else if w.offering() {
		dump.Terminal = w.offer.describe(w)
	}
	return dump, nil
}

func (w *Window) servePointerShape(wire.Empty) (wire.PointerShape, error) {
	w.catchUp()
	return wire.PointerShape{Shape: cmp.Or(w.pointerShape(), "default")}, nil
}

// pointerShape is what the program with the keys has asked for with OSC 22.
func (w *Window) pointerShape() string {
	if v := w.activeView(); v != nil {
		return v.Pointer
	}
	return ""
}
