package window

import (
	"roost/internal/vt"
	"roost/internal/wire"
)

// search is a search being typed.
type search struct {
	field
	origin vt.Position
	// quits means that the search began copy mode, so cancelling it ends that too.
	quits bool
}

func (w *Window) startSearch() {
	_, browsing := w.overlay.(*copyMode)
	if c := w.startCopyMode(); c != nil {
		c.upward, c.search = true, &search{origin: c.at, quits: !browsing}
	}
}

func (c *copyMode) searchKey(w *Window, k vt.Key) {
	s := c.search
	switch name := chordOf(k).String(); {
	case cancels(k) && s.quits:
		c.quit(w)
	case cancels(k):
		c.search, c.found, c.highlighting = nil, wire.Located{}, false
		c.moveTo(w, s.origin)
	case accepts(k):
		c.search = nil
		if s.String() == "" {
			c.find(w, c.at, c.upward) // the last search again
		}
	case name == "↑" || name == "Ctrl+P" || name == "Ctrl+R" || name == "↓" || name == "Ctrl+N" || name == "Ctrl+S":
		c.find(w, c.at, name == "↑" || name == "Ctrl+P" || name == "Ctrl+R")
	default:
		c.edit(w, func() { s.key(k) })
	}
}

func (c *copyMode) paste(w *Window, text string) {
	if c.search != nil {
		c.edit(w, func() { c.search.insert(text) })
	}
}

// edit searches afresh, from where the search began, if its text changes.
func (c *copyMode) edit(w *Window, change func()) {
	s := c.search
	before := s.String()
	change()
	if s.String() != before {
		w.lastQuery = s.String()
		if !c.find(w, s.origin, c.upward) {
			c.moveTo(w, s.origin)
		}
	}
}

func (c *copyMode) find(w *Window, from vt.Position, upward bool) bool {
	v := c.view
	c.found, _ = call(w, wire.TabLocate, wire.TabLocateParams{
		TabID: v.tab, Target: wire.TargetText, From: wire.Position(from), Backward: upward, Text: w.lastQuery,
	})
	c.highlighting, w.stale = w.lastQuery != "", true
	if !c.found.Found {
		return false
	}
	if y := c.found.Start.Line - v.firstLine(); y < 0 || y >= int64(v.area.Dy()) {
		w.scrollTo(v, c.found.Start.Line-int64(v.area.Dy()/2))
	}
	c.moveTo(w, vt.Position(c.found.Start))
	return true
}
