package terminal

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// Write sends bytes to the program: all of them, in order, or none.
func (t *Terminal) Write(data []byte) (err error) {
	closed := t.use(func() { t.lastInput, err = time.Now(), t.send(data) })
	return errors.Join(closed, err)
}

func (t *Terminal) send(data []byte) error {
	if len(data) == 0 {
		return nil
	}
	if len(t.input)+len(data) > maxQueuedInput {
		return ErrInputFull
	}
	if t.options.CaptureInput && len(t.captured) < maxQueuedInput {
		t.captured = append(t.captured, data...)
	}
	if len(t.input) == 0 {
		if data = t.writeSome(data); len(data) == 0 {
			return nil
		}
		t.wake()
	}
	t.input = append(t.input, data...)
	return nil
}

// writeSome returns what the PTY had no room for.
func (t *Terminal) writeSome(data []byte) []byte {
	n, err := t.master.WriteNow(data)
	if err != nil && !errors.Is(err, unix.EAGAIN) {
		return nil // nobody will ever read it
	}
	return data[n:]
}

// flushInput writes queued input, and reports whether none is left.
func (t *Terminal) flushInput() bool {
	if len(t.input) > 0 && !t.closed {
		if t.input = t.writeSome(t.input); len(t.input) == 0 {
			t.input = nil
		}
	}
	return len(t.input) == 0
}

// Captured returns what has been sent to the program, under CaptureInput.
func (t *Terminal) Captured(drain bool) (data []byte, err error) {
	err = t.use(func() {
		data = append([]byte{}, t.captured...)
		if drain {
			t.captured = nil
		}
	})
	return data, err
}

// LastInput is when a person or a script last typed in the tab, or opened it.
func (t *Terminal) LastInput() time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.lastInput
}

// LastKey is when a person last typed in the tab, through a window.
func (t *Terminal) LastKey() time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.lastKey
}

// ReadsLines reports whether no line editor has the terminal. It is for the function given to [Terminal.Respond].
func (t *Terminal) ReadsLines() bool { return t.master.ReadsLines() }
