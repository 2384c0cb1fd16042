package terminal

import (
	"errors"
	"time"

	"roost/internal/vt"
)

// Still takes in what the program has printed, and runs do before any more: do
// sees a screen whose reports have all been committed. It may take the workspace's lock.
func (t *Terminal) Still(do func()) {
	t.Drain()
	t.intake.Lock()
	defer t.intake.Unlock()
	do()
}

// Respond sends the program what decide returns, with no key between the look and the write.
func (t *Terminal) Respond(decide func(screen *vt.Terminal, lastInput, now time.Time) []byte) (err error) {
	closed := t.use(func() {
		now := time.Now()
		if data := decide(t.vt, t.lastInput, now); len(data) > 0 {
			t.lastInput, err = now, t.send(data)
		}
	})
	return errors.Join(closed, err)
}
