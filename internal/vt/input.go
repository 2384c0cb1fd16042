package vt

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MouseTracking is the number of the mode that says which mouse events a
// program wants.
type MouseTracking int

const (
	MouseOff     MouseTracking = 0
	MousePresses MouseTracking = 9
	MouseButtons MouseTracking = 1000
	MouseDrags   MouseTracking = 1002
	MouseMotion  MouseTracking = 1003
)

// The modes that say how mouse events are written.
const (
	mouseUTF8   = 1005
	mouseSGR    = 1006
	mouseURXVT  = 1015
	mousePixels = 1016
)

// Button is a mouse button, numbered as in xterm's reports.
type Button uint8

const (
	ButtonLeft   Button = 0
	ButtonMiddle Button = 1
	ButtonRight  Button = 2
	ButtonNone   Button = 3
	WheelUp      Button = 64
	WheelDown    Button = 65
	WheelLeft    Button = 66
	WheelRight   Button = 67
	ButtonBack   Button = 128 // then three more
)

// MouseAction says what the mouse did.
type MouseAction uint8

const (
	MousePress MouseAction = iota
	MouseRelease
	MouseMove
)

// Mouse is a mouse event at a cell of the screen.
type Mouse struct {
	X, Y   int
	Button Button
	Action MouseAction
	Mods   Mods
}

// WheelLines is how far one notch of the wheel scrolls.
const WheelLines = 3

// AppendMouse appends the bytes, if any, that the program expects for an event.
func (t *Terminal) AppendMouse(dst []byte, m Mouse) []byte {
	switch {
	case t.mouse == MouseOff:
		return t.appendAlternateScroll(dst, m)
	case t.mouse == MousePresses && m.Action != MousePress,
		m.Action == MouseMove && (t.mouse < MouseDrags || t.mouse == MouseDrags && m.Button == ButtonNone):
		return dst
	}
	x, y := clamp(m.X, 0, t.cols-1), clamp(m.Y, 0, t.rows-1)
	code, final := int(m.Button), 'M'
	sgr := t.mouseEncoding == mouseSGR || t.mouseEncoding == mousePixels
	switch {
	case m.Action == MouseMove:
		code += 32
	case m.Action == MouseRelease && sgr:
		final = 'm'
	case m.Action == MouseRelease:
		code = int(ButtonNone)
	}
	if t.mouse != MousePresses {
		code += 4 * int(m.Mods&(Shift|Alt|Ctrl))
	}
	if t.mouseEncoding == mousePixels {
		x, y = x*cellWidth+cellWidth/2, y*cellHeight+cellHeight/2
	}
	switch {
	case sgr:
		return fmt.Appendf(dst, "\x1b[<%d;%d;%d%c", code, x+1, y+1, final)
	case t.mouseEncoding == mouseURXVT:
		return fmt.Appendf(dst, "\x1b[%d;%d;%dM", code+32, x+1, y+1)
	case t.mouseEncoding == mouseUTF8:
		return fmt.Appendf(dst, "\x1b[M%c%c%c", code+32, x+33, y+33)
	case max(x, y)+33 > 255:
		return dst
	}
	return append(dst, esc, '[', 'M', byte(code+32), byte(x+33), byte(y+33))
}

// appendAlternateScroll turns the wheel into arrow keys for pagers (mode 1007).
func (t *Terminal) appendAlternateScroll(dst []byte, m Mouse) []byte {
	if t.screen == &t.alternate && t.modes&modeAlternateScroll != 0 && (m.Button == WheelUp || m.Button == WheelDown) {
		for range WheelLines {
			dst = t.AppendKey(dst, Key{Code: KeyUp + rune(m.Button-WheelUp)})
		}
	}
	return dst
}

// AppendPaste appends pasted text. Control characters are left out, so text
// can neither end its own paste nor press keys.
func (t *Terminal) AppendPaste(dst []byte, text string) []byte {
	if t.BracketedPaste() {
		dst = append(dst, "\x1b[200~"...)
	}
	for _, char := range strings.ReplaceAll(text, "\r\n", "\r") {
		switch {
		case char == '\n' || char == '\r':
			dst = append(dst, '\r')
		case char == '\t' || !unicode.IsControl(char):
			dst = utf8.AppendRune(dst, char)
		}
	}
	if t.BracketedPaste() {
		dst = append(dst, "\x1b[201~"...)
	}
	return dst
}

// AppendFocus appends the report of gaining or losing focus, if it is wanted.
func (t *Terminal) AppendFocus(dst []byte, focused bool) []byte {
	switch {
	case t.modes&modeFocusEvents == 0:
		return dst
	case focused:
		return append(dst, "\x1b[I"...)
	}
	return append(dst, "\x1b[O"...)
}
