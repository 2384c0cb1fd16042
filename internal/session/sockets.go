package session

import (
	"errors"
	"log/slog"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	"roost/internal/config"
	"roost/internal/sys"
)

// socket is a listening socket: the session's own, a profile's window socket, or that of the {"cmd"} protocol.
type socket struct {
	path     string
	profile  config.Profile // empty for the session's own
	listener *net.UnixListener
	fd       sys.FD // the descriptor that the keeper has a duplicate of
	lock     sys.FD // of a window socket's directory
	bound    os.FileInfo
}

func (k *socket) heldName() string { return heldSocket + string(k.profile) + ":" + k.path }

// listen binds a path whose lock the caller holds, so whatever is there is stale.
func (s *Session) listen(path string, profile config.Profile) (*socket, error) {
	_ = os.Remove(path)
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	k := &socket{path: path, profile: profile, listener: listener, lock: -1}
	if err = os.Chmod(path, 0o600); err == nil {
		k.fd, err = sys.Dup(listener)
	}
	if err != nil {
		listener.Close()
		return nil, err
	}
	k.bound, _ = os.Stat(path)
	s.keeper.Hold(k.heldName(), k.fd)
	return k, nil
}

// adoptSocket takes over the socket that an earlier session bound.
func adoptSocket(fd sys.FD, path string, profile config.Profile) (*socket, error) {
	duplicate, err := fd.Dup()
	if err != nil {
		return nil, err
	}
	file := duplicate.File(path)
	defer file.Close()
	listener, err := net.FileListener(file)
	if err != nil {
		return nil, err
	}
	bound, _ := os.Stat(path)
	return &socket{path, profile, listener.(*net.UnixListener), fd, -1, bound}, nil
}

// inPlace reports whether the path still leads to this socket. A logout removes
// the runtime directory, and another session may have bound the path since.
func (k *socket) inPlace() bool {
	info, err := os.Stat(k.path)
	return err == nil && k.bound != nil && os.SameFile(info, k.bound)
}

// sockets returns all that are being served. It needs the session's lock.
func (s *Session) sockets() []*socket {
	all := append(slices.Collect(maps.Values(s.forWindow)), s.own, s.forBoo)
	return slices.DeleteFunc(all, func(k *socket) bool { return k == nil })
}

func (s *Session) closeSocket(k *socket) {
	if k.inPlace() {
		_ = os.Remove(k.path)
	}
	s.keeper.Drop(k.heldName(), heldWindowLock+k.path)
	k.listener.Close()
	k.fd.Close()
	k.lock.Close()
	delete(s.forWindow, k.path)
}

// serveWindowSocket starts to serve a window's socket, unless that is done already.
func (s *Session) serveWindowSocket(path string, profile config.Profile) error {
	if k := s.forWindow[path]; k != nil && k.inPlace() {
		return nil
	} else if k != nil {
		s.closeSocket(k)
	}
	dir := filepath.Dir(path)
	if !filepath.IsAbs(path) || filepath.Base(path) != filepath.Base(s.paths.Socket) || profile == "" || profile == booProfile {
		return errors.New("that is not the path of a window socket")
	}
	if err := config.MakePrivateDir(dir); err != nil {
		return err
	}
	lock, err := sys.Lock(filepath.Join(dir, "roost.lock"))
	if err != nil {
		return err
	}
	s.keeper.Hold(heldWindowLock+path, lock)
	k, err := s.listen(path, profile)
	if err != nil {
		s.keeper.Drop(heldWindowLock + path)
		lock.Close()
		return err
	}
	k.lock, s.forWindow[path] = lock, k
	go s.accept(k)
	return nil
}

// serveSockets needs the session's lock.
func (s *Session) serveSockets() {
	s.boo.Observe(nil, s.ws, nil)
	go s.resumeTasks()
	for _, socket := range s.sockets() {
		go s.accept(socket)
	}
}

func (s *Session) accept(k *socket) {
	for {
		conn, err := k.listener.AcceptUnix()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			slog.Warn("cannot accept a client", "error", err)
			time.Sleep(100 * time.Millisecond) // out of descriptors, most likely
		case !sameUser(conn):
			conn.Close()
		case k.profile == booProfile:
			s.clients.serve(conn, s.converseBoo)
		default:
			s.clients.serve(conn, func(c *client) { s.converse(c, k) })
		}
	}
}

func sameUser(conn *net.UnixConn) (same bool) {
	raw, err := conn.SyscallConn()
	return err == nil && raw.Control(func(fd uintptr) {
		uid, err := sys.FD(fd).PeerUID()
		same = err == nil && uid == os.Getuid()
	}) == nil && same
}
