package hooks

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"roost/internal/config"
	"roost/internal/dotfile"
)

func FuzzJSONSettings(f *testing.F) {
	f.Add("{\n\t\"model\": \"é\",\r\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"x\"}]}], \"PreToolUse\": [ ]}\n}\n")
	f.Add(`{"version":1,"hooks":{"stop":[{"command":"x"}]}}`)
	f.Add("\ufeff ")
	f.Add("\f")
	f.Fuzz(func(t *testing.T, text string) {
		installAndUninstall(t, "claude", "settings.json", text)
		if strings.HasPrefix(text, `{"version":`) { // one that Roost has to add may stay
			installAndUninstall(t, "cursor", "hooks.json", text)
		}
	})
}

func FuzzTOMLSettings(f *testing.F) {
	f.Add("model = 'é' # mine\r\n\r\n[features]\r\n\thooks = false\r\n[[a.b]]\r\nc = [1, {d = \"\"\"\n\"\"\"}]")
	f.Add("features = {a = true}\nhooks.state.\"x\".trusted_hash = 'y'\n")
	f.Add("features.a = true\n[hooks]\nstate = {}\n")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := dotfile.ParseTOML(&dotfile.File{Text: []byte(text)}, &struct{}{})
		isHook := func(key string) bool { return key != "state" }
		if err != nil || !slices.ContainsFunc(doc.Keys(dotfile.Path{hooksKey}), isHook) { // other hooks keep the flag on
			installAndUninstall(t, "codex", "config.toml", text)
		}
	})
}

// installAndUninstall must leave an agent's file as it was, and refuse it or wire it for good.
func installAndUninstall(t *testing.T, name, file, text string) {
	if strings.Contains(text, "ROOST_AGENT_HOOK") {
		return // it would be ours to remove
	}
	home := t.TempDir()
	for _, variable := range []string{"XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "CURSOR_CONFIG_DIR", "ROOST_TEST_MODE"} {
		t.Setenv(variable, "")
	}
	path := filepath.Join(home, "."+name, file)
	if os.Mkdir(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
		t.Fatal("cannot write", path)
	}
	in, names := New(config.Paths{Home: home, Config: filepath.Join(home, "config.conf")}, ByCLI), []string{name}
	first, err := in.Install(names)
	if err != nil || len(first.Wired)+len(first.Skipped) != 1 {
		t.Fatalf("installing: %+v, %v", first, err)
	}
	if again, err := in.Install(names); err != nil || len(again.Current) != len(first.Wired) {
		t.Fatalf("installing again: %+v, %v", again, err)
	}
	if last, err := in.Uninstall(names); err != nil || len(last.Removed) != len(first.Wired) {
		t.Fatalf("uninstalling: %+v, %v", last, err)
	}
	if left, err := os.ReadFile(path); err != nil || string(left) != text {
		t.Fatalf("%s's %q became %q (%v)", name, text, left, err)
	}
}
