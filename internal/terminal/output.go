package terminal

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"

	"roost/internal/sys"
	"roost/internal/vt"
)

// Start begins reading the PTY.
func (t *Terminal) Start() { t.pumping.Go(t.pump) }

// halt stops the reading, and all other use of the terminal.
func (t *Terminal) halt() {
	t.intake.Lock()
	t.mu.Lock()
	t.closed = true
	t.mu.Unlock()
	t.intake.Unlock()
	t.wake()
	t.pumping.Wait()
}

func (t *Terminal) wake() { _, _ = t.wakeEnd.WriteNow([]byte{0}) }

// pump waits in poll(2) on a thread of its own, which the kernel wakes directly.
func (t *Terminal) pump() {
	defer t.waiter.Done()
	slave := sys.FD(-1)
	defer func() { slave.Close() }()
	fds := []unix.PollFd{{Fd: int32(t.wakeRead), Events: unix.POLLIN}, {Fd: int32(t.master)}}
	for watched := fds; ; {
		t.mu.Lock()
		closed, waiting := t.closed, !t.flushInput()
		t.mu.Unlock()
		if closed {
			return
		}
		fds[1].Events = unix.POLLIN
		if waiting {
			fds[1].Events |= unix.POLLOUT
		}
		t.waiter.Poll(watched)
		if fds[0].Revents != 0 {
			_, _ = t.wakeRead.ReadNow(make([]byte, 64))
		}
		// With the slave closed the master is always ready. Holding it open ourselves
		// ends that, and lets a program open /dev/tty again.
		watched = fds
		if !t.readBurst() {
			if slave >= 0 {
				watched = fds[:1]
			} else if slave = t.master.OpenSlave(); slave < 0 {
				watched = fds[:1]
			}
		}
	}
}

// readBurst reads while output is pouring in, and reports whether the PTY is still open.
func (t *Terminal) readBurst() bool {
	const trickle, burst = 1024, 16
	for range burst {
		n, err := t.read()
		if n < trickle {
			return n > 0 || errors.Is(err, unix.EAGAIN)
		}
		t.waiter.GiveWay()
	}
	return true
}

// Drain takes in what a program printed before it exited.
func (t *Terminal) Drain() {
	const mostReads = 64 // more than a PTY holds: something else is still printing
	for range mostReads {
		if n, _ := t.read(); n == 0 {
			return
		}
	}
}

func (t *Terminal) read() (int, error) { return t.take(t.master.ReadNow) }

// Feed handles data as if the program had printed it.
func (t *Terminal) Feed(data []byte) error {
	for len(data) > 0 {
		n, err := t.take(func(room []byte) (int, error) { return copy(room, data), nil })
		if err != nil {
			return err
		}
		data = data[n:]
	}
	return nil
}

// take has fill put output straight into the journal, and then acts on it.
func (t *Terminal) take(fill func(room []byte) (int, error)) (int, error) {
	t.intake.Lock()
	defer t.intake.Unlock()
	if t.closed {
		return 0, ErrClosed
	}
	room := t.journal.Room()
	n, err := fill(room)
	if n == 0 {
		return 0, err
	}
	t.act(room[:n], t.journal.Publish(n))
	return n, nil
}

// act handles the output that ends at ring offset end.
func (t *Terminal) act(output []byte, end uint64) {
	var replies []byte
	var effects []vt.Effect
	var full bool
	_ = t.use(func() {
		t.parsed = end
		reset := t.emulate(output)
		replies, effects = t.vt.Drain()
		t.changed()
		full = t.journal.Full() || reset // a replay would miss the reset
	})
	if len(effects) > 0 {
		t.options.OnEffects(effects, func() { t.journal.SetHandled(end) })
	}
	if len(replies) > 0 || full {
		t.journal.SetHandled(end)
		_ = t.use(func() {
			_ = t.send(replies)
			if full {
				t.checkpoint()
			}
		})
	}
}

// changed does all that follows from a change to the screen.
func (t *Terminal) changed() {
	if len(t.views) > 0 {
		now := time.Now()
		for _, v := range t.views {
			v.update(now)
		}
	}
	if frame := t.vt.OpenFrame(); frame != t.openFrame {
		t.watchFrame(frame)
	}
	t.busy = true
	if t.settle == nil {
		t.busy, t.settle = false, time.AfterFunc(settleDelay, t.tidy)
	}
	if do := t.afterOutput; do != nil {
		t.afterOutput = nil
		do()
	}
	if t.exported {
		t.exported = false
		t.options.OnChange()
	}
}

// watchFrame ends a synchronized frame that the program does not.
func (t *Terminal) watchFrame(frame uint64) {
	t.openFrame = frame
	if frame == 0 {
		return
	}
	if t.frameOver != nil {
		t.frameOver.Reset(frameTimeout)
		return
	}
	t.frameOver = time.AfterFunc(frameTimeout, func() {
		_ = t.use(func() {
			if t.vt.OpenFrame() != 0 {
				t.vt.EndFrame()
				t.checkpoint() // a replay would not know that it timed out
				t.changed()
			}
		})
	})
}

// tidy compresses the scrollback and gives the ring's pages back, once output
// has paused. It lets go of the lock between steps, so no key waits for it.
func (t *Terminal) tidy() {
	var busy, tidied bool
	for more := true; more && !busy; {
		more = false
		_ = t.use(func() {
			busy, t.busy = t.busy, false
			if busy {
				t.settle.Reset(settleDelay)
			} else if more = t.vt.Tidy(); more {
				tidied = true
			}
		})
	}
	if busy {
		return
	} else if tidied {
		releaseHeapSoon()
	}
	t.intake.Lock()
	defer t.intake.Unlock()
	_ = t.use(func() {
		t.settle = nil
		if t.busy {
			t.busy, t.settle = false, time.AfterFunc(settleDelay, t.tidy)
		}
		if (tidied || t.parsed-t.trimmed > trimAfter) && t.checkpoint() {
			t.journal.Trim()
			t.trimmed, t.scratch = t.parsed, nil
		}
	})
}
