package terminal

import (
	"bytes"
	"errors"
	"time"
)

// Foreground returns the process group that has the terminal, or 0.
func (t *Terminal) Foreground() (group int) {
	_ = t.use(func() { group = t.master.Foreground() })
	return group
}

// AfterOutput calls do once, under the terminal's lock, when the screen next changes.
func (t *Terminal) AfterOutput(do func()) {
	_ = t.use(func() { t.afterOutput = do })
}

// WriteUnasked is Write for input that is neither a person's nor a script's.
func (t *Terminal) WriteUnasked(data []byte) (err error) {
	closed := t.use(func() { t.lastInput, err = time.Time{}, t.send(data) })
	return errors.Join(closed, err)
}

// CleanUpAfter has the modes that a program leaves on reset, at the first mark
// that the shell prints once exited holds. What the shell sets after it stays.
func (t *Terminal) CleanUpAfter(exited func() bool) {
	_ = t.use(func() { t.agentExited = exited })
}

// CleanUpNow is for when the program has exited and no mark will follow. If the
// shell has been at its prompt for a while, the modes may well be its own.
func (t *Terminal) CleanUpNow(atPrompt bool) {
	t.intake.Lock() // a checkpoint must not pass output whose effects are pending
	defer t.intake.Unlock()
	_ = t.use(func() {
		if t.agentExited == nil || !t.agentExited() {
			return
		}
		t.agentExited = nil
		switch {
		case atPrompt && !t.vt.TakenOver():
			return
		case t.master.ReadsLines():
			t.vt.ResetModes()
		default:
			t.vt.ResetModesUnderEditor()
		}
		t.checkpoint() // the ring holds only output, so a replay would miss this
		t.changed()
	})
}

// emulate hands output to the emulator, and reports whether it reset the modes on the way.
func (t *Terminal) emulate(output []byte) (reset bool) {
	if t.agentExited != nil {
		if mark := bytes.Index(output, []byte("\x1b]133;")); mark >= 0 && t.agentExited() {
			t.vt.Write(output[:mark])
			t.vt.ResetModes()
			t.agentExited, output, reset = nil, output[mark:], true
		}
	}
	t.vt.Write(output)
	return reset
}
