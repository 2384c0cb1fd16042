package window

import (
	"image"
	"slices"
	"time"

	"roost/internal/frame"
	"roost/internal/host"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// place is where the person is in a tab, which lasts while the tab is out of sight.
type place struct {
	// top is the first line on show, unless the view follows the output.
	top       *int64
	selection *selection
	// epoch and alternate say what the line numbers above mean.
	epoch     uint64
	alternate bool
}

func (w *Window) placeIn(tab wire.ID) *place {
	if w.places[tab] == nil {
		w.places[tab] = &place{}
	}
	return w.places[tab]
}

// view is a tab on show.
type view struct {
	frame.Screen
	*place
	tab       wire.ID
	link      *link
	area      image.Rectangle
	ack       bool      // the session awaits word that the last frame has been drawn
	recolored bool      // the last frame had colours of the program's own
	asked     time.Time // when the wait for its first frame began
}

// pane is where one of the project's panes is drawn: a bar of tabs above a view.
type pane struct {
	*workspace.Pane
	bar  image.Rectangle
	view *view
}

func (w *Window) activeView() *view { return w.views[w.keyTab()] }

// drawnView is the active view, once its first frame has come: keys that were
// typed ahead can get here before it.
func (w *Window) drawnView() *view {
	if v := w.inputView(); v != nil && v.Lines == nil {
		w.catchUp()
	}
	if v := w.activeView(); v != nil && v.Lines != nil {
		return v
	}
	return nil
}

// arrange works out where everything goes, and asks the session for the tabs that show.
func (w *Window) arrange() {
	var shows []frame.Show
	show := func(tab wire.ID, area image.Rectangle) *view {
		v := w.views[tab]
		if v == nil {
			v = &view{tab: tab, link: w.linkOf(tab), place: w.placeIn(tab)}
			w.views[tab] = v
		}
		v.area, shows = area, append(shows, frame.Show{Tab: tab, Cols: area.Dx(), Rows: area.Dy(), Top: v.top})
		if last := len(shows) - 1; tab == w.keyTab() {
			shows[0], shows[last] = shows[last], shows[0]
		}
		return v
	}
	if w.local.drawer == 0 {
		w.drawer = drawer{}
	} else if area := w.drawerTerminal(); w.drawer.open && !area.Empty() {
		show(w.local.drawer, area)
	}
	w.panes, w.geometry = w.panes[:0], workspace.Geometry{}
	if project := w.project(); project != nil {
		w.geometry, w.sidebar.lastInGroup[groupOf(project)] = project.Place(w.mainArea(), w.selected), project.ID
	}
	for _, f := range w.geometry.Frames {
		tab, bar := f.Pane.Selected, f.Area
		bar.Max.Y = f.Terminal().Min.Y
		if slices.Contains(f.Pane.Tabs, w.selected) {
			tab = w.selected
		}
		w.panes = append(w.panes, pane{f.Pane, bar, show(tab, f.Terminal())})
	}
	for id := range w.views {
		if !slices.ContainsFunc(shows, func(show frame.Show) bool { return show.Tab == id }) {
			delete(w.views, id)
		}
	}
	for _, l := range w.links {
		w.tellShown(l, shows)
	}
}

// tellShown tells a session of the window's room, and of its own tabs among those on show.
func (w *Window) tellShown(l *link, all []frame.Show) {
	room := w.mainArea()
	area := frame.Area{Cols: room.Dx(), Rows: room.Dy(), SidebarHidden: w.sidebar.hiddenWide}
	if area != l.area && l.send(frame.JSON(frame.KindArea, area)) {
		l.area = area
	}
	var shows []frame.Show
	for _, show := range all {
		if show.Tab.Host() == l.number {
			show.Tab = show.Tab.Bare()
			shows = append(shows, show)
		}
	}
	if !slices.Equal(shows, l.shown) && l.send(frame.JSON(frame.KindShow, shows)) {
		l.shown = shows
	}
}

// mainArea is what the sidebar, the drawer and the status bar leave for panes.
func (w *Window) mainArea() image.Rectangle {
	return image.Rect(w.sidebarWidth(), 0, w.cols-w.drawerWidth(), max(1, w.rows-1))
}

func (w *Window) applyFrame(l *link, body []byte) error {
	id, body, err := frame.SplitTab(body)
	v := w.views[id.On(l.number)]
	if v == nil || v.link != l {
		return err
	}
	defer measure(&w.stats.RefreshCalls, &w.stats.RefreshNanos, time.Now())
	before := v.Picture
	ack, err := v.Apply(body)
	if err != nil || v.Lines == nil {
		return err
	}
	if v.ack && ack {
		w.acknowledge(v)
	}
	v.ack = v.ack || ack
	if v.Epoch != v.epoch || v.Alternate != v.alternate {
		*v.place, w.stale = place{epoch: v.Epoch, alternate: v.Alternate}, true
		if w.overlay != nil {
			w.overlay.refresh(w)
		}
	}
	// Anything but new rows in a plain view takes composing the whole grid again.
	w.stale = w.stale || w.overlay != nil || w.offering() || w.helping || len(w.cards()) > 0 ||
		v.top != nil || v.selection != nil || v.Overrides != nil || v.recolored || v.Cols != before.Cols || v.Rows != before.Rows || v.ReverseVideo != before.ReverseVideo
	v.recolored = v.Overrides != nil
	if s := v.Scrolled; s.By != 0 && s.Bottom <= v.area.Dy() {
		w.scroll = host.Scroll{Top: v.area.Min.Y + s.Top, Bottom: v.area.Min.Y + s.Bottom, By: s.By}
	}
	return nil
}

func (w *Window) acknowledge(v *view) {
	w.scratch = frame.End(frame.BeginFor(w.scratch, frame.KindAck, v.tab.Bare()))
	v.link.send(w.scratch)
	v.ack = false
}

// scrollBy moves a view through the scrollback; lines above zero go forward.
func (w *Window) scrollBy(v *view, lines int) { w.scrollTo(v, v.firstLine()+int64(lines)) }

func (v *view) firstLine() int64 {
	if v.top != nil {
		return max(v.First, min(*v.top, v.Top))
	}
	return v.Top
}

func (w *Window) scrollTo(v *view, line int64) {
	// In copy mode, and under a selection being dragged, new output moves nothing.
	_, still := w.overlay.(*copyMode)
	if line = max(v.First, min(line, v.Top)); line < v.Top || still || w.mouse.selecting {
		v.top, w.stale = &line, true
	} else if v.top != nil {
		v.top, w.stale = nil, true
	}
}

// reveal scrolls just far enough to show a line.
func (w *Window) reveal(v *view, line int64) {
	w.scrollTo(v, max(min(v.firstLine(), line), line-int64(min(v.area.Dy(), v.Rows))+1))
}

// positionAt returns the cell of the view that is nearest to a point of the window.
func (v *view) positionAt(x, y int) vt.Position {
	return vt.Position{
		Line: v.firstLine() + int64(max(0, min(y-v.area.Min.Y, v.area.Dy()-1, v.Rows-1))),
		Col:  max(0, min(x-v.area.Min.X, v.area.Dx()-1, v.Cols-1)),
	}
}

// composeView draws the whole of a view, and has it take the mouse.
func (w *Window) composeView(v *view) {
	w.drawView(v, true)
	if s := v.selection; s != nil {
		w.highlight(v, s.span(), w.theme.Selection)
	}
	w.onPress(v.area, func(m vt.Mouse) { w.pressInView(v, m) })
}

// drawView copies a view's rows to the grid: all of them, or those that have changed.
func (w *Window) drawView(v *view, all bool) {
	for y := range v.area.Dy() {
		line := &vt.Row{}
		if y < len(v.Lines) && (all || v.Changed[y]) {
			line, v.Changed[y] = v.Lines[y], false
		} else if !all {
			continue
		}
		gridY := v.area.Min.Y + y
		row, width := &w.grid[gridY], v.area.Dx()
		if v.area.Max.X == w.cols { // most rows are short, and the rest need not be written
			row.Truncate(v.area.Min.X)
			width = min(width, line.Len())
		}
		row.Splice(v.area.Min.X, line, 0, width)
		if v.Overrides != nil || v.ReverseVideo {
			row.Restyle(v.area.Min.X, v.area.Dx(), v.recolor)
		}
		w.changed[gridY] = true
		w.stats.RowsRebuilt++
		w.stats.FillTextCalls++
		w.stats.CellsWalked += int64(width)
	}
}

// highlight gives the part of a span that is on show a background.
func (w *Window) highlight(v *view, span vt.Span, background vt.Color) {
	for y := range min(v.area.Dy(), len(v.Lines)) {
		line, row := v.ViewTop+int64(y), v.Lines[y]
		from, to := 0, min(v.area.Dx(), v.Cols)
		if line == span.Start.Line {
			from = span.Start.Col - 1 + min(1, row.Cell(span.Start.Col).Width())
		}
		if line == span.End.Line {
			to = min(to, span.End.Col+max(1, row.Cell(span.End.Col).Width()))
		}
		if line >= span.Start.Line && line <= span.End.Line && from < to {
			w.grid[v.area.Min.Y+y].Restyle(v.area.Min.X+from, to-from, func(s vt.Style) vt.Style {
				return s.WithFg(w.theme.Highlighted).WithBg(background).Without(vt.Inverse | vt.Faint)
			})
		}
	}
}

// recolor applies the colours that the tab's program has set.
func (v *view) recolor(style vt.Style) vt.Style {
	override := func(c vt.Color, entry int) vt.Color {
		if index, indexed := c.Index(); indexed {
			entry = int(index)
		} else if c != 0 {
			return c
		}
		if rgb, set := v.Overrides[entry]; set {
			return vt.Direct(rgb)
		}
		return c
	}
	attrs := style.Attrs()
	if v.ReverseVideo {
		attrs ^= vt.Inverse
	}
	return vt.NewStyle(override(style.Fg(), vt.Foreground), override(style.Bg(), vt.Background), attrs)
}

func (v *view) cursor() host.Cursor {
	at := v.area.Min.Add(image.Pt(v.CursorX, v.CursorY+int(min(v.Top-v.ViewTop, vt.MaxRows))))
	return host.Cursor{X: at.X, Y: at.Y, Visible: v.CursorVisible && at.In(v.area), Shape: v.CursorShape}
}
