// Package host drives the terminal that the window runs in: it takes the
// terminal over and gives it back, decodes its input, and paints a grid of
// cells with as few bytes as it can.
package host

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"roost/internal/sys"
	"roost/internal/vt"
)

const (
	stdin, stdout = 0, 1

	// enter saves the title, and turns on the alternate screen, grapheme widths,
	// bracketed paste, focus and colour-scheme reports, mouse drags, and both ways
	// of telling more keys apart. Wrapping goes off, so that a character which the
	// host thinks wider than we do can never scroll it.
	enter = "\x1b[22;0t\x1b[?1049h\x1b[?7l\x1b[?2027h\x1b[?2004h\x1b[?1004h\x1b[?2031h\x1b[?1002h\x1b[?1006h\x1b[>4;2m\x1b[>5u"
	leave = "\x1b[?2026l\x1b[<u\x1b[>4m\x1b[?1003l\x1b[?1002l\x1b[?1006l\x1b[?2031l\x1b[?1004l\x1b[?2004l\x1b[?2027l" +
		"\x1b]8;;\x1b\\\x1b]112\a\x1b[r\x1b[m\x1b[0 q\x1b[?7h\x1b[?1049l\x1b[?25h\x1b[23;0t"

	// guardScript waits on a pipe, and cleans up if that closes without a word,
	// as it does after a SIGKILL. A shell that has set the modes itself is left alone.
	guardScript = `trap '' TTOU INT QUIT TERM; read -r _ <&3 && exit; printf %s "$1"; case $(stty -a) in *-opost*) stty sane;; esac`

	baseKeyboard = vt.KeyboardDisambiguate | vt.KeyboardAlternates
)

// Host is the person's terminal, on standard input and output.
type Host struct {
	Painter
	saved    *term.State
	guard    *os.File
	restored sync.Once
	closing  atomic.Bool

	keyboard    vt.KeyboardFlags
	motion      bool
	title       string
	cursorColor vt.Color
	pointer     string
	// pointerSet is for Restore, which takes no lock.
	pointerSet atomic.Bool
}

// Check fails unless there is a terminal to take over.
func Check() error {
	if !term.IsTerminal(stdin) || !term.IsTerminal(stdout) {
		return errors.New("the window needs a terminal; scripts use roostctl")
	}
	if name := os.Getenv("TERM"); name == "dumb" {
		return fmt.Errorf("the window cannot draw on TERM=%s", name)
	}
	return nil
}

// Open takes the terminal over.
func Open() (*Host, error) {
	h := &Host{Painter: NewPainter(os.Environ()), keyboard: baseKeyboard}
	h.startGuard()
	var err error
	if h.saved, err = term.MakeRaw(stdin); err != nil {
		return nil, err
	}
	h.buf = append(h.buf, enter+"\x1b[?2026$p"...)
	return h, h.Flush()
}

func (h *Host) startGuard() {
	watch, hold, err := os.Pipe()
	if err != nil {
		return
	}
	defer watch.Close()
	cmd := exec.Command("/bin/sh", "-c", guardScript, "roost-guard", leave)
	cmd.Stdin, cmd.Stdout, cmd.ExtraFiles = os.Stdin, os.Stdout, []*os.File{watch}
	h.guard = hold
	if cmd.Start() == nil {
		_ = cmd.Process.Release()
	}
}

// Restore gives the terminal back. It may be called from anywhere, at any time.
func (h *Host) Restore() {
	h.restored.Do(func() {
		h.closing.Store(true)
		written := make(chan struct{})
		go func() {
			if h.pointerSet.Load() {
				_ = write([]byte("\x1b]22;\a"))
			}
			_ = write([]byte(leave))
			close(written)
		}()
		select {
		case <-written:
		case <-time.After(time.Second): // the terminal has stopped reading
		}
		_ = term.Restore(stdin, h.saved)
		if h.guard != nil {
			fmt.Fprintln(h.guard)
		}
	})
}

// Size returns the terminal's columns and rows.
func (h *Host) Size() (cols, rows int) {
	cols, rows, err := term.GetSize(stdout)
	if err != nil || cols < 1 || rows < 1 {
		return 80, 24
	}
	return min(cols, vt.MaxCols), min(rows, vt.MaxRows)
}

// Flush writes what has been painted or asked for.
func (h *Host) Flush() error {
	data := h.Take()
	if len(data) == 0 || h.closing.Load() {
		return nil
	}
	return write(data)
}

func write(data []byte) error {
	for len(data) > 0 {
		n, err := unix.Write(stdout, data)
		switch {
		case errors.Is(err, unix.EAGAIN): // another program left the terminal non-blocking
			_, _ = sys.Poll([]unix.PollFd{{Fd: stdout, Events: unix.POLLOUT}}, -1)
		case err == nil:
			data = data[n:]
		case !errors.Is(err, unix.EINTR):
			return err
		}
	}
	return nil
}

// Want asks for the further input that the program with the keys needs.
func (h *Host) Want(keyboard vt.KeyboardFlags, motion bool) {
	if keyboard&vt.KeyboardAllKeys != 0 {
		keyboard |= vt.KeyboardText // or we could not tell what a key types
	}
	if keyboard |= baseKeyboard; keyboard != h.keyboard {
		h.keyboard, h.buf = keyboard, fmt.Appendf(h.buf, "\x1b[=%du", keyboard)
	}
	switch {
	case motion && !h.motion:
		h.buf = append(h.buf, "\x1b[?1003h"...)
	case !motion && h.motion:
		h.buf = append(h.buf, "\x1b[?1003l\x1b[?1002h"...)
	}
	h.motion = motion
}

// SetCursorColor gives the cursor a direct colour or, with zero, that of the
// palette, which may be the terminal's own.
func (h *Host) SetCursorColor(c vt.Color) {
	if c == 0 && h.palette != nil {
		c = vt.Direct(h.palette[vt.CursorColor])
	}
	switch rgb, direct := c.RGB(); {
	case c == h.cursorColor:
	case direct:
		h.buf = fmt.Appendf(h.buf, "\x1b]12;%s\a", rgb)
	default:
		h.buf = append(h.buf, "\x1b]112\a"...)
	}
	h.cursorColor = c
}

// SetPointer sets the mouse pointer's shape, from a vt.Picture.
func (h *Host) SetPointer(name string) {
	if name != h.pointer {
		h.pointer, h.buf = name, fmt.Appendf(h.buf, "\x1b]22;%s\a", name)
		h.pointerSet.Store(name != "")
	}
}

// SetTitle sets the terminal's own title.
func (h *Host) SetTitle(title string) {
	if title != h.title {
		h.title = title
		h.buf = fmt.Appendf(h.buf, "\x1b]2;%s\a", vt.Printable(title))
	}
}

// Bell rings the terminal's bell.
func (h *Host) Bell() { h.buf = append(h.buf, '\a') }

// Raise asks the terminal to come to the front, which it may ignore.
func (h *Host) Raise() { h.buf = append(h.buf, "\x1b[5t"...) }

// Copy puts text on the terminal's clipboard, or on its primary selection.
func (h *Host) Copy(text string, primary bool) {
	target := 'c'
	if primary {
		target = 'p'
	}
	h.buf = append(base64.StdEncoding.AppendEncode(fmt.Appendf(h.buf, "\x1b]52;%c;", target), []byte(text)), '\a')
}

// AskColors asks for the terminal's own colours, which come as Color events.
func (h *Host) AskColors() {
	for i := range 16 {
		h.buf = fmt.Appendf(h.buf, "\x1b]4;%d;?\a", i)
	}
	h.buf = append(h.buf, "\x1b]10;?\a\x1b]11;?\a"...)
}
