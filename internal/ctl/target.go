package ctl

import (
	"cmp"
	"os"
	"strings"
	"time"

	"roost/internal/config"
)

const (
	sessionTarget = "session"
	// windowPatience is how long a window has to say which session it owns.
	windowPatience = 500 * time.Millisecond
)

// connect chooses the server of a verb that may need the window: inside a tab
// of the local session, the window that owns that session.
func (a *app) connect() (*server, error) {
	s, inSessionTab, err := a.chooseSocket()
	if err != nil || !inSessionTab {
		return s, err
	}
	return routeToWindow(s)
}

// connectEither is [app.connect] for an op that a window and its session answer
// alike, being one process. It asks no window unless two could own the session.
func (a *app) connectEither() (*server, error) {
	s, inSessionTab, err := a.chooseSocket()
	if err != nil || !inSessionTab {
		return s, err
	}
	for _, profile := range config.Profiles {
		if _, err := os.Lstat(profile.Socket()); err != nil {
			return s, nil
		}
	}
	return routeToWindow(s)
}

func routeToWindow(s *server) (*server, error) {
	switch owners := windowsOwning(s.socket); len(owners) {
	case 0:
		return s, nil
	case 1:
		return owners[0], nil
	default:
		return nil, fail(codeUsage, "two windows own this session (%s); pass --socket", socketsOf(owners))
	}
}

// connectDirect chooses the server of the verbs that must outlive the window.
func (a *app) connectDirect() (*server, error) {
	s, _, err := a.chooseSocket()
	return s, err
}

func (a *app) chooseSocket() (s *server, inSessionTab bool, err error) {
	if a.socket != "" {
		return &server{socket: a.socket}, false, nil
	}
	if socket := os.Getenv("ROOST_SOCKET"); socket != "" {
		paths, err := config.FindPaths()
		if err != nil || !sameSocket(socket, paths.Socket) {
			return &server{socket: socket}, false, nil //nolint:nilerr // without a home there is no local session
		}
		// Every tab has this value, so it is no choice that could outrank --target.
		if a.target == "" {
			return &server{socket: socket}, true, checkDefaultSocket(paths.Socket)
		}
	}
	if a.target == sessionTarget {
		s, _, err = localSession()
		return s, false, err
	}
	s, err = chooseWindow(cmp.Or(a.target, os.Getenv("ROOST_BUNDLE_PROFILE")))
	return s, false, err
}

func localSession() (*server, config.Paths, error) {
	paths, err := config.FindPaths()
	if err != nil {
		return nil, paths, err
	}
	return &server{socket: paths.Socket}, paths, checkDefaultSocket(paths.Socket)
}

func chooseWindow(name string) (*server, error) {
	if name == "" {
		return detectWindow()
	}
	profile, known := config.ParseProfile(name)
	if !known { // the parser has checked --target
		return nil, fail(codeUsage, "unknown ROOST_BUNDLE_PROFILE value %q; expected mac, linux, or iced", name)
	}
	socket := profile.Socket()
	return &server{socket: socket}, checkDefaultSocket(socket)
}

func detectWindow() (*server, error) {
	open, absent := findWindows()
	if len(open) == 1 {
		return open[0], nil
	}
	if len(open) > 1 {
		return nil, fail(codeAmbiguousTarget, "two windows are open (%s); pass --target or --socket", socketsOf(open))
	}
	advice := "open one with `roost`"
	if session, _, err := localSession(); err == nil && session.dial() == nil {
		advice = "a session is running, so pass --target session, or open a window with `roost`"
	}
	return nil, fail(codeNoTarget, "no Roost window is open (tried %s); %s", strings.Join(absent, ", "), advice)
}

// findWindows dials every profile's socket, and describes those that are of no use.
func findWindows() (open []*server, absent []string) {
	for _, profile := range config.Profiles {
		window := &server{socket: profile.Socket()}
		if err := checkDefaultSocket(window.socket); err != nil {
			absent = append(absent, err.Error())
		} else if window.dial() != nil {
			absent = append(absent, window.socket)
		} else {
			open = append(open, window)
		}
	}
	return open, absent
}

func windowsOwning(sessionSocket string) (owners []*server) {
	open, _ := findWindows()
	for _, window := range open {
		window.deadline = time.Now().Add(scaled(windowPatience))
		identity, err := window.identify()
		window.deadline = time.Time{}
		if err == nil && sameSocket(identity.LocalSessionSocket, sessionSocket) {
			owners = append(owners, window)
		} else {
			window.close()
		}
	}
	return owners
}

// checkDefaultSocket refuses a socket that another user has planted under /tmp.
func checkDefaultSocket(socket string) error {
	if !strings.HasPrefix(socket, "/tmp/") {
		return nil
	}
	return config.CheckSocket(socket)
}

func sameSocket(a, b string) bool {
	if a == b {
		return true
	}
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func socketsOf(servers []*server) string {
	sockets := make([]string, len(servers))
	for i, s := range servers {
		sockets[i] = s.socket
	}
	return strings.Join(sockets, " and ")
}
