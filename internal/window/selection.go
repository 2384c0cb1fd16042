package window

import (
	"time"
	"unicode/utf8"

	"roost/internal/config"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/words"
)

// selection runs from where it was begun to where it is now. Each end is a
// cell, a word or a line.
type selection struct{ anchor, head vt.Span }

func (s *selection) span() vt.Span {
	if s.head.Start.Compare(s.anchor.Start) < 0 {
		return vt.Span{Start: s.head.Start, End: s.anchor.End}
	}
	return vt.Span{Start: s.anchor.Start, End: s.head.End}
}

func cell(at vt.Position) vt.Span { return vt.Span{Start: at, End: at} }

func spanOf(found wire.Located) vt.Span {
	return vt.Span{Start: vt.Position(found.Start), End: vt.Position(found.End)}
}

// locate asks the session, which alone has the text beyond the view.
func (w *Window) locate(v *view, target wire.Target, from vt.Position, backward bool) wire.Located {
	found, _ := call(w, wire.TabLocate, wire.TabLocateParams{
		TabID: v.tab, Target: target, From: wire.Position(from), Backward: backward, Text: w.settings.WordChars,
	})
	return found
}

// unitAt returns the word or line at a position or, given no unit, the cell.
func (w *Window) unitAt(v *view, unit wire.Target, at vt.Position) vt.Span {
	if unit != "" {
		if found := w.locate(v, unit, at, false); found.Found {
			return spanOf(found)
		}
	}
	return cell(at)
}

// edgeScrollEvery is the pace of scrolling while a drag is held past the view.
const edgeScrollEvery = 40 * time.Millisecond

func (w *Window) startSelecting(v *view, start vt.Mouse) {
	unit := map[int]wire.Target{2: wire.TargetWord, 3: wire.TargetLine}[w.mouse.clicks]
	w.mouse.selecting = true
	wasLive := v.top == nil
	w.scrollBy(v, 0)
	held := v.top
	s := &selection{anchor: w.unitAt(v, unit, v.positionAt(start.X, start.Y))}
	s.head, v.selection = s.anchor, nil
	if unit != "" {
		v.selection = s
	}

	pointer, scrolling := start, false
	var extend func()
	extend = func() {
		beyond := max(0, pointer.Y-v.area.Max.Y+1) + min(0, pointer.Y-v.area.Min.Y)
		if beyond != 0 && !scrolling {
			scrolling = true
			w.scrollBy(v, beyond)
			w.after(edgeScrollEvery, func() {
				scrolling = false
				if w.mouse.selecting && v.selection == s {
					extend()
				}
			})
		}
		s.head, w.stale = w.unitAt(v, unit, v.positionAt(pointer.X, pointer.Y)), true
	}
	w.mouse.drag = func(m vt.Mouse) {
		if m.X != pointer.X || m.Y != pointer.Y {
			pointer, v.selection = m, s
			extend()
		}
		if m.Action != vt.MouseRelease {
			return
		}
		w.mouse.selecting = false
		if wasLive && v.top == held {
			v.top, w.stale = nil, true
		} else {
			w.scrollBy(v, 0)
		}
		w.copyOnSelect(v)
	}
}

func (w *Window) selectedText(tab wire.ID) string {
	s := w.placeIn(tab).selection
	if s == nil {
		return ""
	}
	span := s.span()
	read, _ := call(w, wire.TabReadText, wire.TabReadTextParams{TabID: tab, Start: wire.Position(span.Start), End: wire.Position(span.End)})
	return read.Text
}

func (w *Window) copyOnSelect(v *view) {
	text := w.selectedText(v.tab)
	if text == "" || w.settings.CopyOnSelect == config.CopyNowhere {
		return
	}
	w.copyTo(wire.ClipboardSelection, text)
	if w.settings.CopyOnSelect == config.CopyToBoth {
		w.copyText(text)
	} else if keys := w.keys.describe("copy"); keys != "" {
		w.say("%s copies the selection to the clipboard.", keys)
	}
}

func (w *Window) copySelection() {
	if text := w.selectedText(w.keyTab()); text != "" {
		w.copyText(text)
	} else {
		w.say("Nothing is selected.")
	}
}

func (w *Window) copyText(text string) {
	w.copyTo(wire.ClipboardSystem, text)
	w.say("Copied %s.", words.Count(utf8.RuneCountInString(text), "character"))
}

// jumpToPrompt scrolls the prompt before or after the first line to the top.
func (w *Window) jumpToPrompt(step int) {
	v := w.drawnView()
	if v == nil {
		return
	}
	switch found := w.locate(v, wire.TargetPrompt, vt.Position{Line: v.firstLine()}, step < 0); {
	case found.Found:
		w.scrollTo(v, found.Start.Line)
	case step > 0:
		w.scrollTo(v, v.Top)
	default:
		w.say("There is no earlier prompt in the scrollback.")
	}
}
