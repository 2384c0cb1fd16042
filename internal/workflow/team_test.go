package workflow_test

import (
	"fmt"
	"slices"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/workflow"
	"roost/internal/workflow/queue"
	"roost/internal/workflow/runs"
)

// newTeam is a server on PostgreSQL that knows of one worker for each label.
func newTeam(t *testing.T, labels ...string) (r *rig, workers []*workflow.Engine) {
	t.Parallel()
	r = newRig(t, newDatabase(t))
	for _, label := range labels {
		workers = append(workers, r.worker(label))
	}
	r.restart()
	return r, workers
}

func (r *rig) worker(label string) *workflow.Engine {
	o := r.options
	o.Worker, o.Labels, o.Env = true, []string{label}, append(slices.Clip(o.Env), "WHO="+label)
	return r.open(o)
}

func TestNodesRunWhereTheyBelong(t *testing.T) {
	r, _ := newTeam(t, "gpu")
	s := r.request(`
		start:
			type: parallel
			nodes:
				here: {type: shell, run: printf $WHO}
				there: {type: map, over: "[1]", runs_on: gpu, node: {type: shell, run: printf $WHO}}
				later: {type: shell, run: printf $WHO, runs_on: mac}
			next: end
		end: {type: end, output: "{{ previous.output.here.stdout }} {{ previous.output.there[0].stdout }} {{ previous.output.later.stdout }}"}`)
	s.Env = []string{"WHO=caller"}
	id := r.begin(s)
	roosttest.Eventually(r, func() error { return roosttest.Contains(fmt.Sprint(r.trace(id)), "a worker with the label mac") })
	r.worker("mac")
	r.gives(id, `"caller gpu mac"`)

	_, err := newRig(t, "").Start(r.ctx, s)
	r.refused(err, workflow.ErrInvalid, "ROSCOE_DATABASE_URL")
}

func TestAWorkersNodeCanBeWatchedAndCancelled(t *testing.T) {
	r, _ := newTeam(t, "gpu")
	r.hearsTalker(r.start(`
		start: {` + talker + `, runs_on: gpu, next: end}
		end: {type: end}`))
	id := r.start(`
		start: {type: shell, run: ` + stubborn + `, runs_on: gpu, next: end}
		end: {type: end}`)
	r.awaitFile("pid", "\n")
	_, err := r.Cancel(r.ctx, id)
	r.check(err)
	r.awaitGone("pid")
}

func TestOneWorkerCanBothDriveARunAndDoItsJobs(t *testing.T) {
	r, workers := newTeam(t, "a")
	r.check(r.Close())
	r.Engine = workers[0]
	r.gives(r.start(`
		start: {type: map, over: "1..3", node: {type: ai, prompt: Hello.}, next: end}
		end: {type: end, output: "{{ len(previous.output) }}"}`), "3")
}

func TestACapHoldsAcrossWorkers(t *testing.T) {
	r, _ := newTeam(t, "a", "b")
	r.capStopsAFanOut(300, 2*queue.Slots)
}

func TestACommandOnAWorkerThatHasGoneIsNotRepeated(t *testing.T) {
	r, workers := newTeam(t, "gpu")
	id := r.start(`
		start: {type: shell, run: "printf x >> log; sleep 600", runs_on: gpu, next: end}
		end: {type: end}`)
	r.awaitFile("log", "x")
	r.worker("gpu")
	r.check(workers[0].Close())
	roosttest.Equal(r, "the pause", r.pausesAt(id, "start")[0].Kind, runs.Crashed)
	roosttest.Equal(r, "the side effects", r.file("log"), "x")
}

const heldCalls = `
		start: {type: map, over: "1..2", node: {type: ai, prompt: Hold on.}, next: local}
		local: {type: shell, run: 'printf ${WHO-server}', next: end}
		end: {type: end, output: "{{ states.start.output }} {{ previous.output.stdout }}"}`

func TestTheServerTakesBackWhatItsLastWorkerLeft(t *testing.T) {
	r, workers := newTeam(t, "a")
	script := r.model.On("Hold on", agents.Reply{Text: "ok"})
	script.Hold()
	id := r.start(heldCalls)
	script.WaitHeld(t)
	r.check(workers[0].Close())
	script.Release()
	r.gives(id, `"[\"ok\",\"ok\"] server"`)
}

func TestAWorkerCarriesARunOnUntilItNeedsItsServer(t *testing.T) {
	r, workers := newTeam(t, "a")
	script := r.model.On("Hold on", agents.Reply{Text: "ok"})
	script.Hold()
	id := r.start(heldCalls)
	script.WaitHeld(t)
	r.check(r.Close())
	script.Release()
	r.Engine = workers[0]
	roosttest.Eventually(r, func() error {
		return roosttest.Contains(fmt.Sprint(r.trace(id)), "the server on which the run began")
	})
	r.Engine = r.open(r.options)
	r.gives(id, `"[\"ok\",\"ok\"] server"`)
}

func TestACallThatIsTakenFromAWorkerIsStillPaidFor(t *testing.T) {
	r, _ := newTeam(t, "a")
	r.model.On("Ramble", agents.Reply{Text: "It was", Pause: make(chan struct{})})
	id := r.start(`
		start:
			type: parallel
			nodes:
				talk: {type: ai, prompt: Ramble.}
				stop: {type: shell, run: "until [ -e go ]; do sleep 0.01; done; false"}
			transitions: {done: end, error: ask}
		ask: {type: human, prompt: Again?, transitions: {ok: end}}
		end: {type: end}`)
	for update, err := range r.Watch(r.ctx, id, 0) {
		if r.check(err); len(update.Texts) > 0 {
			break
		}
	}
	r.touch("go")
	roosttest.Eventually(r, func() error {
		run, err := r.Engine.Run(r.ctx, id)
		r.check(err)
		return roosttest.Contains(fmt.Sprint(run.Status, " after ", run.Tokens(), " tokens"), "paused after 110 tokens")
	})
}
