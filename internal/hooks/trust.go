package hooks

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"roost/internal/dotfile"
)

// Codex gives the hooks of these events less time, and warns of a longer timeout.
const briefSeconds = 3

func isBrief(event string) bool { return event == "SessionEnd" || event == "Interrupt" }

// trustHash is Codex's fingerprint of a handler: the hash of its normal form, as
// JSON with sorted keys. It is written by hand because Go's encoder always escapes U+2028.
func trustHash(event string, matcher *string, h handler) string {
	timeout, longest := int64(600), int64(1<<63-1)
	if isBrief(event) {
		timeout, longest = 1, briefSeconds
	}
	if h.Timeout != nil {
		timeout = max(1, min(*h.Timeout, longest))
	}
	var limit, status, match string
	takesContext := []string{"PreToolUse", "PostToolUse", "SessionStart", "UserPromptSubmit", "SubagentStart"}
	if h.ContextLimit != nil && *h.ContextLimit != 2500 && slices.Contains(takesContext, event) {
		limit = fmt.Sprintf(`"additionalContextLimit":%d,`, *h.ContextLimit)
	}
	if h.StatusMessage != nil {
		status = `"statusMessage":` + dotfile.Quote(*h.StatusMessage) + ","
	}
	if matcher != nil && !slices.Contains([]string{"Stop", "UserPromptSubmit", "Interrupt"}, event) {
		match = `,"matcher":` + dotfile.Quote(*matcher)
	}
	normal := fmt.Appendf(nil, `{"event_name":%s,"hooks":[{%s"async":%t,"command":%s,%s"timeout":%d,"type":"command"}]%s}`,
		dotfile.Quote(snakeCase(event)), limit, h.Async != nil && *h.Async, dotfile.Quote(h.Command), status, timeout, match)
	return fmt.Sprintf("sha256:%x", sha256.Sum256(normal))
}

func snakeCase(name string) string {
	var snake strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}
