package sys

import (
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

var knobs = os.Getenv("ROOST_KNOBS")

func knob(name string) bool { return strings.Contains(knobs, name) }

// typingPause is the longest gap between two keys of one burst of typing.
const typingPause = time.Second

// maxEager is how many threads may wait eagerly. Each keeps one of Go's Ps meanwhile.
const maxEager = 4

var (
	eagerThreads atomic.Int32
	processStart = time.Now()
)

// Waiter waits for descriptors on behalf of one goroutine on the path of a key.
//
// While somebody types it waits eagerly. It does not tell Go's scheduler, which
// would take its P and then, on the key's time, have to wake its monitor thread
// to give one back. And it asks the kernel for a short time slice, which puts it
// ahead of busy programs. That costs a hundred wake-ups a second, so it ends
// with the typing.
type Waiter struct {
	until atomic.Int64 // since processStart
	eager bool
}

// Typed notes a key. Any goroutine may call it.
func (w *Waiter) Typed() { w.until.Store(int64(time.Since(processStart) + typingPause)) }

// Poll waits until one of the descriptors is ready.
func (w *Waiter) Poll(fds []unix.PollFd) {
	for w.stayEager() {
		if knob("raw") && pollUnannounced(fds, typingPause) {
			return
		} else if !knob("raw") {
			break
		}
	}
	_, _ = Poll(fds, -1)
}

// Read reads from a descriptor that blocks, and that nobody else reads.
func (w *Waiter) Read(fd FD, buf []byte) (int, error) {
	if !w.stayEager() {
		return unix.Read(int(fd), buf)
	}
	w.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}})
	return fd.ReadNow(buf)
}

func (w *Waiter) stayEager() bool {
	until := w.until.Load()
	if until == 0 {
		return false
	}
	if time.Since(processStart) >= time.Duration(until) && w.until.CompareAndSwap(until, 0) {
		w.Done()
	} else if !w.eager {
		if w.eager = eagerThreads.Add(1) <= maxEager; !w.eager {
			eagerThreads.Add(-1)
		} else if knob("slice") {
			runtime.LockOSThread()
			setTimeSlice(100 * time.Microsecond)
		}
	}
	return w.eager
}

// Done ends any eagerness. The goroutine calls it when it has waited for the last time.
func (w *Waiter) Done() {
	if w.eager {
		if knob("slice") {
			setTimeSlice(0)
			runtime.UnlockOSThread()
		}
		eagerThreads.Add(-1)
		w.eager = false
	}
}

func Knob(name string) bool        { return knob(name) }
func SetTimeSlice(d time.Duration) { setTimeSlice(d) }
