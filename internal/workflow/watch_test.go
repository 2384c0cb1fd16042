package workflow_test

import (
	"testing"

	"roost/internal/roosttest"
	"roost/internal/workflow/runs"
)

// talker writes, waits for the file go, and writes again.
const talker = `type: shell, run: 'printf "one "; until [ -e go ]; do sleep 0.01; done; printf two; until [ -e stop ]; do sleep 0.01; done'`

// hearsTalker watches a run with a talker to its end.
func (r *rig) hearsTalker(id string) {
	r.Helper()
	var text string
	var last runs.Run
	for update, err := range r.Watch(r.ctx, id, 0) {
		r.check(err)
		for _, piece := range update.Texts {
			if text += piece.Text; piece.Reset {
				text = piece.Text
			}
		}
		if next := map[string]string{"one ": "go", "one two": "stop"}[text]; next != "" {
			r.touch(next)
		}
		if update.Run != nil {
			last = *update.Run
		}
	}
	roosttest.Equal(r, "the last update", last.Status, runs.Completed)
}

func TestAWatcherGetsTextAsItIsWritten(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.hearsTalker(r.start(`
		start: {` + talker + `, next: end}
		end: {type: end}`))
	})
}

func TestAWatcherThatKeepsReconnectingMissesNothing(t *testing.T) {
	onBoth(t, func(r *rig) {
		changes := r.WatchRuns(r.ctx)
		id := r.start(`
		start: {type: map, over: "1..2500", concurrency: 20, node: {type: set, value: "{{ item }}"}, next: end}
		end: {type: end}`)
		nodes := make([]runs.Node, 2502)
		for run := (runs.Run{}); !run.Status.Ended(); {
			for update, err := range r.Watch(r.ctx, id, run.Revision) {
				r.check(err)
				for _, node := range update.Nodes {
					nodes[node.ID-1] = node
				}
				if update.Run != nil {
					run = *update.Run
					break
				}
			}
		}
		roosttest.Equal(r, "the nodes", nodes, r.trace(id))
		for run := range changes {
			if run.ID == id && run.Status == runs.Completed {
				return
			}
		}
		r.Fatal("the watcher of all runs did not see the run end")
	})
}
