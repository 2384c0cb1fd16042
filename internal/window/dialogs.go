package window

import (
	"cmp"
	"strings"

	"roost/internal/vt"
	"roost/internal/wire"
)

// overlay is something drawn on top, which takes the keys.
type overlay interface {
	draw(*Window)
	key(*Window, vt.Key)
	paste(*Window, string)
	// refresh follows a change to the workspace.
	refresh(*Window)
	// closed is called when the overlay goes, or another takes its place.
	closed(*Window)
}

// question is an overlay that app.notice_dump reports.
type question interface {
	describe(*Window) *wire.TerminalNotice
}

// inert gives an overlay the methods that it has no use for.
type inert struct{}

func (inert) paste(*Window, string) {}
func (inert) refresh(*Window)       {}
func (inert) closed(*Window)        {}

func (w *Window) setOverlay(o overlay) {
	old := w.overlay
	_, asked := old.(question)
	if _, asks := o.(question); asked || asks {
		w.notices++
	}
	w.overlay, w.stale = o, true
	if old != nil && old != o {
		old.closed(w)
	}
}

// dismissOutside makes a click anywhere, but on what is drawn next, close the overlay.
func (w *Window) dismissOutside() {
	w.onPress(w.bounds(), func(m vt.Mouse) {
		if !isWheel(m) {
			w.setOverlay(nil)
		}
	})
}

func cancels(k vt.Key) bool {
	c := chordOf(k)
	return c == chord{vt.KeyEscape, 0} || c == chord{'c', vt.Ctrl} || c == chord{'g', vt.Ctrl} || c == chord{'[', vt.Ctrl}
}

func accepts(k vt.Key) bool {
	c := chordOf(k)
	return c.code == vt.KeyEnter || c == chord{'j', vt.Ctrl} || c == chord{'m', vt.Ctrl}
}

const dialogWidth = 64

// prompt asks for a line of text.
type prompt struct {
	inert
	title, hint string
	field       field
	problem     error
	accept      func(string) error
	complete    func(string) string
}

func (w *Window) prompt(title, text, hint string, accept func(string) error) *prompt {
	p := &prompt{title: title, hint: hint, accept: accept}
	p.field.set(text)
	p.field.fresh = true
	w.setOverlay(p)
	return p
}

func (p *prompt) draw(w *Window) {
	w.dismissOutside()
	inside := w.box(w.centered(dialogWidth, 5), p.title)
	x, y, end := inside.Min.X, inside.Min.Y, inside.Max.X
	x = w.print(x, y, end, "› ", vt.NewStyle(w.theme.Accent, w.theme.Panel, 0))
	p.field.draw(w, strip(x, y, end), w.theme.Panel)
	if p.problem != nil {
		w.print(inside.Min.X, y+2, end, "! "+explain(p.problem), vt.NewStyle(w.theme.Waiting, w.theme.Panel, 0))
	} else {
		w.print(inside.Min.X, y+2, end, cmp.Or(p.hint, "Enter saves, Esc cancels."), vt.NewStyle(w.theme.Muted, w.theme.Panel, 0))
	}
}

func (p *prompt) key(w *Window, k vt.Key) {
	p.problem = nil
	switch {
	case cancels(k):
		w.setOverlay(nil)
	case accepts(k):
		w.setOverlay(nil)
		if p.problem = p.accept(strings.TrimSpace(p.field.String())); p.problem != nil {
			w.setOverlay(p)
		}
	case k.Code == vt.KeyTab && p.complete != nil:
		p.field.set(p.complete(p.field.String()))
	default:
		p.field.key(k)
	}
}

func (p *prompt) paste(_ *Window, text string) { p.field.insert(text) }

// confirmation asks before something that cannot be undone. With no verb, it only tells.
type confirmation struct {
	inert
	kind, title, detail, verb string
	do                        func()
	// other is a second way to go on, if there is one.
	other *alternative
}

type alternative struct {
	key, verb string
	do        func()
}

func (w *Window) confirm(kind, title, detail, verb string, do func()) *confirmation {
	c := &confirmation{kind: kind, title: title, detail: detail, verb: verb, do: do}
	w.setOverlay(c)
	return c
}

func (c *confirmation) describe(w *Window) *wire.TerminalNotice {
	var actions []wire.NoticeAction
	if c.verb != "" {
		actions = append(actions, wire.NoticeAction{ID: "confirm", Label: c.verb, Primary: true})
	}
	if c.other != nil {
		actions = append(actions, wire.NoticeAction{ID: "other", Label: c.other.verb})
	}
	return &wire.TerminalNotice{
		Kind: c.kind, Subject: w.selected.String(), Severity: "warn", Placement: "dialog", Message: c.title, Detail: c.detail,
		Actions: append(actions, wire.NoticeAction{ID: "cancel", Label: "Cancel"}),
	}
}

func (c *confirmation) draw(w *Window) {
	const widest = 76
	w.dismissOutside()
	width := min(w.cols, max(dialogWidth, min(vt.TextWidth(c.detail)+4, widest)))
	lines := wrap(c.detail, width-4)
	inside := w.box(w.centered(width, len(lines)+4), c.title)
	x, y, end := inside.Min.X, inside.Max.Y-1, inside.Max.X
	for i, line := range lines[:max(0, min(len(lines), inside.Dy()-1))] {
		w.print(x, inside.Min.Y+i, end, line, vt.NewStyle(0, w.theme.Panel, 0))
	}
	if c.verb == "" {
		w.button(x, y, end, "Esc", "Close", func() { w.setOverlay(nil) })
		return
	}
	x = w.button(x, y, end, "y", c.verb, func() { w.closeAnd(c.do) })
	if o := c.other; o != nil {
		x = w.button(x, y, end, o.key, o.verb, func() { w.closeAnd(o.do) })
	}
	w.button(x, y, end, "n", "Cancel", func() { w.setOverlay(nil) })
}

// button draws a label after its key, if it has one, and returns where the next may start.
func (w *Window) button(start, y, end int, key, label string, click func()) int {
	x := start
	if key != "" {
		x = w.print(x, y, end, " "+key, vt.NewStyle(w.theme.Accent, w.theme.Raised, vt.Bold))
	}
	x = w.print(x, y, end, " "+label+" ", vt.NewStyle(0, w.theme.Raised, 0))
	w.onClick(strip(start, y, x), click)
	return x + 2
}

// closeAnd closes the overlay, and then does what was chosen in it.
func (w *Window) closeAnd(do func()) {
	w.setOverlay(nil)
	do()
}

func (c *confirmation) key(w *Window, k vt.Key) {
	switch {
	case c.verb != "" && (k.Code == 'y' || accepts(k)):
		w.closeAnd(c.do)
	case c.other != nil && chordOf(k).String() == c.other.key:
		w.closeAnd(c.other.do)
	case k.Code == 'n' || cancels(k) || accepts(k):
		w.setOverlay(nil)
	}
}
