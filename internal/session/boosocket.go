package session

import (
	"bufio"
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"path/filepath"
	"sync/atomic"
	"time"

	"roost/internal/boo"
	"roost/internal/config"
	"roost/internal/sys"
	"roost/internal/wire"
)

// booProfile marks the socket of the {"cmd"} protocol among those that the keeper holds.
const booProfile config.Profile = "boo"

// firstNetcatLook and lastNetcatLook bound the doubling delays at which a quiet nc is looked at.
const firstNetcatLook, lastNetcatLook = 2 * time.Millisecond, 4 * time.Second

// listenForBoo never fails the session. If another has the usual path, this
// one's tabs get a path beside its own socket.
func (s *Session) listenForBoo() {
	other, err := net.Dial("unix", s.paths.BooSocket)
	if err == nil {
		other.Close()
	}
	if err == nil || config.MakePrivateDir(filepath.Dir(s.paths.BooSocket)) != nil {
		s.paths.BooSocket = filepath.Join(filepath.Dir(s.paths.Socket), "boo.sock")
	}
	if s.forBoo, err = s.listen(s.paths.BooSocket, booProfile); err != nil {
		slog.Error(`cannot serve the {"cmd"} protocol`, "error", err)
	}
}

// booCall performs the ops of one {"cmd"} request.
type booCall struct {
	session *Session
	call
}

func (b *booCall) Do(op string, params json.RawMessage) (json.RawMessage, error) {
	return b.session.dispatch(&b.call, wire.Request{Op: op, Params: params})
}

func (b *booCall) Handler(op string) any {
	if bind := direct[op]; bind != nil {
		return bind(b.session, &b.call)
	}
	return nil
}

// converseBoo answers requests in order until the client has no more, and then
// sends events for as long as it listens.
func (s *Session) converseBoo(c *client) {
	defer s.forget(c)
	c.pid = sys.PeerPID(c.conn)
	if err := c.becomeStream(); err != nil {
		s.boo.Connect(func(line []byte) { _, _ = c.conn.Write(line) }, nil).Refuse(err)
		return
	}
	defer c.out.Finish(flushPatience)
	c.lines = bufio.NewReader(c.out.Socket)
	conn := s.boo.Connect(c.out.Send, func(cmd, token string) wire.Caller {
		return &booCall{s, call{socket: s.own, client: c, cmd: cmd, token: token}}
	})
	defer conn.Close()
	var turn atomic.Int64
	for netcat := sys.IsNetcat(c.pid); ; {
		text, err := c.readLine()
		turn.Add(1)
		if errors.Is(err, errTooLarge) {
			conn.Refuse(err)
			if len(text) > 0 {
				c.skipLine()
			}
		} else if len(text) > 0 {
			conn.Handle(text)
		} else {
			break
		}
		if netcat && c.lines.Buffered() == 0 {
			releaseNetcat(c, conn, &turn, firstNetcatLook)
		}
	}
	conn.EndInput()
	if conn.Listening() {
		hungUp := make(chan struct{})
		go func() {
			c.out.Socket.AwaitHangUp()
			close(hungUp)
		}()
		select {
		case <-hungUp:
		case <-s.clients.closing:
		}
	}
}

// releaseNetcat ends the input of an nc that has sent all that it ever will.
// Linux's does not say so, and "echo … | nc -U" would wait for ever.
func releaseNetcat(c *client, conn *boo.Conn, turn *atomic.Int64, delay time.Duration) {
	answered := turn.Load()
	time.AfterFunc(delay, func() {
		switch sentAll := sys.SentAll(c.pid); {
		case turn.Load() != answered || conn.Listening():
		case sentAll:
			c.out.Socket.CloseRead()
		case delay < lastNetcatLook:
			releaseNetcat(c, conn, turn, 2*delay)
		}
	})
}
