package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"roost/internal/config"
	"roost/internal/disk"
	"roost/internal/sys"
	"roost/internal/version"
	"roost/internal/wire"
)

const (
	// dialPatience covers a jump host, and a touch of a hardware key.
	dialPatience = 30 * time.Second
	maxReply     = 1 << 20
)

// Options say what a connection may do beyond connecting.
type Options struct {
	// Start starts the session over SSH, if it is not running.
	Start bool
	// LendAgent points the host's tabs at the SSH agent, if ssh's own configuration forwards one.
	LendAgent bool
	// ssh has more options for ssh.
	ssh []string
}

// Conn is a connection to a host's session, which has said what it is.
type Conn struct {
	*wire.Client
	Identity wire.SessionIdentity
	// Warning is set if a session that was just started will not outlive a logout.
	Warning string
	socket  *net.UnixConn
	ssh     *ssh // nil for a socket
}

// Dial connects, until ctx ends or Close is called. Its errors are each a *Failure.
func Dial(ctx context.Context, target Target, options Options) (*Conn, error) {
	c := &Conn{}
	var err error
	if target.Kind == SSH {
		err = c.dialSSH(ctx, target.Address, options)
	} else {
		err = c.dialSocket(target)
	}
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { c.socket.Close() })()
	lines := &replies{UnixConn: c.socket}
	c.Client, _ = wire.DialWith(func() (wire.Conn, error) {
		if c.Client != nil {
			return nil, net.ErrClosed // the caller decides whether to try again
		}
		return lines, nil
	})
	c.SetDeadline(time.Now().Add(dialPatience))
	if c.Identity, err = Call(c, wire.SessionIdentify, wire.Empty{}); err == nil {
		err = c.check()
	}
	if err != nil {
		defer c.Close()
		return nil, c.Explain(err)
	}
	return c, nil
}

func (c *Conn) dialSSH(ctx context.Context, destination string, options Options) error {
	script := "exec roost-session " + BridgeCommand
	if options.Start {
		script += " --start"
	}
	if options.LendAgent {
		script += " --ssh-agent"
	}
	// A socket, not pipes, so that a host's keys take the same path as this machine's.
	a, b, err := sys.SocketPair()
	if err != nil {
		return AsFailure(err)
	}
	ours, theirs := a.File("ssh"), b.File("ssh")
	defer ours.Close()
	defer theirs.Close()
	conn, err := net.FileConn(ours)
	if err != nil {
		return AsFailure(err)
	}
	c.socket = conn.(*net.UnixConn)
	if c.ssh, err = startSSH(ctx, destination, script, theirs, theirs, options.ssh...); err != nil {
		conn.Close()
	}
	return err
}

func (c *Conn) dialSocket(target Target) error {
	paths, err := config.FindPaths()
	if err != nil {
		return AsFailure(err)
	}
	path := disk.Resolve(target.Address, paths.Home, "")
	if target.Kind == Localhost {
		path = paths.Socket
	}
	c.socket, err = net.DialUnix("unix", nil, &net.UnixAddr{Name: path, Net: "unix"})
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ECONNREFUSED):
		return &Failure{Passing, "nothing listens on its socket", err.Error()}
	case errors.Is(err, syscall.EINVAL):
		return &Failure{Lasting, "its path is too long for a socket", err.Error()}
	case err != nil:
		return &Failure{Lasting, "its socket cannot be opened", err.Error()}
	}
	return nil
}

func (c *Conn) check() error {
	if c.ssh != nil {
		var trusted bool
		if c.Warning, trusted = c.ssh.loggedIn(); !trusted {
			return wire.ErrConnection
		}
	}
	c.Identity.SessionID, c.Identity.AppVersion = Clip(c.Identity.SessionID, 64), Clip(c.Identity.AppVersion, 32)
	if c.Identity.SessionProtocol != wire.SessionProtocol {
		return c.incompatible()
	}
	return nil
}

func (c *Conn) incompatible() *Failure {
	detail := fmt.Sprintf("It is version %s, with protocol %d; this is %s, with protocol %d.",
		c.Identity.AppVersion, c.Identity.SessionProtocol, version.Number, wire.SessionProtocol)
	if c.Older() || c.Identity.SessionProtocol < wire.SessionProtocol {
		return &Failure{Incompatible, "its roost-session is too old", detail}
	}
	return &Failure{Incompatible, tooNew, detail + " Update Roost on this machine."}
}

const tooNew = "its roost-session is too new"

// Curable reports whether this machine's programs, copied to the host, would end the failure.
func (f *Failure) Curable() bool {
	return f.Cause == NotInstalled || f.Cause == Incompatible && f.Reason != tooNew
}

// Older reports whether the session's version is below this program's.
func (c *Conn) Older() bool {
	return slices.Compare(numbers(c.Identity.AppVersion), numbers(version.Number)) < 0
}

func numbers(version string) (parts []int) {
	release, _, _ := strings.Cut(version, "-")
	for text := range strings.SplitSeq(release, ".") {
		n, _ := strconv.Atoi(text)
		parts = append(parts, n)
	}
	return parts
}

// Explain says in plain words what an error of the connection means.
func (c *Conn) Explain(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	_, ofSocket := errors.AsType[syscall.Errno](err)
	broken := ofSocket || errors.Is(err, wire.ErrConnection) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, net.ErrClosed)
	switch code := wire.CodeOf(err); {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return &Failure{Cause: Passing, Reason: "it did not answer"}
	case code == wire.NotSupported:
		return c.incompatible()
	case code == wire.ShuttingDown:
		return &Failure{Cause: Passing, Reason: "its session is stopping"}
	case !broken:
		return &Failure{Lasting, reasonStranger, Clip(Text(err.Error()), maxDetail)}
	case c.ssh != nil:
		return c.ssh.failure()
	}
	return &Failure{Cause: Passing, Reason: reasonLost}
}

// Close also ends the ssh.
func (c *Conn) Close() error {
	if c.ssh != nil {
		defer c.ssh.stop()
	}
	return c.socket.Close()
}

// Call performs an op whose result has no id, and cleans its text.
func Call[P, R any](c *Conn, op wire.Op[P, R], params P) (result R, err error) {
	raw, err := op.CallRaw(c, params)
	if refusal, refused := errors.AsType[*wire.Error](err); refused {
		return result, Refusal(refusal)
	} else if err != nil {
		return result, err
	}
	return result, Decode(0, raw, &result)
}

// Refusal makes a host's refusal fit to show.
func Refusal(e *wire.Error) *wire.Error {
	word := func(text string) string { return Clip(Text(text), 40) }
	return &wire.Error{Code: wire.Code(word(string(e.Code))), Reason: word(e.Reason), Message: Clip(Text(e.Message), maxDetail)}
}

// Verify finds out whether a target has a session that this version can use.
func Verify(ctx context.Context, target Target) error {
	c, err := Dial(ctx, target, Options{ssh: []string{"ControlMaster=no"}}) // a master would outlast the check
	if err == nil {
		c.Close()
	}
	return err
}

// replies bounds the answer to each request, and skips the lines that a host's
// start-up files print before the first.
type replies struct {
	*net.UnixConn
	read           int
	begun, midLine bool
}

func (r *replies) Write(request []byte) (int, error) {
	r.read = 0
	return r.UnixConn.Write(request)
}

func (r *replies) Read(buf []byte) (int, error) {
	for r.read <= maxReply {
		n, err := r.UnixConn.Read(buf)
		if err != nil {
			return 0, err
		}
		data := buf[:n]
		for r.read += n; !r.begun && len(data) > 0; {
			if r.begun = !r.midLine && data[0] == '{'; !r.begun {
				var ended bool
				_, data, ended = bytes.Cut(data, []byte("\n"))
				r.midLine = !ended
			}
		}
		if len(data) > 0 {
			return copy(buf, data), nil
		}
	}
	return 0, &Failure{Lasting, reasonStranger, "Its reply has no end."}
}
