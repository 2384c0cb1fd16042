// Package config knows where Roost keeps things, and reads config.conf.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

// Profile names a window socket.
type Profile string

const (
	// DefaultProfile is the window of --target linux and --target mac.
	DefaultProfile Profile = "roost"
	// IcedProfile is a second, independent window socket.
	IcedProfile Profile = "roost-iced"
)

// Profiles lists the windows that auto-detection looks for.
var Profiles = []Profile{DefaultProfile, IcedProfile}

// ParseProfile reads a value of --target or ROOST_BUNDLE_PROFILE.
func ParseProfile(name string) (Profile, bool) {
	switch name {
	case "mac", "linux":
		return DefaultProfile, true
	case "iced":
		return IcedProfile, true
	}
	return "", false
}

// Label is the profile's name for people, and its folder on macOS.
func (p Profile) Label() string {
	if p == IcedProfile {
		return "Roost-iced"
	}
	return "Roost"
}

// Socket is where the session listens while a window of this profile is open.
func (p Profile) Socket() string {
	dir := fmt.Sprintf("/tmp/%s-%d", p, os.Getuid())
	if home, err := os.UserHomeDir(); err == nil && runtime.GOOS == "darwin" {
		dir = filepath.Join(home, "Library/Caches", p.Label())
	} else if run := os.Getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(run) {
		dir = filepath.Join(run, string(p))
	}
	return socketIn(dir, "roost.sock")
}

// Paths are the session's places.
type Paths struct {
	Home   string
	Config string // config.conf
	Socket string
	// Boo is the directory of recipes, worktrees and launchers, and BooSocket that of the {"cmd"} protocol.
	Boo, BooSocket string
	State          string // the directory of state.json
	Data           string // the directory of files that can be made again
	Log            string
}

// FindPaths reads the session's places from the environment.
func FindPaths() (Paths, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Paths{}, err
	}
	xdg := func(variable, fallback, name string) string {
		return filepath.Join(absoluteEnv(variable, filepath.Join(home, fallback)), name)
	}
	// Not under XDG_RUNTIME_DIR, which a logout removes and SSH logins may lack.
	data := xdg("XDG_STATE_HOME", ".local/state", "roost-session")
	state, logs := xdg("XDG_DATA_HOME", ".local/share", "roost-session"), data
	run := filepath.Join(data, "run")
	if runtime.GOOS == "darwin" {
		state = filepath.Join(home, "Library/Application Support/RoostSession")
		logs = filepath.Join(home, "Library/Logs/RoostSession")
		run = filepath.Join(home, "Library/Caches/RoostSession")
		data = state
	}
	return Paths{
		Home:      home,
		Config:    cmp.Or(os.Getenv("ROOST_CONFIG"), xdg("XDG_CONFIG_HOME", ".config", "roost/config.conf")),
		Socket:    socketIn(run, "roost.sock"),
		Boo:       filepath.Join(home, ".boo"),
		BooSocket: socketIn(filepath.Join(home, ".boo"), "boo.sock"),
		State:     absoluteEnv("ROOST_STATE_DIR", state),
		Data:      data,
		Log:       filepath.Join(logs, "roost.log"),
	}, nil
}

// Abbreviate writes the home directory as a tilde.
func (p Paths) Abbreviate(path string) string {
	if rest, ok := strings.CutPrefix(path, p.Home); ok && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}

func absoluteEnv(variable, fallback string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	return fallback
}

// maxSocketPath is what fits in a socket address on both Linux and macOS.
const maxSocketPath = 103

// socketIn names a socket of dir, in a short stand-in for dir if it must.
func socketIn(dir, name string) string {
	if path := filepath.Join(dir, name); len(path) <= maxSocketPath {
		return path
	}
	hash := fnv.New64a()
	hash.Write([]byte(dir))
	return fmt.Sprintf("/tmp/roost-%d-%016x/%s", os.Getuid(), hash.Sum64(), name)
}

// MakePrivateDir creates dir for this user alone. It refuses one that somebody
// else made first, as anybody can under /tmp.
func MakePrivateDir(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := CheckOwner(dir); err != nil {
		return err
	}
	return os.Chmod(dir, 0o700)
}

// CheckOwner refuses a path that belongs to another user.
func CheckOwner(path string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) != os.Getuid() {
		return fmt.Errorf("%s belongs to user %d, not to you", path, stat.Uid)
	}
	return nil
}

// CheckSocket refuses a socket whose directory, if there is one, belongs to another user.
func CheckSocket(path string) error {
	if err := CheckOwner(filepath.Dir(path)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Sibling finds another of Roost's programs: beside this one, else on PATH.
func Sibling(name string) (string, error) {
	self, _ := os.Executable()
	return Beside(self, name)
}

// Beside is Sibling for the program at path.
func Beside(path, name string) (string, error) {
	found, err := exec.LookPath(filepath.Dir(path) + "/" + name)
	if err != nil {
		if found, err = exec.LookPath(name); err != nil {
			return "", fmt.Errorf("%s is neither beside this program nor on PATH", name)
		}
	}
	return filepath.Abs(found)
}
