package window_test

import (
	"os"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/wire"
)

// inboxOn starts an agent, and opens the inbox from another tab.
func inboxOn(h *roosttest.Home, a agents.Agent) *desk {
	d := openDesk(h, roosttest.HostOptions{})
	d.Type(a.Command + "\r")
	a.WaitReady(d.session, d.tab)
	d.opens(leader + "t")
	d.Type(leader + "i")
	d.WaitText("r Reply")
	return d
}

func TestARealAgentIsApprovedAndDeniedFromTheInbox(t *testing.T) {
	t.Parallel()
	for name, setup := range map[string]agents.Setup{"claude": agents.Claude, "codex": agents.Codex} {
		t.Run(name, func(t *testing.T) {
			h, model := bashHome(t, "agent-hooks = off"), agents.NewModel(t)
			a := setup(h, model)
			model.On("first-errand", agents.Reply{Command: "touch allowed.txt", Text: "It is made"})
			model.On("second-errand", agents.Reply{Command: "touch refused.txt", Text: "It is made"})
			d := inboxOn(h, a)

			d.Type("rfirst-errand\r")
			d.WaitText("touch allowed.txt")
			d.WaitText("1  Yes")
			d.WaitText("y Approve")
			d.Type("y")
			d.WaitText("finished · you approved")
			if _, err := os.Stat(h.Path("allowed.txt")); err != nil {
				t.Error(err)
			}

			d.Type("rsecond-errand\r")
			d.WaitText("touch refused.txt")
			d.WaitText("1  Yes")
			d.WaitText("n Deny")
			d.Type("n")
			d.WaitText("· you denied")
			d.session.WaitTab(d.tab, "an idle agent", func(tab *wire.Tab) bool { return tab.State == agent.StateIdle })
			if _, err := os.Stat(h.Path("refused.txt")); err == nil {
				t.Error("the command that was denied has run")
			}
		})
	}
}

func TestAQuestionTakesAnOptionAndNoApproval(t *testing.T) {
	h, model := bashHome(t, "agent-hooks = off"), agents.NewModel(t)
	model.On("ask-me", agents.Reply{Tool: "AskUserQuestion", Text: "Thank you", Input: `{"questions": [{
		"question": "Which database?", "header": "Database", "multiSelect": false,
		"options": [{"label": "SQLite", "description": "A file"}, {"label": "PostgreSQL", "description": "A server"}]}]}`})
	d := inboxOn(h, agents.Claude(h, model))
	d.Type("rask-me\r")
	d.WaitText("2  PostgreSQL")
	d.WaitText("n Deny")
	d.Type("y")
	d.WaitText("Press the number of an option")
	d.Type("2")
	d.session.WaitText(d.tab, "→ PostgreSQL")
}

func TestACommandThatTheAgentCutsShortIsNotApprovedFromTheInbox(t *testing.T) {
	h, model := bashHome(t, "agent-hooks = off"), agents.NewModel(t)
	model.On("long-errand", agents.Reply{Command: numbered("touch file-%d\n", 80), Text: "They are made"})
	a := agents.Codex(h, model)
	d := inboxOn(h, a)
	d.Type("rlong-errand\r")
	d.WaitText("only a part")
	d.WaitText("n Deny")
	d.Type("y")
	d.waitSelected(d.tab)
	d.WaitText("Read it here")
	d.WaitText(a.Dialog)
}
