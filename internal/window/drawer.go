package window

import (
	"cmp"
	"image"
	"slices"

	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/words"
)

// drawer is the orchestrator's place, at the right of this window.
type drawer struct {
	open bool
	// focused gives it the keys, while the selected tab stays what it is.
	focused bool
}

// keyTab is the tab that takes the keys.
func (w *Window) keyTab() wire.ID {
	if w.drawer.focused {
		return cmp.Or(w.local.drawer, w.selected)
	}
	return w.selected
}

func (w *Window) drawerWidth() int {
	const narrowest, widest = 48, 100
	if !w.drawer.open {
		return 0
	}
	return min(max(narrowest, w.cols*2/5), widest, w.cols*3/4)
}

// drawerTerminal is what the drawer has for its tab, beside a rule and under a bar.
func (w *Window) drawerTerminal() image.Rectangle {
	main := w.mainArea()
	return image.Rectangle{image.Pt(main.Max.X+1, 1), image.Pt(w.cols, main.Max.Y)}
}

func (w *Window) toggleOrchestrator() {
	if w.drawer.focused {
		w.drawer = drawer{}
		return
	}
	before := w.drawer
	w.drawer.open = true
	size := w.drawerTerminal().Size()
	w.drawer = before
	if _, ok := callOn(w, w.local, wire.OrchestratorStart, wire.OrchestratorParams{Cols: max(1, size.X), Rows: max(1, size.Y)}); ok {
		w.enterDrawer()
	}
}

func (w *Window) enterDrawer() { w.drawer, w.stale = drawer{open: true, focused: true}, true }

func (w *Window) leaveDrawer() { w.drawer.focused, w.stale = false, w.stale || w.drawer.focused }

func (w *Window) drawDrawer() {
	v := w.views[w.local.drawer]
	if v == nil {
		return
	}
	area := v.area
	x, end, bg := area.Min.X, area.Max.X, w.theme.Panel
	w.drawRule(image.Rect(x-1, 0, x, area.Max.Y))
	title, edge := w.mutedOnPanel(), " "
	if w.drawer.focused {
		bg = w.theme.Raised
		title, edge = vt.NewStyle(0, bg, vt.Bold), "▎"
	}
	w.fill(strip(x, 0, end), bg)
	w.onClick(strip(x, 0, end), w.enterDrawer)
	m := cmp.Or(w.markOf(w.tabs[v.tab]), mark{glyph: "·", color: w.theme.Line})
	x = w.print(x, 0, end, edge, vt.NewStyle(w.theme.Accent, bg, 0))
	x = w.print(x, 0, end, m.glyph+" ", vt.NewStyle(m.color, bg, 0))
	right := w.printRight(end, 0, " × ", vt.NewStyle(w.theme.Muted, bg, 0))
	w.onClick(strip(right, 0, end), func() { w.drawer = drawer{} })
	w.print(x, 0, right, "Orchestrator", title)
	w.composeView(v)
	w.drawCards()
}

// cards are the requests that wait for the person's approval, while the drawer is open.
func (w *Window) cards() []wire.Ask {
	if !w.drawer.open {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(w.board.Asks), func(ask wire.Ask) bool { return ask.Kind != wire.AskApproval })
}

// drawCards lays them over the panes, next to the drawer. They are answered in the inbox, which shows them whole.
func (w *Window) drawCards() {
	const widest, cardRows = 48, 3
	cards, main := w.cards(), w.mainArea()
	if len(cards) == 0 {
		return
	}
	shown := cards[:max(1, min(len(cards), (main.Dy()-4)/cardRows))]
	area := image.Rect(max(main.Min.X, main.Max.X-widest), 1, main.Max.X, 4+len(shown)*cardRows)
	inside := w.box(area, words.Count(len(cards), "request")+" for you")
	x, y, end := inside.Min.X, inside.Min.Y, inside.Max.X
	for _, card := range shown {
		w.print(w.print(x, y, end, "◆ ", vt.NewStyle(w.theme.Waiting, w.theme.Panel, 0)), y, end, card.Title, vt.NewStyle(0, w.theme.Panel, vt.Bold))
		w.print(x+2, y+1, end, gist(card.Body), w.mutedOnPanel())
		w.onClick(image.Rect(x, y, end, y+cardRows), func() { w.openInboxOn(card.ID) })
		y += cardRows
	}
	w.button(x, y, end, w.keys.describe("inbox"), "Answer", w.openInbox)
}
