package sys

import (
	"bytes"
	"strconv"

	"golang.org/x/sys/unix"
)

// IsNetcat reports whether a process is one that, here, keeps its connection
// open after its input has ended.
func IsNetcat(pid int) bool {
	name := string(bytes.TrimSpace(readProc(pid, "comm")))
	return name == "nc" || name == "netcat" || name == "nc.openbsd"
}

// SentAll reports whether a process has read its standard input, a pipe or a
// file, to the end, and then gone to sleep.
func SentAll(pid int) bool {
	path := "/proc/" + strconv.Itoa(pid) + "/fd/0"
	var input unix.Stat_t
	if unix.Stat(path, &input) != nil || input.Mode&unix.S_IFMT != unix.S_IFIFO && input.Mode&unix.S_IFMT != unix.S_IFREG {
		return false
	}
	ended := bytes.HasPrefix(readProc(pid, "fdinfo/0"), []byte("pos:\t"+strconv.FormatInt(input.Size, 10)+"\n"))
	if input.Mode&unix.S_IFMT == unix.S_IFIFO {
		fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
		if err != nil {
			return false
		}
		defer FD(fd).Close()
		pipe := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		_, err = Poll(pipe, 0)
		ended = err == nil && pipe[0].Revents == unix.POLLHUP
	}
	stat := readProc(pid, "stat")
	return ended && bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" S "))
}
