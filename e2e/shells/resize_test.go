package shells

import (
	"slices"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

// endOfLine changes nothing, but wakes a shell that got its signal just before it slept.
const endOfLine = "\x05"

func (t tab) resize(cols int) {
	t.T.Helper()
	roosttest.Must(t.Conn, wire.TabResize, wire.TabResizeParams{TabID: t.id, Cols: cols, Rows: 24})
}

// Not fish: it draws a line again once it has coloured it, and a resize may cross that.
func TestAResizeNeitherDoublesThePromptNorCoversOutput(t *testing.T) {
	for _, s := range []shell{bash, zsh} {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			tab := open(s.home(t, ""))
			tab.enter("echo kept")
			tab.waitScreen("0> echo kept", "kept", "0>")
			draft := "echo " + strings.Repeat("x", 45)
			tab.Type(tab.id, draft)
			tab.WaitText(tab.id, draft)
			for _, cols := range []int{20, 100, 30, 100} {
				tab.resize(cols)
				tab.Type(tab.id, endOfLine)
				rows := []string{"0> echo kept", "kept"}
				for row := range slices.Chunk([]byte("0> "+draft), cols) {
					rows = append(rows, string(row))
				}
				tab.waitScreen(rows...)
			}
		})
	}
}

func TestAResizeKeepsAStateSetByHand(t *testing.T) {
	eachShell(t, func(t *testing.T, s shell) {
		h := s.home(t, "")
		tab := open(h)
		tab.waitShell(agent.ShellAtPrompt)
		h.Ctl("tab", "set-state", "--tab", tab.id.String(), "--state", "needs_input")
		tab.resize(40)
		tab.Type(tab.id, "zzzz")
		tab.WaitText(tab.id, "zzzz")
		roosttest.Equal(t, "the state", tab.Tab(tab.id).State, agent.StateNeedsInput)
	})
}
