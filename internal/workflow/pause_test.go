package workflow_test

import (
	"encoding/json"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/workflow"
	"roost/internal/workflow/runs"
)

func TestAResumedRunRepeatsNothingAndSkipsNoApproval(t *testing.T) {
	onBoth(t, func(r *rig) {
		id := r.start(`
		start: {type: shell, run: printf a >> log, next: ask}
		ask: {type: human, prompt: "Visit {{ states.start.visits }}?", transitions: {again: start, ship: ship}}
		ship: {type: shell, run: printf b >> log, next: end}
		end: {type: end, output: "{{ states.ask.output }}"}`)
		first := r.pausesAt(id, "ask")[0]
		r.check(os.Remove(r.write("main", "")))
		r.restart()
		r.refused(r.Answer(r.ctx, id, workflow.Answer{Transition: "yes"}), workflow.ErrInvalid, "it takes again, ship")
		r.answer(id, "", "again")
		roosttest.Equal(r, "the question", r.pausesAt(id, "ask")[0].Prompt, "Visit 2?")
		r.refused(r.Answer(r.ctx, id, workflow.Answer{Pause: first.ID, Transition: "ship"}), workflow.ErrConflict, "has been answered")
		r.refused(r.Advance(r.ctx, id, workflow.Answer{Transition: "ship"}), workflow.ErrInvalid, "person")
		r.restart()
		r.check(r.Answer(r.ctx, id, workflow.Answer{Transition: "ship", Note: "go"}))
		r.gives(id, `{"choice":"ship","note":"go"}`)
		roosttest.Equal(r, "the side effects", r.file("log"), "aab")
	})
}

func TestEachAnswerReachesItsOwnBranch(t *testing.T) {
	onBoth(t, func(r *rig) {
		id := r.start(`
		start: {type: parallel, nodes: {a: {type: human, prompt: A?, choices: [x, y]}, b: {type: human, prompt: B?, choices: [x, y]}}, next: end}
		end: {type: end, output: "{{ previous.output.a.choice }}{{ previous.output.b.choice }}"}`)
		r.pausesAt(id, "start/a", "start/b")
		r.refused(r.Answer(r.ctx, id, workflow.Answer{Transition: "x"}), workflow.ErrInvalid, "start/a, start/b")
		r.answer(id, "start/b", "x")
		r.restart()
		r.pausesAt(id, "start/a")
		r.answer(id, "", "y")
		r.gives(id, `"yx"`)
	})
}

func TestAPauseTakesOneAnswer(t *testing.T) {
	onBoth(t, func(r *rig) {
		id := r.start(`
		start: {type: human, prompt: Well?, transitions: {ok: end}}
		end: {type: end}`)
		r.pausesAt(id, "start")
		var taken atomic.Int64
		var people sync.WaitGroup
		for range 8 {
			people.Go(func() {
				if r.Answer(r.ctx, id, workflow.Answer{Transition: "ok"}) == nil {
					taken.Add(1)
				}
			})
		}
		people.Wait()
		roosttest.Equal(r, "the answers taken", taken.Load(), 1)
		r.settles(id, runs.Completed)
	})
}

func TestAChildThatPausesWakesItsParent(t *testing.T) {
	onBoth(t, func(r *rig) {
		child := r.write("child", `
		start: {type: human, prompt: "{{ inputs.n }}?", transitions: {ok: end, no: refuse}}
		refuse: {type: end, status: failed}
		end: {type: end, output: "{{ inputs.n * 10 }}"}`, "inputs: {n: {type: integer}}")
		id := r.start(`
		start: {type: map, over: "1..2", on_error: continue, node: {type: workflow, workflow: child, inputs: {n: "{{ item }}"}}, next: end}
		end: {type: end, output: "{{ previous.output }}"}`)
		r.pausesAt(id, "start/0/start", "start/1/start")
		r.check(os.Remove(child))
		r.restart()
		r.answer(id, "start/1/start", "ok")
		r.pausesAt(id, "start/0/start")
		r.answer(id, "", "no")
		r.gives(id, `[{"error":"child ended at refuse"},20]`)
	})
}

func TestAPersonsTimeoutOutlastsARestart(t *testing.T) {
	onBoth(t, func(r *rig) {
		id := r.start(`
		start: {type: human, prompt: Well?, timeout: 300ms, transitions: {ok: end, timeout: late}}
		late: {type: shell, run: echo late > log, idempotent: true, next: end}
		end: {type: end, output: "{{ states.start.transition }}"}`)
		_, err := r.Wait(r.ctx, id)
		r.check(err)
		r.restart()
		r.awaitFile("log", "late")
		r.gives(id, `"timeout"`)
	})
}

func TestACommandThatWasCutOffIsRepeatedOnlyIfIdempotent(t *testing.T) {
	onBoth(t, func(r *rig) {
		const command = `type: shell, run: 'printf x >> $LOG; [ -e go ] || sleep 600', env: {LOG: "log{{ index }}`
		id := r.start(`
		start:
			type: parallel
			nodes:
				safe: {type: map, over: "[0]", node: {idempotent: true, ` + command + `safe"}}}
				risky: {type: map, over: "0..2", on_error: continue, node: {` + command + `"}}}
			next: end
		end: {type: end, output: "{{ map(previous.output.risky, #?.exit_code ?? #.error) }}"}`)
		logs := []string{"log0safe", "log0", "log1", "log2"}
		for _, log := range logs {
			r.awaitFile(log, "x")
		}
		r.check(r.Close())
		reader, err := runs.Open(r.ctx, r.options.Home, r.options.DatabaseURL)
		r.check(err)
		defer reader.Close()
		roosttest.Eventually(r, func() error {
			run, err := reader.Run(r.ctx, id)
			r.check(err)
			return roosttest.Contains(string(run.Status)+" "+string(run.StopReason), "paused server_stopped")
		})
		r.touch("go")
		r.Engine = r.open(r.options)
		pauses := r.pausesAt(id, "start/risky/0", "start/risky/1", "start/risky/2")
		for i, choice := range pauses[0].Transitions {
			r.answer(id, pauses[i].Node, choice)
		}
		r.gives(id, `[0,-1,"a person chose to fail it"]`)
		for i, want := range []string{"xx", "xx", "x", "x"} {
			roosttest.Equal(r, logs[i], r.file(logs[i]), want)
		}
	})
}

// A power cut can undo the last commits of the runs, and leave those of the queues.
func TestARunGoesOnThoughTheQueuesThinkItDone(t *testing.T) {
	r := newRig(t, "")
	id := r.start(`
		start: {type: human, prompt: Well?, transitions: {ok: end}}
		end: {type: end}`)
	r.pausesAt(id, "start")
	queues, err := runs.OpenFile(r.options.Home + "/queues.db")
	r.check(err)
	defer queues.Close()
	roosttest.Eventually(r, func() error {
		return queues.QueryRow("SELECT 1 FROM workflow_status WHERE status = 'SUCCESS'").Scan(new(int))
	})
	r.check(r.Close())
	db, err := runs.OpenFile(r.options.Home + "/roscoe.db")
	r.check(err)
	_, err = db.Exec("DELETE FROM nodes; UPDATE runs SET status = 'running'")
	r.check(errors.Join(err, db.Close()))
	r.Engine = r.open(r.options)
	r.pausesAt(id, "start")
}

func TestARunPausesRatherThanChangeWhoIsBilled(t *testing.T) {
	onBoth(t, func(r *rig) {
		id := r.start(`
		start: {type: human, prompt: Well?, transitions: {ok: think}}
		think: {type: ai, prompt: Think., next: end}
		end: {type: end}`)
		r.pausesAt(id, "start")
		withKey := r.options.Env
		r.options.Env = withKey[:1]
		r.restart()
		r.answer(id, "", "ok")
		roosttest.Equal(r, "the pause", r.pausesAt(id, "think")[0].Kind, runs.NoBackend)
		r.check(r.Answer(r.ctx, id, workflow.Answer{Transition: runs.Retry, Env: withKey}))
		roosttest.Equal(r, "who is billed", r.settles(id, runs.Completed).BillingMode, "metered")
	})
}

func TestAINodesMayBeHandedToTheCaller(t *testing.T) {
	onBoth(t, func(r *rig) {
		s := r.request(`
		start: {type: ai, prompt: Count., output_schema: {type: object, required: [n]}, transitions: {many: end, few: end}}
		end: {type: end, output: "{{ previous.transition }} {{ previous.output.n }}"}`)
		s.HandAI, s.Env = true, []string{}
		id := r.begin(s)
		roosttest.Equal(r, "the choices", r.pausesAt(id, "start")[0].Transitions, []string{"many", "few"})
		r.refused(r.Answer(r.ctx, id, workflow.Answer{Transition: "few"}), workflow.ErrInvalid, "advance")
		r.refused(r.Advance(r.ctx, id, workflow.Answer{Transition: "few", Output: json.RawMessage(`{}`)}), workflow.ErrInvalid, "missing property")
		r.check(r.Advance(r.ctx, id, workflow.Answer{Transition: "few", Output: json.RawMessage(`{"n": 2}`)}))
		r.gives(id, `"few 2"`)
	})
}

func TestNoKeyInTheCallersOutputIsStored(t *testing.T) {
	r := newRig(t, "")
	s := r.request(`
		start: {type: ai, prompt: Look around., next: end}
		end: {type: end, output: "{{ previous.output }}"}`)
	s.HandAI = true
	id := r.begin(s)
	r.pausesAt(id, "start")
	r.check(r.Advance(r.ctx, id, workflow.Answer{Output: json.RawMessage(`"I found ` + agents.APIKey + `"`)}))
	r.gives(id, `"I found [hidden: ANTHROPIC_API_KEY]"`)
}
