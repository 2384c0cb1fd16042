package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

const ownHook = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}]}}`

func TestALinkToALinkKeepsBothLinksTheModeAndTheUsersHooks(t *testing.T) {
	h := newHome(t, ".claude")
	real := h.Write("dotfiles/claude.json", ownHook)
	h.must(os.Chmod(real, 0o664))
	links := map[string]string{claudeSettings: "../current.json", "current.json": real}
	for link, target := range links {
		h.must(os.Symlink(target, h.Path(link)))
	}
	checkLinksAndMode := func() {
		t.Helper()
		for link, want := range links {
			target, _ := os.Readlink(h.Path(link))
			roosttest.Equal(t, link, target, want)
		}
		info, err := os.Stat(real)
		h.must(err)
		roosttest.Equal(t, "the mode", info.Mode(), 0o664)
	}

	h.agent("install", "claude")
	checkLinksAndMode()
	events := h.hooks("dotfiles/claude.json").Hooks
	roosttest.Equal(t, "events", len(events), 11)
	roosttest.Equal(t, "groups of Stop", len(events["Stop"]), 2)
	roosttest.Equal(t, "the user's hook", events["Stop"][0].Hooks[0].Command, "say done")

	h.agent("uninstall", "claude")
	checkLinksAndMode()
	roosttest.Equal(t, "the file", h.read(claudeSettings), ownHook)
}

func TestAFileThatCannotBeEditedIsLeftAloneAndNamed(t *testing.T) {
	h := newHome(t, ".cursor")
	for _, bad := range []struct{ file, text, reason string }{
		{claudeSettings, "{\n  \"a\": 1,\n}\n", "line 3"},
		{claudeSettings, "// mine\n{}", "line 1"},
		{claudeSettings, "{\"a\": \"\xff\"}", "not UTF-8"},
		{claudeSettings, `[]`, "not a JSON object"},
		{claudeSettings, `{"hooks": []}`, "hooks is not an object"},
		{claudeSettings, `{"hooks": {"Stop": {}}}`, "hooks.Stop is not an array"},
		{claudeSettings, `{"hooks": {}, "hooks": {}}`, "hooks is there twice"},
		{codexConfig, "a = 1\n[features\n", "line 2"},
		{codexConfig, "features = 3\n", "line 1"},
		{codexConfig, "[[hooks.state]]\n", ""},
		{grokHooks, ownHook, "did not write"},
		{openCodePlugin, "// mine\n", "did not write"},
	} {
		path := h.Write(bad.file, bad.text)
		outcome := h.agent("install", "--all")
		reasons := ""
		for _, skip := range outcome.Skipped {
			reasons += skip.Reason + "\n"
		}
		h.must(roosttest.Contains(reasons, path+": "))
		h.must(roosttest.Contains(reasons, bad.reason))
		h.has(cursorHooks, "agent-hook cursor")
		if bad.file == codexConfig {
			roosttest.Equal(t, "hooks.json", h.read(codexHooks), absent)
		}
		h.agent("uninstall", "--all")
		roosttest.Equal(t, bad.file, h.read(bad.file), bad.text)
		h.must(os.Remove(path))
	}
}

func TestHooksJSONIsRestoredWhenConfigTOMLCannotBeWritten(t *testing.T) {
	h := newHome(t)
	h.Write(codexHooks, ownHook)
	h.must(os.Chmod(h.Write(codexConfig, "model = 'm'\n"), 0o400))
	out, err := h.Command("roostctl", "agent", "install", "codex").CombinedOutput()
	if err == nil {
		t.Fatalf("it succeeded:\n%s", out)
	}
	roosttest.Equal(t, "the output", string(out), "codex: error: "+h.Path(codexConfig)+" is read-only\n")
	roosttest.Equal(t, "hooks.json", h.read(codexHooks), ownHook)
}

func TestAnEditedHookIsReportedAndNeitherDoubledNorRemoved(t *testing.T) {
	h := newHome(t, ".claude")
	h.agent("install", "claude")
	edited := strings.Replace(h.read(claudeSettings), "sh -c", "nice sh -c", 1)
	h.Write(claudeSettings, edited)
	outcome := h.agent("ensure")
	roosttest.Equal(t, "the file", h.read(claudeSettings), edited)
	h.must(roosttest.Contains(outcome.Warnings[0].Warning, "modified Roost hook for SessionStart"))

	h.agent("uninstall", "claude")
	roosttest.Equal(t, "events left", len(h.hooks(claudeSettings).Hooks), 1)
	h.has(claudeSettings, "nice sh -c")
}

func TestUninstallKeepsWhatTheUserAddedSince(t *testing.T) {
	h := newHome(t, ".claude", ".codex")
	h.agent("install", "--all")
	h.Write(claudeSettings, strings.Replace(h.read(claudeSettings), `"hooks": [`, `"matcher": "x", "hooks": [`, 1))
	h.Write(codexConfig, h.read(codexConfig)+"\n[[hooks.Stop]]\n")
	h.agent("uninstall", "--all")
	roosttest.Equal(t, "the settings", strings.Join(strings.Fields(h.read(claudeSettings)), ""), `{"hooks":{"SessionStart":[{"matcher":"x","hooks":[]}]}}`)
	roosttest.Equal(t, "config.toml", h.read(codexConfig), "[features]\nhooks = true\n\n[[hooks.Stop]]\n")
}

func TestWithoutTheRecordMergedFilesAndTheFlagStay(t *testing.T) {
	h := newHome(t, ".claude", ".codex", ".grok")
	h.agent("install", "--all")
	h.must(os.Remove(h.Path(record)))
	roosttest.Equal(t, "removed", h.agent("uninstall", "--all").Removed, []string{"claude", "codex", "grok"})
	roosttest.Equal(t, "the files", []string{h.read(claudeSettings), h.read(codexConfig), h.read(grokHooks)},
		[]string{"{}\n", "[features]\nhooks = true\n", absent})
}

func TestTrustFollowsAHandlerThatHasMoved(t *testing.T) {
	h := newHome(t, ".codex")
	h.agent("install", "codex")
	h.Write(codexHooks, strings.Replace(h.read(codexHooks), `"Stop": [`, `"Stop": [{"hooks": []},`, 1))
	roosttest.Equal(t, "refreshed", h.agent("ensure", "--startup").Refreshed, []string{"codex"})
	h.has(codexConfig, `hooks.json:stop:1:0"]`)
	roosttest.Equal(t, "hashes", strings.Count(h.read(codexConfig), "trusted_hash"), 8)
}

func TestInstallsAtOnceAllTakeEffect(t *testing.T) {
	h := newHome(t, ".claude", ".codex", ".grok", ".cursor")
	var running []*exec.Cmd
	for _, name := range []string{"claude", "codex", "grok", "cursor", "claude"} {
		cmd := h.Command("roostctl", "agent", "install", name)
		h.must(cmd.Start())
		running = append(running, cmd)
	}
	for _, cmd := range running {
		h.must(cmd.Wait())
	}
	outcome := h.agent("ensure")
	roosttest.Equal(t, "current", outcome.Current, []string{"claude", "codex", "grok", "cursor"})
	roosttest.Equal(t, "skipped", outcome.Skipped, []wire.HookSkip{})
	roosttest.Equal(t, "groups of Stop", len(h.hooks(claudeSettings).Hooks["Stop"]), 1)
	info, err := os.Stat(h.Path(claudeSettings))
	h.must(err)
	roosttest.Equal(t, "a new file's mode", info.Mode(), 0o600)
}

func TestTheCommandAlwaysPrintsAWholeObjectAndSucceeds(t *testing.T) {
	h := newHome(t, ".grok")
	h.agent("install", "grok")
	command := h.hooks(grokHooks).Hooks["Stop"][0].Hooks[0].Command
	for hook, want := range map[string]string{
		"":                "{}",
		h.Path("missing"): "{}",
		h.Write("a b/silent", "#!/bin/sh\ncat >/dev/null\n"):                           "{}",
		h.Write("half", "#!/bin/sh\necho '{\"a' ; echo no >&2; exit 2\n"):              "{}",
		h.Write("answers", "#!/bin/sh\necho \"{\\\"$1 $2\\\":$(wc -l)}\"|tr -d ' '\n"): `{"agent-hookgrok":100000}`,
	} {
		cmd := h.Command("/bin/sh", "-c", command)
		cmd.Env, cmd.Stdin = append(cmd.Env, "ROOST_AGENT_HOOK="+hook), strings.NewReader(strings.Repeat("{}\n", 100_000))
		out, err := cmd.CombinedOutput()
		h.must(err)
		roosttest.Equal(t, "with "+filepath.Base(hook), string(out), want+"\n")
	}
}
