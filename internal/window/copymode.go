package window

import (
	"fmt"
	"image"

	"roost/internal/vt"
	"roost/internal/wire"
)

// copyMode moves a cursor through a tab's text with vi's keys, to select and to search.
type copyMode struct {
	view   *view
	at     vt.Position
	epoch  uint64
	unit   wire.Target // of the selection: a line, or empty for cells
	search *search     // while its text is being typed
	found  wire.Located
	// upward is the direction of the search, which n keeps to.
	upward, highlighting bool
}

func (w *Window) startCopyMode() *copyMode {
	v := w.drawnView()
	if c, already := w.overlay.(*copyMode); already || v == nil {
		return c
	}
	c := &copyMode{view: v, upward: true}
	w.retract(noticeAction) // it would cover the mode's own line
	w.setOverlay(c)
	c.reset(w)
	return c
}

// reset puts the cursor where the program's is, or on the last line on show.
func (c *copyMode) reset(w *Window) {
	v := c.view
	c.epoch, c.found, v.selection = v.Epoch, wire.Located{}, nil
	c.at = vt.Position{Line: v.Top + int64(v.CursorY), Col: v.CursorX}
	if last := v.positionAt(0, v.area.Max.Y); c.at.Line > last.Line {
		c.at = last
	}
	w.scrollBy(v, 0)
}

func (c *copyMode) refresh(w *Window) {
	if c.view.tab != w.keyTab() {
		w.setOverlay(nil)
	} else if c.epoch != c.view.Epoch || c.view.top == nil {
		c.reset(w)
	}
}

func (c *copyMode) closed(*Window) {
	if v := c.view; v.top != nil && *v.top >= v.Top {
		v.top = nil
	}
}

func (c *copyMode) quit(w *Window) {
	if w.overlay == c {
		w.setOverlay(nil)
	}
	c.view.top, c.view.selection = nil, nil
}

func (c *copyMode) moveTo(w *Window, to vt.Position) {
	v := c.view
	c.at = vt.Position{Line: max(v.First, min(to.Line, v.Top+int64(v.Rows)-1)), Col: max(0, min(to.Col, v.Cols-1))}
	w.reveal(v, c.at.Line)
	if s := v.selection; s != nil {
		s.head = w.unitAt(v, c.unit, c.at)
	}
}

func (c *copyMode) moveBy(w *Window, lines, cols int) {
	to := vt.Position{Line: c.at.Line + int64(lines), Col: c.at.Col + cols}
	if cols != 0 && to.Col >= 0 && c.isSecondHalf(w, to) {
		to.Col += cols
	}
	c.moveTo(w, to)
}

// isSecondHalf of a wide character asks the session if keys have come before the row has.
func (c *copyMode) isSecondHalf(w *Window, at vt.Position) bool {
	v := c.view
	if y := at.Line - v.ViewTop; y >= 0 && y < int64(len(v.Lines)) {
		return v.Lines[y].Cell(at.Col).Width() == 0
	}
	return w.unitAt(v, wire.TargetCharacter, at).Start != at
}

func (c *copyMode) page(w *Window, lines int) {
	w.scrollBy(c.view, lines)
	c.moveBy(w, lines, 0)
}

func (c *copyMode) jump(w *Window, target wire.Target, backward bool) {
	if found := w.locate(c.view, target, c.at, backward); found.Found {
		c.moveTo(w, vt.Position(found.Start))
	}
}

func (c *copyMode) wordEnd(w *Window) {
	word := w.unitAt(c.view, wire.TargetWord, c.at)
	if word.End.Compare(c.at) <= 0 || w.locate(c.view, wire.TargetNextWord, vt.Position{Line: word.End.Line, Col: word.End.Col + 1}, true).End != wire.Position(word.End) {
		if next := w.locate(c.view, wire.TargetNextWord, c.at, false); next.Found {
			word = spanOf(next)
		}
	}
	c.moveTo(w, word.End)
}

func (c *copyMode) toggleSelection(w *Window, unit wire.Target) {
	if v := c.view; v.selection != nil && c.unit == unit {
		v.selection = nil
	} else {
		at := w.unitAt(v, unit, c.at)
		c.unit, v.selection = unit, &selection{at, at}
	}
}

// yank copies the selection, or else the match or the line under the cursor.
func (c *copyMode) yank(w *Window) {
	if v := c.view; v.selection == nil && c.found.Found && vt.Position(c.found.Start) == c.at {
		v.selection = &selection{spanOf(c.found), spanOf(c.found)}
	} else if v.selection == nil {
		c.toggleSelection(w, wire.TargetLine)
	}
	w.copySelection()
	c.quit(w)
}

func (c *copyMode) key(w *Window, k vt.Key) {
	if c.search != nil {
		c.searchKey(w, k)
		return
	}
	v, height := c.view, c.view.area.Dy()
	switch name := chordOf(k).String(); name {
	case "h", "←", "l", "→":
		c.moveBy(w, 0, direction(name == "l" || name == "→"))
	case "k", "↑", "j", "↓":
		c.moveBy(w, direction(name == "j" || name == "↓"), 0)
	case "Ctrl+U", "Ctrl+D":
		c.page(w, direction(name == "Ctrl+D")*max(1, height/2))
	case "Ctrl+B", "PgUp", "Ctrl+F", "PgDn":
		c.page(w, direction(name == "Ctrl+F" || name == "PgDn")*max(1, height-1))
	case "g":
		c.moveTo(w, vt.Position{Line: v.First})
	case "G":
		c.moveTo(w, vt.Position{Line: v.Top + int64(v.CursorY)})
	case "0", "Home", "^":
		c.moveTo(w, w.unitAt(v, wire.TargetLine, c.at).Start)
	case "$", "End":
		c.moveTo(w, w.unitAt(v, wire.TargetLine, c.at).End)
	case "w", "b":
		c.jump(w, wire.TargetNextWord, name == "b")
	case "e":
		c.wordEnd(w)
	case "[", "]":
		c.jump(w, wire.TargetPrompt, name == "[")
	case "v", "Space":
		c.toggleSelection(w, "")
	case "V":
		c.toggleSelection(w, wire.TargetLine)
	case "y", "Enter":
		c.yank(w)
	case "o":
		if !w.openLinkAt(v, c.at) {
			w.say("There is no link here.")
		}
	case "/", "?":
		c.upward, c.search = name == "?", &search{origin: c.at}
	case "n", "N":
		c.find(w, c.at, c.upward == (name == "n"))
	default:
		if cancels(k) && v.selection != nil {
			v.selection = nil
		} else if cancels(k) || name == "q" {
			c.quit(w)
		}
	}
}

func direction(forward bool) int {
	if forward {
		return 1
	}
	return -1
}

func (c *copyMode) draw(w *Window) {
	v := c.view
	if query := vt.NewQuery(w.lastQuery); c.highlighting {
		for y, row := range v.Lines {
			line := v.ViewTop + int64(y)
			query.InRow(row, func(from, to int) {
				w.highlight(v, vt.Span{Start: vt.Position{Line: line, Col: from}, End: vt.Position{Line: line, Col: to - 1}}, w.theme.Match)
			})
		}
	}
	if c.found.Found {
		w.highlight(v, spanOf(c.found), w.theme.Selection)
	}
	if at := v.area.Min.Add(image.Pt(c.at.Col, int(c.at.Line-v.ViewTop))); at.In(v.area) {
		w.caret = &at
	}
	if w.notice().source == noticeAction && c.search == nil {
		return
	}

	y, bg := w.rows-1, w.theme.Panel
	muted, tally := vt.NewStyle(w.theme.Muted, bg, 0), fmt.Sprintf("line %d of %d", c.at.Line-v.First+1, v.Top-v.First+int64(v.Rows))
	if c.found.Found {
		tally = fmt.Sprintf("match %d of %d", c.found.Index, c.found.Count)
	} else if c.highlighting {
		tally = "no match"
	}
	w.fill(strip(0, y, w.cols), bg)
	w.onPress(strip(0, y, w.cols), func(vt.Mouse) {})
	right, label := w.printRight(w.cols-1, y, tally, muted)-2, vt.NewStyle(w.theme.Accent, bg, vt.Inverse|vt.Bold)
	if c.search != nil {
		c.search.draw(w, strip(1+w.print(0, y, right, " SEARCH ", label), y, right), bg)
	} else {
		w.print(1+w.print(0, y, right, " COPY ", label), y, right, "v select  y copy  / ? search  n N again  [ ] prompts  q quit", muted)
	}
}
