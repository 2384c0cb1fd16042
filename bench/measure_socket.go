package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"roost/bench/workload"
	"roost/internal/sys"
)

const socketTabs, socketTrips = 10, 500

func socketCalls(in inputs) measurement {
	lines := in.file("screenful", func() []byte { return workload.ColouredLines(in.seed, 2*workload.Rows) })
	m := measurement{name: "socket", rounds: 5, only: []string{roostName, tmuxName}}
	for _, label := range []string{"List 10 tabs, `tab.list`", "List 10 tabs, `get_state`", "Read a screen, `tab.dump`", "Read a screen, `get_screen`"} {
		m.rows = append(m.rows, row{label: label + ", on an open connection", unit: "µs", quantile: median, targets: []target{{0.5, []string{tmuxName}}}})
	}
	m.run = func(r *rig) (samples, error) {
		path, err := lines()
		for err == nil && r.tabs < socketTabs {
			_, err = r.runTask(catScript(path))
		}
		if err != nil {
			return nil, err
		} else if r.program.name == tmuxName {
			return measureControlMode(tmux{r})
		}
		return measureSockets(roost{r})
	}
	return m
}

// conversation is a connection whose reads block in the kernel, for both programs alike.
type conversation struct {
	io.Writer
	*bufio.Reader
	// ends and fails start the last line of a reply, and of a refusal.
	ends, fails string
}

func (c conversation) ask(request string) error {
	_, err := io.WriteString(c, request)
	for line := []byte(nil); err == nil && !bytes.HasPrefix(line, []byte(c.ends)); {
		if line, err = c.ReadSlice('\n'); bytes.HasPrefix(line, []byte(c.fails)) {
			return fmt.Errorf("%s was refused: %s", request, line)
		}
	}
	return err
}

type exchange struct {
	conversation
	request string
}

func timeExchanges(exchanges ...exchange) (samples, error) {
	taken := make(samples, len(exchanges))
	for i, e := range exchanges {
		for range socketTrips {
			began := time.Now()
			if err := e.ask(e.request); err != nil {
				return nil, err
			}
			taken[i] = append(taken[i], 1000*milliseconds(time.Since(began)))
		}
	}
	return taken, nil
}

func replies(from io.Reader) *bufio.Reader { return bufio.NewReaderSize(from, 1<<20) }

func measureSockets(r roost) (samples, error) {
	tab, err := r.tab(socketTabs - 1)
	if err != nil {
		return nil, err
	}
	ops := conversation{ends: `{"id":"1","ok":true`, fails: `{"id":"1","ok":false`}
	cmds := conversation{ends: `{"ok":true`, fails: `{"ok":false`}
	for path, c := range map[string]*conversation{r.socket(): &ops, r.rig.file(".boo/boo.sock"): &cmds} {
		conn, err := sys.DialTimed(path)
		if err != nil {
			return nil, err
		}
		defer conn.Close()
		c.Writer, c.Reader = conn, replies(conn)
	}
	return timeExchanges(
		exchange{ops, `{"id":"1","op":"tab.list"}` + "\n"},
		exchange{cmds, `{"cmd":"get_state"}` + "\n"},
		exchange{ops, fmt.Sprintf(`{"id":"1","op":"tab.dump","params":{"tab_id":%q}}`+"\n", tab.ID)},
		exchange{cmds, fmt.Sprintf(`{"cmd":"get_screen","pane_id":%q}`+"\n", tab.PaneID)},
	)
}

func measureControlMode(t tmux) (samples, error) {
	c, end, err := converse(t.command("-C", "attach-session", "-f", "no-output,ignore-size"))
	if err != nil {
		return nil, err
	}
	defer end()
	c.ends, c.fails = "%end ", "%error "
	if err := c.ask(""); err != nil { // the reply to attach-session
		return nil, err
	}
	list, read := exchange{c, "list-windows\n"}, exchange{c, "capture-pane -p " + window(socketTabs-1) + "\n"}
	return timeExchanges(list, list, read, read)
}

// converse starts a program, which end waits for after closing its input.
func converse(cmd *exec.Cmd) (c conversation, end func(), err error) {
	in, err := cmd.StdinPipe()
	if err != nil {
		return c, nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return c, nil, err
	}
	out.(*os.File).Fd() // which makes it block
	return conversation{Writer: in, Reader: replies(out)}, func() { _, _ = in.Close(), cmd.Wait() }, cmd.Start()
}

func mcpStart() measurement {
	return measurement{
		name: "mcp", rounds: 5, only: []string{roostName},
		rows: []row{{label: "`boo-mcp`, from its start to the first tool's result", unit: "ms", quantile: median, targets: []target{{limit: 50}}}},
		run: func(r *rig) (samples, error) {
			times := make([]float64, 20)
			for i := range times {
				taken, err := timeFirstTool(r.command(r.file(".boo/shell-integration/boo-mcp")))
				if times[i] = milliseconds(taken); err != nil {
					return nil, err
				}
			}
			return samples{times}, nil
		},
	}
}

// timeFirstTool makes the requests that an agent does, each after the reply to the last.
func timeFirstTool(server *exec.Cmd) (time.Duration, error) {
	began := time.Now()
	c, end, err := converse(server)
	if err != nil {
		return 0, err
	}
	defer end()
	for _, step := range [][2]string{
		{`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`, "serverInfo"},
		{`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" + `{"jsonrpc":"2.0","id":2,"method":"tools/list"}`, "get_layout"},
		{`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"get_layout"}}`, "active_pane"},
	} {
		fmt.Fprintln(c, step[0])
		if reply, _ := c.ReadSlice('\n'); !bytes.Contains(reply, []byte(step[1])) {
			return 0, fmt.Errorf("%s got %q", step[0], reply)
		}
	}
	return time.Since(began), nil
}
