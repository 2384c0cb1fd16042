// Package sys has the system calls that differ between Linux and macOS, or
// that the standard library wraps in more than Roost can afford.
package sys

import (
	"errors"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Dup duplicates a descriptor, close-on-exec, and leaves its mode alone.
func Dup(conn syscall.Conn) (FD, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return -1, err
	}
	var copied FD
	var dupErr error
	err = raw.Control(func(fd uintptr) { copied, dupErr = FD(fd).Dup() })
	return copied, errors.Join(err, dupErr)
}

// FD is a descriptor that Go's poller knows nothing about. A thread that waits
// on one is woken by the kernel directly, and no other thread is.
type FD int

// Dup duplicates the descriptor, close-on-exec.
func (fd FD) Dup() (FD, error) {
	copied, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 3)
	return FD(copied), os.NewSyscallError("dup", err)
}

// Close closes the descriptor.
func (fd FD) Close() { _ = unix.Close(int(fd)) }

// File hands the descriptor over to an os.File.
func (fd FD) File(name string) *os.File { return os.NewFile(uintptr(fd), name) }

// Poll waits up to timeout milliseconds, or for ever if that is negative.
func Poll(fds []unix.PollFd, timeout int) (int, error) {
	for {
		if n, err := unix.Poll(fds, timeout); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}

// Pipe returns the two ends of a pipe that never blocks.
func Pipe() (read, write FD, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	var fds [2]int
	if err := unix.Pipe(fds[:]); err != nil {
		return -1, -1, os.NewSyscallError("pipe", err)
	}
	for _, fd := range fds {
		unix.CloseOnExec(fd)
		_ = unix.SetNonblock(fd, true)
	}
	return FD(fds[0]), FD(fds[1]), nil
}

// SocketPair returns the two ends of a stream socket.
func SocketPair() (a, b FD, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return -1, -1, os.NewSyscallError("socketpair", err)
	}
	unix.CloseOnExec(fds[0])
	unix.CloseOnExec(fds[1])
	return FD(fds[0]), FD(fds[1]), nil
}

// ErrLocked means that another process holds the lock.
var ErrLocked = errors.New("locked by another process")

// Lock takes the lock on a file, which lasts until its last descriptor closes.
func Lock(path string) (FD, error) {
	fd, err := unix.Open(path, unix.O_CREAT|unix.O_RDWR|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return -1, &os.PathError{Op: "open", Path: path, Err: err}
	}
	if err := unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB); err != nil {
		FD(fd).Close()
		if errors.Is(err, unix.EWOULDBLOCK) {
			err = ErrLocked
		}
		return -1, &os.PathError{Op: "lock", Path: path, Err: err}
	}
	return FD(fd), nil
}

// LockPatiently waits for a lock whose holder may be on its way in or out.
// Between attempts, an error from giveUp ends the wait.
func LockPatiently(path string, patience time.Duration, giveUp func() error) (FD, error) {
	for deadline := time.Now().Add(patience); ; time.Sleep(2 * time.Millisecond) {
		lock, err := Lock(path)
		if !errors.Is(err, ErrLocked) || time.Now().After(deadline) {
			return lock, err
		}
		if giveUp != nil {
			if err := giveUp(); err != nil {
				return -1, err
			}
		}
	}
}

// EraseUTF8 makes a terminal's line editing erase whole characters.
func (fd FD) EraseUTF8() error {
	modes, err := unix.IoctlGetTermios(int(fd), getTermios)
	if err != nil {
		return err
	}
	modes.Iflag |= unix.IUTF8
	return unix.IoctlSetTermios(int(fd), setTermios, modes)
}

// SealInherited makes every descriptor that this process was started with, past
// the standard three, close-on-exec, so that none reaches a tab.
func SealInherited() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > 2 {
			unix.CloseOnExec(fd)
		}
	}
}
