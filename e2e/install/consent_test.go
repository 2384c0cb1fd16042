package install

import (
	"fmt"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

const (
	question = "Let agents tell Roost what they are doing?"
	focused  = "Space pick the agents"
)

func waitGone(t *testing.T, window *roosttest.Terminal, text string) {
	t.Helper()
	roosttest.Eventually(t, func() error {
		if screen := window.Screen(); strings.Contains(screen, text) {
			return fmt.Errorf("%q is still on\n%s", text, screen)
		}
		return nil
	})
}

func TestKeysMeantForTheShellNeverConsent(t *testing.T) {
	h := newHome(t, ".claude")
	window := h.Window(100, 30)
	window.WaitText(question)
	window.WaitText("~/" + claudeSettings)
	window.Type("echo y n $((6*7))\ry\r\r")
	window.WaitText("y n 42")
	waitGone(t, window, question)

	window.Press("C-Space", "a")
	window.WaitText(focused)
	window.Press("Enter")
	window.WaitText("[ ] Claude Code")
	window.Press("Escape")
	waitGone(t, window, question)

	window.Press("C-Space", "a")
	window.WaitText(focused)
	window.Press("C-Space", "N")
	window.WaitText("New agent task")
	roosttest.Equal(t, "the files", []string{h.read(claudeSettings), h.read(roostConfig)}, []string{absent, absent})
}

func TestAScriptCanSeeTheQuestion(t *testing.T) {
	h := newHome(t, ".claude", ".codex")
	window := h.Window(100, 30)
	notices := func() wire.NoticeDump { return roosttest.Must(h.Dial(), wire.AppNoticeDump, wire.Empty{}) }
	window.WaitText(question)
	offered := notices()
	asked := offered.Terminal
	roosttest.Equal(t, "the offer", []string{asked.Kind, asked.Subject, asked.Placement, asked.Message}, []string{"agent_hooks", "claude,codex", "corner", question})

	window.Press("C-Space", "a", "Down", "Space")
	window.WaitText("[ ] Codex")
	taken := notices()
	asked = taken.Terminal
	roosttest.Equal(t, "the dialog", []string{asked.Subject, asked.Placement, asked.Detail}, []string{"claude", "dialog", h.Path(claudeSettings)})

	window.Press("Escape")
	waitGone(t, window, question)
	if closed := notices(); closed.Terminal != nil || closed.Generation <= taken.Generation || taken.Generation <= offered.Generation {
		t.Fatalf("the dumps were %+v, %+v and %+v", offered, taken, closed)
	}
}

func TestAPersonPicksAgentsAndLaterSaysNo(t *testing.T) {
	h := newHome(t, ".claude", ".codex")
	window := h.Window(100, 30)
	window.WaitText("~/" + codexConfig)
	window.Press("C-Space", "a", "Down", "Space", "y")
	h.waitFor(record, "claude")
	h.has(claudeSettings, "agent-hook claude")
	roosttest.Equal(t, "the files", []string{h.read(codexHooks), h.read(roostConfig)}, []string{absent, "agent-hooks = claude\n"})

	h.Run("roostctl", "palette", "open")
	h.Run("roostctl", "palette", "activate", "agent_hooks")
	window.WaitText("[ ] Codex")
	window.Press("n")
	h.waitFor(record, absent)
	roosttest.Equal(t, "the files", []string{h.read(claudeSettings), h.read(roostConfig)}, []string{absent, "agent-hooks = off\n"})
}

func TestAClickConsents(t *testing.T) {
	h := newHome(t, ".cursor")
	window := h.Window(100, 30)
	window.WaitText("Add hooks")
	for row, line := range strings.Split(window.Screen(), "\n") {
		if before, _, found := strings.Cut(line, "Add hooks"); found {
			window.Type(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", len([]rune(before))+1, row+1))
		}
	}
	h.waitFor(record, "cursor")
	h.has(cursorHooks, "agent-hook cursor")
}

func TestAnAnswerFromElsewhereEndsTheOffer(t *testing.T) {
	h := newHome(t, ".claude")
	window := h.Terminal(36, 12, "exec roost")
	window.WaitText("Let agents")
	h.agent("set", "off", "--local")
	waitGone(t, window, "Let agents")
}

func TestAWindowWiresWhatIsAllowedAndRemovesNothing(t *testing.T) {
	h := newHome(t, ".claude", ".grok")
	h.agent("install", "grok")
	h.Write(roostConfig, "agent-hooks = Claude\n")
	window := h.Window(100, 30)
	h.waitFor(record, `"by": "window"`)
	h.has(claudeSettings, "agent-hook claude")
	h.has(grokHooks, "agent-hook grok")
	if strings.Contains(window.Screen(), question) {
		t.Fatal("it asks a question that has been answered")
	}
}
