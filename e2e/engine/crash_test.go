package engine_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/web/api"
	"roost/internal/workflow/runs"
)

// The exit codes of run and resume.
const exitCompleted, exitStopped, exitPaused = 0, 1, 3

// Two branches ask at once, one of them from inside a child workflow.
func (r *rig) addTwoQuestions() {
	r.add("child", `
		start: {type: shell, run: printf b >> log, next: ask}
		ask: {type: human, prompt: Inner?, transitions: {left: end, right: end}}
		end: {type: end, output: "{{ previous.output.choice }}"}`)
	r.add("main", `
		start: {type: shell, run: printf a >> log, next: both}
		both:
			type: parallel
			nodes: {own: {type: human, prompt: Outer?, choices: [left, right]}, sub: {type: workflow, workflow: child}}
			next: last
		last: {type: shell, run: printf c >> log, next: end}
		end: {type: end, output: "{{ states.both.output.own.choice }} {{ states.both.output.sub }}"}`)
}

func TestAnswersReachTheirBranchesAcrossKills(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.addTwoQuestions()
		r.serve()
		id := r.roscoe(exitPaused, "run", "main", "--json").ID
		r.crash()
		r.roscoe(exitPaused, "resume", id, "left", "--node", "both/own")
		r.crash()
		roosttest.Equal(r.T, "the side effects before the last answer", r.file("log"), "ab")
		roosttest.Equal(r.T, "the output", string(r.roscoe(exitCompleted, "resume", id, "right").Output), `"left right"`)
		roosttest.Equal(r.T, "the side effects", r.file("log"), "abc")
	})
}

// The sample is a database with the run of addTwoQuestions, paused at both.
// UPDATE_SAMPLE=1 writes it anew; keep the old one beside it when the format changes.
func TestTheSampleDatabaseIsCarriedOn(t *testing.T) {
	const sample = "testdata/roscoe-1.db"
	if os.Getenv("UPDATE_SAMPLE") != "" {
		newRig(t).writeSample(sample)
	}
	r := newRig(t)
	database, err := os.ReadFile(sample)
	r.check(err)
	r.Write(".roscoe/roscoe.db", string(database))
	list, err := r.store().List(t.Context(), runs.Filter{})
	r.check(err)
	r.serve()
	r.roscoe(exitPaused, "resume", list[0].ID, "right", "--node", "both/sub/ask")
	roosttest.Equal(t, "the output", string(r.roscoe(exitCompleted, "resume", list[0].ID, "left").Output), `"left right"`)
	roosttest.Equal(t, "the side effects", r.file("log"), "c")
}

func (r *rig) writeSample(path string) {
	r.addTwoQuestions()
	for _, id := range []string{"main", "child"} {
		name := ".roscoe/workflows/" + id + ".workflow.yaml"
		r.Write(name, strings.ReplaceAll(r.file(name), ">> log", ">> ~/log"))
	}
	r.Write(".roscoe/"+runs.ServerLock, "sample")
	r.serve()
	r.settles(r.begin(api.StartRequest{Dir: "/"}), runs.Paused)
	db, err := runs.OpenFile(r.Path(".roscoe/roscoe.db"))
	r.check(err)
	defer db.Close()
	_ = os.Remove(path)
	_, err = db.Exec("VACUUM INTO $1", path)
	r.check(err)
}

func TestAfterAKillNothingRunsAndNothingShowsRunning(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.add("main", `
		start: {type: shell, run: "sleep 600 & echo $! > pid; wait", next: end}
		end: {type: end}`)
		r.serve()
		id := r.begin(api.StartRequest{})
		r.awaitFile("pid", "\n")
		r.check(roosttest.Contains(r.Home.Run("roscoe", "history", "--all"), "running"))
		r.server.kill()
		pid, _ := strconv.Atoi(strings.TrimSpace(r.file("pid")))
		roosttest.Eventually(r.T, func() error {
			if roosttest.Process(pid).Running() {
				return fmt.Errorf("the command's child %d has outlived the server", pid)
			}
			if history := r.Home.Run("roscoe", "history", "--all"); strings.Contains(history, "running") {
				return fmt.Errorf("the history says:\n%s", history)
			}
			return nil
		})
		r.serve()
		roosttest.Equal(r.T, "the choices", r.settles(id, runs.Paused).Pauses[0].Transitions, []string{"retry", "skip", "fail"})
		r.roscoe(exitCompleted, "resume", id, "skip")
	})
}

func TestACapStopsAFanOutInTheMiddle(t *testing.T) {
	r := newRig(t)
	r.model.On("Item", agents.Reply{Text: "ok", InputTokens: 60, OutputTokens: 40})
	r.add("main", `
		start: {type: map, over: "1..500", node: {type: ai, prompt: "Item {{ item }}"}, next: end}
		end: {type: end}`)
	r.serve()
	run := r.roscoe(exitStopped, "run", "main", "--json", "--spending-cap-tokens", "1000")
	calls := int64(len(r.model.Calls("Item")))
	if run.StopReason != runs.OverCap || calls < 10 || calls > 13 || run.Tokens() != 100*calls {
		t.Fatalf("after %d calls the run is %+v", calls, run)
	}
}

func TestARepeatedAnswerThatNamesItsPauseMissesTheNextQuestion(t *testing.T) {
	r := newRig(t)
	r.add("main", `
		start: {type: human, prompt: Test it?, transitions: {ok: ship}}
		ship: {type: human, prompt: Ship it?, transitions: {ok: end}}
		end: {type: end}`)
	r.serve()
	run := r.roscoe(3, "run", "main")
	answer := []string{"resume", run.ID, "ok", "--pause", run.Pauses[0].ID}
	r.roscoe(3, answer...)
	said, _ := r.Command("roscoe", answer...).CombinedOutput()
	r.check(roosttest.Contains(string(said), "has been answered"))
	roosttest.Equal(t, "the paused node", r.settles(run.ID, runs.Paused).Pauses[0].Node, "ship")
}
