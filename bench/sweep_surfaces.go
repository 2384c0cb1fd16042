package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"roost/internal/boo"
	"roost/internal/wire"
)

// surface is one way into the product. It lists what it offers in its own words.
type surface struct {
	do   func(text string) (reply string, took time.Duration, err error)
	list func() ([]string, error)
}

func (w *world) findSurfaces() error {
	booTools, booErr := mcpSurface(w.inTab(w.file(".boo/shell-integration/boo-mcp")))
	roscoeTools, roscoeErr := mcpSurface(w.inTab(w.binary("roscoe"), "mcp"))
	w.surfaces = map[string]surface{
		"op":       {w.op, w.listOps},
		"cmd":      {w.cmd, func() ([]string, error) { return boo.Commands(), nil }},
		"roostctl": w.verbs("roostctl"), "roscoe": w.verbs("roscoe"),
		"boo-mcp": booTools, "roscoe-mcp": roscoeTools,
		"rest":   {w.request, w.listRoutes},
		"action": {w.action, w.listActions},
		"sh":     {do: func(text string) (string, time.Duration, error) { return timeOutput(w.inTab("sh", "-ec", text)) }},
		"escape": {do: w.escape},
	}
	return errors.Join(booErr, roscoeErr)
}

func (w *world) binary(name string) string { return filepath.Join(filepath.Dir(w.program.path), name) }

func (w *world) inTab(path string, args ...string) *exec.Cmd {
	cmd := w.command(path, args...)
	cmd.Env = append(append(cmd.Env, "ROSCOE_PORT=0"), w.env...)
	return cmd
}

func timeOutput(cmd *exec.Cmd) (string, time.Duration, error) {
	began := time.Now()
	printed, err := output(cmd)
	return printed, time.Since(began), err
}

func (w *world) hangUp() {
	for _, conn := range w.connections {
		conn.Close()
	}
	w.connections = nil
}

// named splits a step into a name and a JSON object.
func named(text string) (name, object string) {
	name, object, _ = strings.Cut(text, " ")
	return name, cmp.Or(object, "{}")
}

// timeLine has a connection for each request, since some turn theirs into a stream.
// It stays open for the scenario, as a question lasts only while its asker does.
func (w *world) timeLine(socket, request string) (string, time.Duration, error) {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return "", 0, err
	}
	w.connections = append(w.connections, conn)
	_ = conn.SetDeadline(time.Now().Add(5 * patience))
	in, began := replies(conn), time.Now()
	fmt.Fprintln(conn, request)
	reply, err := in.ReadString('\n')
	took := time.Since(began)
	if err == nil && !strings.Contains(reply, `"ok":true`) {
		err = errors.New(reply)
	}
	return reply, took, err
}

func (w *world) op(text string) (string, time.Duration, error) {
	name, params := named(text)
	reply, took, err := w.timeLine(roost{w.rig}.socket(), fmt.Sprintf(`{"id":"1","op":%q,"params":%s}`, name, params))
	return strings.TrimPrefix(reply, `{"id":"1",`), took, err
}

func (w *world) listOps() ([]string, error) {
	identity, err := call(roost{w.rig}, wire.Identify, wire.IdentifyParams{})
	return identity.Ops, err
}

func (w *world) cmd(text string) (string, time.Duration, error) {
	name, fields := named(text)
	if fields = fields[1:]; fields != "}" {
		fields = "," + fields
	}
	return w.timeLine(w.file(".boo/boo.sock"), fmt.Sprintf(`{"cmd":%q,"token":%q%s`, name, w.values["BOO_TOKEN"], fields))
}

var listedVerb = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*) `)

func (w *world) verbs(program string) surface {
	run := func(text string) (string, time.Duration, error) {
		return timeOutput(w.inTab(w.binary(program), strings.Fields(text)...))
	}
	var under func(family string) ([]string, error)
	under = func(family string) (verbs []string, err error) {
		help, _, err := run(family + " --help")
		_, members, isFamily := strings.Cut(help, "Available Commands:\n")
		if err != nil || !isFamily {
			return []string{strings.TrimSpace(family)}, err
		}
		members, _, _ = strings.Cut(members, "\n\n")
		for _, member := range listedVerb.FindAllStringSubmatch(members, -1) {
			more, failure := under(family + " " + member[1])
			verbs, err = append(verbs, more...), errors.Join(err, failure)
		}
		return verbs, err
	}
	return surface{run, func() ([]string, error) { return under("") }}
}

func mcpSurface(server *exec.Cmd) (surface, error) {
	c, _, err := converse(server) // it ends with the rig
	if err != nil {
		return surface{}, err
	}
	var result struct {
		IsError bool
		Content []struct{ Text string }
		Tools   []struct{ Name string }
	}
	ask := func(method, params string) (time.Duration, error) {
		began := time.Now()
		fmt.Fprintf(c, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", began.UnixMicro(), method, params)
		line, err := c.ReadBytes('\n')
		took := time.Since(began)
		var reply struct{ Result json.RawMessage }
		result.IsError = false
		if err != nil || json.Unmarshal(line, &reply) != nil || json.Unmarshal(reply.Result, &result) != nil || result.IsError {
			return 0, errors.Join(err, fmt.Errorf("%s got %s", method, line))
		}
		return took, nil
	}
	_, err = ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	fmt.Fprintln(c, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return surface{
		do: func(text string) (string, time.Duration, error) {
			name, arguments := named(text)
			took, err := ask("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, arguments))
			return fmt.Sprint(result.Content), took, err
		},
		list: func() (names []string, err error) {
			_, err = ask("tools/list", "{}")
			for _, tool := range result.Tools {
				names = append(names, tool.Name)
			}
			return names, err
		},
	}, err
}

// request reads an answer to its end, and a stream to its headers.
func (w *world) request(text string) (string, time.Duration, error) {
	method, rest, _ := strings.Cut(text, " ")
	path, body, _ := strings.Cut(rest, " ")
	request, err := http.NewRequest(method, w.server.URL()+"/api"+path, strings.NewReader(body))
	if err != nil {
		return "", 0, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + w.server.Token}, "Content-Type": {"application/json"}}
	if strings.HasSuffix(path, "/terminal") {
		for name, value := range map[string]string{"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA=="} {
			request.Header.Set(name, value)
		}
	}
	began := time.Now()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", 0, err
	}
	defer response.Body.Close()
	var reply []byte
	if strings.Contains(response.Header.Get("Content-Type"), "json") {
		reply, err = io.ReadAll(response.Body)
	}
	if response.StatusCode >= http.StatusBadRequest {
		err = fmt.Errorf("%s: %s", response.Status, reply)
	}
	return string(reply), time.Since(began), err
}

func (w *world) listRoutes() (routes []string, err error) {
	text, _, err := w.request("GET /openapi.json")
	var description struct {
		Paths map[string]map[string]struct{}
	}
	err = errors.Join(err, json.Unmarshal([]byte(text), &description))
	for path, methods := range description.Paths {
		for method := range methods {
			routes = append(routes, strings.ToUpper(method)+" "+strings.TrimPrefix(path, "/api"))
		}
	}
	return routes, err
}

// action runs from the choice of a row in the palette until the window has stopped drawing.
func (w *world) action(id string) (string, time.Duration, error) {
	if _, _, err := w.op("palette.open"); err != nil {
		return "", 0, err
	}
	w.lastDrawn(2 * time.Millisecond)
	began := time.Now()
	reply, took, err := w.op(fmt.Sprintf(`palette.activate {"id":%q}`, id))
	return reply, max(took, w.lastDrawn(drawingPause).Sub(began)), err
}

func (w *world) escape(string) (string, time.Duration, error) {
	err := w.terminal.press("\x1b[27u")
	w.lastDrawn(drawingPause)
	return "", 0, err
}

// drawingPause is longer than the time between two frames.
const drawingPause = 20 * time.Millisecond

// lastDrawn waits for a pause in the window's output, and returns when that began.
func (w *world) lastDrawn(pause time.Duration) time.Time {
	for wait := pause; ; {
		time.Sleep(wait)
		last := time.Unix(0, w.terminal.receivedAt.Load())
		if wait = pause - time.Since(last); wait <= 0 {
			return last
		}
	}
}

func (w *world) listActions() (ids []string, err error) {
	palette, err := call(roost{w.rig}, wire.PaletteOpen, wire.PaletteOpenParams{})
	for _, item := range palette.Items {
		ids = append(ids, item.ID)
	}
	_, _, failure := w.op("palette.dismiss")
	return ids, errors.Join(err, failure)
}
