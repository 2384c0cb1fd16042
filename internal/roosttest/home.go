package roosttest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"roost/internal/wire"
)

var binDir string

// Main builds the terminal's three programs and any others, runs the package's tests and exits.
func Main(m *testing.M, others ...string) {
	dir, err := os.MkdirTemp("", "roost-bin")
	if err == nil {
		binDir = dir
		err = build(dir, append(others, "roost", "roostctl", "roost-session"))
	}
	code := 1
	if err == nil {
		code, err = m.Run(), races()
	}
	if err != nil {
		code = 1
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// build links into a folder that all packages' tests share, since go links
// nothing that is current there, and gives this package copies of its own.
func build(dir string, programs []string) error {
	shared, cgo := filepath.Join(Root(), "bin/.test"), "CGO_ENABLED=0"
	if detectRaces {
		shared, cgo = shared+"-race", "CGO_ENABLED=1"
	}
	if err := os.MkdirAll(shared, 0o755); err != nil {
		return err
	}
	lock, err := os.Open(shared)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
		return err
	}
	link := exec.Command("go", "build", fmt.Sprint("-race=", detectRaces), "-ldflags=-w", "-o", shared)
	place := exec.Command("cp")
	for _, program := range programs {
		link.Args = append(link.Args, "./cmd/"+program)
		place.Args = append(place.Args, filepath.Join(shared, program))
	}
	place.Args = append(place.Args, dir)
	for _, cmd := range []*exec.Cmd{link, place} {
		cmd.Dir, cmd.Env = Root(), append(os.Environ(), cgo)
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("building the programs: %w\n%s", err, out)
		}
	}
	return nil
}

// Bin is the path of one of the programs that Main built.
func Bin(name string) string { return filepath.Join(binDir, name) }

// Home is a throw-away user: a home directory and a clean environment.
// Its session is stopped when the test ends.
type Home struct {
	T   testing.TB
	Dir string
	// Env is the whole environment of what the test runs. Later entries win.
	Env []string
}

// NewHome makes a home whose shell is bash with the prompt "$ ".
func NewHome(t testing.TB) *Home {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "roost") // t.TempDir can be too long for a socket
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	h := &Home{T: t, Dir: dir, Env: []string{
		"HOME=" + dir, "XDG_RUNTIME_DIR=" + dir + "/run", "TMPDIR=" + dir + "/tmp",
		"PATH=" + binDir + ":/usr/bin:/bin", "SHELL=/bin/bash",
		"LANG=C.UTF-8", "TERM=xterm-256color", "ROOST_TEST_MODE=1",
	}}
	h.Env = append(h.Env, RaceEnv()...)
	t.Cleanup(h.remove)
	h.Write("tmp/.keep", "")
	h.Write("run/.keep", "")
	h.Write(".bashrc", "PS1='$ '\n")
	h.Write(".bash_profile", ". ~/.bashrc\n")
	return h
}

func (h *Home) remove() {
	if out, err := h.Command("roostctl", "session", "stop").CombinedOutput(); err != nil {
		h.T.Errorf("stopping the session: %v\n%s", err, out)
	}
	if log, _ := os.ReadFile(h.Path(".local/state/roost-session/roost.log")); h.T.Failed() && len(log) > 0 {
		h.T.Logf("the session's log:\n%s", log)
	}
	_ = os.RemoveAll(h.Dir)
}

// Path is the absolute path of a file in the home.
func (h *Home) Path(name string) string { return filepath.Join(h.Dir, name) }

// Write creates a file in the home, executable if it starts with #!.
func (h *Home) Write(name, content string) string {
	h.T.Helper()
	path, mode := h.Path(name), os.FileMode(0o600)
	if strings.HasPrefix(content, "#!") {
		mode = 0o700
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		h.T.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), mode); err != nil {
		h.T.Fatal(err)
	}
	return path
}

// Command prepares one of Roost's programs, or one given by its absolute path.
func (h *Home) Command(program string, args ...string) *exec.Cmd {
	if !filepath.IsAbs(program) {
		program = Bin(program)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = h.Dir, slices.Clone(h.Env)
	return cmd
}

// Run runs a program that must succeed, and returns its standard output.
func (h *Home) Run(program string, args ...string) string {
	h.T.Helper()
	var stderr bytes.Buffer
	cmd := h.Command(program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		h.T.Fatalf("%s %q: %v\n%s%s", program, args, err, out, &stderr)
	}
	return string(out)
}

// Ctl runs roostctl against the session and returns its trimmed output.
func (h *Home) Ctl(args ...string) string {
	h.T.Helper()
	return strings.TrimSpace(h.Run("roostctl", append([]string{"--target", "session"}, args...)...))
}

// Socket is the path of the session's own socket.
func (h *Home) Socket() string {
	h.T.Helper()
	if runtime.GOOS == "darwin" {
		return h.Path("Library/Caches/RoostSession/roost.sock")
	}
	return h.Path(".local/state/roost-session/run/roost.sock")
}

// Start starts the session and connects to it.
func (h *Home) Start() *Conn {
	h.T.Helper()
	h.Run("roostctl", "session", "start")
	return h.Dial()
}

// Dial opens another connection to the session.
func (h *Home) Dial() *Conn {
	h.T.Helper()
	client, err := wire.Dial(h.Socket())
	if err != nil {
		h.T.Fatal(err)
	}
	client.SetDeadline(time.Now().Add(10 * Patience))
	h.T.Cleanup(func() { client.Close() })
	return &Conn{client, h.T}
}
