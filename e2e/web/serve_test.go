package web_test

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/web/api"
	"roost/internal/workflow"
	"roost/internal/workflow/runs"
)

func TestTheLockIsPrivateOutlivesNoCleanExitAndMayBeStale(t *testing.T) {
	h := roosttest.NewHome(t)
	path := h.Write(".roscoe/serve.lock", "half a lo")
	must(t, os.Chmod(path, 0o644))
	first := serve(h)
	info, err := os.Stat(path)
	must(t, err)
	roosttest.Equal(t, "mode and pid", []any{info.Mode(), first.PID}, []any{fs.FileMode(0o600), first.cmd.Process.Pid})

	_ = first.stop(syscall.SIGKILL)
	if _, err := api.Connect(t.Context(), h.Path(".roscoe")); !errors.Is(err, api.ErrNoServer) {
		t.Fatalf("connecting through a stale lock: %v", err)
	}
	second := serve(h)
	roosttest.Equal(t, "the old token", second.send("GET", "/api/runs", "", first.bearer()).StatusCode, http.StatusUnauthorized)
	must(t, second.stop(syscall.SIGTERM))
	if _, err := os.Stat(path); !os.IsNotExist(err) {
		t.Fatalf("the lock after a clean exit: %v", err)
	}
}

func TestOneOfSeveralServersStartedAtOnceServes(t *testing.T) {
	h := roosttest.NewHome(t)
	rivals := []*server{launch(h), launch(h), launch(h)}
	var winner *api.Client
	roosttest.Eventually(t, func() (err error) {
		winner, err = api.Connect(t.Context(), h.Path(".roscoe"))
		return err
	})
	for _, rival := range rivals {
		if rival.cmd.Process.Pid != winner.PID {
			_ = rival.cmd.Wait()
			must(t, roosttest.Contains(rival.output.String(), winner.URL()))
		}
	}
	still, err := api.Connect(t.Context(), h.Path(".roscoe"))
	must(t, err)
	roosttest.Equal(t, "the lock after the others have gone", still.Lock, winner.Lock)
}

func TestABusyPortGivesWayToALaterOne(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer taken.Close()
	port := taken.Addr().(*net.TCPAddr).Port
	h := roosttest.NewHome(t)
	h.Env = append(h.Env, "ROSCOE_PORT="+strconv.Itoa(port))
	s := serve(h)
	if s.Port <= port || s.Port > port+100 {
		t.Fatalf("with %d busy it took %d", port, s.Port)
	}
	must(t, s.stop(syscall.SIGINT))
	must(t, roosttest.Contains(s.output.String(), s.URL()))
}

func TestARunThroughTheClient(t *testing.T) {
	s := serve(roosttest.NewHome(t))
	s.add(gate)
	const secret = "SECRET=not-for-any-record"
	id := s.start(api.StartRequest{Workflow: "gate", Dir: s.Path("tmp"), Env: []string{secret}})
	var last runs.Run
	var paths []string
	for update, err := range s.Watch(t.Context(), id, 0) {
		must(t, err)
		for _, node := range update.Nodes {
			if node.Status == runs.Completed {
				paths = append(paths, node.Path)
			}
		}
		if update.Run == nil {
			continue
		} else if update.Run.Status == runs.Paused && last.Status != runs.Paused {
			s.expect("POST", "/api/runs/"+id+"/resume", `{"transition":"maybe"}`, http.StatusBadRequest, "approve")
			_, err := s.Resume(t.Context(), id, workflow.Answer{Transition: "approve", Env: []string{secret}})
			must(t, err)
		}
		last = *update.Run
	}
	roosttest.Equal(t, "status and nodes", []any{last.Status, paths}, []any{runs.Completed, []string{"ask", "work", "over"}})
	must(t, roosttest.Contains(string(last.Output), "worked in "+s.Path("tmp")+" with 18"))
	s.expect("POST", "/api/runs/"+id+"/resume", `{"transition":"approve"}`, http.StatusConflict, "")

	seen := s.expect("POST", "/api/runs", fmt.Sprintf(`{"env":[%q],"workflow":7,"unknown":1}`, secret), http.StatusBadRequest, "workflow")
	for _, path := range []string{"", "/" + id, "/" + id + "/nodes", "/" + id + "/source"} {
		seen += s.expect("GET", "/api/runs"+path, "", http.StatusOK, "")
	}
	files, _ := filepath.Glob(s.Path(".roscoe/*"))
	for _, file := range files {
		text, _ := os.ReadFile(file)
		seen += string(text)
	}
	if strings.Contains(seen, "not-for-any-record") {
		t.Fatal("the environment was stored or returned")
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	s := serve(roosttest.NewHome(t))
	s.add(release)
	s.add("id: broken\ninitial: nowhere\nstates: {a: {type: end}}\n")
	dangling := `{"bundle":{"version":1,"files":[{"path":"x","text":"id: x\ninitial: a\nstates: {a: {type: set, value: 1, next: lost}}"}]}}`
	for _, c := range []struct {
		request, body string
		status        int
		cause         string
	}{
		{"POST /api/runs", `{`, 400, "JSON"},
		{"POST /api/runs", `{}`, 400, "either workflow"},
		{"POST /api/runs", `{"workflow":"relase"}`, 404, "release"},
		{"POST /api/runs", `{"workflow":"release"}`, 400, "version"},
		{"POST /api/runs", `{"workflow":"release","inputs":{"version":7}}`, 400, "version"},
		{"POST /api/runs", `{"workflow":"release","inputs":[]}`, 400, "object"},
		{"POST /api/runs", `{"workflow":"release","typed":{"version":"1"},"cap":{"usd":-1}}`, 400, "negative"},
		{"POST /api/runs", `{"workflow":"broken"}`, 400, `"line":2`},
		{"POST /api/runs", dangling, 400, "lost"},
		{"GET /api/runs?status=late", "", 400, "status"},
		{"GET /api/runs?stauts=paused", "", 400, "stauts"},
		{"GET /api/runs/none", "", 404, "none"},
		{"GET /api/runs/none/nodes", "", 404, "none"},
		{"GET /api/runs/none/events", "", 404, "none"},
		{"POST /api/runs/none/cancel", "", 404, "none"},
		{"POST /api/projects", `{"path":"relative"}`, 400, "whole path"},
		{"POST /api/projects", `{"path":"~/absent"}`, 400, "not a directory"},
		{"POST /api/tasks/0/merge", `{}`, 400, "id"},
		{"GET /api/inbox", "", 502, "not running"},
		{"GET /api/nothing", "", 404, "openapi.json"},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		s.expect(method, path, c.body, c.status, c.cause)
	}
	roosttest.Equal(t, "the runs that began", read[api.Runs](s, "/api/runs").Runs, []runs.Run{})
}
