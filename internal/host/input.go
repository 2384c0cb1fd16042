package host

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/sys/unix"

	"roost/internal/sys"
	"roost/internal/vt"
)

// Event is a vt.Key, a vt.Mouse, or one of the types below.
type Event any

type (
	// Paste is pasted text.
	Paste string
	// PasteTooLarge stands for a paste of more than MaxPaste bytes.
	PasteTooLarge struct{}
	// Focus says whether the terminal has gained or lost focus.
	Focus bool
	// Color answers AskColors for one entry of a vt.Palette.
	Color struct {
		Entry int
		RGB   vt.RGB
	}
	// SchemeChanged says that the terminal has switched between light and dark.
	SchemeChanged struct{}
	// Synchronizes says that the terminal has mode 2026.
	Synchronizes struct{}
)

// MaxPaste is the most that one paste may hold.
const MaxPaste = 16 << 20

// How long, in milliseconds, the rest of some input may take. What is still
// unfinished then is taken for Escape, or for a key with Alt.
const (
	escapePatience   = 10
	sequencePatience = 250
	pastePatience    = 5000
)

const pasteEnd = "\x1b[201~"

// ReadEvents calls handle with the events of each read, until input ends. It
// blocks in read(2), with no hand-off between the key and the handler.
func (h *Host) ReadEvents(handle func([]Event)) error {
	var decoder Decoder
	var waiter sys.Waiter
	defer waiter.Done()
	buf := make([]byte, 64<<10)
	for {
		ready := []unix.PollFd{{Fd: stdin, Events: unix.POLLIN}}
		if patience := decoder.Patience(); patience > 0 {
			if n, _ := sys.Poll(ready, patience); n == 0 {
				handle(decoder.Expire())
				continue
			}
		}
		switch n, err := waiter.Read(stdin, buf); {
		case n > 0:
			waiter.Typed()
			handle(decoder.Feed(buf[:n]))
		case err == nil:
			return io.EOF
		case errors.Is(err, unix.EAGAIN):
			_, _ = sys.Poll(ready, -1)
		case !errors.Is(err, unix.EINTR):
			return err
		}
	}
}

// Decoder turns a terminal's input, split anywhere, into events.
type Decoder struct {
	decoder  uv.EventDecoder
	pending  []byte
	pasting  bool
	searched int // how much of a paste is known not to hold its end
	overflow bool
	events   []Event
}

// Patience is how many milliseconds to wait before calling Expire, or 0 for ever.
func (d *Decoder) Patience() int {
	switch {
	case d.pasting:
		return pastePatience
	case len(d.pending) == 0:
		return 0
	case len(d.pending) <= 2 && d.pending[0] == ansi.ESC:
		return escapePatience
	}
	return sequencePatience
}

// Feed returns the events that data completes, which are valid until the next call.
func (d *Decoder) Feed(data []byte) []Event {
	d.pending = append(d.pending, data...)
	return d.decode(false)
}

// Expire returns the events of input that nothing more has followed.
func (d *Decoder) Expire() []Event { return d.decode(true) }

func (d *Decoder) decode(expired bool) []Event {
	d.events = d.events[:0]
	rest := d.pending
	for len(rest) > 0 || d.pasting {
		var n int
		var done bool
		if d.pasting {
			n, done = d.readPaste(rest, expired)
		} else {
			n, done = d.readEvent(rest, expired)
		}
		rest = rest[n:]
		if !done {
			break
		}
	}
	if len(rest) < len(d.pending) {
		d.pending = append(d.pending[:0], rest...)
	}
	if len(d.pending) == 0 && cap(d.pending) > 1<<20 {
		d.pending = nil
	}
	return d.events
}

func (d *Decoder) readPaste(data []byte, expired bool) (n int, done bool) {
	end := len(data)
	if i := bytes.Index(data[d.searched:], []byte(pasteEnd)); i >= 0 {
		end, n = d.searched+i, d.searched+i+len(pasteEnd)
	} else if n = end; !expired {
		if d.searched = max(0, len(data)-len(pasteEnd)); d.searched <= MaxPaste {
			return 0, false
		}
		n, d.searched, d.overflow = d.searched, 0, true
		return n, false
	}
	if d.overflow || end > MaxPaste {
		d.events = append(d.events, PasteTooLarge{})
	} else {
		d.events = append(d.events, Paste(data[:end]))
	}
	d.pasting, d.searched, d.overflow = false, 0, false
	return n, true
}

func (d *Decoder) readEvent(data []byte, expired bool) (n int, done bool) {
	if !expired && unfinished(data) {
		return 0, false
	}
	n, event := d.parse(data)
	if event != nil {
		d.events = append(d.events, event)
	}
	return max(n, 1), true
}

func (d *Decoder) parse(data []byte) (int, Event) {
	escaped := data[0] == ansi.ESC && len(data) > 1
	switch {
	case data[0] >= utf8.RuneSelf:
		return character(data, 0)
	case escaped && data[1] >= utf8.RuneSelf:
		n, event := character(data[1:], vt.Alt)
		return n + 1, event
	case escaped && loneEscape(data):
		return 1, vt.Key{Code: vt.KeyEscape}
	}
	n, event := d.decoder.Decode(data)
	_, unknown := event.(uv.UnknownEvent)
	switch {
	case !escaped:
	case unknown && data[1] != '[':
		return 2, tidyKey(vt.Key{Code: rune(data[1]), Mods: vt.Alt})
	case n > 2 && data[1] == '[' && data[n-1] == 'u':
		return n, kittyKey(string(data[2 : n-1]))
	case n > 2 && data[1] == ']':
		return n, oscEvent(string(data[2:n]))
	}
	return n, d.convert(event)
}

// character reads one beyond ASCII: the library would take stray bytes for C1 controls.
func character(data []byte, mods vt.Mods) (int, Event) {
	char, size := utf8.DecodeRune(data)
	switch {
	case size == 1:
		return 1, nil
	case mods != 0:
		return size, tidyKey(vt.Key{Code: char, Mods: mods})
	}
	return size, tidyKey(vt.Key{Code: char, Text: string(char)})
}

// loneEscape reports whether the ESC that data starts with is a key of its own
// before another ESC. The library would fold any number of them into one Alt.
func loneEscape(data []byte) bool {
	return len(data) > 2 && data[1] == ansi.ESC && data[2] != '[' && data[2] != 'O'
}

// unfinished reports whether data starts with a character or an escape sequence that has not ended.
func unfinished(data []byte) bool {
	const longestReply = 4096
	if data[0] != ansi.ESC || len(data) > longestReply {
		return !utf8.FullRune(data)
	} else if len(data) == 1 {
		return true
	}
	switch body := data[2:]; data[1] {
	case '[':
		end := bytes.IndexFunc(body, func(r rune) bool { return r < ' ' || r >= '@' })
		return end < 0 || body[0] == 'M' && len(body) < 4 // an old mouse report has three bytes more
	case 'O':
		return len(bytes.TrimLeft(body, "0123456789")) == 0
	case ']', 'P', '_', '^', 'X':
		end := bytes.IndexAny(body, "\a\x1b")
		return end < 0 || end == len(body)-1 && body[end] == ansi.ESC
	case ansi.ESC:
		return !loneEscape(data) && unfinished(data[1:])
	}
	return !utf8.FullRune(data[1:])
}

func (d *Decoder) convert(event uv.Event) Event {
	switch e := event.(type) {
	case uv.MultiEvent:
		if len(e) > 0 {
			return d.convert(e[0]) // a modified F3, which looks like a cursor report that we never ask for
		}
	case uv.KeyPressEvent:
		return convertKey(uv.Key(e), vt.Press)
	case uv.KeyReleaseEvent:
		return convertKey(uv.Key(e), vt.Release)
	case uv.MouseClickEvent, uv.MouseWheelEvent:
		return convertMouse(e.(uv.MouseEvent).Mouse(), vt.MousePress)
	case uv.MouseReleaseEvent:
		return convertMouse(e.Mouse(), vt.MouseRelease)
	case uv.MouseMotionEvent:
		return convertMouse(e.Mouse(), vt.MouseMove)
	case uv.PasteStartEvent:
		d.pasting = true
	case uv.FocusEvent, uv.BlurEvent:
		return Focus(e == uv.FocusEvent{})
	case uv.DarkColorSchemeEvent, uv.LightColorSchemeEvent:
		return SchemeChanged{}
	case uv.ModeReportEvent:
		if e.Mode.Mode() == 2026 && (e.Value == ansi.ModeSet || e.Value == ansi.ModeReset) {
			return Synchronizes{}
		}
	}
	return nil
}

// colorReply reads the body of an OSC, if it answers AskColors.
func colorReply(body string) Event {
	command, spec, _ := strings.Cut(strings.TrimRight(body, "\a\x1b\\"), ";")
	var entry int
	switch command {
	case "10":
		entry = vt.Foreground
	case "11":
		entry = vt.Background
	case "4":
		var number string
		number, spec, _ = strings.Cut(spec, ";")
		index, err := strconv.ParseUint(number, 10, 8)
		if err != nil {
			return nil
		}
		entry = int(index)
	default:
		return nil
	}
	if channels, ok := strings.CutPrefix(spec, "rgba:"); ok { // from a translucent terminal
		spec = "rgb:" + channels[:max(0, strings.LastIndexByte(channels, '/'))]
	}
	if rgb, ok := vt.ParseRGB(spec); ok {
		return Color{entry, rgb}
	}
	return nil
}
