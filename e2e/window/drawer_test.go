package window_test

import (
	"fmt"
	"image"
	"path/filepath"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/wire"
)

// quietClaude has the quiet shell stand in for Claude Code.
func quietClaude(h *roosttest.Home) {
	h.Write("bin/claude", quietShell)
	h.Env = append(h.Env, "PATH="+h.Path("bin")+":"+filepath.Dir(roosttest.Bin("roost"))+":/usr/bin:/bin")
}

// openDrawer starts the orchestrator, and returns its tab.
func (d *desk) openDrawer() wire.ID {
	d.t.Helper()
	d.Type(leader + "O")
	d.WaitText("Orchestrator")
	return *must(d, wire.OrchestratorGet, wire.Empty{}).TabID
}

func TestTheDrawerHasKeysScrollbackAndSelectionOfItsOwn(t *testing.T) {
	h := newHome(t)
	quietClaude(h)
	d := openDesk(h, roosttest.HostOptions{})
	other := d.addProject("other")
	drawer := d.openDrawer()
	d.session.WaitText(drawer, "ready")
	d.waitSize(drawer, 47, tabRows)
	d.waitSize(d.tab, cols-48, tabRows)

	must(d, wire.TabFocus, wire.TabParams{TabID: other}) // as the orchestrator itself may
	d.Type("a")
	d.Paste("b")
	d.waitSent(drawer, "ab")
	d.Type(leader + "hc" + leader + "ld")
	d.waitSent(other, "c")
	d.waitSent(drawer, "d")

	d.session.Feed(drawer, numbered("\r\nline-%03d", 60))
	d.WaitText("line-060")
	d.Type("\x1b[5;2~")
	d.clicks(3, d.find("line-030"))
	d.Type(leader + "c")
	d.until("the line copied", func() bool { return strings.TrimSpace(d.copied("c")) == "line-030" })
	d.click(image.Pt(5, 5))
	d.Type("e" + leader + "Of" + leader + "Og")
	d.waitSent(other, "eg")
	d.waitSent(drawer, "f")
	d.WaitText("2 other")
	d.waitSelected(other)

	d.click(d.find(" orchestrator"))
	d.Type(leader + "w")
	d.until("no orchestrator", func() bool { return !must(d, wire.OrchestratorGet, wire.Empty{}).Running })
	d.waitSize(other, tabCols, tabRows)
}

func TestTheOrchestratorsCardIsSeenBesideItAndAnswered(t *testing.T) {
	h, model := newHome(t, "agent-hooks = off"), agents.NewModel(t)
	agents.Claude(h, model)
	d := openDesk(h, roosttest.HostOptions{})
	worker := d.addAgent("worker", "done", "")
	model.On("nudge-it", agents.Reply{Tool: "mcp__boo__agent_respond", Input: fmt.Sprintf(`{"tab_id": "%s", "text": "carry on"}`, worker), Text: "I have asked"})
	drawer := d.openDrawer()
	d.WaitText("Claude Code")
	must(d, wire.TabPrompt, wire.TabPromptParams{TabID: drawer, Text: "nudge-it"})
	d.WaitText("1 request for you")
	d.WaitText("I have asked")
	d.waitSent(worker, "")

	d.click(d.find("Answer"))
	d.waitInbox("▎◆ Orchestrator", "✓ worker")
	d.WaitText("carry on")
	d.Type("y")
	d.waitSent(worker, "carry on\r")
	d.Type(escape)
	d.waitGone("request for you")
}
