package workflow_test

import (
	"encoding/json"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/workflow"
	"roost/internal/workflow/runs"
)

func TestStatesFollowTheirTransitions(t *testing.T) {
	onBoth(t, func(r *rig) {
		s := r.request(`
		start: {type: set, value: "{{ (states.start?.output ?? 0) + inputs.step }}", next: test}
		test: {type: branch, cases: [{when: "states.start.output < 5", to: start}], next: end}
		end: {type: end, output: {sum: "{{ states.start.output }}", visits: "{{ states.start.visits }}", from: "{{ previous.name }}"}}`,
			"inputs: {step: {type: integer, required: true}}")
		_, err := r.Start(r.ctx, s)
		r.refused(err, workflow.ErrInvalid, "step")
		s.Inputs = map[string]any{"step": 2}
		id := r.begin(s)
		r.gives(id, `{"from":"test","sum":6,"visits":3}`)
		var path []string
		for _, node := range r.trace(id) {
			path = append(path, node.Path+">"+node.Next)
		}
		roosttest.Equal(r, "the trace", strings.Join(path, " "), "start>test test>start start>test test>start start>test test>end end>")
	})
}

func TestEveryWayToFailSaysWhy(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.fails(r.start(`
		start: {type: shell, run: "echo broken >&2; exit 7", next: end}
		end: {type: end}`), "start: the command ended with exit status 7: broken")
		r.fails(r.start(`
		start: {type: set, value: 1, max_visits: 3, transitions: {done: start, error: end}}
		end: {type: end}`), "start has run 3 times")
		r.fails(r.start(`
		start: {type: set, value: 1, max_visits: 1, transitions: {done: other, exhausted: other, error: end}}
		other: {type: set, value: 1, max_visits: 1, transitions: {done: start, exhausted: start}}
		end: {type: end}`), "past its max_visits")
		r.fails(r.start(`
		start: {type: end, status: failed}`), "main ended at start")
		r.fails(r.start(`
		start: {type: map, over: "1..100001", node: {type: set, value: 1}, next: end}
		end: {type: end}`), "at most 100,000 items")
		r.fails(r.start(`
		start: {type: shell, run: [no-such-program], next: end}
		end: {type: end}`), "not found")
		r.fails(r.start(`
		start: {type: shell, run: "true", cwd: nowhere, next: end}
		end: {type: end}`), "there is no directory")
		_, err := r.Start(r.ctx, workflow.Start{Env: []string{}, Workflow: r.request(`
		start: {type: ai, prompt: hello, next: end}
		end: {type: end}`).Workflow})
		r.refused(err, workflow.ErrInvalid, "ANTHROPIC_API_KEY")
	})
}

func TestAnExhaustedStateKeepsItsLastOutput(t *testing.T) {
	onBoth(t, func(r *rig) {
		id := r.start(`
		start: {type: set, value: "{{ (states.start?.visits ?? 0) + 1 }}", max_visits: 2, transitions: {done: start, exhausted: ask}}
		ask: {type: human, prompt: Well?, transitions: {ok: end}}
		end: {type: end, output: ["{{ states.start.output }}", "{{ states.start.transition }}"]}`)
		r.pausesAt(id, "ask")
		r.answer(id, "", "ok")
		r.gives(id, `[2,"exhausted"]`)
	})
}

func TestDataNeverBecomesShellCode(t *testing.T) {
	onBoth(t, func(r *rig) {
		const text = "$(touch made) `touch made`; 'a' \"b\" {{ 1 }} é"
		s := r.request(`
		start: {type: shell, run: 'printf %s "$A"; cat; printf %s "$OWN"', env: {A: "{{ inputs.text }}"}, stdin: "{{ inputs.text }}", next: args}
		args: {type: shell, run: [printf, "%s", "{{ states.start.output.stdout }}"], next: end}
		end: {type: end, output: "{{ previous.output.stdout }}"}`, "inputs: {text: {type: string}}")
		s.Inputs, s.Env = map[string]any{"text": text}, []string{"PATH=/usr/bin:/bin", "OWN=mine"}
		want, _ := json.Marshal(text + text + "mine")
		r.gives(r.begin(s), string(want))
		s.Env = nil
		want, _ = json.Marshal(text + text)
		r.gives(r.begin(s), string(want))
	})
}

func TestALongOutputKeepsItsEnd(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.gives(r.start(`
		start: {type: shell, run: "head -c 17000000 /dev/zero | tr '\\0' x; printf 'the\\0end'", next: end}
		end: {type: end, output: "{{ [previous.output.truncated, hasPrefix(previous.output.stdout, '[the first'), hasSuffix(previous.output.stdout, 'end')] }}"}`),
			`[true,true,true]`)
	})
}

func TestRetries(t *testing.T) {
	onBoth(t, func(r *rig) {
		id := r.start(`
		start: {type: shell, run: "echo x >> tries; test $(wc -l < tries) = 3", retry: {attempts: 3, backoff: 1ms}, next: hopeless}
		hopeless: {type: shell, run: "echo x >> lost; false", retry: {attempts: 2}, transitions: {done: end, error: end}}
		end: {type: end, output: "{{ previous.transition }}"}`)
		r.gives(id, `"error"`)
		roosttest.Equal(r, "the tries", r.file("tries")+r.file("lost"), strings.Repeat("x\n", 5))
		roosttest.Equal(r, "the attempt", r.trace(id)[0].Attempt, 3)
	})
}

// A shell that ignores SIGTERM, with a child that does too.
const stubborn = `"trap '' TERM; sleep 600 & echo $! > pid; wait"`

func TestATimeoutEndsTheWholeProcessGroup(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.gives(r.start(`
		start: {type: shell, run: `+stubborn+`, timeout: 1s, transitions: {done: end, timeout: whole}}
		whole: {type: map, over: "[1, 2]", node: {type: shell, run: sleep 600}, timeout: 50ms, transitions: {done: end, error: end}}
		end: {type: end, output: "{{ states.start.error }}, {{ previous.transition }}: {{ previous.error }}"}`),
			`"timed out after 1s, error: timed out after 50ms"`)
		r.awaitGone("pid")
	})
}

func TestCancel(t *testing.T) {
	onBoth(t, func(r *rig) {
		id := r.start(`
		start: {type: parallel, nodes: {a: {type: shell, run: ` + stubborn + `}, b: {type: human, prompt: Well?, choices: [ok]}}, transitions: {done: end, error: end}}
		end: {type: end}`)
		r.awaitFile("pid", "\n")
		run, err := r.Cancel(r.ctx, id)
		r.check(err)
		roosttest.Equal(r, "the run", []any{run.Status, run.StopReason, len(run.Pauses)}, []any{runs.Cancelled, runs.ByUser, 0})
		r.awaitGone("pid")
		for _, node := range r.trace(id) {
			roosttest.Equal(r, node.Path, node.Status, runs.Cancelled)
		}

		const asking = `
		start: {type: human, prompt: Well?, transitions: {ok: end}}
		end: {type: end}`
		paused, done := r.start(asking), r.start(asking)
		r.pausesAt(paused, "start")
		_, err = r.Cancel(r.ctx, paused)
		r.check(err)
		r.refused(r.Answer(r.ctx, paused, workflow.Answer{Transition: "ok"}), workflow.ErrConflict, "cancelled")
		r.pausesAt(done, "start")
		r.answer(done, "", "ok")
		r.settles(done, runs.Completed)
		_, err = r.Cancel(r.ctx, done)
		r.refused(err, workflow.ErrConflict, "already completed")
		_, err = r.Cancel(r.ctx, "nothing")
		r.refused(err, runs.ErrNotFound, "nothing")
	})
}
