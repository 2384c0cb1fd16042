package roosttest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"roost/internal/wire"
)

// Process is a process's id.
type Process int

// Path is the path of one of the process's files under /proc.
func (p Process) Path(name string) string { return fmt.Sprintf("/proc/%d/%s", p, name) }

// Status is one line's value in /proc's status file, or "" if the process is gone.
func (p Process) Status(key string) string {
	status, _ := os.ReadFile(p.Path("status"))
	_, rest, _ := strings.Cut("\n"+string(status), "\n"+key+":")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(value)
}

// Number is Status for a value that is a number.
func (p Process) Number(key string) int {
	n, _ := strconv.Atoi(strings.TrimSuffix(p.Status(key), " kB"))
	return n
}

// Running reports whether the process has yet to exit.
func (p Process) Running() bool {
	state := p.Status("State")
	return state != "" && state[0] != 'Z' && state[0] != 'X'
}

// Threads lists the process's threads.
func (p Process) Threads() []Process { return processesIn(p.Path("task")) }

// Processes lists every process.
func Processes() []Process { return processesIn("/proc") }

func processesIn(dir string) (found []Process) {
	paths, _ := filepath.Glob(dir + "/[0-9]*")
	for _, path := range paths {
		id, _ := strconv.Atoi(filepath.Base(path))
		found = append(found, Process(id))
	}
	return found
}

// Daemons returns the session and its keeper, once each could bring the other back.
func (c *Conn) Daemons() (session, keeper Process) {
	c.T.Helper()
	if runtime.GOOS != "linux" {
		skip(c.T, "finding the keeper needs /proc")
	}
	Must(c, wire.SessionIdentify, wire.Empty{})
	session = Process(Must(c, wire.Identify, wire.IdentifyParams{}).PID)
	// Whichever was started last is the child of the other.
	for _, p := range append([]Process{Process(session.Number("PPid"))}, Processes()...) {
		related := Process(p.Number("PPid")) == session || Process(session.Number("PPid")) == p
		if related && p.Status("Name") == "roost-keeper" && p.Running() {
			return session, p
		}
	}
	c.T.Fatalf("session %d has no keeper", session)
	return 0, 0
}
