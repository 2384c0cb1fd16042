//go:build linux

package tasks_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/roosttest/repos"
	"roost/internal/wire"
)

var setups = map[string]agents.Setup{"claude": agents.Claude, "codex": agents.Codex, "opencode": agents.OpenCode}

// startWithAgent has the agent trust the repository, if trusted, and no other folder.
func startWithAgent(t *testing.T, name string, trusted bool) (*rig, *agents.Model) {
	h, model := newHome(t), agents.NewModel(t)
	setups[name](h, model)
	folder := h.Path("elsewhere")
	if trusted {
		folder = h.Path(repoName)
	}
	for _, file := range []string{".claude.json", ".codex/config.toml"} {
		if text, err := os.ReadFile(h.Path(file)); err == nil {
			h.Write(file, strings.Replace(string(text), `"`+h.Dir+`"`, `"`+folder+`"`, 1))
		}
	}
	return start(h), model
}

// waitReply waits for the end of a turn that the agent's hooks have reported, as only they give its conversation's id.
func (r *rig) waitReply(tab wire.ID, text string) {
	r.T.Helper()
	r.WaitText(tab, text)
	r.WaitTab(tab, "a finished turn with hooks", func(tab *wire.Tab) bool {
		return tab.Lifecycle == agent.Finished && tab.Ownership != nil && tab.Ownership.SessionID != ""
	})
}

func TestThreeTasksWithClaudeCode(t *testing.T) {
	r, model := startWithAgent(t, "claude", true)
	const commit = " && git add -A && git commit -qm work"
	work := func(name, command string) (wire.Task, repos.Repo) {
		model.On("job "+name, agents.Reply{Command: command, Text: "Finished " + name})
		return r.newTask("--name", name, "job "+name, "--", "--allowedTools", "Bash")
	}
	good, _ := work("good", "sed -i s/two/2/ notes.txt"+commit)
	rival, _ := work("rival", "sed -i s/two/deux/ notes.txt"+commit)
	idea, ideaTree := work("idea", "echo kept > committed.txt"+commit+" && echo draft > loose.txt && echo four >> notes.txt")
	for _, task := range []wire.Task{good, rival, idea} {
		r.waitReply(task.TabID, "Finished "+task.Name)
	}
	roosttest.Equal(t, "the main checkout", r.main.Git("status", "--porcelain"), "")

	model.On("Review of your changes. Please address each point:\n\n1. notes.txt:2\n   > 2\n   Use capitals",
		agents.Reply{Command: "sed -i s/2/TWO/ notes.txt" + commit, Text: "Addressed the review"})
	ref := wire.ReviewRef{ProjectID: good.ProjectID}
	line := roosttest.Must(r.Conn, wire.ReviewDiff, ref).Files[0].Hunks[0].Lines[2]
	r.comment(ref, line.New, line.Text, "Use capitals")
	roosttest.Must(r.Conn, wire.ReviewSend, wire.ReviewSendParams{ReviewRef: ref})
	r.waitReply(good.TabID, "Addressed the review")
	roosttest.Equal(t, "the merge", r.home.Ctl("task", "merge", "good"), fmt.Sprintf("merged 2 commits of task %s into main", good.ID))
	roosttest.Equal(t, "the merged file", r.main.Read("notes.txt"), "one\nTWO\nthree\n")
	roosttest.Equal(t, "its tab", r.Tab(good.TabID), nil)

	before := r.main.State()
	r.refused(rival.Path, "conflicts with main in notes.txt", "task", "merge")
	roosttest.Equal(t, "the main checkout after a conflict", r.main.State(), before)

	before = ideaTree.State()
	r.home.Ctl("task", "discard", "idea")
	roosttest.Equal(t, "the branches", r.main.Git("branch", "--format=%(refname:short)"), "boo/rival\nmain")
	roosttest.Equal(t, "a discarded file", ideaTree.Read("loose.txt"), "(missing)")
	r.home.Ctl("task", "restore", "idea")
	roosttest.Equal(t, "the restored task", ideaTree.State(), before)
	roosttest.Equal(t, "its untracked file", ideaTree.Read("loose.txt"), "draft\n")
}

func TestAFirstPromptArrivesAsText(t *testing.T) {
	const awkward = "isn't \"$HOME\" or `id`\nand é goes on @notes\\"
	long := "!" + strings.Repeat("A line of a very long prompt, with 'quotes'.\n", 1_000_000/45) + "The end."
	// The model answers only a prompt that has arrived whole. Each agent gets those that it would misread.
	for name, prompts := range map[string][]string{
		"claude":   {"--version " + awkward, "/clear the cache", long, "doctor", "quit"},
		"codex":    {"--version " + awkward, "!touch ran", long, "logout"},
		"opencode": {"--version " + awkward, long},
	} {
		t.Run(name, func(t *testing.T) {
			r, model := startWithAgent(t, name, true)
			for i, prompt := range prompts {
				reply := fmt.Sprint("Heard prompt ", i)
				model.On(prompt, agents.Reply{Text: reply})
				task := roosttest.Must(r.Conn, wire.TaskNew, wire.TaskNewParams{Repo: r.main.Dir, AgentLaunch: wire.AgentLaunch{Agent: name, Prompt: prompt}})
				r.waitReply(task.TabID, reply)
				r.home.Ctl("task", "discard", task.ID.String())
			}
		})
	}
}

func TestAPromptWaitsForTheUserToTrustTheRepository(t *testing.T) {
	for name, prompt := range map[string]string{"claude": strings.Repeat("Too long for an argument. ", 5000), "codex": "A short one"} {
		t.Run(name, func(t *testing.T) {
			r, model := startWithAgent(t, name, false)
			model.On(strings.TrimSpace(prompt), agents.Reply{Text: "Heard it"})
			params := wire.TaskNewParams{Repo: r.main.Dir, AgentLaunch: wire.AgentLaunch{Agent: name, Prompt: prompt}}
			first := roosttest.Must(r.Conn, wire.TaskNew, params)
			r.WaitState(first.TabID, agent.StateNeedsInput)
			r.killSession()
			agents.Agent{Dialog: "Trust this "}.AnswerDialog(t, func() string { return r.Screen(first.TabID) }, func() {
				if strings.Contains(r.Screen(first.TabID), "❯ No") {
					r.Type(first.TabID, "\x1b[B")
				} else {
					r.Type(first.TabID, "\r")
				}
			})
			r.waitReply(first.TabID, "Heard it")
			r.waitReply(roosttest.Must(r.Conn, wire.TaskNew, params).TabID, "Heard it") // which asks no more
		})
	}
}

// countHooks has the tabs that open from now on note each hook's payload, and counts those with a text.
func (r *rig) countHooks() (count func(text string) int) {
	r.home.Write("counting", "#!/bin/sh\n[ $1 = agent-hook ] || exec roostctl \"$@\"\ntee -a ~/payloads | roostctl \"$@\"\n")
	r.home.Write(".bashrc", "PS1='$ ' ROOST_AGENT_HOOK=~/counting\n")
	return func(text string) int { return strings.Count(r.main.Read("../payloads"), text) }
}

func TestHooksReportOnceWhetherInstalledOrNot(t *testing.T) {
	for name, perTurn := range map[string]string{"claude": `"UserPromptSubmit"`, "codex": `"UserPromptSubmit"`, "opencode": `"session.idle"`} {
		t.Run(name, func(t *testing.T) {
			r, model := startWithAgent(t, name, true)
			count := r.countHooks()
			for _, word := range []string{"first", "second", "third"} {
				model.On(word+" errand", agents.Reply{Text: "Did the " + word})
			}
			task, _ := r.newTask("--agent", name, "first errand")
			r.waitReply(task.TabID, "Did the first")
			if status := r.home.Ctl("--json", "agent", "status"); strings.Contains(status, `"entries_on_disk": true`) {
				t.Fatalf("hooks have been installed: %s", status)
			}
			resume := func(word string) {
				r.reboot()
				roosttest.Must(r.Conn, wire.AgentResume, wire.AgentResumeParams{})
				roosttest.Must(r.Conn, wire.TabPrompt, wire.TabPromptParams{TabID: task.TabID, Text: word + " errand", WaitMS: new(uint32(60_000))})
				r.waitReply(task.TabID, "Did the "+word)
			}
			resume("second")
			r.home.Env = append(r.home.Env, "ROOST_AGENT_HOOKS_FORCE=1")
			r.home.Ctl("agent", "install", name)
			resume("third")
			r.home.Ctl("task", "discard", task.ID.String())
			roosttest.Equal(t, "the reports of three turns", count(perTurn), 3)
		})
	}
}

func TestClaudeCodeKeepsItsOwnSettingsFlag(t *testing.T) {
	r, model := startWithAgent(t, "claude", true)
	model.On("an errand", agents.Reply{Command: "echo $GIVEN > given", Text: "Did it"})
	task, tree := r.newTask("an errand", "--", "--settings", `{"env": {"GIVEN": "yes"}, "permissions": {"allow": ["Bash"]}}`)
	r.waitReply(task.TabID, "Did it")
	roosttest.Equal(t, "the setting's effect", tree.Read("given"), "yes\n")
}

func TestATasksBudgetStopsItsAgent(t *testing.T) {
	r, model := startWithAgent(t, "claude", true)
	model.On("an errand", agents.Reply{Command: "sleep 60", Text: "Did it"})
	task, _ := r.newTask("--budget", "0.000001", "an errand", "--", "--allowedTools", "Bash")
	r.until("the budget to be crossed", func() bool {
		usage, err := wire.AgentUsage.Call(r, wire.Conversation{TabID: task.TabID})
		return err == nil && usage.Budget.Crossed
	})
	r.WaitState(task.TabID, agent.StateNeedsInput)
}
