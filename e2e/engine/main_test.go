// Package engine_test covers what a run survives, and its agents, through the real roscoe.
package engine_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/roosttest/postgres"
	"roost/internal/web/api"
	"roost/internal/workflow/runs"
)

func TestMain(m *testing.M) { roosttest.Main(m, "roscoe") }

// rig is a user with a model, and a server that the test starts and kills.
type rig struct {
	*roosttest.Home
	*api.Client
	model  *agents.Model
	server *process
}

type process struct {
	*exec.Cmd
	output bytes.Buffer
}

func newRig(t *testing.T) *rig {
	r := &rig{Home: roosttest.NewHome(t), model: agents.NewModel(t)}
	r.Env = append(append(r.Env, "ROSCOE_PORT=0"), r.model.Env()...)
	return r
}

// onBoth runs a test on SQLite and on PostgreSQL.
func onBoth(t *testing.T, test func(*rig)) {
	t.Run("sqlite", func(t *testing.T) { test(newRig(t)) })
	t.Run("postgres", func(t *testing.T) {
		r := newRig(t)
		r.usePostgres()
		test(r)
	})
}

func (r *rig) usePostgres() *postgres.Server {
	cluster, err := postgres.Start()
	if errors.Is(err, postgres.ErrMissing) {
		roosttest.Missing(r.T, "PostgreSQL")
	}
	r.check(err)
	r.T.Cleanup(cluster.Stop)
	url, err := cluster.NewDatabase()
	r.check(err)
	r.Env = append(r.Env, "ROSCOE_DATABASE_URL="+url)
	return cluster
}

func (r *rig) check(err error) {
	r.T.Helper()
	if err != nil {
		r.T.Fatal(err)
	}
}

func (r *rig) spawn(args ...string) *process {
	p := &process{Cmd: r.Command("roscoe", args...)}
	p.Stdout, p.Stderr = &p.output, &p.output
	r.check(p.Start())
	r.T.Cleanup(func() {
		if p.ProcessState == nil {
			if p.kill(); r.T.Failed() {
				r.T.Logf("roscoe %s printed:\n%s", args, &p.output)
			}
		}
	})
	return p
}

func (p *process) kill() {
	_ = p.Process.Signal(syscall.SIGKILL)
	_ = p.Wait()
}

func (r *rig) serve() {
	r.T.Helper()
	r.server = r.spawn("serve")
	roosttest.Eventually(r.T, func() (err error) {
		r.Client, err = api.Connect(r.T.Context(), r.Path(".roscoe"))
		return err
	})
}

func (r *rig) crash() {
	r.server.kill()
	r.serve()
}

// add saves a workflow whose first state is named start.
func (r *rig) add(id, states string) {
	states = strings.ReplaceAll(strings.ReplaceAll(states, "\n\t\t", "\n  "), "\t", "  ")
	r.Write(".roscoe/workflows/"+id+".workflow.yaml", fmt.Sprintf("id: %s\ninitial: start\nstates:%s\n", id, states))
}

func (r *rig) begin(request api.StartRequest) string {
	r.T.Helper()
	request.Workflow = "main"
	run, err := r.Client.Start(r.T.Context(), request)
	r.check(err)
	return run.ID
}

// settles waits until the run has paused or ended, which must be with that status.
func (r *rig) settles(id string, want runs.Status) runs.Run {
	r.T.Helper()
	ctx, cancel := context.WithTimeout(r.T.Context(), 5*roosttest.Patience)
	defer cancel()
	run, err := r.Wait(ctx, id)
	if err != nil || run.Status != want {
		r.T.Fatalf("the run is %s (%s%s %v %v), not %s:\n%.8000s", run.Status, run.Error, run.StopReason, run.Pauses, err, want, r.Home.Run("roscoe", "monitor", id, "--json"))
	}
	return run
}

// roscoe runs a command that prints a run, and checks its exit code.
func (r *rig) roscoe(code int, args ...string) (run runs.Run) {
	r.T.Helper()
	var stderr bytes.Buffer
	cmd := r.Command("roscoe", args...)
	cmd.Stderr = &stderr
	printed, _ := cmd.Output()
	if cmd.ProcessState.ExitCode() != code {
		r.T.Fatalf("roscoe %q: %s, want exit status %d\n%s%s", args, cmd.ProcessState, code, printed, &stderr)
	}
	r.check(json.Unmarshal(printed, &run))
	return run
}

func (r *rig) store() *runs.Store {
	var url string
	for _, variable := range r.Env {
		if value, ok := strings.CutPrefix(variable, "ROSCOE_DATABASE_URL="); ok {
			url = value
		}
	}
	store, err := runs.Open(r.T.Context(), r.Path(".roscoe"), url)
	r.check(err)
	r.T.Cleanup(func() { store.Close() })
	return store
}

func (r *rig) file(name string) string {
	text, _ := os.ReadFile(r.Path(name))
	return string(text)
}

func (r *rig) awaitFile(name, text string) {
	r.T.Helper()
	roosttest.Eventually(r.T, func() error { return roosttest.Contains(r.file(name), text) })
}
