package window

import (
	"maps"
	"slices"
	"time"

	"roost/internal/vt"
	"roost/internal/wire"
)

const (
	// inboxPace is how often an open inbox looks at screens, whose output no update tells of.
	inboxPace    = 400 * time.Millisecond
	inboxPreview = 40
	// settleTime is how long a question that has just come takes no answer.
	settleTime = 600 * time.Millisecond
)

// inbox lists every agent and every ask. Its order is fixed when it opens: what
// comes later goes at the end, and what goes leaves its row behind.
type inbox struct {
	rows            []*inboxRow
	selected, first int
	// room is the height of the list, which stays, so that no button moves under the pointer.
	room int
	// wanted picks the row to start on.
	wanted func(*inboxRow) bool
	// sorting holds until every host has answered, or has had inboxPace to.
	sorting bool
	polls   map[*link]*inboxPoll
	stamp   int64 // of the workspace, when it last made the inbox ask

	// writing is the row whose reply or note is being typed.
	writing *inboxRow
	problem string // why the last key did nothing
	page    int    // how many lines of a question show
}

// inboxPoll keeps to one request at a time for a host.
type inboxPoll struct{ asking, again, answered bool }

func (w *Window) openInbox() { w.openInboxAt(func(*inboxRow) bool { return true }) }

func (w *Window) isAsk(id wire.ID) bool {
	return slices.ContainsFunc(w.board.Asks, func(ask wire.Ask) bool { return ask.ID == id })
}

// openInboxOn starts on the row of a tab or an ask.
func (w *Window) openInboxOn(id wire.ID) {
	w.openInboxAt(func(r *inboxRow) bool { return r.id() == id })
}

func (w *Window) openInboxAt(wanted func(*inboxRow) bool) {
	b := &inbox{wanted: wanted, sorting: true, polls: map[*link]*inboxPoll{}}
	w.setOverlay(b)
	b.poll(w)
}

func (b *inbox) poll(w *Window) {
	b.fetchAll(w)
	w.after(inboxPace, func() {
		if w.overlay == b {
			b.sortOnce(w, w.local)
			b.poll(w)
		}
	})
}

// sortOnce fixes the order, if these hosts have answered.
func (b *inbox) sortOnce(w *Window, awaited ...*link) {
	if b.sorting && !slices.ContainsFunc(awaited, func(l *link) bool { return b.polls[l] == nil || !b.polls[l].answered }) {
		slices.SortStableFunc(b.rows, func(x, y *inboxRow) int { return y.urgency() - x.urgency() })
		b.room = max(4, len(b.rows)+1)
		b.selected, b.sorting, w.stale = max(0, slices.IndexFunc(b.rows, b.wanted)), false, true
	}
}

// refresh asks again only for a new question or state. The rest, such as a title that spins, can wait for the poll.
func (b *inbox) refresh(w *Window) {
	var stamp int64
	for _, tab := range w.tabs {
		stamp += int64(tab.Inbox.UpdatedAt * 1000)
	}
	for _, ask := range w.board.Asks {
		stamp += int64(ask.ID)
	}
	if stamp != b.stamp {
		b.stamp = stamp
		b.fetchAll(w)
	}
}

func (b *inbox) fetchAll(w *Window) {
	for _, r := range b.rows {
		r.gone = r.gone || w.linkOf(r.id()) == nil
	}
	for _, l := range w.connected() {
		if b.polls[l] == nil {
			b.polls[l] = &inboxPoll{}
		}
		b.fetch(w, l)
	}
}

func (b *inbox) fetch(w *Window, l *link) {
	p := b.polls[l]
	p.again = p.asking
	if p.asking {
		return
	}
	p.asking = true
	w.background(func() {
		list, err := requestOn(w, l, wire.InboxList, wire.InboxParams{Preview: inboxPreview})
		p.asking = false
		if w.overlay != b {
			return
		}
		w.stale = true
		if err == nil {
			b.merge(w, l, list)
		} else if l == w.local {
			b.problem = explain(err)
		}
		p.answered = true
		b.sortOnce(w, w.connected()...)
		if p.again {
			b.fetch(w, l)
		}
	})
}

// merge takes in one host's list.
func (b *inbox) merge(w *Window, l *link, list wire.Inbox) {
	var fresh []*inboxRow
	for i := range list.Asks {
		fresh = append(fresh, &inboxRow{ask: &list.Asks[i]})
	}
	for _, item := range list.Items {
		fresh = append(fresh, &inboxRow{item: item})
	}
	known := map[wire.ID]*inboxRow{}
	for _, r := range b.rows {
		if w.linkOf(r.id()) == l {
			known[r.id()], r.gone = r, true
		}
	}
	for _, next := range fresh {
		r := known[next.id()]
		if r == nil {
			r = &inboxRow{text: w.draftFor(next.id())}
			b.rows = append(b.rows, r)
		}
		changed := r.identity() != next.identity()
		r.item, r.ask, r.gone = next.item, next.ask, false
		if changed {
			r.reading = reading{}
		}
		if changed && r.waits() && !b.sorting {
			r.outcome = ""
			w.settle(r)
		}
	}
}

// settle starts a row's settleTime, or starts it again.
func (w *Window) settle(r *inboxRow) {
	var timer *time.Timer
	timer = w.after(settleTime, func() {
		if r.settling == timer {
			r.settling, w.stale = nil, true
		}
	})
	r.settling = timer
}

func (b *inbox) current() *inboxRow {
	if b.sorting || len(b.rows) == 0 {
		return nil
	}
	return b.rows[b.selected]
}

func (b *inbox) moveTo(i int) {
	b.selected, b.writing, b.problem = max(0, min(i, len(b.rows)-1)), nil, ""
}

// next goes round to the next row that needs the person.
func (b *inbox) next() {
	for step := 1; step <= len(b.rows); step++ {
		if i := (b.selected + step) % len(b.rows); b.rows[i].needsYou() {
			b.moveTo(i)
			return
		}
	}
	b.problem = "Nothing needs you."
}

func (b *inbox) key(w *Window, k vt.Key) {
	b.problem = ""
	r, name := b.current(), chordOf(k).String()
	switch {
	case b.writing != nil:
		b.writeKey(w, k)
	case cancels(k) || name == "q":
		w.setOverlay(nil)
	case w.isLeader(k): // or the key after it would be taken for an answer
		w.closeAnd(func() { w.setLeading(true) })
	case name == "/":
		w.openAgents()
	case r == nil:
	case name == "Tab":
		b.next()
	case listStep(k) != 0:
		b.moveTo(b.selected + listStep(k))
	case name == "Space" || name == "PgDn" || name == "PgUp":
		r.top += direction(name != "PgUp") * b.page
	case k.Action == vt.Repeat: // a key that is held answers once
	case name == "y":
		b.approve(w, r)
	case name == "n":
		b.deny(w, r)
	case len(name) == 1 && name >= "1" && name <= "9":
		b.pick(w, r, int(name[0]-'0'))
	case name == "r":
		b.write(r)
	case name == "t" && r.ask == nil:
		w.closeAnd(func() { w.openTimeline(r.item.TabID) })
	case accepts(k):
		b.jump(w, r)
	}
}

func (b *inbox) paste(_ *Window, text string) {
	if r := b.current(); r != nil && b.writing == nil {
		b.write(r)
	}
	if b.writing != nil {
		b.writing.text.insert(text)
	}
}

// draftFor is the reply or note to a tab or an ask, which outlasts the inbox until it is sent.
func (w *Window) draftFor(id wire.ID) *field {
	if w.drafts[id] == nil {
		w.drafts[id] = &field{long: true}
	}
	return w.drafts[id]
}

func (*inbox) closed(w *Window) {
	maps.DeleteFunc(w.drafts, func(id wire.ID, draft *field) bool {
		return len(draft.text) == 0 || w.tabs[id] == nil && !w.isAsk(id)
	})
}
