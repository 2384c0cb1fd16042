package sys

import (
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// Timed reads and writes a descriptor until a deadline, with neither Go's
// poller nor its timers. Starting those would be a tenth of a short program's life.
type Timed struct {
	FD
	// Deadline is when to fail with os.ErrDeadlineExceeded. Zero means never.
	Deadline time.Time
}

// DialTimed connects to a Unix socket.
func DialTimed(path string) (*Timed, error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	unix.CloseOnExec(fd)
	if err = unix.SetNonblock(fd, true); err == nil {
		err = unix.Connect(fd, &unix.SockaddrUnix{Name: path})
	}
	if err != nil {
		FD(fd).Close()
		return nil, &os.PathError{Op: "dial", Path: path, Err: err}
	}
	return &Timed{FD: FD(fd)}, nil
}

// SetDeadline is as for a net.Conn, but does not end a wait that has begun.
func (t *Timed) SetDeadline(deadline time.Time) error {
	t.Deadline = deadline
	return nil
}

// Close closes the descriptor.
func (t *Timed) Close() error {
	t.FD.Close()
	t.FD = -1
	return nil
}

func (t *Timed) await(events int16) error {
	const longest = time.Hour // keeps the milliseconds within poll's range
	for t.FD >= 0 {
		left := longest
		if !t.Deadline.IsZero() {
			left = min(left, time.Until(t.Deadline))
		}
		if left <= 0 {
			return os.ErrDeadlineExceeded
		}
		if n, err := unix.Poll([]unix.PollFd{{Fd: int32(t.FD), Events: events}}, int(left.Milliseconds())+1); n > 0 {
			return nil
		} else if err != nil && !errors.Is(err, unix.EINTR) {
			return err
		}
	}
	return os.ErrClosed
}

func (t *Timed) Read(buf []byte) (int, error) {
	for {
		if err := t.await(unix.POLLIN); err != nil {
			return 0, err
		}
		switch n, err := t.ReadNow(buf); {
		case n == 0 && err == nil:
			return 0, io.EOF
		case !errors.Is(err, unix.EAGAIN):
			return n, err
		}
	}
}

// Write is for sockets only.
func (t *Timed) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		var n int
		if n, err = t.SendNow(data[written:]); errors.Is(err, unix.EAGAIN) {
			n, err = 0, t.await(unix.POLLOUT)
		}
		written += n
	}
	return written, err
}
