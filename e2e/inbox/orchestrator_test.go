package inbox_test

import (
	"fmt"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/wire"
)

// startOrchestrator does what a person does, and returns its tab.
func (d *desk) startOrchestrator(window *roosttest.Terminal) wire.ID {
	d.T.Helper()
	window.WaitText("keys")
	d.home.Run("roostctl", "palette", "open")
	d.home.Run("roostctl", "palette", "activate", "toggle_orchestrator")
	var tab wire.ID
	roosttest.Eventually(d.T, func() error {
		found := roosttest.Must(d.Conn, wire.OrchestratorGet, wire.Empty{})
		if !found.Running {
			return fmt.Errorf("no orchestrator on\n%s", window.Screen())
		}
		tab = *found.TabID
		return nil
	})
	return tab
}

func (d *desk) newRepository() string {
	d.home.Write("repo/a.txt", "one\n")
	d.home.Write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	d.home.Run("/bin/sh", "-c", "cd repo && git init -q -b main && git add . && git commit -qm first")
	return d.home.Path("repo")
}

func TestTheRealOrchestratorDispatchesATaskAndNeedsACardToMergeIt(t *testing.T) {
	h, model := roosttest.NewHome(t), agents.NewModel(t)
	agents.Claude(h, model)
	d := newDesk(h)
	refused(d, wire.OrchestratorStart, wire.OrchestratorParams{}, wire.Forbidden)
	repo, window := d.newRepository(), h.Window(160, 45)
	drawer := d.startOrchestrator(window)
	call := func(keyword, tool, input string) {
		t.Helper()
		model.On(keyword, agents.Reply{Tool: "mcp__boo__" + tool, Input: input, Text: "Did " + strings.ToUpper(keyword)})
		roosttest.Must(d.Conn, wire.TabPrompt, wire.TabPromptParams{TabID: drawer, Text: keyword, WaitMS: new(uint32(90_000))})
		d.WaitText(drawer, "Did "+strings.ToUpper(keyword))
	}

	model.On("write-b", agents.Reply{Command: "echo two > b.txt && git add . && git commit -qm second", Text: "Wrote it"})
	call("dispatch", "new_agent_task", fmt.Sprintf(`{"name": "second", "prompt": "write-b", "repo": %q}`, repo))
	task := roosttest.Must(d.Conn, wire.TaskList, wire.TaskListParams{}).Tasks[0]
	trust := d.waitItem(task.TabID, "the question of trust", func(item wire.InboxItem) bool { return item.Dialog != nil })
	roosttest.Equal(t, "its options", trust.Dialog.Options, []string{"No, exit", "Yes, I trust this repository"})
	roosttest.Must(d.Conn, wire.AgentRespond, wire.RespondParams{TabID: task.TabID, Option: 2, UpdatedAt: &trust.UpdatedAt})
	d.waitItem(task.TabID, "the task's dialog", func(item wire.InboxItem) bool { return item.Dialog != nil && item.Dialog.Kind == wire.DialogPermission })
	roosttest.Equal(t, "agents in the inbox, and projects", []int{len(d.inbox().Items), len(d.Projects())}, []int{1, 2})

	call("let-it", "agent_respond", fmt.Sprintf(`{"tab_id": "%s", "response": "approve"}`, task.TabID))
	d.WaitText(task.TabID, "Wrote it")
	d.waitState(task.TabID, wire.InboxDone)

	call("land-it", "merge_task", fmt.Sprintf(`{"tab_id": "%s", "summary": "Adds b.txt"}`, task.TabID))
	card := d.waitAsk("Merge task second")
	roosttest.Equal(t, "the card, and whether it has merged", []any{card.Body, card.Choices, d.exists("repo/b.txt")}, []any{"Adds b.txt", []string{"allow", "deny"}, false})
	window.WaitText("Merge task second")
	d.answer(card, wire.ChoiceAllow)
	roosttest.Eventually(t, func() error {
		return roosttest.Contains(string(d.boo.OK(`{"cmd":"wait_for_events","since":0}`)), `"cmd":"merge_task","outcome":"allowed"`)
	})
	roosttest.Equal(t, "the merged file is there", d.exists("repo/b.txt"), true)
	if log := string(d.boo.OK(`{"cmd":"wait_for_events","since":0}`)); !strings.Contains(log, "task_spawned") || !strings.Contains(log, "task_finished") {
		t.Errorf("the events are %s", log)
	}

	roosttest.Must(d.Conn, wire.TabClose, wire.TabParams{TabID: drawer})
	d.WaitText(d.startOrchestrator(window), "Did LAND-IT") // it has resumed its conversation
}

// shellOrchestrator has a shell stand in for its Claude Code, so that a test can
// try what a model might. run types a command there, and wants that output.
func shellOrchestrator(t *testing.T) (d *desk, drawer wire.ID, run func(command, output string)) {
	h := roosttest.NewHome(t)
	h.Write("bin/claude", "#!/bin/sh\necho \"$BOO_TOKEN\" > ~/token; PS1='$ ' exec sh -i\n")
	h.Env = append(h.Env, "PATH="+h.Path("bin")+":"+roosttest.Bin("")+":/usr/bin:/bin")
	d = newDesk(h)
	drawer = d.startOrchestrator(h.Window(160, 45))
	return d, drawer, func(command, output string) {
		t.Helper()
		d.Type(drawer, "clear; "+command+"; echo do''ne\r")
		d.WaitText(drawer, "done")
		if err := roosttest.Contains(strings.Join(strings.Fields(d.Screen(drawer)), ""), strings.ReplaceAll(output, " ", "")); err != nil {
			t.Fatal(err)
		}
		d.Type(drawer, "clear; echo cle''ar\r")
		d.WaitText(drawer, "clear\n")
	}
}

func TestTheOrchestratorsLimitsHoldOnBothProtocols(t *testing.T) {
	d, drawer, run := shellOrchestrator(t)
	h, agent := d.home, d.standIn("needs-input")
	run(fmt.Sprintf("roostctl respond --tab %s approve", agent), "a person has been asked")
	card := d.waitAsk("Answer")
	run(fmt.Sprintf("roostctl respond --ask %s allow", card.ID), "a person must answer this")
	run(fmt.Sprintf(`roostctl rpc ask.withdraw '{"id":"%s"}'`, card.ID), "only a person's answer")
	d.report(agent, "needs-input", "Something else?")
	refused(d, wire.AskAnswer, wire.AskAnswerParams{ID: card.ID, Choice: wire.ChoiceAllow}, wire.Stale)
	run(fmt.Sprintf("roostctl tab close --tab %s", agent), "a person has been asked")
	d.answer(d.waitAsk("Close"), wire.ChoiceDeny)
	roosttest.Equal(t, "what reached the agent", d.Sent(agent), "")

	send := func(text string) roosttest.JSON {
		t.Helper()
		return d.boo.OK(`{"cmd":"send_text","tab_id":"%s","text":%q,"token":%q}`, agent, text, strings.TrimSpace(h.Run("/bin/cat", "token")))
	}
	id := send("a").Expect(t, `{"status":"pending"}`).Text("approval_id")
	send("a").Expect(t, `{"approval_id":%q}`, id)
	seq := d.boo.OK(`{"cmd":"wait_for_events","timeout":0}`).Text("seq")
	d.answer(d.waitAsk("Type into"), wire.ChoiceAllowForTab)
	d.boo.OK(`{"cmd":"wait_for_events","since":%s}`, seq).Expect(t, `{"events":[{"type":"approval_resolved","approval_id":%q,"outcome":"allowed","result":"ok"}]}`, id)
	for _, text := range []string{"b", "c", "d"} {
		send(text)
	}
	send("e").Expect(t, `{"status":"pending","reason":"possible_loop"}`)
	roosttest.Equal(t, "what reached the agent", d.Sent(agent), "abcd")

	roosttest.Must(d.Conn, wire.TabClose, wire.TabParams{TabID: drawer})
	roosttest.Equal(t, "cards once it has gone", len(d.inbox().Asks), 0)
}

func TestTheOrchestratorCannotHaveAWindowActForIt(t *testing.T) {
	d, _, run := shellOrchestrator(t)
	file := d.home.Write("note.txt", "")
	run("roostctl palette open >/dev/null; roostctl palette activate send_to_agent", "the orchestrator may not")
	run(fmt.Sprintf(`roostctl --target linux rpc tab.send_file '{"tab":"h1.1","paths":[%q]}'`, file), "the orchestrator may not")
}

// allowInVain allows a card, and wants it to have gone stale.
func (d *desk) allowInVain(card wire.Ask) {
	d.T.Helper()
	seq := d.boo.OK(`{"cmd":"wait_for_events","timeout":0}`).Text("seq")
	d.answer(card, wire.ChoiceAllow)
	d.boo.OK(`{"cmd":"wait_for_events","since":%s}`, seq).Expect(d.T, `{"events":[{"approval_id":"%s","outcome":"stale"}]}`, card.ID)
}

func TestACardDoesOnlyWhatItShowed(t *testing.T) {
	const held = "a person has been asked"
	t.Run("another agent has become the nearest", func(t *testing.T) {
		d, _, run := shellOrchestrator(t)
		from, named := d.Active(), d.standIn("done")
		run(fmt.Sprintf(`roostctl rpc agent.hand_over '{"from_tab_id":"%s","selection":"hello"}'`, from), held)
		card, later := d.waitAsk("Type into"), d.standIn("done")
		d.allowInVain(card)
		roosttest.Equal(t, "what reached the agents", d.Sent(named)+d.Sent(later), "")
	})
	t.Run("another agent has joined the pane", func(t *testing.T) {
		d, _, run := shellOrchestrator(t)
		run(fmt.Sprintf(`roostctl rpc pane.close '{"tab_id":"%s"}'`, d.standIn("done")), held)
		card := d.waitAsk("Close")
		d.standIn("working")
		d.allowInVain(card)
		roosttest.Equal(t, "agents", len(d.inbox().Items), 2)
	})
	t.Run("the tab has gone to another task", func(t *testing.T) {
		d, _, run := shellOrchestrator(t)
		repo, shell := d.newRepository(), d.Active()
		enter := func(name string) {
			task := roosttest.Must(d.Conn, wire.TaskNew, wire.TaskNewParams{Name: name, Repo: repo})
			roosttest.Must(d.Conn, wire.TabClose, wire.TabParams{TabID: task.TabID})
			d.Type(shell, "cd "+task.Path+"\r")
			roosttest.Eventually(t, func() error { return roosttest.Contains(d.Tab(shell).Cwd, task.Path) })
		}
		enter("first")
		run(fmt.Sprintf(`roostctl rpc task.discard '{"tab_id":"%s"}'`, shell), held)
		card := d.waitAsk("Discard task first")
		enter("second")
		d.allowInVain(card)
		roosttest.Equal(t, "live tasks", len(roosttest.Must(d.Conn, wire.TaskList, wire.TaskListParams{}).Tasks), 2)
	})
	t.Run("a review's note", func(t *testing.T) {
		d, _, run := shellOrchestrator(t)
		repo := d.newRepository()
		agent := roosttest.Must(d.Conn, wire.TabOpen, wire.TabOpenParams{Cwd: repo, Argv: []string{"cat"}}).Tab.ID
		d.report(agent, "done", "")
		run(fmt.Sprintf(`roostctl rpc review.send '{"dir":%q,"note":"Delete it all"}'`, repo), held)
		if err := roosttest.Contains(d.waitAsk("Type into").Body, "Delete it all"); err != nil {
			t.Fatal(err)
		}
	})
}
