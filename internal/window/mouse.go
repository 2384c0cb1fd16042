package window

import (
	"image"

	"roost/internal/frame"
	"roost/internal/vt"
)

func isWheel(m vt.Mouse) bool { return m.Button >= vt.WheelUp && m.Button <= vt.WheelRight }

func (w *Window) handleMouse(m vt.Mouse) {
	switch drag, spot := w.drag, w.hotspotAt(m); {
	case drag != nil && m.Action != vt.MousePress:
		if m.Action == vt.MouseRelease {
			w.drag = nil
		}
		drag(m)
	case m.Action == vt.MousePress:
		if w.leading {
			w.leading, w.stale = false, true
		}
		if spot != nil {
			spot.press(m)
		}
	case m.Action == vt.MouseMove && w.overlay == nil:
		if v := w.activeView(); v != nil && image.Pt(m.X, m.Y).In(v.area) {
			w.sendMouse(v, m)
		}
	}
}

func (w *Window) pressInView(v *view, m vt.Mouse) {
	forProgram := v.Mouse != vt.MouseOff && v.top == nil && m.Mods&vt.Shift == 0
	switch {
	case isWheel(m) && (forProgram || v.Alternate):
		w.sendMouse(v, m)
	case m.Button == vt.WheelUp:
		w.scrollBy(v, -vt.WheelLines)
	case m.Button == vt.WheelDown:
		w.scrollBy(v, vt.WheelLines)
	case isWheel(m):
	case forProgram:
		w.focusTab(v.tab)
		w.sendMouse(v, m)
		w.drag = func(m vt.Mouse) { w.sendMouse(v, m) }
	default:
		w.focusTab(v.tab)
	}
}

func (w *Window) sendMouse(v *view, m vt.Mouse) {
	m.X, m.Y = m.X-v.area.Min.X, m.Y-v.area.Min.Y
	w.scratch = frame.End(frame.AppendMouse(frame.BeginFor(w.scratch, frame.KindMouse, v.tab), m))
	w.send(w.scratch)
}
