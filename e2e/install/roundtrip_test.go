package install

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"pgregory.net/rapid"

	"roost/internal/roosttest"
)

func oneOf(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }

// some picks any of the choices, in any order.
func some(t *rapid.T, choices ...string) []string {
	return rapid.Permutation(choices).Draw(t, "order")[:rapid.IntRange(0, len(choices)).Draw(t, "count")]
}

// saved is text as some editor would save it.
func saved(t *rapid.T, text string) string {
	return oneOf(t, "", "", "\ufeff") + strings.ReplaceAll(text+oneOf(t, "\n", "", "\n\n"), "\n", oneOf(t, "\n", "\r\n"))
}

func drawSettings(t *rapid.T, handler string, always ...string) string {
	join := func(brackets string, items []string) string {
		gap := oneOf(t, "", " ", "\n  ", "\n\t")
		return brackets[:1] + gap + strings.Join(items, oneOf(t, ",", " ,")+gap) + oneOf(t, "", " ", "\n") + brackets[1:]
	}
	var events []string
	for _, event := range some(t, "Stop", "stop", "SessionStart", "PreCompact") {
		events = append(events, fmt.Sprintf("%q: %s", event, join("[]", some(t, handler, handler))))
	}
	members := some(t, `"n": 1.50e+3`, `"s":"\u00e9 é \/ <&>"`, `"env": {"hooks": [ ]}`, `"hooks" : `+join("{}", events))
	if len(always) == 0 {
		return oneOf(t, saved(t, join("{}", members)), saved(t, join("{}", members)), saved(t, ""), absent)
	}
	return saved(t, join("{}", append(members, always...)))
}

func drawConfig(t *rapid.T, flags ...string) string {
	lines := some(t, "# é", "model = 'm' # mine", "notes = '''\n[features]\nhooks = 1\n'''", "list = [\n  1, # one\n]")
	tables := some(t, "[tui]\n  a = 1", "[[profiles]]")
	if trust := oneOf(t, "", "hooks = { state = {} }", "hooks.state.other.trusted_hash = '0'", "\n[hooks.state.'a:0']\ntrusted_hash = '0'"); strings.Contains(trust, "[") {
		tables = append(tables, trust)
	} else {
		lines = append(lines, trust)
	}
	features := some(t, "plugins = false", oneOf(t, flags...))
	switch oneOf(t, "header", "dotted", "inline", "none") {
	case "header":
		tables = append([]string{strings.Join(append([]string{"[ features ] # mine"}, features...), "\n")}, tables...)
	case "dotted":
		for _, feature := range features {
			lines = append(lines, "features."+feature)
		}
	case "inline":
		lines = append(lines, "features = { "+strings.Join(features, ", ")+" }")
	}
	return saved(t, strings.Join(append(lines, tables...), "\n"))
}

func TestInstallThenUninstallGivesBackTheSameBytes(t *testing.T) {
	const flat = `{"type": "command", "command": "mine"}`
	const grouped = `{"matcher": "*", "hooks": [` + flat + `]}`
	h := newHome(t, ".claude", ".codex", ".cursor")
	for name, value := range map[string]string{"rapid.seed": "5", "rapid.checks": "60", "rapid.nofailfile": "true"} {
		if given := flag.Lookup(name); given.Value.String() == given.DefValue {
			h.must(flag.Set(name, value))
		}
	}
	rapid.Check(t, func(rt *rapid.T) {
		files := map[string]string{
			claudeSettings: drawSettings(rt, grouped), codexHooks: drawSettings(rt, grouped), cursorHooks: drawSettings(rt, flat, `"version": 1`),
			codexConfig: drawConfig(rt, "hooks = true", "hooks=false", "other = true"),
		}
		if strings.Contains(files[codexHooks], "mine") { // the user's own hooks need the flag, so it would stay
			files[codexConfig] = saved(rt, "features.hooks = true")
		}
		for name, text := range files {
			if h.Write(name, text); text == absent {
				h.must(os.Remove(h.Path(name)))
			}
		}
		if outcome := h.agent("install", "--all"); len(outcome.Wired) != 3 {
			rt.Fatalf("%+v of %q", outcome, files)
		}
		h.checkWellFormed()
		if outcome := h.agent("ensure"); len(outcome.Current) != 3 {
			rt.Fatalf("a second install: %+v of %q", outcome, files)
		}
		h.agent("uninstall", "--all")
		for name, text := range files {
			if h.read(name) != text {
				rt.Fatalf("%s:\nhave %q\nwant %q", name, h.read(name), text)
			}
		}
	})
}

func (h home) checkWellFormed() {
	text := func(name string) []byte { return []byte(strings.TrimPrefix(h.read(name), "\ufeff")) }
	var settings groupedHooks
	h.must(json.Unmarshal(text(claudeSettings), &settings))
	stop := settings.Hooks["Stop"]
	h.must(roosttest.Contains(stop[len(stop)-1].Hooks[0].Command, "agent-hook claude"))
	var config struct{ Features struct{ Hooks bool } }
	h.must(toml.Unmarshal(text(codexConfig), &config))
	roosttest.Equal(h.T, "features.hooks", config.Features.Hooks, true)
}
