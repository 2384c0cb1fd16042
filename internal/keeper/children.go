package keeper

import (
	"errors"
	"log/slog"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"roost/internal/sys"
)

// HangUpGrace is how long a program has to exit before it is killed.
const HangUpGrace = 2 * time.Second

// child is a tab's program. It stays known, even after it has exited, until
// the session says to forget it: the session may be away at that moment.
type child struct {
	name           string
	pid            int
	ending, killed bool
	exit           *Exit
}

func (c *child) message() message {
	return message{Kind: kindChild, Name: c.name, PID: c.pid, Ending: c.ending, Exit: c.exit}
}

func (k *keeper) spawn(m message) {
	defer m.fd.Close()
	slave := uintptr(m.fd)
	pid, err := syscall.ForkExec(string(m.Command.Path), convert[string](m.Command.Args), &syscall.ProcAttr{
		Dir: string(m.Command.Dir), Env: convert[string](m.Command.Env), Files: []uintptr{slave, slave, slave},
		Sys: &syscall.SysProcAttr{Setsid: true, Setctty: true},
	})
	if err != nil {
		k.tell(message{Kind: kindSpawned, Error: err.Error()})
		return
	}
	k.tell(message{Kind: kindSpawned, Name: m.Name, PID: pid})
	k.adopt(message{Name: m.Name, PID: pid})
}

func (k *keeper) adopt(m message) {
	c := &child{name: m.Name, pid: m.PID, exit: m.Exit}
	k.children[c.pid] = c
	if c.exit != nil {
		return
	}
	go func() {
		exit := awaitExit(c.pid)
		k.work.add(func() {
			exit.Killed = c.killed
			c.exit = &exit
			k.tell(c.message())
		})
	}()
	if m.Ending {
		k.end(c.pid)
	}
}

// end hangs up a program's process group, and kills it if that is not enough.
func (k *keeper) end(pid int) {
	c := k.children[pid]
	if c == nil || c.ending || c.exit != nil {
		return
	}
	c.ending = true
	_ = unix.Kill(-pid, unix.SIGHUP)
	_ = unix.Kill(-pid, unix.SIGCONT)
	time.AfterFunc(HangUpGrace, func() {
		k.work.add(func() {
			if c.exit == nil {
				c.killed = true
				_ = unix.Kill(-pid, unix.SIGKILL)
			}
		})
	})
}

func (k *keeper) running() bool {
	for _, c := range k.children {
		if c.exit == nil {
			return true
		}
	}
	return false
}

// awaitExit waits for any process, and collects its status if it is our child.
func awaitExit(pid int) Exit {
	if err := sys.AwaitExit(pid); err != nil {
		slog.Warn("cannot watch a process", "pid", pid, "error", err)
	}
	var status unix.WaitStatus
	for {
		switch _, err := unix.Wait4(pid, &status, 0, nil); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return Exit{Code: unknownCode}
		case status.Signaled():
			return Exit{Code: 128 + int(status.Signal())}
		default:
			return Exit{Code: status.ExitStatus()}
		}
	}
}
