package engine_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/web/api"
	"roost/internal/workflow/runs"
)

func TestThreeWorkersGiveEachItemOneResultThroughAKillAndADatabaseRestart(t *testing.T) {
	const items = 1000
	r := newRig(t)
	cluster := r.usePostgres()
	r.model.OnCall("Item", func(c agents.Call) agents.Reply {
		time.Sleep(100 * time.Millisecond) // so that the kill finds calls under way
		return agents.Reply{Text: c.Prompt, InputTokens: 2, OutputTokens: 1}
	})
	r.add("main", fmt.Sprintf(`
		start: {type: map, over: "1..%d", concurrency: 60, node: {type: ai, prompt: "Item {{ item }}", runs_on: pool}, next: end}
		end: {type: end, output: "{{ previous.output }}"}`, items))
	var workers []*process
	for range 3 {
		workers = append(workers, r.spawn("worker", "--label", "pool"))
	}
	r.serve()
	id := r.begin(api.StartRequest{})
	awaitCalls := func(want int) {
		for seen := 0; seen < want; {
			roosttest.Eventually(t, func() error {
				before := seen
				if seen = len(r.model.Calls("Item")); seen == before {
					return fmt.Errorf("the run stands still after %d calls", seen)
				}
				return nil
			})
		}
	}
	awaitCalls(items / 4)
	workers[0].kill()
	awaitCalls(items / 2)
	r.check(cluster.Restart())

	run := r.settles(id, runs.Completed)
	var outputs []string
	r.check(json.Unmarshal(run.Output, &outputs))
	nodes, err := r.store().Nodes(t.Context(), id, runs.Page{})
	r.check(err)
	roosttest.Equal(t, "the nodes", len(nodes), items+2)
	roosttest.Equal(t, "the tokens counted", run.Tokens(), 3*items)
	did := map[string]int{}
	for i, node := range nodes[1 : items+1] {
		roosttest.Equal(t, "the result of "+node.Path, outputs[i], fmt.Sprint("Item ", i+1))
		did[node.Worker]++
	}
	roosttest.Equal(t, "the workers that took part", len(did), 3)
	t.Logf("%d calls; results by worker: %v", len(r.model.Calls("Item")), did)
}
