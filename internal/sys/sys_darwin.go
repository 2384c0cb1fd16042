package sys

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const getTermios, setTermios = unix.TIOCGETA, unix.TIOCSETA

// Self is the path of this program. macOS cannot run a file that is gone, so
// once that has been replaced this is the new version.
func Self() string {
	path, _ := os.Executable()
	return path
}

// SetName has nothing to do, as Self keeps the program's name.
func SetName(string) {}

// Cwd returns "": macOS tells only through cgo. Shell integration fills the gap.
func Cwd(int) string { return "" }

// PeerUID returns the user at the other end of a Unix socket.
func (fd FD) PeerUID() (int, error) {
	cred, err := unix.GetsockoptXucred(int(fd), unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return -1, err
	}
	return int(cred.Uid), nil
}

// AwaitExit returns once a process, which need not be our child, has exited.
func AwaitExit(pid int) error {
	queue, err := unix.Kqueue()
	if err != nil {
		return os.NewSyscallError("kqueue", err)
	}
	defer FD(queue).Close()
	watch := []unix.Kevent_t{{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT}}
	for {
		// A process that is gone already comes back at once, as an event with an error.
		if _, err := unix.Kevent(queue, watch, make([]unix.Kevent_t, 1), nil); !errors.Is(err, unix.EINTR) {
			return os.NewSyscallError("kevent", err)
		}
	}
}

// ReadNow reads from a descriptor that never blocks.
func (fd FD) ReadNow(buf []byte) (int, error) {
	n, err := unix.Read(int(fd), buf)
	return max(n, 0), err
}

// WriteNow is the same for writing.
func (fd FD) WriteNow(data []byte) (int, error) {
	n, err := unix.Write(int(fd), data)
	return max(n, 0), err
}

// SendNow writes what fits into a socket, even one that would block.
func (fd FD) SendNow(data []byte) (int, error) {
	const nonBlocking = 0x20000 // MSG_NBIO; MSG_DONTWAIT does not stop a send from waiting for room
	return unix.SendmsgN(int(fd), data, nil, nil, unix.MSG_DONTWAIT|nonBlocking)
}

// ProgramOf is Self for another process, which was started from path.
func ProgramOf(_ int, path string) string { return path }

// OpenSlave returns -1: macOS has no way from a PTY's master to its other end.
func (FD) OpenSlave() FD { return -1 }
