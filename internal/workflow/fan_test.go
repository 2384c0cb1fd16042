package workflow_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/workflow/runs"
)

func TestAMapKeepsItsOrderAndItsConcurrency(t *testing.T) {
	onBoth(t, func(r *rig) {
		id := r.start(`
		start:
			type: map
			over: "['a', 'b', 'c']"
			concurrency: 2
			node: {type: shell, run: 'echo $I >> begun; until [ -e $I ]; do sleep 0.01; done; printf $I', env: {I: "{{ item }}{{ index }}"}}
			next: end
		end: {type: end, output: "{{ map(previous.output, .stdout) }}"}`)
		r.awaitFile("begun", "a0")
		r.awaitFile("begun", "b1")
		roosttest.Equal(r, "the nodes so far", len(r.trace(id)), 3)
		r.touch("b1")
		r.awaitFile("begun", "c2")
		r.touch("c2")
		r.touch("a0")
		r.gives(id, `["a0","b1","c2"]`)
	})
}

func TestAFailedPart(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.fails(r.start(`
		start: {type: parallel, nodes: {slow: {type: shell, run: "echo $$ > pid; sleep 600"}, bad: {type: shell, run: "until [ -s pid ]; do sleep 0.01; done; false"}}, next: end}
		end: {type: end}`), "start/bad: the command ended with exit status 1")
		r.awaitGone("pid")
		r.gives(r.start(`
		start: {type: parallel, on_error: continue, nodes: {good: {type: set, value: 1}, bad: {type: shell, run: "false"}}, next: end}
		end: {type: end, output: "{{ previous.output }}"}`), `{"bad":{"error":"the command ended with exit status 1"},"good":1}`)
	})
}

func TestARetriedMapRepeatsNoFinishedItem(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.settles(r.start(`
		start:
			type: map
			over: "1..3"
			concurrency: 1
			retry: {attempts: 2}
			node: {type: shell, run: 'printf $I >> log; [ "$(cat log)" != 12 ]', env: {I: "{{ item }}"}}
			next: end
		end: {type: end}`), runs.Completed)
		roosttest.Equal(r, "the items run", r.file("log"), "1223")
	})
}

func TestConsensus(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.model.On("for it", agents.Reply{Choice: "ship", Text: "good"})
		r.model.On("against it", agents.Reply{Choice: "hold", Text: "bad"})
		vote := func(quorum string) string {
			return r.start(`
		start:
			type: consensus
			prompt: Ship?
			quorum: ` + quorum + `
			voters: [{name: ann, system: for it}, {system: against it, model: haiku}, {system: for it}]
			transitions: {ship: end, hold: end, no_consensus: end}
		end: {type: end, output: "{{ previous.transition }}: {{ join(map(previous.output, .voter + ' ' + .choice + ' ' + .reason), ', ') }}; {{ count(previous.output, .won) }}"}`)
		}
		const votes = `: ann ship good, voter-2 hold bad, voter-3 ship good; `
		r.gives(vote("majority"), `"ship`+votes+`2"`)
		r.gives(vote("1"), `"ship`+votes+`2"`)
		r.gives(vote("unanimous"), `"no_consensus`+votes+`0"`)
	})
}

func TestEachTurnOfARoundRobinHearsTheOnesBefore(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.model.On("Tabs or spaces", agents.Reply{Text: "spaces"})
		id := r.start(`
		start: {type: round_robin, prompt: Tabs or spaces?, rounds: 2, participants: [{name: ann}, {name: bo}], next: end}
		end: {type: end, output: "{{ map(previous.output, .name + string(.round) + .text) }}"}`)
		r.gives(id, `["ann1spaces","bo1spaces","ann2spaces","bo2spaces"]`)
		r.check(roosttest.Contains(string(r.trace(id)[4].Input), `ann: spaces\n\nbo: spaces\n\nann: spaces\n\nYou are bo`))
	})
}

// A tree of fan-outs gives the tree of its leaves' values, in whatever order its people answer.
func TestNestedFanOutsGiveTheirLeavesInPlace(t *testing.T) {
	onBoth(t, func(r *rig) {
		var draw func(t *rapid.T, depth int) (node string, output any)
		draw = func(t *rapid.T, depth int) (string, any) {
			switch kind, size := rapid.IntRange(0, min(3, depth+1)).Draw(t, "kind"), rapid.IntRange(0, 2).Draw(t, "size"); kind {
			case 0:
				return fmt.Sprintf("type: set, value: %d", size), size
			case 1:
				return "type: parallel, nodes: {p: {type: human, prompt: x, choices: [ok]}}", map[string]any{"p": map[string]string{"choice": "ok", "note": ""}}
			case 2:
				node, output := draw(t, depth-1)
				return fmt.Sprintf("type: map, over: '1..%d', concurrency: %d, node: {%s}", size, rapid.IntRange(1, 2).Draw(t, "width"), node), []any{output, output}[:size]
			}
			a, first := draw(t, depth-1)
			b, second := draw(t, depth-1)
			return fmt.Sprintf("type: parallel, nodes: {a: {%s}, b: {%s}}", a, b), map[string]any{"a": first, "b": second}
		}
		rapid.Check(r.T, func(t *rapid.T) {
			node, output := draw(t, 3)
			id := r.start("\n  start: {" + node + ", next: end}\n  end: {type: end, output: '{{ previous.output }}'}")
			for run, err := r.Wait(r.ctx, id); run.Status == runs.Paused; run, err = r.Wait(r.ctx, id) {
				r.check(err)
				r.answer(id, rapid.SampledFrom(run.Pauses).Draw(t, "pause").Node, "ok")
			}
			want, _ := json.Marshal(output)
			r.gives(id, string(want))
		})
	})
}
