package hosts_test

import (
	"bufio"
	"encoding/json"
	"net"
	"strings"
	"sync"
	"testing"

	"roost/internal/agent"
	"roost/internal/frame"
	"roost/internal/roosttest"
	"roost/internal/version"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// standInTab has the id of the local session's first tab too.
const standInTab wire.ID = 3

// standIn is a host on a socket that says whatever a test has it say.
type standIn struct {
	*desk
	host wire.Host
	// farTab is standInTab as the window knows it.
	farTab wire.ID

	mu     sync.Mutex
	stream net.Conn
	// replies has the JSON of each op's response, less its id. Other ops succeed.
	replies   map[string]string
	deaf      bool
	heard     strings.Builder
	responses []wire.Response
}

func newStandIn(t *testing.T, config string) *standIn {
	t.Parallel()
	h := newHome(t, "here")
	h.Write(configFile, config)
	opener := h.Write("bin/xdg-open", "#!/bin/sh\necho \"$1\" >>~/opened\n")
	s := &standIn{desk: openDesk(t, h, "BROWSER="+opener, "PATH="+h.Path("bin")+":/usr/bin:/bin"), replies: map[string]string{}}
	listener, err := net.Listen("unix", h.Path("stand-in.sock"))
	s.check(err)
	t.Cleanup(func() { listener.Close() })
	s.reply(wire.SessionIdentify.Name, wire.SessionIdentity{AppVersion: version.Number, SessionProtocol: wire.SessionProtocol})
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go s.serve(conn)
		}
	}()
	s.host = s.add("evil", h.Path("stand-in.sock"))
	s.farTab = standInTab.On(s.host.Number)
	s.connect(s.host)
	return s
}

func marshal(value any) []byte {
	data, _ := json.Marshal(value)
	return data
}

// wholeUpdate describes a workspace of one tab, with text wherever text goes.
func wholeUpdate(text string) frame.Update {
	tab := &workspace.Tab{ID: standInTab, Title: text, Cwd: text, Notification: workspace.Notification{Pending: true, Title: text, Body: text}}
	tab.Agent = agent.Record{Lifecycle: agent.Failed, Owner: &agent.Owner{Source: text, SessionID: text, Detail: text}}
	pane := &workspace.Pane{ID: 2, Tabs: []wire.ID{standInTab}, Selected: standInTab}
	return frame.Update{
		Layout: &workspace.Layout{LastID: 9, Projects: []*workspace.Project{{ID: 1, Name: text, Root: &workspace.Node{Pane: pane}, Selected: standInTab}}},
		Tabs:   []*workspace.Tab{tab}, Selected: standInTab,
		Board: &wire.Board{
			Asks:     []wire.Ask{{ID: 4, Source: text, Title: text, Body: text, Choices: []string{text}, TabID: standInTab}},
			Segments: []wire.Segment{{ID: text, Text: text, Icon: text, Tint: text}},
			Tasks:    []wire.TaskMark{{TaskID: 5, ProjectID: 1, Name: text, Overlaps: []wire.TaskOverlap{{TaskID: 6, Name: text, Paths: []string{text}}}}},
		},
	}
}

// frameOf is a frame of the stand-in's tab after a program has printed output.
func frameOf(cols, rows int, output string) []byte {
	screen := vt.New(cols, rows, vt.Options{})
	screen.Write([]byte(output))
	message, _ := new(frame.Encoder).Append(frame.BeginFor(nil, frame.KindFrame, standInTab), screen, nil)
	return message
}

func (s *standIn) reply(op string, result any) {
	s.replyRaw(op, `"ok":true,"result":`+string(marshal(result)))
}

func (s *standIn) replyRaw(op, members string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies[op] = members
}

func (s *standIn) answer(line []byte) (op string, response []byte) {
	request, _ := wire.ParseRequest(line)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heard.Write(line)
	members, scripted := s.replies[request.Op]
	if !scripted {
		members = `"ok":true,"result":{}`
	}
	return request.Op, []byte(`{"id":"` + request.ID + `",` + members + "}\n")
}

func (s *standIn) serve(conn net.Conn) {
	lines := bufio.NewReader(conn)
	for op := ""; op != wire.WindowAttach.Name; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			conn.Close()
			return
		}
		var response []byte
		op, response = s.answer(line)
		_, _ = conn.Write(response)
	}
	s.mu.Lock()
	s.stream = conn
	s.mu.Unlock()
	s.send(frame.JSON(frame.KindUpdate, wholeUpdate("far")))
	for messages := frame.NewReader(lines); ; {
		kind, body, err := messages.Next()
		s.mu.Lock()
		s.heard.Write(body)
		if response := new(wire.Response); kind == frame.KindResponse && json.Unmarshal(body, response) == nil {
			s.responses = append(s.responses, *response)
		}
		deaf := s.deaf
		s.mu.Unlock()
		if err != nil {
			conn.Close()
			return
		} else if deaf {
			return
		} else if kind == frame.KindRequest {
			_, response := s.answer(body)
			_, _ = conn.Write(frame.Message(frame.KindResponse, response))
		}
	}
}

// send ignores errors, as the window hangs up on much of what it is sent.
func (s *standIn) send(messages ...[]byte) {
	s.mu.Lock()
	stream := s.stream
	s.mu.Unlock()
	for _, message := range messages {
		_, _ = stream.Write(message)
	}
}

func (s *standIn) hasHeard(text string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Contains(s.heard.String(), text)
}

// show goes to the stand-in's tab, and draws output there.
func (s *standIn) show(output, visible string) {
	s.t.Helper()
	s.focus(s.farTab)
	s.until("a frame", func() bool {
		s.send(frameOf(80, 24, output))
		return strings.Contains(s.Screen(), visible)
	})
}

// sync returns once the window has dealt with all that was sent, and reports whether it is still connected.
func (s *standIn) sync() bool {
	_, err := wire.TabDump.Call(s.ui, wire.TabDumpParams{TabID: s.farTab})
	return err == nil
}

// isHungUpOn checks that the window has dropped the host for good, says why, and still works.
func (s *standIn) isHungUpOn(why string) {
	s.t.Helper()
	report := s.waitFailure(s.host)
	s.has(report.Detail, why)
	roosttest.Equal(s.t, "the retry", report.Retry, nil)
}
