// Package keeper is the small process that lets tabs outlive the session, and
// the session's link to it.
//
// The keeper is the parent of every tab's program, and holds a duplicate of
// every descriptor that must not close: PTY masters, journals, listening
// sockets and locks. It never touches their bytes. Whichever of the two
// processes survives starts the other again and hands everything over.
package keeper

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"

	"roost/internal/sys"
)

// Version numbers the messages below. A keeper meets a newer session in an upgrade.
const Version = 1

// Each process starts the other with one of these, and the link's descriptor.
const (
	KeeperCommand = "keeper"
	ResumeCommand = "resume"
	programName   = "roost-session"
)

type kind string

const (
	// Either way.
	kindHello kind = "hello" // Version, PID, Greeting; the first message
	kindHold  kind = "hold"  // Name, with a descriptor
	kindChild kind = "child" // PID, Ending, Exit: a program that the other should know of
	kindReady kind = "ready" // the handover is complete; from a new session, that it is serving
	kindPing  kind = "ping"

	// To the keeper.
	kindDrop     kind = "drop"    // Name
	kindSpawn    kind = "spawn"   // Name, Command, with the PTY's slave
	kindEnd      kind = "end"     // PID: hang up, then kill
	kindForget   kind = "forget"  // PID, which has exited
	kindUpgrade  kind = "upgrade" // start the binary on disk when this session exits
	kindStopping kind = "stopping"

	// To the session.
	kindSpawned   kind = "spawned" // PID or Error
	kindTerminate kind = "terminate"
	kindStarted   kind = "started" // the keeper is new and has nothing
)

// Command is a program to start.
type Command struct {
	Path      string
	Args, Env []string
	Dir       string
}

// Exit is how a program ended.
type Exit struct {
	// Code is the exit status, or 128 plus the signal. It is -1 if unknown, as
	// when the keeper that started the program has been replaced.
	Code int `json:"code"`
	// Killed means that the program outlasted its hang-up.
	Killed bool `json:"killed,omitempty"`
}

const (
	unknownCode = -1
	killedCode  = 128 + int(unix.SIGKILL)
)

// Greeting is what a new process needs to know besides the descriptors.
type Greeting struct {
	// Binary is the path that the session was first started from.
	Binary string `json:"binary"`
	// Upgrade means that the keeper will become this version once it is serving.
	Upgrade bool `json:"upgrade,omitempty"`
	// Crashes counts the sessions that have died by themselves, from the last one that served.
	Crashes int `json:"crashes,omitempty"`
	// UpgradeError says why the version on disk did not come up.
	UpgradeError string `json:"upgrade_error,omitempty"`
}

type message struct {
	Kind     kind      `json:"kind"`
	Version  int       `json:"version,omitempty"`
	Greeting *Greeting `json:"greeting,omitempty"`
	Name     string    `json:"name,omitempty"`
	PID      int       `json:"pid,omitempty"`
	Command  *command  `json:"command,omitempty"`
	Ending   bool      `json:"ending,omitempty"`
	Exit     *Exit     `json:"exit,omitempty"`
	Error    string    `json:"error,omitempty"`
	HasFD    bool      `json:"fd,omitempty"`
	fd       sys.FD
}

// command is a Command in bytes, as JSON would mend strings that are not UTF-8.
type command struct {
	Path, Dir []byte
	Args, Env [][]byte
}

func convert[To, From ~string | ~[]byte](list []From) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = To(item)
	}
	return converted
}

func withFD(m message, fd sys.FD) message {
	m.HasFD, m.fd = true, fd
	return m
}

// conn carries messages, each after its length and with at most one descriptor.
type conn struct{ *net.UnixConn }

func newConn(fd sys.FD) (conn, error) {
	file := fd.File("link")
	defer file.Close()
	c, err := net.FileConn(file)
	if err != nil {
		return conn{}, fmt.Errorf("this command is only for %s itself to run: %w", programName, err)
	}
	return conn{c.(*net.UnixConn)}, nil
}

func (c conn) send(m message) error {
	body, err := json.Marshal(m)
	if err != nil {
		return err
	}
	var rights []byte
	if m.HasFD {
		rights = unix.UnixRights(int(m.fd))
	}
	data := append(binary.LittleEndian.AppendUint32(nil, uint32(len(body))), body...)
	n, _, err := c.WriteMsgUnix(data, rights, nil)
	if err == nil && n < len(data) {
		_, err = c.Write(data[n:])
	}
	return err
}

func (c conn) receive() (message, error) {
	var m message
	length, control := make([]byte, 4), make([]byte, unix.CmsgSpace(4))
	n, controlLen, _, _, err := c.ReadMsgUnix(length, control)
	if err != nil {
		return m, err
	}
	m.fd = -1
	if parsed, _ := unix.ParseSocketControlMessage(control[:controlLen]); len(parsed) > 0 {
		if fds, _ := unix.ParseUnixRights(&parsed[0]); len(fds) > 0 {
			m.fd = sys.FD(fds[0])
		}
	}
	if _, err = io.ReadFull(c, length[n:]); err == nil {
		body := make([]byte, binary.LittleEndian.Uint32(length))
		if _, err = io.ReadFull(c, body); err == nil {
			err = json.Unmarshal(body, &m)
		}
	}
	if err != nil && m.fd >= 0 {
		m.fd.Close()
	}
	return m, err
}

func (c conn) receiveHello() (message, error) {
	m, err := c.receive()
	switch {
	case err != nil:
		return m, err
	case m.Kind != kindHello || m.Greeting == nil:
		return m, errors.New("the link did not start with a greeting")
	case m.Version != Version:
		return m, fmt.Errorf("the other process speaks keeper protocol %d, and this one %d", m.Version, Version)
	}
	return m, nil
}

// startPeer starts the other process, in a session of its own, with a new link.
func startPeer(binary, role string) (conn, *exec.Cmd, error) {
	ours, theirs, err := sys.SocketPair()
	if err != nil {
		return conn{}, nil, err
	}
	file := theirs.File("link")
	defer file.Close()
	cmd := &exec.Cmd{
		Path: binary, Args: []string{programName, role, "3"}, Dir: "/", Stderr: os.Stderr,
		ExtraFiles: []*os.File{file}, SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := cmd.Start(); err != nil {
		ours.Close()
		return conn{}, nil, err
	}
	c, err := newConn(ours)
	return c, cmd, err
}
