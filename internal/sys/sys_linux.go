package sys

import (
	"errors"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const getTermios, setTermios = unix.TCGETS, unix.TCSETS

// Self is a path that runs the version of this program that is running, even
// once its file has been replaced.
func Self() string { return "/proc/self/exe" }

// SetName names the process for ps and pgrep, which after Self would say "exe".
func SetName(name string) { _ = os.WriteFile("/proc/self/comm", []byte(name), 0) }

// Cwd returns a process's working directory, or "".
func Cwd(pid int) string {
	dir, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", pid))
	return dir
}

// PeerUID returns the user at the other end of a Unix socket.
func (fd FD) PeerUID() (int, error) {
	cred, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return -1, err
	}
	return int(cred.Uid), nil
}

// AwaitExit returns once a process, which need not be our child, has exited.
func AwaitExit(pid int) error {
	fd, err := unix.PidfdOpen(pid, 0)
	if errors.Is(err, unix.ESRCH) {
		return nil
	} else if err != nil {
		return os.NewSyscallError("pidfd_open", err)
	}
	_ = unix.SetNonblock(fd, true) // so that the poller waits, not a thread
	file := FD(fd).File("pidfd")
	defer file.Close()
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	return raw.Read(func(fd uintptr) bool {
		n, _ := Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		return n > 0
	})
}

// ReadNow reads from a descriptor that never blocks, without telling Go's scheduler.
func (fd FD) ReadNow(buf []byte) (int, error) { return rawIO(unix.SYS_READ, fd, buf, 0) }

// WriteNow is the same for writing.
func (fd FD) WriteNow(data []byte) (int, error) { return rawIO(unix.SYS_WRITE, fd, data, 0) }

// SendNow writes what fits into a socket, even one that would block.
func (fd FD) SendNow(data []byte) (int, error) {
	return rawIO(unix.SYS_SENDTO, fd, data, unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL)
}

func rawIO(call uintptr, fd FD, buf []byte, flags uintptr) (int, error) {
	for {
		n, _, errno := unix.RawSyscall6(call, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(buf))), uintptr(len(buf)), flags, 0, 0)
		switch errno {
		case 0:
			return int(n), nil
		case unix.EINTR:
		default:
			return 0, errno
		}
	}
}

// ProgramOf is Self for another process, which was started from path.
func ProgramOf(pid int, _ string) string { return fmt.Sprintf("/proc/%d/exe", pid) }

// OpenSlave opens the other end of a PTY's master, or returns -1.
func (fd FD) OpenSlave() FD {
	slave, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), unix.TIOCGPTPEER, unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC)
	if errno != 0 {
		return -1
	}
	return FD(slave)
}
