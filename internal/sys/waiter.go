package sys

import (
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// typingPause is the longest gap between two keys of one burst of typing.
	typingPause = time.Second
	// echoTime is about how long a key takes to come back.
	echoTime = 400 * time.Microsecond
	// maxEager is how many threads may wait eagerly. Each keeps one of Go's Ps meanwhile.
	maxEager = 4

	eagerSlice, patientSlice = 100 * time.Microsecond, 10 * time.Millisecond
)

var (
	eagerThreads atomic.Int32
	lastKey      moment // on any Waiter
	processStart = time.Now()
)

// moment is a time that goroutines share. Its zero is long ago.
type moment struct{ sinceStart atomic.Int64 }

func (m *moment) set() { m.sinceStart.Store(int64(time.Since(processStart) + typingPause)) }

func (m *moment) age() time.Duration {
	return time.Since(processStart) + typingPause - time.Duration(m.sinceStart.Load())
}

// Waiter waits for descriptors on behalf of one goroutine that keys may pass through.
//
// While somebody types it waits eagerly. It does not tell Go's scheduler, which
// would take its P and then, on the key's time, have to wake its monitor thread
// to give one back. And it asks the kernel for a short time slice, which puts it
// ahead of busy programs. That costs a hundred wake-ups a second, so it ends
// with the typing.
type Waiter struct {
	lastKey moment
	// slice is that of the thread to which the goroutine is locked, or 0 if it is not.
	slice time.Duration
}

// Typed notes a key. Any goroutine may call it.
func (w *Waiter) Typed() {
	w.lastKey.set()
	lastKey.set()
}

// Poll waits until one of the descriptors is ready.
func (w *Waiter) Poll(fds []unix.PollFd) {
	for w.eager() {
		if pollUnannounced(fds, typingPause) {
			return
		}
	}
	_, _ = Poll(fds, -1)
}

// Read reads from a descriptor that blocks, and that nobody else reads.
func (w *Waiter) Read(fd FD, buf []byte) (int, error) {
	if !w.eager() {
		return unix.Read(int(fd), buf)
	}
	w.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}})
	return fd.ReadNow(buf)
}

// GiveWay is for a goroutine in the middle of a flood. While somebody types
// elsewhere it lets any other thread preempt it, and it frees its core for as
// long as a key is on its way.
func (w *Waiter) GiveWay() {
	if age := lastKey.age(); !w.eager() && age < typingPause {
		w.useSlice(patientSlice)
		if age < echoTime {
			nap(echoTime - age)
		}
	}
}

// Done gives the thread back. The goroutine calls it when it has waited for the last time.
func (w *Waiter) Done() { w.useSlice(0) }

func (w *Waiter) eager() bool {
	switch {
	case w.lastKey.age() < typingPause && (w.slice == eagerSlice || eagerThreads.Load() < maxEager):
		w.useSlice(eagerSlice)
	case w.slice == eagerSlice || w.slice == patientSlice && lastKey.age() >= typingPause:
		w.useSlice(0)
	}
	return w.slice == eagerSlice
}

func (w *Waiter) useSlice(slice time.Duration) {
	if slice == w.slice {
		return
	}
	if w.slice == eagerSlice {
		eagerThreads.Add(-1)
	} else if slice == eagerSlice {
		eagerThreads.Add(1)
	}
	if w.slice == 0 {
		runtime.LockOSThread()
	}
	setTimeSlice(slice)
	w.slice = slice
	if slice == 0 {
		runtime.UnlockOSThread()
	}
}
