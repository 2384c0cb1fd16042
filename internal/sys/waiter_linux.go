package sys

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// pollUnannounced reports whether a descriptor is ready. The signal with which
// Go preempts a goroutine ends the wait, so the collector is not held up.
func pollUnannounced(fds []unix.PollFd, timeout time.Duration) bool {
	limit := unix.NsecToTimespec(int64(timeout))
	n, _, errno := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&fds[0])), uintptr(len(fds)), uintptr(unsafe.Pointer(&limit)), 0, 0, 0)
	return errno == 0 && n > 0
}

// setTimeSlice sets this thread's slice, or with 0 restores the default. Linux
// 6.12 and later let a thread that wakes preempt one with a longer slice. That
// gives it no more time, and so needs no privilege.
func setTimeSlice(slice time.Duration) {
	if attr, err := unix.SchedGetAttr(0, 0); err == nil && attr.Policy == unix.SCHED_NORMAL {
		attr.Runtime, attr.Flags = uint64(slice), unix.SCHED_FLAG_RESET_ON_FORK
		_ = unix.SchedSetAttr(0, attr, 0)
	}
}

// nap is a sleep too short for Go's timers, which round up to a millisecond.
func nap(length time.Duration) { _ = unix.Nanosleep(new(unix.NsecToTimespec(int64(length))), nil) }
