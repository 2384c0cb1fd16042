// Package mcp tests roost mcp through its launcher, with a client of its own and with the real agents.
package mcp

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestMain(m *testing.M) { roosttest.Main(m) }

const launcher = ".boo/shell-integration/boo-mcp"

// client is an agent's side of the server, with the environment of the session's first tab.
type client struct {
	t      *testing.T
	home   *roosttest.Home
	ops    *roosttest.Conn
	socket *roosttest.Boo
	own    *wire.Tab

	in     io.WriteCloser
	out    *bufio.Reader
	lastID int
}

func newClient(t *testing.T) *client {
	t.Parallel()
	return connect(t, roosttest.NewHome(t), "tmp")
}

// connect starts the session, and a server in that directory of the home.
func connect(t *testing.T, h *roosttest.Home, dir string) *client {
	c := &client{t: t, home: h, ops: h.Start(), socket: h.Boo()}
	c.own = c.ops.Tab(c.ops.Active())
	c.ops.Type(c.own.ID, "env | grep ^BOO_ >tmp/env; echo saved-$?\r")
	c.ops.WaitText(c.own.ID, "saved-0")
	env, err := os.ReadFile(h.Path("tmp/env"))
	if err != nil {
		t.Fatal(err)
	}
	c.serve(dir, strings.Fields(string(env))...)
	return c
}

// serve starts a server, in place of any other, and greets it.
func (c *client) serve(dir string, env ...string) roosttest.JSON {
	c.t.Helper()
	cmd := c.home.Command(c.home.Path(launcher))
	cmd.Dir, cmd.Env, cmd.Stderr = c.home.Path(dir), append(cmd.Env, env...), os.Stderr
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(func() {
		if in.Close(); cmd.Wait() != nil {
			c.t.Errorf("the server ended with %v", cmd.ProcessState)
		}
	})
	c.in, c.out = in, bufio.NewReader(out)
	c.request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
	greeting := c.read()
	fmt.Fprintln(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return greeting
}

func (c *client) request(method, params string) (id int) {
	c.lastID++
	fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.lastID, method, params)
	return c.lastID
}

func (c *client) read() roosttest.JSON {
	c.t.Helper()
	line, err := c.out.ReadString('\n')
	if err != nil {
		c.t.Fatal(err)
	}
	return roosttest.JSON(line)
}

func (c *client) begin(tool, format string, args ...any) (id int) {
	return c.request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, fmt.Sprintf(format, args...)))
}

// call returns the text of a tool that must succeed.
func (c *client) call(tool, format string, args ...any) roosttest.JSON {
	c.t.Helper()
	id := c.begin(tool, format, args...)
	return roosttest.JSON(c.read().Expect(c.t, `{"id":%d,"result":{"isError":"-","content":[{"type":"text"}]}}`, id).Text("result.content.0.text"))
}

// fails calls a tool whose error must start with the text.
func (c *client) fails(text, tool, format string, args ...any) {
	c.t.Helper()
	c.begin(tool, format, args...)
	if have := c.read().Expect(c.t, `{"result":{"isError":true}}`).Text("result.content.0.text"); !strings.HasPrefix(have, text) {
		c.t.Errorf("%s: have %q, want %q", tool, have, text)
	}
}

// reads waits until read_pane has the text.
func (c *client) reads(arguments, text string) {
	c.t.Helper()
	roosttest.Eventually(c.t, func() error { return roosttest.Contains(string(c.call("read_pane", "%s", arguments)), text) })
}
