package engine_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/web/api"
	"roost/internal/workflow"
	"roost/internal/workflow/runs"
)

// addEveryFanOut saves a workflow in which each command logs the run and its own path.
func (r *rig) addEveryFanOut() {
	r.model.OnCall("Echo", func(c agents.Call) agents.Reply { return agents.Reply{Text: fmt.Sprint(len(c.Prompt))} })
	r.model.On("Vote", agents.Reply{Choice: "yes", Text: "why not"})
	effect := func(path string) string {
		return `{type: shell, run: 'echo "$WHO" >> effects; sleep 0.01', env: {WHO: "{{ run.id }} ` + path + `"}`
	}
	r.Write(".roscoe/workflows/child.workflow.yaml", `id: child
inputs: {n: {type: integer}}
initial: think
states:
  think: {type: ai, prompt: "Echo {{ repeat('x', inputs.n) }}", next: act}
  act: `+effect("children/{{ inputs.n }}/act")+`, next: end}
  end: {type: end, output: "{{ states.think.output }}"}
`)
	r.add("main", `
		start: {type: map, over: "0..5", concurrency: 3, node: `+effect("start/{{ item }}")+`}, next: mixed}
		mixed:
			type: parallel
			nodes:
				ask: {type: human, prompt: Go on?, choices: [go]}
				vote: {type: consensus, prompt: Vote., voters: 3, choices: ["yes", "no"]}
				talk: {type: round_robin, prompt: Echo., rounds: 2, participants: [{name: a}, {name: b}]}
				act: `+effect("mixed/act")+`}
			next: children
		children: {type: map, over: "0..3", concurrency: 2, node: {type: workflow, workflow: child, inputs: {n: "{{ item }}"}}, next: count}
		count: {type: set, value: "{{ (states.count?.output ?? 0) + 1 }}", next: more}
		more: {type: branch, cases: [{when: "previous.output < 20", to: count}], next: approve}
		approve: {type: human, prompt: Ship?, transitions: {go: ship}}
		ship: `+effect("ship")+`, next: end}
		end: {type: end, output: "{{ [states.mixed.output.ask, states.mixed.output.vote, states.mixed.output.talk, states.children.output, states.count.output] }}"}`)
}

// attend answers as a careful person would, until the run ends or the server does.
func (r *rig) attend(ctx context.Context, id string, approved map[string]bool) (runs.Run, error) {
	for {
		run, err := r.Wait(ctx, id)
		if err != nil || run.Status != runs.Paused {
			return run, err
		}
		for _, pause := range run.Pauses {
			answer := workflow.Answer{Pause: pause.ID, Transition: "go"}
			switch done := strings.Contains(r.file("effects"), id+" "+pause.Node+"\n"); {
			case pause.Kind == runs.ForPerson:
				approved[id+" "+pause.Node] = true
			case done:
				answer.Transition = runs.Skip
			default:
				answer.Transition = runs.Retry
			}
			if _, err := r.Resume(ctx, id, answer); err != nil {
				return run, err
			}
		}
	}
}

func TestAHundredKillsChangeNoResultAndRepeatNoEffect(t *testing.T) {
	onBoth(t, func(r *rig) {
		const seed, kills, effects = 1, 100, 12
		random := rand.New(rand.NewPCG(seed, 0))
		r.addEveryFanOut()
		r.serve()
		approved := map[string]bool{}
		ids := []string{r.begin(api.StartRequest{})}
		calm, err := r.attend(r.T.Context(), ids[0], approved)
		r.check(err)
		roosttest.Equal(r.T, "the undisturbed run", calm.Status, runs.Completed)
		// Each run meets several kills, however fast the machine is.
		window := calm.EndedAt.Sub(calm.StartedAt) / 3

		finish := func(ctx context.Context) error {
			run, err := r.attend(ctx, ids[len(ids)-1], approved)
			if err == nil {
				roosttest.Equal(r.T, "the result of "+run.ID+run.Error, string(run.Output), string(calm.Output))
			}
			return err
		}
		for killed, ended := 0, true; killed < kills; {
			if ended {
				ids = append(ids, r.begin(api.StartRequest{}))
			}
			ctx, cancel := context.WithTimeout(r.T.Context(), time.Duration(random.Int64N(int64(window))))
			if ended = finish(ctx) == nil; !ended {
				<-ctx.Done()
				r.crash()
				killed++
			}
			cancel()
		}
		r.check(finish(r.T.Context()))

		log := strings.Split(strings.TrimSpace(r.file("effects")), "\n")
		slices.Sort(log)
		roosttest.Equal(r.T, "the effects", len(log), effects*len(ids))
		roosttest.Equal(r.T, "the different effects", len(slices.Compact(log)), effects*len(ids))
		roosttest.Equal(r.T, "the approvals asked for", len(approved), 2*len(ids))
		r.T.Logf("%d kills in %d runs", kills, len(ids)-1)
	})
}
