package window

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"roost/internal/agent"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/words"
)

var inboxLifecycles = map[wire.InboxState]agent.Lifecycle{
	wire.InboxWorking: agent.Working, wire.InboxNeedsInput: agent.Waiting, wire.InboxDone: agent.Finished, wire.InboxError: agent.Failed,
}

func (r *inboxRow) lifecycle() agent.Lifecycle {
	if r.ask != nil {
		return agent.Waiting
	}
	return inboxLifecycles[r.item.State]
}

func (w *Window) inboxMark(r *inboxRow) mark {
	if r.gone {
		return mark{"·", "gone", w.theme.Muted}
	}
	return cmp.Or(w.lifecycleMark(r.lifecycle()), w.readyMark())
}

// describeRow says who a row is, where they are, and when they last spoke.
func (w *Window) describeRow(r *inboxRow) (who, where string, when float64) {
	if r.ask != nil {
		return r.ask.Source, cmp.Or(w.whereIs(r.ask.TabID), w.hostLabel(r.ask.ID)), r.ask.PostedAt
	}
	return r.item.Agent, w.whereIs(r.item.TabID), r.item.UpdatedAt
}

func (b *inbox) draw(w *Window) {
	title, needing := "Inbox", 0
	for _, r := range b.rows {
		if r.needsYou() && !b.sorting {
			needing++
			title = fmt.Sprintf("Inbox · %d for you", needing)
		}
	}
	w.dismissOutside()
	inside := w.box(image.Rect(0, 0, w.cols, w.rows-1), title)
	w.printRight(inside.Max.X, 0, " × ", w.mutedOnPanel())
	w.onClick(strip(inside.Max.X-3, 0, inside.Max.X), func() { w.setOverlay(nil) })
	x, y, end := inside.Min.X, inside.Min.Y, inside.Max.X
	r := b.current()
	if r == nil {
		if !b.sorting {
			w.print(x, y+1, end, cmp.Or(b.problem, "No agent is running. Start one in a tab, and it shows here."), w.mutedOnPanel())
		}
		return
	}
	listEnd, footer := y+max(1, min(b.room, inside.Dy()/3)), inside.Max.Y-2
	b.drawList(w, image.Rect(x, y, end, listEnd))
	if footer-listEnd < 2 {
		return
	}
	who, where, _ := w.describeRow(r)
	w.heading(strip(x, listEnd, end), strings.TrimSuffix(who+" · "+where, " · "))
	if listEnd-y < len(b.rows) {
		w.printRight(end, listEnd, fmt.Sprintf(" %d/%d", b.selected+1, len(b.rows)), w.mutedOnPanel())
	}
	b.drawQuestion(w, r, image.Rect(x, listEnd+1, end, footer))
	b.drawStatus(w, r, strip(x, footer, end))
	b.drawButtons(w, r, strip(x, footer+1, end))
}

func (b *inbox) drawList(w *Window, area image.Rectangle) {
	b.first = max(0, min(b.first, b.selected), b.selected-area.Dy()+1)
	whoCols, whereCols := 0, 0
	for _, r := range b.rows {
		who, where, _ := w.describeRow(r)
		whoCols, whereCols = max(whoCols, min(vt.TextWidth(who), 12)), max(whereCols, min(vt.TextWidth(where), area.Dx()/4))
	}
	for i := b.first; i < min(b.first+area.Dy(), len(b.rows)); i++ {
		r, y := b.rows[i], area.Min.Y+i-b.first
		bg := w.choiceRow(area, y, i == b.selected, func() {
			b.moveTo(i)
			if w.mouse.clicks == 2 {
				b.jump(w, r)
			}
		})
		muted, m := vt.NewStyle(w.theme.Muted, bg, 0), w.inboxMark(r)
		name, said := vt.NewStyle(0, bg, 0), muted
		if r.needsYou() {
			name, said = name.With(vt.Bold), name
		} else if r.gone {
			name = muted
		}
		who, where, when := w.describeRow(r)
		right := w.printRight(area.Max.X, y, fmt.Sprintf("%5s", ago(int64(when))), muted)
		x := w.print(area.Min.X, y, right, m.glyph+" ", vt.NewStyle(m.color, bg, 0))
		w.print(x, y, min(right, x+whoCols), who, name)
		x += whoCols + 2
		w.print(x, y, min(right, x+whereCols), where, muted)
		w.print(x+whereCols+2, y, right, r.summary(m.word), said)
	}
	w.onWheel(area, func(step int) { b.moveTo(b.selected + step) })
}

// summary is a row's question in a line, or else its state.
func (r *inboxRow) summary(state string) string {
	question := r.gist()
	switch {
	case r.waits() && r.outcome == "":
		return cmp.Or(question, state)
	case r.outcome != "" && (r.gone || r.waits()):
		return "You " + r.outcome
	case r.outcome != "":
		state += " · you " + r.outcome
	}
	return strings.TrimSuffix(state+" · "+cmp.Or(question, orEmpty(r.item.Tool)), " · ")
}

// gist puts the end of a request for permission first, since that is where the command is.
func (r *inboxRow) gist() string {
	if r.ask != nil {
		return gist(r.ask.Title)
	}
	parts := strings.Split(r.question(), "\n\n")
	if r.item.Dialog != nil && r.item.Dialog.Kind == wire.DialogPermission {
		if last := len(parts) - 1; last > 0 && strings.HasSuffix(parts[last], "?") {
			parts = parts[:last]
		}
		slices.Reverse(parts)
	}
	return gist(strings.Join(parts, " · "))
}

// layOut wraps the question, and its options after it.
func (r *inboxRow) layOut(width int) {
	if r.width == width {
		return
	}
	r.lines, r.optionAt, r.width, r.top, r.seen = nil, map[int]int{}, width, 0, 0
	if question := r.question(); question != "" || r.waits() {
		r.lines = wrap(spellOut(cmp.Or(question, "It waits for your answer.")), width)
	}
	for i, option := range r.options() {
		if i == 0 {
			r.lines = append(r.lines, "")
		}
		number := fmt.Sprintf("%-3d", i+1)
		for _, line := range wrap(spellOut(option), width-len(number)) {
			r.optionAt[len(r.lines)] = i + 1
			r.lines, number = append(r.lines, number+line), "   "
		}
	}
}

func (b *inbox) drawQuestion(w *Window, r *inboxRow, area image.Rectangle) {
	const leastWidth = 8
	if area.Dx() < leastWidth {
		return
	}
	r.layOut(area.Dx())
	b.page = area.Dy()
	r.top = max(0, min(r.top, r.seen, len(r.lines)-b.page))
	bottom := min(r.top+b.page, len(r.lines))
	r.seen = max(r.seen, bottom)
	plain := vt.NewStyle(0, w.theme.Panel, 0)
	if r.gone {
		plain = w.mutedOnPanel()
	}
	x, y, end := area.Min.X, area.Min.Y, area.Max.X
	for i := r.top; i < bottom; i, y = i+1, y+1 {
		w.print(x, y, end, r.lines[i], plain)
		if option := r.optionAt[i]; option > 0 && r.waits() {
			w.print(x, y, end, r.lines[i][:3], vt.NewStyle(w.theme.Accent, w.theme.Panel, vt.Bold))
			w.onClick(strip(x, y, x+vt.TextWidth(r.lines[i])), func() { b.pick(w, r, option) })
		}
	}
	w.onWheel(area, func(step int) { r.top += step * vt.WheelLines })

	if len(r.lines) > 0 {
		y += 2
	}
	screen := slices.Compact(slices.Clone(r.item.Preview))
	if room := area.Max.Y - y; room > 0 && len(screen) > 0 && !r.gone {
		if len(r.lines) > 0 {
			w.heading(strip(x, y-1, end), "The end of its screen")
		}
		for i, line := range screen[max(0, len(screen)-room):] {
			w.print(x, y+i, end, line, w.mutedOnPanel())
		}
	}
}

// drawStatus has what is being typed, or else the one thing most worth knowing.
func (b *inbox) drawStatus(w *Window, r *inboxRow, line image.Rectangle) {
	x, y, end := line.Min.X, line.Min.Y, line.Max.X
	text, style := "", vt.NewStyle(w.theme.Accent, w.theme.Panel, 0)
	label := "Reply"
	if r.ask != nil {
		label = "Note"
	}
	switch below := len(r.lines) - r.top - b.page; {
	case b.writing == r:
		r.text.draw(w, strip(w.print(x, y, end, label+" › ", style), y, end), w.theme.Panel)
	case b.problem != "":
		text, style = "! "+b.problem, style.WithFg(w.theme.Waiting)
	case r.busy:
		text = "Sending…"
	case r.settling != nil:
		text = "This has just come into view."
	case r.cut():
		text = "The agent shows only a part of this, so it can be allowed only in its tab."
	case below > 0:
		text = "↓ " + words.Count(below, "more line") + ". Space scrolls."
	case len(r.text.text) > 0:
		text = label + ", not sent yet: " + gist(r.text.String())
	}
	w.print(x, y, end, text, style)
}

func (b *inbox) drawButtons(w *Window, r *inboxRow, line image.Rectangle) {
	x, y, end := line.Min.X, line.Min.Y, line.Max.X
	if b.writing == r {
		hint := "Enter sends it, Shift+Enter adds a line, Esc leaves it unsent."
		if r.ask != nil {
			hint = "Enter keeps the note, which goes with the option that you then pick."
		}
		w.print(x, y, end, hint, w.mutedOnPanel())
		return
	}
	offer := func(applies bool, key, label string, do func()) {
		if applies {
			x = w.button(x, y, end, key, label, func() {
				b.problem = ""
				if w.mouse.clicks == 1 { // a second click would land on the button that takes its place
					do()
				}
			}) - 1
		}
	}
	open := r.waits() && r.settling == nil && !r.busy
	offer(open && r.approvable() && !r.cut(), "y", "Approve", func() { b.approve(w, r) })
	offer(open && r.deniable(), "n", "Deny", func() { b.deny(w, r) })
	offer(r.ask != nil && r.ask.Kind != wire.AskApproval && open, "r", "Note", func() { b.write(r) })
	offer(r.ask == nil && !r.gone && !r.waits(), "r", "Reply", func() { b.write(r) })
	offer(w.tabs[r.tab()] != nil, "Enter", "Go to tab", func() { b.jump(w, r) })
	timeline := "t timeline  "
	if r.ask != nil {
		timeline = ""
	}
	for _, hint := range []string{"Tab next for you  " + timeline + "/ find  Esc close", "Tab next  Esc close"} {
		if x+len(hint) < end {
			w.printRight(end, y, hint, w.mutedOnPanel())
			break
		}
	}
}
