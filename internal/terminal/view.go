package terminal

import (
	"errors"
	"slices"
	"time"

	"roost/internal/frame"
	"roost/internal/vt"
)

const (
	// A view gets frameBurst frames at once after a pause or a key, and then
	// one each frameInterval.
	frameInterval = 16 * time.Millisecond
	frameBurst    = 4

	// A frame asks to be acknowledged once ackEvery bytes have gone since the
	// last that did, so typing never waits. With maxUnanswered such frames out,
	// the window is slow, and later gets only the newest state.
	ackEvery      = 4 << 10
	maxUnanswered = 2
)

// View is one window's watch on a terminal. The terminal's lock guards it.
type View struct {
	t       *Terminal
	send    func(message []byte) // must not block, nor keep the message
	show    frame.Show
	epoch   uint64
	encoder frame.Encoder
	buf     []byte

	credit     time.Time // frames may go while this is not in the future
	timer      *time.Timer
	timerSet   bool
	stale      bool // a change has not been sent
	unasked    int
	unanswered int
}

// Watch starts a view, which sends nothing until Show is called.
func (t *Terminal) Watch(send func(message []byte)) *View {
	return &View{t: t, send: send}
}

// Show says what the window wants to see. A new size becomes the tab's.
func (v *View) Show(show frame.Show) {
	_ = v.t.use(func() {
		if !slices.Contains(v.t.views, v) {
			v.t.views = append(v.t.views, v)
		}
		resized := show.Cols != v.show.Cols || show.Rows != v.show.Rows
		v.show, v.epoch, v.credit = show, v.t.vt.Glance().Epoch, time.Time{}
		if resized {
			v.t.resize(show.Cols, show.Rows)
		}
		v.update(time.Now())
	})
}

// Claim gives the tab the size of this view.
func (v *View) Claim() { _ = v.t.use(func() { v.t.resize(v.show.Cols, v.show.Rows) }) }

// Close ends the view. If another window still shows the tab, it gets its size back.
func (v *View) Close() {
	_ = v.t.use(func() {
		t := v.t
		v.stale, t.views = false, slices.DeleteFunc(t.views, func(other *View) bool { return other == v })
		if cols, rows := t.vt.Size(); cols != v.show.Cols || rows != v.show.Rows {
			return
		}
		for _, other := range slices.Backward(t.views) {
			if other.show.Cols != 0 {
				t.resize(other.show.Cols, other.show.Rows)
				return
			}
		}
	})
}

// Ack notes that the window has drawn a frame that asked.
func (v *View) Ack() {
	_ = v.t.use(func() {
		v.unanswered = max(0, v.unanswered-1)
		if v.stale {
			v.update(time.Now())
		}
	})
}

// Key sends a key to the program, in the form that it has asked for.
func (v *View) Key(k vt.Key) error {
	return v.typed(true, func(e *vt.Terminal, buf []byte) []byte { return e.AppendKey(buf, k) })
}

// Paste sends pasted text to the program.
func (v *View) Paste(text string) error {
	return v.typed(true, func(e *vt.Terminal, buf []byte) []byte { return e.AppendPaste(nil, text) })
}

// Mouse sends a mouse event to the program, if it wants it.
func (v *View) Mouse(m vt.Mouse) error {
	return v.typed(m.Action == vt.MousePress, func(e *vt.Terminal, buf []byte) []byte { return e.AppendMouse(buf, m) })
}

// Focus tells the program, if it wants to know, that it has gained or lost focus.
func (v *View) Focus(focused bool) error {
	return v.typed(false, func(e *vt.Terminal, buf []byte) []byte { return e.AppendFocus(buf, focused) })
}

func (v *View) typed(claims bool, encode func(*vt.Terminal, []byte) []byte) (err error) {
	t := v.t
	closed := t.use(func() {
		if claims {
			t.resize(v.show.Cols, v.show.Rows)
			t.lastInput = time.Now()
			t.lastKey = t.lastInput
			t.waiter.Typed()
		}
		v.credit = time.Time{}
		err = t.send(encode(t.vt, v.buf[:0]))
	})
	return errors.Join(closed, err)
}

// update sends a frame if the view may have one now, and else sees that one follows.
func (v *View) update(now time.Time) {
	v.stale = true
	if v.unanswered >= maxUnanswered {
		return
	}
	if wait := v.credit.Sub(now); wait > 0 {
		v.updateAfter(wait)
		return
	}
	if v.show.Top != nil && v.epoch != v.t.vt.Glance().Epoch {
		v.show.Top = nil // the line that it named has been rewrapped
	}
	var changed bool
	v.buf, changed = v.encoder.Append(frame.BeginFor(v.buf, frame.KindFrame, v.t.options.ID), v.t.vt, v.show.Top)
	v.stale = false
	if !changed {
		return
	}
	if earliest := now.Add(-(frameBurst - 1) * frameInterval); v.credit.Before(earliest) {
		v.credit = earliest
	}
	v.credit = v.credit.Add(frameInterval)
	if v.unasked += len(v.buf); v.unasked >= ackEvery {
		frame.RequestAck(v.buf)
		v.unasked = 0
		v.unanswered++
	}
	v.send(v.buf)
}

func (v *View) updateAfter(wait time.Duration) {
	switch {
	case v.timerSet:
	case v.timer != nil:
		v.timer.Reset(wait)
	default:
		v.timer = time.AfterFunc(wait, func() {
			_ = v.t.use(func() {
				v.timerSet = false
				if v.stale {
					v.update(time.Now())
				}
			})
		})
	}
	v.timerSet = true
}
