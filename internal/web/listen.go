package web

import (
	"errors"
	"fmt"
	"net"
	"strconv"
	"syscall"
)

const (
	maxPort    = 65535
	portsToTry = 100
)

// listen takes the first free port from the wanted one up; 0 is any.
func listen(wanted int) (listeners []net.Listener, err error) {
	for port, tries := wanted, 0; port <= maxPort && tries < portsToTry; tries++ {
		if listeners, err = listenOn(port); !errors.Is(err, syscall.EADDRINUSE) {
			return listeners, err
		}
		if port != 0 {
			port++
		}
	}
	return nil, fmt.Errorf("no port from %d up is free: %w", wanted, err)
}

// listenOn takes the port on both loopback addresses. A browser may use either
// for localhost, and must not hand the token to whoever holds the other.
func listenOn(port int) ([]net.Listener, error) {
	v4, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return nil, err
	}
	v6, err := net.Listen("tcp6", "[::1]:"+strconv.Itoa(portOf(v4)))
	switch {
	case err == nil:
		return []net.Listener{v4, v6}, nil
	case errors.Is(err, syscall.EADDRINUSE):
		v4.Close()
		return nil, err
	}
	return []net.Listener{v4}, nil // IPv6 is off
}

func portOf(l net.Listener) int { return l.Addr().(*net.TCPAddr).Port }
