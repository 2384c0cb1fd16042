package roosttest

import (
	"bufio"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"
)

// Boo is a connection to the {"cmd"} socket. Requests are written out as JSON, with fmt's verbs.
type Boo struct {
	T     testing.TB
	Conn  *net.UnixConn
	Lines *bufio.Reader
}

// BooSocket is the path of the {"cmd"} socket.
func (h *Home) BooSocket() string { return h.Path(".boo/boo.sock") }

// Boo opens a connection to it.
func (h *Home) Boo() *Boo {
	h.T.Helper()
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: h.BooSocket(), Net: "unix"})
	if err != nil {
		h.T.Fatal(err)
	}
	h.T.Cleanup(func() { conn.Close() })
	return &Boo{h.T, conn, bufio.NewReader(conn)}
}

// Send writes one line.
func (b *Boo) Send(format string, args ...any) {
	b.T.Helper()
	if _, err := fmt.Fprintf(b.Conn, format+"\n", args...); err != nil {
		b.T.Fatal(err)
	}
}

// Read returns the next line.
func (b *Boo) Read() JSON {
	b.T.Helper()
	_ = b.Conn.SetReadDeadline(time.Now().Add(Patience))
	line, err := b.Lines.ReadString('\n')
	if err != nil {
		b.T.Fatalf("reading the socket: %v", err)
	}
	return JSON(strings.TrimSpace(line))
}

// Do sends a request and returns its reply.
func (b *Boo) Do(format string, args ...any) JSON {
	b.T.Helper()
	b.Send(format, args...)
	return b.Read()
}

// OK is Do for a request that must succeed.
func (b *Boo) OK(format string, args ...any) JSON {
	b.T.Helper()
	return b.Do(format, args...).Expect(b.T, `{"ok":true}`)
}

// Fails sends a request that must be refused with exactly that text.
func (b *Boo) Fails(text, format string, args ...any) {
	b.T.Helper()
	if err := b.Do(format, args...).Matches(`{"ok":false,"error":%q}`, text); err != nil {
		b.T.Errorf("%.200s: %v", fmt.Sprintf(format, args...), err)
	}
}

// Await repeats a request until its reply matches the pattern.
func (b *Boo) Await(request, format string, args ...any) (reply JSON) {
	b.T.Helper()
	Eventually(b.T, func() error {
		reply = b.Do("%s", request)
		return reply.Matches(format, args...)
	})
	return reply
}

// Event reads a subscription up to the next such event whose data match the pattern.
func (b *Boo) Event(name, format string, args ...any) JSON {
	b.T.Helper()
	for {
		push := b.Read()
		if push.Text("event") == name && push.At("data").Matches(format, args...) == nil {
			return push.At("data")
		}
		b.T.Logf("waiting for %s, passed %s", name, push)
	}
}
