package sshd

import (
	"errors"
	"net"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Link is the network between ssh and sshd. The zero Link is perfect.
type Link struct {
	RoundTrip time.Duration
	// BitsPerSecond, if set, limits each connection in each direction.
	BitsPerSecond int
	// Down cuts every connection, and each new one.
	Down bool
}

// SetLink changes the link, for the connections that are open too.
func (s *Server) SetLink(link Link) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.link = link
	if link.Down {
		for r := range s.conns {
			r.close()
		}
	}
}

// Freeze has the open connections lose all that they carry, with no word to
// either end, as when a laptop sleeps or changes network.
func (s *Server) Freeze() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for r := range s.conns {
		r.frozen.Store(true)
	}
}

type relay struct {
	ends   [2]net.Conn
	frozen atomic.Bool
}

func (r *relay) close() {
	r.ends[0].Close()
	r.ends[1].Close()
}

func (s *Server) currentLink() Link {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.link
}

func (s *Server) relay(client, server net.Conn) {
	r := &relay{ends: [2]net.Conn{client, server}}
	defer r.close()
	s.mu.Lock()
	down := s.link.Down
	s.conns[r] = true
	s.mu.Unlock()
	if !down {
		s.Logins.Add(1)
		go s.carry(r, client, server, &s.Upstream)
		s.carry(r, server, client, new(atomic.Int64))
	}
}

// send raises no SIGPIPE, which the benchmark takes for its own output's. The
// other direction notices a failure.
func send(to net.Conn, data []byte) {
	if raw, err := to.(syscall.Conn).SyscallConn(); err == nil {
		_ = raw.Write(func(fd uintptr) (done bool) {
			n, err := unix.SendmsgN(int(fd), data, nil, nil, unix.MSG_NOSIGNAL)
			data = data[max(n, 0):]
			return len(data) == 0 || err != nil && !errors.Is(err, unix.EAGAIN)
		})
	}
}

type packet struct {
	data []byte
	due  time.Time
}

// carry takes each packet no sooner than the link has room, and delivers it half a round trip later.
func (s *Server) carry(r *relay, from, to net.Conn, count *atomic.Int64) {
	inFlight, delivered := make(chan packet, 1024), make(chan struct{})
	go func() {
		defer close(delivered)
		for p := range inFlight {
			time.Sleep(time.Until(p.due))
			if !r.frozen.Load() {
				send(to, p.data)
			}
		}
	}()
	var free time.Time
	for buf := make([]byte, 32<<10); ; {
		size := len(buf)
		if s.currentLink().BitsPerSecond > 0 {
			size = 1400
		}
		n, err := from.Read(buf[:size])
		if err != nil {
			break
		}
		count.Add(int64(n))
		link, now := s.currentLink(), time.Now()
		if free.Before(now.Add(-time.Millisecond)) { // less than that is only the sleep's lateness
			free = now
		}
		if link.BitsPerSecond > 0 {
			free = free.Add(time.Duration(n) * 8 * time.Second / time.Duration(link.BitsPerSecond))
		}
		inFlight <- packet{append([]byte(nil), buf[:n]...), free.Add(link.RoundTrip / 2)}
		time.Sleep(time.Until(free))
	}
	close(inFlight)
	<-delivered
	if !r.frozen.Load() {
		r.close()
	}
}
