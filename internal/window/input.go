package window

import (
	"slices"
	"time"

	"roost/internal/frame"
	"roost/internal/host"
	"roost/internal/vt"
	"roost/internal/wire"
)

func (w *Window) handleInput(event host.Event) {
	switch e := event.(type) {
	case vt.Key:
		w.handleKey(e)
	case vt.Mouse:
		w.handleMouse(e)
	case host.Paste:
		if w.leading {
			w.setLeading(false)
		}
		w.paste(string(e))
	case host.PasteTooLarge:
		w.warn(noticeAction, "Not pasted: that is more than 16 MiB.")
	case host.Focus:
		w.focused = bool(e)
		w.sendFocus()
		if w.focused {
			w.shareTheme() // another window may have shared its own since
			w.touch()
		}
	case host.Synchronizes:
		w.host.Synchronizes = true
	case host.Color:
		w.learnHostColor(e)
	case host.BannerClicked:
		w.followBanner(wire.ID(e))
	case host.SchemeChanged:
		w.askHostColors()
	}
}

// sendFocus lets only the session in front think that a person is looking.
func (w *Window) sendFocus() {
	for _, l := range w.links {
		var focused byte
		if w.focused && l == w.front {
			focused = 1
		}
		l.send(frame.Message(frame.KindFocus, []byte{focused}))
	}
}

// keyboard is what earlier keys have left behind.
type keyboard struct {
	leading bool // the leader has been pressed
	helping bool // for long enough that the keys which can follow are shown
	// Until repeatUntil, the key of an action that repeats needs no leader.
	repeatUntil time.Time
	keysDown    []rune // whose release a program awaits
}

const (
	helpDelay  = 200 * time.Millisecond
	repeatTime = 700 * time.Millisecond
)

func (w *Window) setLeading(leading bool) {
	w.leading, w.helping, w.stale = leading, false, true
	if leading {
		w.after(helpDelay, func() { w.helping, w.stale = w.leading, w.stale || w.leading })
	}
}

func (w *Window) isLeader(k vt.Key) bool { return slices.Contains(w.keys.leaders, chordOf(k)) }

func (w *Window) handleKey(k vt.Key) {
	if k.Action == vt.Release || k.Modifier() {
		// A program hears of a key coming up only if it heard of it going down.
		if slices.Contains(w.keysDown, k.Code) || k.Action != vt.Release && w.overlay == nil && !w.leading {
			w.sendKey(k)
		}
		return
	}
	c, led := chordOf(k), w.leading
	leader, a := w.isLeader(k), w.keys.actions[binding{c, led}]
	if !w.repeatUntil.IsZero() {
		if again := w.keys.actions[binding{c, true}]; again != nil && again.repeats && time.Now().Before(w.repeatUntil) {
			a = again
		}
		w.repeatUntil = time.Time{}
	}
	if led {
		w.setLeading(false)
	} else if v := w.activeView(); a != nil && a.scrolls && v != nil && v.Alternate {
		a = nil
	}
	_, browsing := w.overlay.(*copyMode)
	switch {
	case leader && !led && (w.overlay == nil || browsing):
		w.setLeading(true)
	case w.overlay != nil && !led:
		w.touch()
		w.overlay.key(w, k)
	case a != nil && !leader:
		w.perform(a)
	case leader || !led:
		w.sendKey(k)
	}
}

// touch makes this the window used last, as input to a tab does by itself.
func (w *Window) touch() {
	w.stale = true
	w.local.send(frame.Message(frame.KindUsed, nil))
	if w.front != w.local {
		w.front.send(frame.Message(frame.KindUsed, nil))
	}
}

func (w *Window) perform(a *action) {
	w.touch()
	a.run(w)
	if a.repeats {
		w.repeatUntil = time.Now().Add(repeatTime)
	}
}

func (w *Window) sendKey(k vt.Key) {
	v := w.inputView()
	if v == nil {
		return
	}
	w.scratch = frame.End(frame.AppendKey(frame.BeginFor(w.scratch, frame.KindKey, v.tab.Bare()), k))
	w.sendInput(v.link, w.scratch)
	w.keysDown = slices.DeleteFunc(w.keysDown, func(code rune) bool { return code == k.Code })
	if k.Action != vt.Release && v.Keyboard&vt.KeyboardEvents != 0 {
		w.keysDown = append(w.keysDown[max(0, len(w.keysDown)-16):], k.Code)
	}
	if k.Action != vt.Release && !k.Modifier() {
		w.passOver(k)
		w.typedIn(v)
	}
}

// inputView is the view that takes the keys, which the session must know of by then.
func (w *Window) inputView() *view {
	if w.stale {
		w.arrange()
	}
	return w.activeView()
}

// typedIn returns to the live screen. Whoever types in a tab has seen it.
func (w *Window) typedIn(v *view) {
	if v.top != nil || v.selection != nil {
		v.top, v.selection, w.stale = nil, nil, true
	}
	if n := &w.tabs[v.tab].Notification; n.Pending {
		tell(w, wire.TabClearNotification, wire.TabClearNotificationParams{TabID: v.tab, Generation: &n.Generation})
	}
}

func (w *Window) paste(text string) {
	if w.overlay != nil {
		w.stale = true
		w.overlay.paste(w, text)
	} else if v := w.inputView(); v != nil && text != "" && !w.offerUpload(v, text) {
		w.pasteIn(v, text)
	}
}

func (w *Window) pasteIn(v *view, text string) {
	w.sendInput(v.link, frame.End(append(frame.BeginFor(nil, frame.KindPaste, v.tab.Bare()), text...)))
	w.typedIn(v)
}
