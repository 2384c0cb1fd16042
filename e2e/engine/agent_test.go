package engine_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/roosttest/repos"
	"roost/internal/web/api"
	"roost/internal/wire"
	"roost/internal/workflow"
	"roost/internal/workflow/runs"
	"roost/internal/workspace"
)

// withAgent has a real agent, and a home that is a repository which the agent trusts.
func withAgent(t *testing.T, setup agents.Setup) (*rig, repos.Repo) {
	repos.Isolate(t)
	r := newRig(t)
	setup(r.Home, r.model)
	r.Write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	return r, repos.New(t, r.Dir, ".gitignore", "/*\n!*.txt\n", "first.txt", "first\n")
}

// tabOf waits until the run's newest agent node has a tab.
func (r *rig) tabOf(id string) (tab wire.ID) {
	r.T.Helper()
	store := r.store()
	roosttest.Eventually(r.T, func() error {
		nodes, err := store.Nodes(r.T.Context(), id, runs.Page{})
		if r.check(err); len(nodes) == 0 {
			return errors.New("the run has no node yet")
		}
		tab, err = workspace.ParseID(nodes[len(nodes)-1].TabID)
		return err
	})
	return tab
}

func (r *rig) answer(id, transition string) {
	r.T.Helper()
	_, err := r.Resume(r.T.Context(), id, workflow.Answer{Transition: transition})
	r.check(err)
}

func TestAnAgentWorksInATaskThroughKillsAndIsMerged(t *testing.T) {
	r, repo := withAgent(t, agents.Claude)
	first := r.model.On("Make the file", agents.Reply{Command: "echo $OWN > made.txt", Text: "I made it"})
	second := r.model.On("Check it", agents.Reply{Text: "It is fine"})
	r.model.On("Review it", agents.Reply{Text: "Ship it"})
	r.add("main", `
		start:
			type: agent
			worktree: the job
			args: [--allowedTools, Bash]
			prompt: "{{ previous == nil ? 'Make the file' : 'Check it' }}"
			next: note
		note: {type: set, value: "{{ concat(states.note?.output ?? [], [previous.output]) }}", max_visits: 2, next: more}
		more: {type: branch, cases: [{when: "states.start.visits < 2", to: start}], next: review}
		review: {type: agent, task: "{{ states.start.output.task }}", prompt: Review it, next: diff}
		diff: {type: task, action: diff, task: "{{ states.start.output.task }}", next: merge}
		merge: {type: task, action: merge, task: "{{ states.start.output.task }}", commit: Make the file, next: end}
		end: {type: end, output: {turns: "{{ concat(states.note.output, [states.review.output]) }}", diff: "{{ states.diff.output.diff }}"}}`)
	first.Hold()
	second.Hold()
	r.serve()
	id := r.begin(api.StartRequest{Env: append(r.Env, "OWN=the-caller")})
	for _, script := range []*agents.Script{first, second} {
		script.WaitHeld(t)
		r.server.kill()
		script.Release()
		if script == second {
			// This turn ends while no server is there to see it.
			r.Dial().WaitText(r.tabOf(id), "It is fine")
		}
		r.serve()
	}
	run := r.settles(id, runs.Completed)
	var output struct {
		Turns []struct {
			Reply, Path string
			Tab         string `json:"tab_id"`
		}
		Diff string
	}
	r.check(json.Unmarshal(run.Output, &output))
	a, b, c := output.Turns[0], output.Turns[1], output.Turns[2]
	roosttest.Equal(t, "the replies", []string{a.Reply, b.Reply, c.Reply}, []string{"I made it", "It is fine", "Ship it"})
	if a.Tab != b.Tab || a.Tab == c.Tab || a.Path != c.Path || a.Path == r.Dir || run.MeteredUSD <= 0 {
		t.Fatalf("the run is %+v, with %s", run.Cost, run.Output)
	}
	r.check(roosttest.Contains(output.Diff, "+the-caller"))
	roosttest.Equal(t, "the merged file", repo.Read("made.txt"), "the-caller\n")
	roosttest.Equal(t, "the tasks", len(roosttest.Must(r.Dial(), wire.TaskList, wire.TaskListParams{All: true}).Tasks), 1)
}

func TestAnInterruptPausesAnAgentsNodeAndAnExitFailsIt(t *testing.T) {
	for name, setup := range map[string]agents.Setup{"claude": agents.Claude, "codex": agents.Codex, "opencode": agents.OpenCode} {
		t.Run(name, func(t *testing.T) {
			r, _ := withAgent(t, setup)
			r.model.On("Touch it", agents.Reply{Command: "touch touched.txt", Text: "Touched"})
			r.model.On("Greet", agents.Reply{Text: "Good morning"})
			held := r.model.On("Ponder", agents.Reply{Text: "Hm"})
			held.Hold()
			r.add("main", `
		start: {type: agent, agent: `+name+`, prompt: "{{ ['Greet', 'Touch it', 'Ponder'][states.start?.visits ?? 0] }}", transitions: {done: note, error: end}}
		note: {type: set, value: "{{ (states.note?.output ?? '') + previous.output.reply }}", next: start}
		end: {type: end, output: "{{ states.note.output }} {{ previous.error }}"}`)
			r.serve()
			id := r.begin(api.StartRequest{})
			tab := r.tabOf(id)
			c := r.Dial()
			c.WaitState(tab, agent.StateNeedsInput)
			roosttest.Eventually(t, func() error {
				_, err := wire.AgentRespond.Call(c, wire.RespondParams{TabID: tab, Response: wire.Deny})
				return err
			})
			roosttest.Equal(t, "the pause", r.settles(id, runs.Paused).Pauses[0].Kind, runs.Interrupted)
			r.answer(id, runs.Skip)
			held.WaitHeld(t)
			roosttest.Must(c, wire.TabClose, wire.TabParams{TabID: tab})
			output := string(r.settles(id, runs.Completed).Output)
			if !strings.Contains(output, "Good morning") || !strings.Contains(output, "closed") && !strings.Contains(output, "exited") {
				t.Fatal(output)
			}
		})
	}
}

func TestAnAgentThatCrossesTheCapIsInterrupted(t *testing.T) {
	r, _ := withAgent(t, agents.Claude)
	r.model.On("Spend", agents.Reply{Command: "sleep 500; true", Text: "Spent"})
	r.add("main", `
		start: {type: agent, prompt: Spend, args: [--allowedTools, Bash], next: end}
		end: {type: end}`)
	r.serve()
	id := r.begin(api.StartRequest{Cap: runs.Cap{Tokens: 1}})
	roosttest.Equal(t, "why it stopped", r.settles(id, runs.Cancelled).StopReason, runs.OverCap)
	r.Dial().WaitState(r.tabOf(id), agent.StateIdle)
}

func TestAnAgentsAPIErrorTakesErrorAndTheSameAgentGoesOn(t *testing.T) {
	r, _ := withAgent(t, agents.Claude)
	r.model.On("Stumble", agents.Reply{Status: http.StatusBadRequest})
	r.model.On("Recover", agents.Reply{Text: "Recovered"})
	r.add("main", `
		start: {type: agent, prompt: "{{ previous?.error == nil ? 'Stumble' : 'Recover' }}", transitions: {done: end, error: start}}
		end: {type: end, output: "{{ previous.visits }} {{ previous.output.reply }}"}`)
	r.serve()
	roosttest.Equal(t, "the output", string(r.settles(r.begin(api.StartRequest{}), runs.Completed).Output), `"2 Recovered"`)
}

func TestAnAgentThatIsNotInstalledFailsItsNode(t *testing.T) {
	r := newRig(t)
	r.add("main", `
		start: {type: agent, prompt: "touch typed", next: end}
		end: {type: end}`)
	r.serve()
	r.check(roosttest.Contains(r.settles(r.begin(api.StartRequest{}), runs.Failed).Error, "claude has exited"))
}

func TestAnAgentThatCameAndWentUnseenFailsItsNode(t *testing.T) {
	r := newRig(t)
	r.Write(".bashrc", "PS1='$ '; until [ -e ~/go ]; do sleep 0.05; done\n")
	r.add("main", `
		start: {type: agent, prompt: "touch typed", next: end}
		end: {type: end}`)
	session := r.Home.Start()
	first := session.Active()
	r.serve()
	run := r.begin(api.StartRequest{})
	var tab wire.ID
	roosttest.Eventually(t, func() error {
		for _, project := range session.Projects() {
			if tab = project.Tabs[len(project.Tabs)-1].ID; tab != first {
				return nil
			}
		}
		return errors.New("the agent has no tab")
	})
	r.server.kill()
	r.Write("go", "")
	session.WaitText(tab, "not installed")
	session.WaitTab(tab, "its prompt", func(tab *wire.Tab) bool { return tab.Shell == agent.ShellAtPrompt })
	r.serve()
	r.check(roosttest.Contains(r.settles(run, runs.Failed).Error, "claude has exited"))
}

func TestACancelThatWaitedForARestartInterruptsTheAgent(t *testing.T) {
	r, _ := withAgent(t, agents.Claude)
	script := r.model.On("Ponder", agents.Reply{Text: "Hm"})
	script.Hold()
	r.add("main", `
		start: {type: agent, prompt: Ponder, next: end}
		end: {type: end}`)
	r.serve()
	id := r.begin(api.StartRequest{})
	tab := r.tabOf(id)
	script.WaitHeld(t)
	r.server.kill()
	_, err := r.store().Post(t.Context(), id, runs.Letter{Cancel: true})
	r.check(err)
	r.serve()
	r.settles(id, runs.Cancelled)
	r.Dial().WaitState(tab, agent.StateIdle)
}

// The server may have the environment of the first run's caller, and every tab gets the session's.
func TestASessionThatTheServerStartsGetsNoneOfItsKeys(t *testing.T) {
	r := newRig(t)
	r.Env = append(r.Env, "DEPLOY_TOKEN=0pen-sesame", "PLAIN=kept")
	r.add("main", `
		start: {type: task, action: diff, task: none, next: end}
		end: {type: end}`)
	r.serve()
	r.settles(r.begin(api.StartRequest{}), runs.Failed)
	roosttest.Must(r.Dial(), wire.TabOpen, wire.TabOpenParams{Cwd: r.Dir, Argv: []string{
		"/bin/sh", "-c", `echo "[$DEPLOY_TOKEN$ANTHROPIC_API_KEY$ANTHROPIC_BASE_URL$PLAIN]" > seen`,
	}})
	r.awaitFile("seen", "[kept]")
}

func TestAMergeThatWentThroughBeforeACrashIsFoundByItsTasksName(t *testing.T) {
	repos.Isolate(t)
	r := newRig(t)
	r.Write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	repos.New(t, r.Dir, ".gitignore", "/*\n!*.txt\n", "first.txt", "first\n")
	r.add("main", `
		start: {type: task, action: merge, task: job, next: end}
		end: {type: end}`)
	r.serve()
	r.check(roosttest.Contains(r.settles(r.begin(api.StartRequest{}), runs.Failed).Error, "there is no task"))
	c := r.Dial()
	task := roosttest.Must(c, wire.TaskNew, wire.TaskNewParams{Name: "job", Repo: r.Dir})
	r.check(os.WriteFile(task.Path+"/made.txt", nil, 0o600))
	roosttest.Must(c, wire.TaskMerge, wire.TaskMergeParams{TaskRef: wire.TaskRef{TaskID: task.ID}, Commit: "Make the file"})

	// A second run fails, rightly. Its rows are then put back to where a crash would have left them.
	id := r.settles(r.begin(api.StartRequest{}), runs.Failed).ID
	r.server.kill()
	db, err := runs.OpenFile(r.Path(".roscoe/roscoe.db"))
	r.check(err)
	_, err = db.Exec(`UPDATE runs SET status = 'running' WHERE id = $1`, id)
	r.check(err)
	_, err = db.Exec(`UPDATE nodes SET status = 'running', record = json_set(record, '$.status', 'running') WHERE run_id = $1`, id)
	r.check(errors.Join(err, db.Close()))
	r.serve()
	r.settles(id, runs.Completed)
}
