package install

import (
	"os"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
)

// Codex runs no hook that it does not trust, and holds a first prompt back behind its review dialog.
func TestTheRealCodexRunsOurHooksWithNoReview(t *testing.T) {
	for name, linked := range map[string]string{"plain": "", "linked folder": ".codex", "linked CODEX_HOME": ".codex", "linked file": codexHooks} {
		t.Run(name, func(t *testing.T) {
			h, model := newHome(t), agents.NewModel(t)
			codex := agents.Codex(h.Home, model)
			model.On("say-hello", agents.Reply{Text: "Hello from the model"})
			h.Write(codexHooks, `{"hooks": {"Stop": [{"hooks": []}]}}`)
			if name == "linked CODEX_HOME" {
				h.Env = append(h.Env, "CODEX_HOME="+h.Path(linked))
			}
			if linked != "" {
				h.must(os.Rename(h.Path(linked), h.Path("elsewhere")))
				h.must(os.Symlink(h.Path("elsewhere"), h.Path(linked)))
			}
			roosttest.Equal(t, "wired", h.agent("install", "codex").Wired, []string{"codex"})

			logger := h.Write("logger", "#!/bin/sh\ncat >>"+h.Path("events")+"\n")
			session := h.Start()
			tab := session.Open("/bin/sh", "-c", "ROOST_AGENT_HOOK="+logger+" exec "+codex.Command+" say-hello")
			session.WaitText(tab, "Hello from the model")
			for _, event := range []string{"SessionStart", "UserPromptSubmit", "Stop"} {
				h.waitFor("events", `"hook_event_name":"`+event+`"`)
			}
		})
	}
}
