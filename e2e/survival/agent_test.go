//go:build linux

package survival_test

import (
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/wire"
)

func TestClaudeCodeFinishesItsTurn(t *testing.T) {
	eachDisruption(t, func(h *roosttest.Home, disrupt func(rig)) {
		model := agents.NewModel(h.T)
		claude := agents.Claude(h, model)
		script := model.On("the-errand", agents.Reply{Command: "echo once >>" + h.Path("proof"), Text: "Errand done"})
		r := start(h)
		tab := r.Active()
		reach := func(lifecycle agent.Lifecycle) {
			r.WaitTab(tab, string(lifecycle), func(tab *wire.Tab) bool { return tab.Lifecycle == lifecycle })
		}
		r.Type(tab, claude.Command+"\r")
		claude.WaitReady(r.Conn, tab)
		script.Hold()
		r.Type(tab, "\x1b[200~the-errand \x1b[201~")
		r.WaitText(tab, "the-errand")
		r.Type(tab, "\r")
		script.WaitHeld(h.T)
		reach(agent.Working)

		disrupt(r)
		roosttest.Equal(h.T, "the state in mid-turn", r.Tab(tab).Lifecycle, agent.Working)
		script.Release()
		reach(agent.Waiting)
		disrupt(r)
		roosttest.Equal(h.T, "the state at the dialog", r.Tab(tab).Lifecycle, agent.Waiting)
		claude.AnswerDialog(h.T, func() string { return r.Screen(tab) }, func() { r.Type(tab, "\r") })
		reach(agent.Finished)
		r.WaitText(tab, "Errand done")
		roosttest.Equal(h.T, "what the command wrote", read(h.Path("proof")), "once\n")
	})
}
