package hooks

import (
	"crypto/sha256"
	"fmt"
	"testing"
)

func TestTrustHashMatchesKnownDigests(t *testing.T) {
	for _, v := range []struct{ event, command, digest string }{
		{"SessionStart", `"$ROOST_AGENT_HOOK" agent-hook codex`, "84f823f8d339891e1315e0db99bc02aae112d06cdd6587dbb38f9ed7c6f91a96"},
		{"SessionStart", "a && b 2>/dev/null", "8832e5d1d3f4ab7b844b5233931b51dde6adf5aef69d2c2206b66f1cc059c9a9"},
		{"SessionEnd", "a && b 2>/dev/null", "d10b02bd2a55df0e439585879a59528e226aedd62d1eaf51a92e70edb1117f66"},
	} {
		if have := trustHash(v.event, nil, handler{Command: v.command, Timeout: new(int64(10))}); have != "sha256:"+v.digest {
			t.Errorf("%s of %q: have %s, want %s", v.event, v.command, have, v.digest)
		}
	}
}

func TestTrustHashCoversWhatEachEventUses(t *testing.T) {
	h := handler{Command: "c", Async: new(true), StatusMessage: new("é\u2028"), ContextLimit: new(int64(9))}
	const middle = `"async":true,"command":"c","statusMessage":"é` + "\u2028" + `",`
	for event, normal := range map[string]string{
		"PreToolUse": `{"event_name":"pre_tool_use","hooks":[{"additionalContextLimit":9,` + middle + `"timeout":600,"type":"command"}],"matcher":"<m>"}`,
		"Interrupt":  `{"event_name":"interrupt","hooks":[{` + middle + `"timeout":1,"type":"command"}]}`,
	} {
		if trustHash(event, new("<m>"), h) != fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(normal))) {
			t.Errorf("the hash for %s is not that of %s", event, normal)
		}
	}
}
