package window

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"roost/internal/vt"
	"roost/internal/wire"
)

// palette is a stack of frames, of which the last shows. Escape goes back one.
type palette struct{ frames []*paletteFrame }

// paletteFrame is a list to filter and choose from.
type paletteFrame struct {
	name, title, placeholder string
	rows                     []paletteRow
	// rebuild, if set, keeps the rows in step with the workspace.
	rebuild func() []paletteRow
	// preview is called as rows are highlighted, and left when the frame goes.
	preview func(paletteRow)
	left    func()
	// loading is closed once rows that come from a program are in.
	loading chan struct{}

	query           field
	shown           []int // the rows that pass the filter, best first
	selected, first int   // indexes into shown
}

type paletteRow struct {
	wire.PaletteItem
	mark mark
	hint string // on the right
	// run is nil for a row that only informs.
	run func()
	// stays keeps the palette open when the row is chosen.
	stays  bool
	folded string // what the filter looks at
}

func newRow(id, title, subtitle string, run func()) paletteRow {
	return paletteRow{PaletteItem: wire.PaletteItem{ID: id, Title: title, Subtitle: subtitle}, run: run}
}

// orElse gives an empty list one row that says why.
func orElse(rows []paletteRow, id, title string) []paletteRow {
	if len(rows) == 0 {
		return []paletteRow{newRow(id, title, "", nil)}
	}
	return rows
}

// openPalette shows a frame, on top of the one that shows now, if any.
func (w *Window) openPalette(f *paletteFrame) {
	if f.rebuild != nil {
		f.rows = f.rebuild()
	}
	f.setRows(f.rows)
	p, open := w.overlay.(*palette)
	if !open {
		p = &palette{}
	}
	p.frames = append(p.frames, f)
	w.setOverlay(p)
}

// openLoading shows a frame whose rows load asks the session for.
func (w *Window) openLoading(name, title string, load func() ([]paletteRow, error)) {
	f := &paletteFrame{name: name, title: title, loading: make(chan struct{})}
	w.openPalette(f)
	w.background(func() {
		rows, err := load()
		if err != nil {
			rows = []paletteRow{newRow(name+":_error", "Failed: "+explain(err), "", nil)}
		}
		f.setRows(rows)
		close(f.loading)
		f.loading, w.stale = nil, true
	})
}

func (p *palette) top() *paletteFrame { return p.frames[len(p.frames)-1] }

func (f *paletteFrame) current() *paletteRow {
	if f.selected < len(f.shown) {
		return &f.rows[f.shown[f.selected]]
	}
	return nil
}

// setRows keeps the highlight on the row that had it.
func (f *paletteFrame) setRows(rows []paletteRow) {
	id := ""
	if row := f.current(); row != nil {
		id = row.ID
	}
	for i := range rows {
		rows[i].folded = strings.ToLower(rows[i].Title)
	}
	f.rows = rows
	f.filter()
	f.selected = max(0, f.indexOf(id))
}

func (f *paletteFrame) indexOf(id string) int {
	return slices.IndexFunc(f.shown, func(i int) bool { return f.rows[i].ID == id })
}

func (f *paletteFrame) filter() {
	query := strings.ToLower(strings.TrimSpace(f.query.String()))
	// A key is the score, negated so that the best sort first, above the row's index.
	const indexBits = 32
	keys := make([]int, 0, len(f.rows))
	for i := range f.rows {
		row := &f.rows[i]
		if score, ok := fuzzyScore(row.folded, query); ok {
			keys = append(keys, -score<<indexBits|i)
		} else if strings.Contains(strings.ToLower(row.Subtitle), query) || row.ID == query {
			keys = append(keys, 1<<20<<indexBits|i)
		}
	}
	slices.Sort(keys)
	for i := range keys {
		keys[i] &= 1<<indexBits - 1
	}
	f.shown, f.selected = keys, 0
}

func (f *paletteFrame) highlight(i int) {
	f.selected = max(0, min(i, len(f.shown)-1))
	if row := f.current(); row != nil && f.preview != nil {
		f.preview(*row)
	}
}

func (f *paletteFrame) edit(change func()) {
	before := f.query.String()
	change()
	if f.query.String() != before {
		f.filter()
		f.highlight(0)
	}
}

func (p *palette) choose(w *Window, i int) {
	f := p.top()
	f.selected = i
	row := f.current()
	if row == nil || row.run == nil {
		return
	}
	if row.stays {
		row.run()
		return
	}
	// The frames are set aside, so that they can go beneath one that the row opens.
	frames := p.frames
	w.overlay, w.stale = nil, true
	row.run()
	if next, opened := w.overlay.(*palette); opened {
		next.frames = append(frames, next.frames...)
	} else {
		p.closed(w)
	}
}

func (p *palette) back(w *Window) {
	f := p.top()
	if len(p.frames) == 1 {
		w.setOverlay(nil)
	} else if p.frames = p.frames[:len(p.frames)-1]; f.left != nil {
		f.left()
	}
}

func (p *palette) closed(*Window) {
	for _, f := range slices.Backward(p.frames) {
		if f.left != nil {
			f.left()
		}
	}
}

func (p *palette) refresh(*Window) {
	if f := p.top(); f.rebuild != nil {
		f.setRows(f.rebuild())
	}
}

func (p *palette) paste(_ *Window, text string) {
	f := p.top()
	f.edit(func() { f.query.insert(text) })
}

const paletteWidth, paletteRows = 84, 14

func (p *palette) key(w *Window, k vt.Key) {
	f := p.top()
	switch name := chordOf(k).String(); {
	case cancels(k):
		p.back(w)
	case accepts(k):
		p.choose(w, f.selected)
	case name == "↓" || name == "Ctrl+N" || name == "Tab":
		f.highlight((f.selected + 1) % max(1, len(f.shown)))
	case name == "↑" || name == "Ctrl+P" || name == "Shift+Tab":
		f.highlight((f.selected + len(f.shown) - 1) % max(1, len(f.shown)))
	case name == "PgDn" || name == "PgUp":
		f.highlight(f.selected + direction(name == "PgDn")*paletteRows)
	default:
		f.edit(func() { f.query.key(k) })
	}
}

func (p *palette) draw(w *Window) {
	f := p.top()
	w.dismissOutside()
	inside := w.box(w.centered(paletteWidth, 4+max(1, min(len(f.shown), paletteRows))), f.title)
	x, y, end := inside.Min.X, inside.Min.Y, inside.Max.X
	muted := w.mutedOnPanel()
	start, right := w.print(x, y, end, "› ", vt.NewStyle(w.theme.Accent, w.theme.Panel, 0)), end
	if len(f.shown) > paletteRows {
		right = w.printRight(end, y, fmt.Sprintf(" %d/%d", f.selected+1, len(f.shown)), muted)
	}
	if len(f.query.text) == 0 {
		w.print(start, y, right, cmp.Or(f.placeholder, "Type to filter"), muted)
	}
	f.query.draw(w, strip(start, y, right), w.theme.Panel)
	w.heading(strip(x, y+1, end), "")

	room := inside.Dy() - 2
	f.first = max(0, min(f.first, f.selected, len(f.shown)-room), f.selected-room+1)
	if len(f.shown) == 0 && f.loading != nil {
		w.print(x, y+2, end, "Loading…", muted)
	} else if len(f.shown) == 0 {
		w.print(x, y+2, end, "No match", muted)
	}
	for i := f.first; i < min(f.first+room, len(f.shown)); i++ {
		y := y + 2 + i - f.first
		w.drawPaletteRow(&f.rows[f.shown[i]], x, y, end, w.choiceRow(inside, y, i == f.selected, func() { p.choose(w, i) }))
	}
	w.onWheel(inside.Inset(-1), func(step int) { f.highlight(f.selected + step) })
}

func (w *Window) drawPaletteRow(row *paletteRow, x, y, end int, bg vt.Color) {
	muted, title := vt.NewStyle(w.theme.Muted, bg, 0), vt.NewStyle(0, bg, 0)
	if row.run == nil {
		title = muted
	}
	if row.mark.glyph != "" {
		x = w.print(x, y, end, row.mark.glyph+" ", vt.NewStyle(row.mark.color, bg, 0))
	}
	if row.hint != "" && vt.TextWidth(row.hint) < (end-x)/2 {
		end = w.printRight(end, y, row.hint, muted) - 2
	}
	w.print(2+w.print(x, y, end, row.Title, title), y, end, row.Subtitle, muted)
}
