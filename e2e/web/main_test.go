// Package web_test covers roscoe's server, and its pages in a real browser.
package web_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/web/api"
	"roost/internal/workflow/runs"
)

func TestMain(m *testing.M) { roosttest.Main(m, "roscoe") }

// server is a roscoe serve of the test's own.
type server struct {
	*api.Client
	*roosttest.Home
	cmd    *exec.Cmd
	output *bytes.Buffer // to be read once it has stopped
}

// serve starts a server on any free port, unless the flags name one.
func serve(h *roosttest.Home, flags ...string) *server {
	h.T.Helper()
	s := launch(h, flags...)
	roosttest.Eventually(h.T, func() (err error) {
		s.Client, err = api.Connect(h.T.Context(), h.Path(".roscoe"))
		return err
	})
	return s
}

func launch(h *roosttest.Home, flags ...string) *server {
	h.T.Helper()
	s := &server{Home: h, cmd: h.Command("roscoe", append([]string{"serve"}, flags...)...), output: &bytes.Buffer{}}
	s.cmd.Env = append([]string{"ROSCOE_PORT=0"}, s.cmd.Env...)
	s.cmd.Stdout, s.cmd.Stderr = s.output, s.output
	must(h.T, s.cmd.Start())
	h.T.Cleanup(func() {
		if _ = s.stop(syscall.SIGTERM); h.T.Failed() {
			h.T.Logf("roscoe serve printed:\n%s", s.output)
		}
	})
	return s
}

func (s *server) stop(signal syscall.Signal) error {
	_ = s.cmd.Process.Signal(signal)
	return s.cmd.Wait()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// add saves a global workflow, whose text begins with its id.
func (s *server) add(text string) { s.addTo("", text) }

func (s *server) addTo(project, text string) string {
	return s.Write(project+"/.roscoe/workflows/"+strings.Fields(text)[1]+".workflow.yaml", text)
}

func (s *server) start(request api.StartRequest) string {
	s.T.Helper()
	run, err := s.Client.Start(s.T.Context(), request)
	must(s.T, err)
	return run.ID
}

func (s *server) settled(id string) runs.Run {
	s.T.Helper()
	run, err := s.Wait(s.T.Context(), id)
	must(s.T, err)
	return run
}

// answer is a response with its body read.
type answer struct {
	*http.Response
	text string
}

// send makes a request with only the given headers, each as "Name: value", and follows no redirect.
func (s *server) send(method, path, body string, headers ...string) answer {
	s.T.Helper()
	request, err := http.NewRequestWithContext(s.T.Context(), method, fmt.Sprintf("http://127.0.0.1:%d%s", s.Port, path), strings.NewReader(body))
	must(s.T, err)
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			request.Host = value
		} else {
			request.Header.Set(name, value)
		}
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	must(s.T, err)
	defer response.Body.Close()
	if response.StatusCode == http.StatusSwitchingProtocols || response.Header.Get("Content-Type") == "text/event-stream" {
		return answer{Response: response}
	}
	text, err := io.ReadAll(response.Body)
	must(s.T, err)
	return answer{response, string(text)}
}

func (s *server) bearer() string { return "Authorization: Bearer " + s.Token }

// expect makes a request with the token, and checks the status and a part of the answer.
func (s *server) expect(method, path, body string, status int, part string) string {
	s.T.Helper()
	got := s.send(method, path, body, s.bearer())
	if got.StatusCode != status || !strings.Contains(got.text, part) {
		s.T.Fatalf("%s %s %s gave %d %s, want %d with %q", method, path, body, got.StatusCode, got.text, status, part)
	}
	return got.text
}

func read[T any](s *server, path string) (value T) {
	s.T.Helper()
	must(s.T, json.Unmarshal([]byte(s.expect(http.MethodGet, path, "", http.StatusOK, "")), &value))
	return value
}

// gate asks a person, and then runs a command.
const gate = `id: gate
initial: ask
states:
  ask: {type: human, prompt: Go on?, transitions: {approve: work, reject: over}}
  work: {type: shell, run: 'echo "worked in $PWD with ${#SECRET}"', next: over}
  over: {type: end, output: "{{ previous.output }}"}
`
