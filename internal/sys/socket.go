package sys

import (
	"cmp"
	"errors"
	"io"
	"net"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// Socket is a connection whose reads and writes block their thread. It is for
// the path of a key, where a detour through Go's poller would show.
type Socket struct {
	Waiter // of whoever reads
	// Reads and writes hold this shared, so the number is never reused under them.
	inUse  sync.RWMutex
	fd     FD
	closed bool
	once   sync.Once
}

// TakeSocket closes conn and returns a Socket for the same connection.
func TakeSocket(conn io.Closer) (*Socket, error) {
	defer conn.Close()
	raw, ok := conn.(syscall.Conn)
	if !ok {
		return nil, errors.New("the connection is not a socket")
	}
	fd, err := Dup(raw)
	if err != nil {
		return nil, err
	}
	return &Socket{fd: fd}, unix.SetNonblock(int(fd), false)
}

func (s *Socket) use(call func(FD, []byte) (int, error), buf []byte) (int, error) {
	s.inUse.RLock()
	defer s.inUse.RUnlock()
	for !s.closed {
		if n, err := call(s.fd, buf); !errors.Is(err, unix.EINTR) {
			return max(n, 0), err
		}
	}
	return 0, net.ErrClosed
}

func (s *Socket) Read(buf []byte) (int, error) {
	n, err := s.use(s.Waiter.Read, buf)
	if n == 0 {
		s.Done()
		err = cmp.Or(err, io.EOF)
	}
	return n, err
}

func (s *Socket) Write(data []byte) (int, error) {
	written, err := s.TryWrite(data)
	for written < len(data) && err == nil {
		var n int
		n, err = s.use(func(fd FD, data []byte) (int, error) { return unix.Write(int(fd), data) }, data[written:])
		written += n
	}
	return written, err
}

// TryWrite writes as much as fits at once.
func (s *Socket) TryWrite(data []byte) (int, error) {
	n, err := s.use(FD.SendNow, data)
	if errors.Is(err, unix.EAGAIN) {
		err = nil
	}
	return n, err
}

// Close also ends the reads and writes that are waiting.
func (s *Socket) Close() error {
	s.once.Do(func() {
		_ = unix.Shutdown(int(s.fd), unix.SHUT_RDWR)
		s.inUse.Lock()
		defer s.inUse.Unlock()
		s.closed = true
		s.fd.Close()
	})
	return nil
}

// CloseRead lets reads finish what has arrived; the peer's later writes fail.
func (s *Socket) CloseRead() {
	_, _ = s.use(func(fd FD, _ []byte) (int, error) { return 0, unix.Shutdown(int(fd), unix.SHUT_RD) }, nil)
}

// AwaitHangUp waits until either end has closed. A peer that has only finished writing has not.
func (s *Socket) AwaitHangUp() {
	_, _ = s.use(func(fd FD, _ []byte) (int, error) { return Poll([]unix.PollFd{{Fd: int32(fd)}}, -1) }, nil)
}
