// Package sshd runs the real sshd on the loopback interface, with keys and
// settings of its own, behind a link that can be slowed, frozen and cut.
package sshd

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"roost/internal/sys"
)

// Program is where sshd is, which is on few users' PATH.
const Program = "/usr/sbin/sshd"

// Server takes logins of the current user, but gives them another home.
type Server struct {
	// SSH is a program that is ssh, with no other settings, keys or host to reach.
	SSH string
	// Config is the file of that ssh's settings.
	Config string
	// Logins counts the connections that have been taken, and Upstream the bytes that they sent.
	Logins, Upstream atomic.Int64

	dir      string
	listener net.Listener
	serving  sync.WaitGroup

	mu    sync.Mutex
	link  Link
	conns map[*relay]bool
}

// Start serves until Close. It keeps its files in dir, and runs commands in home with only env.
func Start(dir, home string, env []string) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{SSH: dir + "/ssh", Config: dir + "/ssh_config", dir: dir, listener: listener, conns: map[*relay]bool{}}
	if err := s.configure(home, env); err != nil {
		listener.Close()
		return nil, err
	}
	s.serving.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			s.serving.Go(func() { s.serve(conn) })
		}
	})
	return s, nil
}

func (s *Server) configure(home string, env []string) error {
	ssh, err := exec.LookPath("ssh")
	if err == nil && os.Getuid() == 0 {
		err = os.MkdirAll("/run/sshd", 0o755) // as root it will not run without this empty directory
	}
	if err = errors.Join(err, os.MkdirAll(s.dir, 0o700), s.NewKey("host_key"), s.NewKey("user_key")); err != nil {
		return err
	}
	hostKey, errHost := os.ReadFile(s.dir + "/host_key.pub")
	userKey, errUser := os.ReadFile(s.dir + "/user_key.pub")
	fill := strings.NewReplacer("$DIR", s.dir, "$HOME", home, "$PORT", fmt.Sprint(s.listener.Addr().(*net.TCPAddr).Port))
	write := func(name, text string) error { return os.WriteFile(s.dir+"/"+name, []byte(text), 0o700) }
	return errors.Join(errHost, errUser,
		write("known_hosts", "loopback "+string(hostKey)),
		write("authorized_keys", string(userKey)),
		write("sshd_config", fill.Replace(serverConfig)),
		write("ssh_config", fill.Replace(clientConfig)),
		write("ssh", fmt.Sprintf("#!/bin/sh\nexec %s -F %s \"$@\"\n", ssh, s.Config)),
		write("login", fmt.Sprintf("#!/bin/sh\ncd %s\nexec env -i '%s' /bin/sh -c \"$SSH_ORIGINAL_COMMAND\"\n", home, strings.Join(env, "' '"))))
}

// Both programs find the home directory in the password file, so every file is named.
const (
	serverConfig = `HostKey $DIR/host_key
AuthorizedKeysFile $DIR/authorized_keys
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitUserRC no
PrintLastLog no
SetEnv HOME=$HOME ZDOTDIR=$HOME
ForceCommand $DIR/login
`
	clientConfig = `Host *
HostName 127.0.0.1
Port $PORT
HostKeyAlias loopback
UserKnownHostsFile $DIR/known_hosts
GlobalKnownHostsFile /dev/null
UpdateHostKeys no
IdentityFile $DIR/user_key
IdentitiesOnly yes
IdentityAgent none
KexAlgorithms curve25519-sha256
`
)

// Path names one of its files: host_key, user_key, known_hosts or authorized_keys.
func (s *Server) Path(name string) string { return filepath.Join(s.dir, name) }

// NewKey makes, or replaces, host_key or user_key.
func (s *Server) NewKey(name string) error {
	_ = os.Remove(s.Path(name))
	keygen := exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", s.Path(name))
	if out, err := keygen.CombinedOutput(); err != nil {
		return fmt.Errorf("ssh-keygen: %w: %s", err, out)
	}
	return nil
}

// serve gives a connection to an sshd of its own, as inetd would.
func (s *Server) serve(client net.Conn) {
	defer client.Close()
	a, b, err := sys.SocketPair()
	if err != nil {
		return
	}
	ours, theirs := a.File("sshd"), b.File("sshd")
	server, err := net.FileConn(ours)
	ours.Close()
	cmd := exec.Command(Program, "-i", "-f", s.Path("sshd_config"), "-E", s.Path("log"))
	cmd.Stdin, cmd.Stdout, cmd.Env = theirs, theirs, []string{}
	if err == nil {
		defer server.Close()
		err = cmd.Start()
	}
	theirs.Close()
	if err == nil {
		s.relay(client, server)
		_ = cmd.Wait() // it ends with its connection
	}
}

// Close cuts every connection, and waits for the sshds to end.
func (s *Server) Close() {
	s.listener.Close()
	s.SetLink(Link{Down: true})
	s.serving.Wait()
}
