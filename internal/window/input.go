package window

import (
	"slices"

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
		w.paste(string(e))
	case host.PasteTooLarge:
		w.warn(noticeAction, "Not pasted: that is more than 16 MiB.")
	case host.Focus:
		w.focused = bool(e)
		w.sendFocus()
	case host.Synchronizes:
		w.host.Synchronizes = true
	case host.Color:
		w.learnHostColor(e)
	case host.SchemeChanged:
		w.askHostColors()
	}
}

func (w *Window) sendFocus() {
	var focused byte
	if w.focused {
		focused = 1
	}
	w.send(frame.Message(frame.KindFocus, []byte{focused}))
}

func (w *Window) handleKey(k vt.Key) {
	if k.Action == vt.Release || k.Modifier() {
		// A program hears of a key coming up only if it heard of it going down.
		if i := slices.Index(w.keysDown, k.Code); i >= 0 || k.Action != vt.Release && w.overlay == nil && !w.leading {
			w.sendKey(k)
		}
		return
	}
	c := chordOf(k)
	leader := slices.Contains(w.keys.leaders, c)
	switch a := w.keys.actions[binding{c, w.leading}]; {
	case w.overlay != nil:
		w.stale = true
		w.overlay.key(w, k)
	case w.leading:
		if w.leading, w.stale = false, true; leader {
			w.sendKey(k)
		} else if a != nil {
			a.run(w)
		}
	case leader:
		w.leading, w.stale = true, true
	case a != nil:
		w.stale = true
		a.run(w)
	default:
		w.sendKey(k)
	}
}

func (w *Window) sendKey(k vt.Key) {
	v := w.inputView()
	if v == nil {
		return
	}
	w.scratch = frame.End(frame.AppendKey(frame.BeginFor(w.scratch, frame.KindKey, v.tab), k))
	w.sendInput(w.scratch)
	w.keysDown = slices.DeleteFunc(w.keysDown, func(code rune) bool { return code == k.Code })
	if k.Action != vt.Release && v.Keyboard&vt.KeyboardEvents != 0 {
		w.keysDown = append(w.keysDown[max(0, len(w.keysDown)-16):], k.Code)
	}
	if k.Action != vt.Release && !k.Modifier() {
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
	w.scrollTo(v, v.Top)
	if n := &w.tabs[v.tab].Notification; n.Pending {
		tell(w, wire.TabClearNotification, wire.TabClearNotificationParams{TabID: v.tab, Generation: &n.Generation})
	}
}

func (w *Window) paste(text string) {
	if w.overlay != nil {
		w.stale = true
		w.overlay.paste(w, text)
	} else if v := w.inputView(); v != nil && text != "" {
		w.sendInput(frame.End(append(frame.BeginFor(nil, frame.KindPaste, v.tab), text...)))
		w.typedIn(v)
	}
}
