package sys

import (
	"time"

	"golang.org/x/sys/unix"
)

// pollUnannounced is an ordinary poll: macOS takes system calls only through its library.
func pollUnannounced(fds []unix.PollFd, timeout time.Duration) bool {
	n, _ := Poll(fds, int(timeout.Milliseconds()))
	return n > 0
}

// setTimeSlice has no counterpart on macOS.
func setTimeSlice(time.Duration) {}

func nap(length time.Duration) { time.Sleep(length) }
