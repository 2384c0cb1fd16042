package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"roost/internal/roosttest/agents"
	"roost/internal/roosttest/postgres"
	"roost/internal/web/api"
	"roost/internal/workflow"
	"roost/internal/workflow/runs"
)

const langGraphName = "LangGraph"

// The workflows give the number of nodes that have run. Each node of the sequence has a commit of its own.
var benchWorkflows = map[string]string{
	"sequence": `
  start: {type: set, value: "{{ (previous?.output ?? 0) + 1 }}", max_visits: COUNT, transitions: {done: start, exhausted: end}}
  end: {type: end, output: "{{ states.start.output }}"}`,
	"map": `
  start: {type: map, over: "1..COUNT", node: {type: set, value: 1}, next: end}
  end: {type: end, output: "{{ sum(previous.output) }}"}`,
	"answers": `
  start: {type: human, prompt: Again?, max_visits: COUNT, transitions: {again: start, stop: end}}
  end: {type: end}`,
	"calls": `
  start: {type: map, over: "1..COUNT", concurrency: COUNT, node: {type: ai, prompt: Take your time.}, next: end}
  end: {type: end, output: "{{ len(previous.output) }}"}`,
}

func workflowMeasurements() []measurement {
	timed := func(label string, t target) row {
		return row{label: label, unit: "ms", quantile: median, targets: []target{t}}
	}
	growth := func(label string) row {
		return row{label: label, unit: "times", quantile: median, targets: []target{{limit: 1.2}}}
	}
	only, langGraph := []string{roostName}, []string{langGraphName}
	return []measurement{{
		name: "workflow/nodes", rounds: 5, only: only, beside: langGraphName, run: measureNodes,
		rows: []row{
			timed("Cold `roscoe run` of one node, with the server's start", target{0.1, langGraph}),
			timed("1,000 durable nodes in sequence", target{0.333, langGraph}),
			timed("1,000 durable nodes in a map", target{0.2, langGraph}),
		},
	}, {
		name: "workflow/growth", rounds: 5, only: only, run: measureGrowth,
		rows: []row{growth("Time per node at 10,000 over that at 1,000, in sequence"), growth("The same in a map")},
	}, {
		name: "workflow/answer", rounds: 3, only: only, run: measureAnswers,
		rows: []row{timed("A person's answer to the next node", target{limit: 30})},
	}, {
		name: "workers", rounds: 3, only: only, run: measureWorkers,
		rows: []row{{label: "192 model calls of 1 s: time on three workers over that on one", unit: "times", quantile: median, targets: []target{{limit: 0.37}}}},
	}}
}

// roscoe is a server in a rig's home.
type roscoe struct {
	rig *rig
	env []string
	*api.Client
}

func (s *roscoe) command(args ...string) *exec.Cmd {
	cmd := s.rig.command(filepath.Join(filepath.Dir(s.rig.program.path), "roscoe"), args...)
	cmd.Env = append(append(cmd.Env, "ROSCOE_PORT=0"), s.env...)
	return cmd
}

func (s *roscoe) write(name string, count int) (string, error) {
	text := "id: " + name + "\ninitial: start\nstates:" + strings.ReplaceAll(benchWorkflows[name], "COUNT", fmt.Sprint(count)) + "\n"
	return s.rig.file(name + ".workflow.yaml"), s.rig.write(name+".workflow.yaml", text)
}

// run returns a run that has settled, and how long the whole command took. It starts the server if need be.
func (s *roscoe) run(name string, count int) (run runs.Run, took float64, err error) {
	path, err := s.write(name, count)
	if err != nil {
		return run, 0, err
	}
	cmd, began := s.command("run", path, "--json"), time.Now()
	var printed bytes.Buffer
	cmd.Stdout = &printed
	err = finish(cmd)
	took = milliseconds(time.Since(began))
	if failure := json.Unmarshal(printed.Bytes(), &run); failure != nil {
		return run, 0, errors.Join(err, failure)
	}
	if s.Client, err = api.Connect(context.Background(), s.rig.file(".roscoe")); err == nil {
		run, err = s.Run(context.Background(), run.ID)
	}
	if err == nil && run.Status != runs.Paused && string(run.Output) != fmt.Sprint(count) {
		err = fmt.Errorf("%s of %d is %s with %s %s", name, count, run.Status, run.Output, run.Error)
	}
	return run, took, err
}

// timeRun leaves out the command's start, as langGraph does.
func (s *roscoe) timeRun(name string, count int) (float64, error) {
	run, _, err := s.run(name, count)
	return milliseconds(run.EndedAt.Sub(run.StartedAt)), err
}

// langGraph returns the time of the run alone, and of the whole command.
func langGraph(r *rig, shape string, count int) (run, whole float64, err error) {
	node, missing := exec.LookPath("node")
	script, err := filepath.Abs("bench/langgraph/graph.mjs")
	if err = errors.Join(missing, err); err != nil {
		return 0, 0, err
	}
	began := time.Now()
	printed, err := output(r.command(node, script, shape, fmt.Sprint(count), r.file("langgraph.db")))
	if whole = milliseconds(time.Since(began)); err != nil {
		return 0, 0, fmt.Errorf("%w (npm install --prefix bench/langgraph installs it)", err)
	}
	var done int
	if _, err := fmt.Sscan(printed, &done, &run); err != nil || done != count {
		return 0, 0, fmt.Errorf("LangGraph printed %q for %d nodes", printed, count)
	}
	return run, whole, nil
}

func measureNodes(r *rig) (samples, error) {
	s := &roscoe{rig: r}
	var taken [6]float64
	var errs [6]error
	_, taken[0], errs[0] = s.run("sequence", 1)
	_, taken[3], errs[3] = langGraph(r, "sequence", 1)
	for i, shape := range []string{"sequence", "map"} {
		taken[1+i], errs[1+i] = s.timeRun(shape, 1000)
		taken[4+i], _, errs[4+i] = langGraph(r, shape, 1000)
	}
	return samples{taken[0:1], taken[1:2], taken[2:3], taken[3:4], taken[4:5], taken[5:6]}, errors.Join(errs[:]...)
}

func measureGrowth(r *rig) (taken samples, err error) {
	s := &roscoe{rig: r}
	for _, shape := range []string{"sequence", "map"} {
		_, warm := s.timeRun(shape, 1000)
		few, first := s.timeRun(shape, 1000)
		many, second := s.timeRun(shape, 10_000)
		taken, err = append(taken, []float64{many / 10 / few}), errors.Join(err, warm, first, second)
	}
	return taken, err
}

// measureAnswers times from sending an answer until the client hears that the next node has paused.
func measureAnswers(r *rig) (samples, error) {
	const answers = 50
	s, ctx := &roscoe{rig: r}, context.Background()
	run, _, err := s.run("answers", answers+1)
	var times []float64
	for err == nil && len(times) < answers {
		began := time.Now()
		if _, err = s.Resume(ctx, run.ID, workflow.Answer{Pause: run.Pauses[0].ID, Transition: "again"}); err == nil {
			run, err = s.Wait(ctx, run.ID)
		}
		if times = append(times, milliseconds(time.Since(began))); err == nil && len(run.Pauses) != 1 {
			err = fmt.Errorf("after an answer the run is %s", run.Status)
		}
	}
	return samples{times}, err
}

func measureWorkers(r *rig) (samples, error) {
	const calls = 192
	model := agents.ServeModel()
	defer model.Close()
	model.OnCall("Take your time", func(agents.Call) agents.Reply {
		time.Sleep(time.Second)
		return agents.Reply{Text: "done"}
	})
	cluster, err := postgres.Start()
	if err != nil {
		return nil, err
	}
	defer cluster.Stop()
	url, err := cluster.NewDatabase()
	if err != nil {
		return nil, err
	}
	s := &roscoe{rig: r, env: append(model.Env(), "ROSCOE_DATABASE_URL="+url)}
	var times []float64
	for _, more := range []int{1, 2} {
		for range more {
			if err := s.startWorker(); err != nil {
				return nil, err
			}
		}
		took, err := s.timeRun("calls", calls)
		if times = append(times, took); err != nil {
			return nil, err
		}
	}
	return samples{{times[1] / times[0]}}, nil
}

// startWorker returns once it has said that it is at work.
func (s *roscoe) startWorker() error {
	cmd := s.command("worker")
	said, err := cmd.StdoutPipe()
	if cmd.Stderr = cmd.Stdout; err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = said.Read(make([]byte, 1))
	}
	return err
}
