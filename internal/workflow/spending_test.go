package workflow_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/workflow"
	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
)

const oneCall = `
		start: {type: ai, prompt: Price it., next: end}
		end: {type: end}`

// unitCost is what one call to the model costs.
func (r *rig) unitCost() runs.Cost {
	r.Helper()
	cost := r.settles(r.start(oneCall), runs.Completed).Cost
	if cost.TotalUSD <= 0 || cost.MeteredUSD != cost.TotalUSD || cost.Tokens() == 0 {
		r.Fatalf("one call costs %+v", cost)
	}
	return cost
}

// capStopsAFanOut checks that all calls are counted, and that at most slack of them pass the cap.
func (r *rig) capStopsAFanOut(concurrency, slack int) {
	r.Helper()
	const allowed = 20
	unit := r.unitCost()
	r.write("child", `
		start: {type: ai, prompt: "{{ inputs.word }}", next: end}
		end: {type: end}`, "inputs: {word: {type: string}}")
	for word, limit := range map[string]runs.Cap{"dollars": {USD: (allowed - 0.5) * unit.TotalUSD}, "tokens": {Tokens: allowed * unit.Tokens()}} {
		r.model.On(word, agents.Reply{Text: "ok"})
		s := r.request(fmt.Sprintf(`
		start: {type: map, over: "1..300", concurrency: %d, on_error: continue, node: {type: workflow, workflow: child, inputs: {word: %s}}, next: end}
		end: {type: end}`, concurrency, word))
		s.Cap = limit
		id := r.begin(s)
		run := r.settles(id, runs.Cancelled)
		roosttest.Equal(r, "why it stopped", run.StopReason, runs.OverCap)
		if calls := len(r.model.Calls(word)); calls < allowed || calls > allowed+slack {
			r.Fatalf("%d calls under a cap that allows %d", calls, allowed)
		}
		roosttest.Equal(r, "the tokens counted", run.Tokens(), int64(len(r.model.Calls(word)))*unit.Tokens())
		roosttest.Equal(r, "the map's tokens", r.trace(id)[0].Cost.Tokens(), run.Tokens())
	}
}

func TestACapStopsAWideFanOutInTheMiddle(t *testing.T) {
	onBoth(t, func(r *rig) { r.capStopsAFanOut(4, 3) })
}

func TestAChildWorkflowsCapHoldsToo(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.write("child", oneCall, "spending_cap: {tokens: 1}")
		roosttest.Equal(r, "why it stopped", r.settles(r.start(`
		start: {type: workflow, workflow: child, next: end}
		end: {type: end}`), runs.Cancelled).StopReason, runs.OverCap)
	})
}

func TestAModelWithNoPriceIsNotFree(t *testing.T) {
	onBoth(t, func(r *rig) {
		s := r.request(oneCall)
		start, _ := s.Workflow.States.Get("start")
		start.Spec.(*format.AI).Model = "struck-from-the-price-list"
		roosttest.Equal(r, "unpriced", r.settles(r.begin(s), runs.Completed).Unpriced, true)
		s.Cap.USD = 5
		_, err := r.Start(r.ctx, s)
		r.refused(err, workflow.ErrInvalid, "no known price")
	})
}

func TestAReplyThatBreaksItsSchemaIsTriedAgainAndPaidFor(t *testing.T) {
	onBoth(t, func(r *rig) {
		unit := r.unitCost()
		r.model.On("Count", agents.Reply{JSON: `{"n": "many"}`})
		id := r.start(`
		start: {type: ai, prompt: Count., output_schema: {type: object, properties: {n: {type: integer}}}, next: end}
		end: {type: end}`)
		r.fails(id, "integer")
		roosttest.Equal(r, "the calls", len(r.model.Calls("Count")), 3)
		roosttest.Equal(r, "the tokens", r.trace(id)[0].Cost.Tokens(), 3*unit.Tokens())
	})
}

func TestHistoryAndSpending(t *testing.T) {
	onBoth(t, func(r *rig) {
		var ids []string
		for _, project := range []string{"/a", "/b", "/a", "/a"} {
			s := r.request(oneCall)
			s.Project = project
			ids = append(ids, r.settles(r.begin(s), runs.Completed).ID)
		}
		page := func(filter runs.Filter) (ids []string) {
			list, err := r.List(r.ctx, filter)
			r.check(err)
			for _, run := range list {
				ids = append(ids, run.ID)
			}
			return ids
		}
		roosttest.Equal(r, "the first page", page(runs.Filter{Project: new("/a"), Limit: 2}), []string{ids[3], ids[2]})
		roosttest.Equal(r, "the next", page(runs.Filter{Project: new("/a"), Before: ids[2], Workflow: "main", Status: runs.Completed}), ids[:1])
		roosttest.Equal(r, "the failed", page(runs.Filter{Status: runs.Failed}), nil)
		days, err := r.Spending(r.ctx, new("/a"), time.Now().AddDate(0, 0, -1))
		r.check(err)
		var tokens int64
		for _, day := range days {
			tokens += day.Tokens
		}
		roosttest.Equal(r, "the tokens", tokens, 3*r.unitCost().Tokens())
	})
}

func TestNoKeyIsStored(t *testing.T) {
	onBoth(t, func(r *rig) {
		s := r.request(`
		start: {type: shell, run: 'echo $ANTHROPIC_API_KEY; echo $URL >&2; exit 1', transitions: {done: end, error: ask}}
		ask: {type: human, prompt: "{{ previous.error }} {{ previous.output.stdout }}", transitions: {ok: end}}
		end: {type: end, output: "{{ previous.output.note }}"}`, "inputs: {text: {type: string}}")
		s.Env = append(r.options.Env, "URL=postgres://me:0pen-sesame@host/db", "PLAIN=never-printed")
		s.Inputs = map[string]any{"text": "Bearer " + agents.APIKey}
		_, err := r.Start(r.ctx, s)
		r.refused(err, workflow.ErrInvalid, "$ANTHROPIC_API_KEY")
		s.Inputs = nil
		id := r.begin(s)
		roosttest.Equal(r, "the prompt", r.pausesAt(id, "ask")[0].Prompt,
			"the command ended with exit status 1: postgres://me:[hidden: URL]@host/db [hidden: ANTHROPIC_API_KEY]\n")
		r.check(r.Answer(r.ctx, id, workflow.Answer{Transition: "ok", Note: agents.APIKey}))
		r.gives(id, `"[hidden: ANTHROPIC_API_KEY]"`)
		stored, _ := json.Marshal(r.trace(id))
		files, _ := filepath.Glob(r.options.Home + "/*")
		r.check(r.Close())
		for _, file := range files {
			content, _ := os.ReadFile(file)
			stored = append(stored, content...)
		}
		for _, secret := range []string{agents.APIKey, "0pen-sesame", "never-printed"} {
			if bytes.Contains(stored, []byte(secret)) {
				r.Errorf("%s is stored", secret)
			}
		}
	})
}

func TestAChildWorkflowsCapTakesNothingThatItCannotCount(t *testing.T) {
	r := newRig(t, "")
	const parent = `
		start: {type: workflow, workflow: child, next: end}
		end: {type: end}`
	r.write("child", strings.Replace(oneCall, "ai,", "ai, model: claude-opus-99,", 1), "spending_cap: {usd: 5}")
	_, err := r.Start(r.ctx, r.request(parent))
	r.refused(err, workflow.ErrInvalid, "no known price")
	r.write("child", strings.Replace(oneCall, "ai,", "agent, agent: codex,", 1), "spending_cap: {tokens: 5}")
	r.fails(r.start(parent), "the spending of codex cannot be read")
}

// An agent's model is known only once it has been paid for. Here a model loses its price as late.
func TestSpendingWithNoPriceIsNotTriedAgainUnderACap(t *testing.T) {
	r := newRig(t, "")
	s := r.request(`
		start: {type: human, prompt: Well?, transitions: {ok: think}}
		think: {type: ai, prompt: Think., retry: {attempts: 5, backoff: 1ms}, next: end}
		end: {type: end}`, "spending_cap: {usd: 5}")
	id := r.begin(s)
	r.pausesAt(id, "start")
	think, _ := s.Workflow.States.Get("think")
	think.Spec.(*format.AI).Model = "struck-from-the-price-list"
	r.answer(id, "", "ok")
	roosttest.Equal(r, "why it stopped", r.settles(id, runs.Cancelled).StopReason, runs.OverCap)
	roosttest.Equal(r, "the calls", len(r.model.Calls("Think")), 1)
}
