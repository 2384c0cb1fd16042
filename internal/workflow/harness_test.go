package workflow_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/roosttest/postgres"
	"roost/internal/workflow"
	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
)

var (
	cluster      *postgres.Server
	startCluster = sync.OnceValue(func() (err error) { cluster, err = postgres.Start(); return err })
)

func TestMain(m *testing.M) {
	// The engine looks for a Roost session and for prices in the home.
	home, _ := os.MkdirTemp("", "roost-home")
	for _, variable := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"} {
		_ = os.Setenv(variable, home)
	}
	code := m.Run()
	if cluster != nil {
		cluster.Stop()
	}
	_ = os.RemoveAll(home)
	os.Exit(code)
}

// rig is an engine with a directory and a model of its own.
type rig struct {
	*testing.T
	*workflow.Engine
	ctx     context.Context
	options workflow.Options
	dir     string
	model   *agents.Model
}

// onBoth runs a test on SQLite and on PostgreSQL.
func onBoth(t *testing.T, test func(*rig)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { test(newRig(t, "")) })
	t.Run("postgres", func(t *testing.T) { test(newRig(t, newDatabase(t))) })
}

func newDatabase(t *testing.T) string {
	if errors.Is(startCluster(), postgres.ErrMissing) {
		roosttest.Missing(t, "PostgreSQL")
	} else if err := startCluster(); err != nil {
		t.Fatal(err)
	}
	url, err := cluster.NewDatabase()
	if err != nil {
		t.Fatal(err)
	}
	return url
}

func newRig(t *testing.T, databaseURL string) *rig {
	ctx, cancel := context.WithTimeout(t.Context(), 3*roosttest.Patience)
	t.Cleanup(cancel)
	r := &rig{T: t, ctx: ctx, dir: t.TempDir(), model: agents.NewModel(t)}
	r.options = workflow.Options{
		Home: t.TempDir(), DatabaseURL: databaseURL, Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
		Env: append([]string{"PATH=/usr/bin:/bin"}, r.model.Env()...),
	}
	r.Engine = r.open(r.options)
	return r
}

func (r *rig) open(o workflow.Options) *workflow.Engine {
	r.Helper()
	e, err := workflow.Open(r.ctx, o)
	r.check(err)
	r.Cleanup(func() { e.Close() })
	return e
}

func (r *rig) restart() {
	r.Helper()
	r.check(r.Close())
	r.Engine = r.open(r.options)
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// write saves a workflow whose first state is named start.
func (r *rig) write(id, states string, top ...string) string {
	r.Helper()
	path := filepath.Join(r.dir, id+format.Suffix)
	states = strings.ReplaceAll(strings.ReplaceAll(states, "\n\t\t", "\n  "), "\t", "  ")
	r.check(os.WriteFile(path, fmt.Appendf(nil, "id: %s\ninitial: start\n%s\nstates:%s\n", id, strings.Join(top, "\n"), states), 0o600))
	return path
}

func (r *rig) request(states string, top ...string) workflow.Start {
	r.Helper()
	w, err := format.Sources{Global: r.dir}.Load(r.write("main", states, top...))
	r.check(err)
	return workflow.Start{Workflow: w, Dir: r.dir}
}

func (r *rig) begin(s workflow.Start) string {
	r.Helper()
	run, err := r.Start(r.ctx, s)
	r.check(err)
	return run.ID
}

func (r *rig) start(states string, top ...string) string {
	r.Helper()
	return r.begin(r.request(states, top...))
}

// settles waits until the run has paused or ended, which must be with that status.
func (r *rig) settles(id string, want runs.Status) runs.Run {
	r.Helper()
	run, err := r.Wait(r.ctx, id)
	if r.check(err); run.Status != want {
		r.Fatalf("the run is %s (%s%s), not %s", run.Status, run.Error, run.StopReason, want)
	}
	return run
}

func (r *rig) gives(id, output string) runs.Run {
	r.Helper()
	run := r.settles(id, runs.Completed)
	roosttest.Equal(r, "the output", string(run.Output), output)
	return run
}

func (r *rig) fails(id, why string) {
	r.Helper()
	r.check(roosttest.Contains(r.settles(id, runs.Failed).Error, why))
}

func (r *rig) pausesAt(id string, paths ...string) []runs.Pause {
	r.Helper()
	run := r.settles(id, runs.Paused)
	var have []string
	for _, pause := range run.Pauses {
		have = append(have, pause.Node)
	}
	slices.Sort(have)
	roosttest.Equal(r, "the paused nodes", have, paths)
	return run.Pauses
}

func (r *rig) answer(id, node, transition string) {
	r.Helper()
	r.check(r.Answer(r.ctx, id, workflow.Answer{Node: node, Transition: transition}))
}

func (r *rig) refused(err, kind error, why string) {
	r.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), why) {
		r.Fatalf("have %v, want an error of kind %q that says %q", err, kind, why)
	}
}

func (r *rig) trace(id string) []runs.Node {
	r.Helper()
	nodes, err := r.Nodes(r.ctx, id, runs.Page{})
	r.check(err)
	return nodes
}

func (r *rig) file(name string) string {
	text, _ := os.ReadFile(filepath.Join(r.dir, name))
	return string(text)
}

func (r *rig) awaitFile(name, text string) {
	r.Helper()
	roosttest.Eventually(r, func() error { return roosttest.Contains(r.file(name), text) })
}

func (r *rig) touch(name string) { r.check(os.WriteFile(filepath.Join(r.dir, name), nil, 0o600)) }

// awaitGone waits for the end of the process whose id a command has written to the file.
func (r *rig) awaitGone(name string) {
	r.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(r.file(name)))
	r.check(err)
	roosttest.Eventually(r, func() error {
		if state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output(); len(state) > 0 && state[0] != 'Z' {
			return fmt.Errorf("process %d still runs", pid)
		}
		return nil
	})
}
