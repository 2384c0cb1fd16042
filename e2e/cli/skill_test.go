package cli

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/wire"
)

const skillFile = "skills/roost/SKILL.md"

func TestSkillIsTheCheckedInFile(t *testing.T) {
	t.Parallel()
	h, want := roosttest.NewHome(t), checkedIn(t, skillFile)
	roosttest.Equal(t, "the plain output", h.Run("roostctl", "skill"), want)
	var document map[string]string
	if err := json.Unmarshal([]byte(h.Run("roostctl", "skill", "--json")), &document); err != nil {
		t.Fatal(err)
	}
	roosttest.Equal(t, "the JSON", document, map[string]string{"topic": "roost", "format": "markdown", "content": want})
}

func TestSkillsCommandsRun(t *testing.T) {
	t.Parallel()
	h, model := roosttest.NewHome(t), agents.NewModel(t)
	roosttest.Need(t, "jq")
	roosttest.Need(t, "make")
	agents.Claude(h, model)
	model.On("Review the last commit", agents.Reply{Text: "Nothing to mend"})
	h.Write("Makefile", "all:\n\t@echo built it\n")
	h.Run("/bin/sh", "-c", "git init -q && git add Makefile && git -c user.name=t -c user.email=t@example.com commit -qm first")
	c := h.Start()
	own, script := c.Active(), ""
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(checkedIn(t, skillFile), -1) {
		script += block[1]
	}
	h.Env = append(h.Env, "ROOST_SOCKET="+h.Socket(), "ROOST_TAB_ID="+own.String())
	out := h.Run("/bin/bash", "-euxo", "pipefail", "-c", script)
	for _, want := range []string{"built it", "exit=0", `"state": "idle"`, "Review the last commit.", "tab.prompt"} {
		if err := roosttest.Contains(out, want); err != nil {
			t.Error(err)
		}
	}
	c.WaitTab(own, "it titled, notified and still selected", func(tab *wire.Tab) bool {
		return tab.Title == "review done" && tab.HasNotification && tab.IsActive
	})
}

func TestSkillInstallsAsAClaudeCodePlugin(t *testing.T) {
	t.Parallel()
	h := roosttest.NewHome(t)
	agents.Claude(h, agents.NewModel(t))
	claude := roosttest.Need(t, "claude")
	h.Run(claude, "plugin", "marketplace", "add", roosttest.Root())
	h.Run(claude, "plugin", "install", "roost@roost")

	var session struct {
		Skills  []string
		Plugins []struct{ Path string }
	}
	events := h.Run(claude, "-p", "--output-format", "stream-json", "--verbose", "hello")
	if err := json.NewDecoder(strings.NewReader(events)).Decode(&session); err != nil || len(session.Plugins) == 0 {
		t.Fatalf("no plugin in %s: %v", events, err)
	}
	if err := roosttest.Contains(strings.Join(session.Skills, " "), "roost:roost"); err != nil {
		t.Error(err)
	}
	installed, err := os.ReadFile(session.Plugins[0].Path + "/roost/SKILL.md")
	if err != nil || string(installed) != checkedIn(t, skillFile) {
		t.Errorf("the installed skill differs from the checked-in one: %v", err)
	}
}
