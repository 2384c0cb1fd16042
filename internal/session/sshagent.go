package session

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"roost/internal/wire"
)

// sshAgentLink is the SSH_AUTH_SOCK of tabs: a link to that of the latest login.
func (s *Session) sshAgentLink() string {
	return filepath.Join(filepath.Dir(s.paths.Socket), "agent.sock")
}

func (s *Session) pointSSHAgent(target string) {
	link := s.sshAgentLink()
	if current, _ := os.Readlink(link); !filepath.IsAbs(target) || target == link || target == current {
		return
	}
	_ = os.Remove(link + ".new")
	if err := errors.Join(os.Symlink(target, link+".new"), os.Rename(link+".new", link)); err != nil {
		slog.Warn("cannot pass on the SSH agent", "error", err)
	}
}

func (s *Session) setSSHAgent(_ *call, p wire.SetSSHAgentParams) (wire.Empty, error) {
	if !filepath.IsAbs(p.Socket) {
		return wire.Empty{}, wire.Errorf(wire.InvalidParam, "socket must be an absolute path")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pointSSHAgent(p.Socket)
	return wire.Empty{}, nil
}

// withSSHAgent gives a tab the link, unless no login has had an agent: start-up
// files that start their own take any SSH_AUTH_SOCK to mean that one runs.
func (s *Session) withSSHAgent(environ []string) []string {
	if _, err := os.Lstat(s.sshAgentLink()); err != nil {
		return environ
	}
	others := slices.DeleteFunc(slices.Clone(environ), func(entry string) bool { return strings.HasPrefix(entry, "SSH_AUTH_SOCK=") })
	return append(others, "SSH_AUTH_SOCK="+s.sshAgentLink())
}
