// Package agents_test runs the real Claude Code and Codex in real tabs, with no
// hooks, against a scripted model.
package agents_test

import (
	"os"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
)

func TestMain(m *testing.M) { roosttest.Main(m) }

// errand is an agent, and a job for it that needs permission.
type errand struct {
	agents.Agent
	*agents.Script
	prompt, answer string
	// file is what the job creates.
	file string
}

// newErrands makes a home with both agents set up, and an errand for each.
func newErrands(t *testing.T) (*roosttest.Home, []errand) {
	h, model := roosttest.NewHome(t), agents.NewModel(t)
	var errands []errand
	for _, setup := range []agents.Setup{agents.Claude, agents.Codex} {
		a := setup(h, model)
		e := errand{Agent: a, prompt: "errand-for-" + a.Source, answer: "Done by " + a.Source, file: h.Path(a.Source + ".txt")}
		e.Script = model.On(e.prompt, agents.Reply{Command: "touch " + e.file, Text: e.answer})
		errands = append(errands, e)
	}
	return h, errands
}

func (e errand) checkRan(t *testing.T, want bool) {
	t.Helper()
	if _, err := os.Stat(e.file); (err == nil) != want {
		t.Fatalf("the command of %s has run: %t, want %t", e.Source, err == nil, want)
	}
}

// pasted is text as a terminal pastes it. Typed at a program's speed, it would
// make the agents take the Enter after it for a line break.
func pasted(text string) string { return "\x1b[200~" + text + " \x1b[201~" }
