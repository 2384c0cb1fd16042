package known

import "testing"

func TestTheAgentThatALineLaunches(t *testing.T) {
	catalog, _ := Load("")
	for line, want := range map[string]string{
		"sleep 3; claude --model sonnet":    "claude",
		"make && KEY=a/b ~/bin/codex":       "codex",
		"direnv exec . opencode":            "opencode",
		"bash -lc 'claude'":                 "claude",
		"/bin/sh -c (cd app && exec codex)": "codex",
		"cd claude && ./mine":               "",
		"sh -c roostctl agent-hook claude":  "",
		"bash report.sh codex":              "",
		"man claude":                        "",
		"env AGENT=/bin/claude mine":        "",
		"":                                  "",
	} {
		if have := catalog.Launches(line); have != want {
			t.Errorf("%q launches %q, want %q", line, have, want)
		}
	}
}
