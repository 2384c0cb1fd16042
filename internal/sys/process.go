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

// Ancestry lists a process's parent, that one's parent and so on, up to root,
// and reports whether it got there. If not, it lists at most the nearest few.
func Ancestry(pid, root, few int) (ancestry []Process, reached bool) {
	top, _ := status(root)
	p, ok := status(pid)
	for ok && p.PID != root && p.Parent > 1 && len(ancestry) < maxGenerations {
		if p.Started < top.Started && len(ancestry) >= few {
			break // it is too old to descend from root
		}
		if p, ok = status(p.Parent); ok {
			ancestry = append(ancestry, p)
		}
	}
	if reached = ok && p.PID == root; !reached {
		ancestry = ancestry[:min(few, len(ancestry))]
	}
	for i := range ancestry {
		ancestry[i].Args = arguments(ancestry[i].PID)
	}
	return ancestry, reached
}

// PeerPID returns the process at the other end of a Unix socket, or 0.
func PeerPID(conn syscall.Conn) (pid int) {
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { pid = peerPID(int(fd)) })
	}
	return pid
}
