package sys

import "syscall"

// maxGenerations bounds a walk among processes, whose ids may be reused during it.
const maxGenerations = 64

// Process is what the system says of a running process.
type Process struct {
	PID, Parent, Group int
	// Started is in the system's own units, and serves only to be compared.
	Started uint64
	Args    []string
}

// Running reports whether the process that had this id and start has yet to exit.
func Running(pid int, started uint64) bool {
	p, ok := status(pid)
	return ok && p.Started == started
}

// Inspect describes a process, unless it has exited.
func Inspect(pid int) (Process, bool) {
	p, ok := status(pid)
	if ok {
		p.Args = arguments(pid)
	}
	return p, ok
}

// Ancestry lists a process's parent, that one's parent and so on, and reports whether it ended at root.
func Ancestry(pid, root int) (ancestry []Process, reached bool) {
	p, ok := status(pid)
	for ok && p.PID != root && p.Parent > 1 && len(ancestry) < maxGenerations {
		if p, ok = Inspect(p.Parent); ok {
			ancestry = append(ancestry, p)
		}
	}
	return ancestry, ok && p.PID == root
}

// PeerPID returns the process at the other end of a Unix socket, or 0.
func PeerPID(conn syscall.Conn) (pid int) {
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { pid = peerPID(int(fd)) })
	}
	return pid
}
