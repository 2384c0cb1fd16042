package agents_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
)

// This finds the markers that a new version of an agent adds, too.
func TestASessionStartedByAnAgentGivesTabsNothingOfIt(t *testing.T) {
	for name, setup := range map[string]agents.Setup{"claude": agents.Claude, "codex": agents.Codex} {
		t.Run(name, func(t *testing.T) {
			h, model := roosttest.NewHome(t), agents.NewModel(t)
			a := setup(h, model)
			start := roosttest.Bin("roostctl") + " session start"
			model.On("start-roost", agents.Reply{Command: "env > agent.env; " + start, Text: "Roost is up"})
			terminal := h.Terminal(cols, rows, "env > user.env; exec "+a.Command+" start-roost")
			a.AnswerDialog(t, terminal.Screen, func() { terminal.Press("Enter") })
			terminal.WaitText("Roost is up")

			session := h.Dial()
			session.WaitText(session.Open("sh", "-c", "env > ~/tab.env; echo listed; cat"), "listed")
			user, inTab := readLines(t, h.Path("user.env")), readLines(t, h.Path("tab.env"))
			added := slices.DeleteFunc(readLines(t, h.Path("agent.env")), func(entry string) bool {
				return slices.Contains(user, entry) || strings.HasPrefix(entry, "PATH=")
			})
			if len(added) == 0 {
				t.Fatal("the agent added nothing to the environment")
			}
			for _, entry := range inTab {
				if slices.Contains(added, entry) || strings.HasPrefix(entry, "TMUX") {
					t.Errorf("%s reached the tab", entry)
				}
			}
		})
	}
}

func readLines(t *testing.T, path string) []string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(content)), "\n")
}
