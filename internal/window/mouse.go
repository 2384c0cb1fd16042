package window

import (
	"image"
	"time"

	"roost/internal/frame"
	"roost/internal/vt"
	"roost/internal/wire"
)

const doubleClickTime = 400 * time.Millisecond

// mouse is what earlier mouse events have left behind.
type mouse struct {
	// drag takes the mouse until its button comes up.
	drag      func(vt.Mouse)
	selecting bool
	// clicks counts presses in a row at one place: 1, 2, 3, then 1 again.
	clicks    int
	last      vt.Mouse
	lastTab   wire.ID // of the spot: a click can put a new tab under the pointer
	pressedAt time.Time
}

func isWheel(m vt.Mouse) bool { return m.Button >= vt.WheelUp && m.Button <= vt.WheelRight }

func (w *Window) handleMouse(m vt.Mouse) {
	switch drag := w.mouse.drag; {
	case drag != nil && m.Action != vt.MousePress:
		if m.Action == vt.MouseRelease {
			w.mouse.drag = nil
		}
		drag(m)
	case m.Action == vt.MousePress:
		w.press(m)
	case m.Action == vt.MouseMove && w.overlay == nil:
		if v := w.activeView(); v != nil && image.Pt(m.X, m.Y).In(v.area) {
			w.sendMouse(v, m)
		}
	}
}

func (w *Window) press(m vt.Mouse) {
	if w.stale { // what was clicked may have come in the same read
		w.arrange()
		w.compose()
	}
	spot, state := w.hotspotAt(m), &w.mouse
	if spot == nil {
		spot = &hotspot{press: func(vt.Mouse) {}}
	}
	if !isWheel(m) {
		if m != state.last || spot.tab != state.lastTab || time.Since(state.pressedAt) > doubleClickTime {
			state.clicks = 0
		}
		*state = mouse{clicks: state.clicks%3 + 1, last: m, lastTab: spot.tab, pressedAt: time.Now()}
		w.touch()
	}
	if w.leading {
		w.setLeading(false)
	}
	spot.press(m)
}

// onDrop calls drop if the button that went down at start comes up on another spot.
func (w *Window) onDrop(start vt.Mouse, drop func(hotspot)) {
	w.mouse.drag = func(m vt.Mouse) {
		if spot := w.hotspotAt(m); m.Action == vt.MouseRelease && spot != nil && (m.X != start.X || m.Y != start.Y) {
			drop(*spot)
		}
	}
}

func (w *Window) pressInView(v *view, m vt.Mouse) {
	forProgram := v.Mouse != vt.MouseOff && v.top == nil && m.Mods&vt.Shift == 0
	linkModifier, _ := lookUp(modNames, w.settings.LinkModifier)
	switch {
	case isWheel(m) && (forProgram || v.Alternate):
		w.sendMouse(v, m)
		return
	case m.Button == vt.WheelUp:
		w.scrollBy(v, -vt.WheelLines)
		return
	case m.Button == vt.WheelDown:
		w.scrollBy(v, vt.WheelLines)
		return
	case isWheel(m), m.Button == vt.ButtonLeft && m.Mods&linkModifier != 0 && w.openLinkAt(v, v.positionAt(m.X, m.Y)):
		return
	}
	w.setOverlay(nil)
	w.focusTab(v.tab)
	switch {
	case forProgram:
		v.selection = nil
		w.sendMouse(v, m)
		w.mouse.drag = func(m vt.Mouse) { w.sendMouse(v, m) }
	case m.Button == vt.ButtonLeft:
		w.startSelecting(v, m)
	case m.Button == vt.ButtonMiddle:
		w.pasteFrom(wire.ClipboardSelection)
	case m.Button == vt.ButtonRight:
		w.openViewMenu(v, m)
	}
}

func (w *Window) sendMouse(v *view, m vt.Mouse) {
	m.X, m.Y = m.X-v.area.Min.X, m.Y-v.area.Min.Y
	w.scratch = frame.End(frame.AppendMouse(frame.BeginFor(w.scratch, frame.KindMouse, v.tab.Bare()), m))
	v.link.send(w.scratch)
}
