package adapter

import (
	"cmp"
	"encoding/json"

	"roost/internal/agent"
)

// payload is a hook's object, with each field decoded only if it is asked for.
// The agents disagree on types, and a struct for them all is slow to prepare.
type payload map[string]json.RawMessage

// field returns as much of a field as fits T.
func field[T any](p payload, key string) (value T) {
	if raw := p[key]; raw != nil {
		_ = json.Unmarshal(raw, &value)
	}
	return value
}

func (p payload) text(key string) string { return field[string](p, key) }

// list is an array that is only counted. It is nil if absent.
type list []json.RawMessage

func (p payload) sessionID(source string) string {
	return cmp.Or(p.text("session_id"), p.text(otherSessionKey(source)))
}

func otherSessionKey(source string) string {
	switch source {
	case agent.SourceGrok:
		return "sessionId"
	case agent.SourceCodex:
		return "thread-id"
	case agent.SourceOpenCode:
		return "sessionID"
	}
	return "session_id"
}

// notifyType is the event of what Codex passes to its notify program.
func (p payload) notifyType(source string) string {
	if source != agent.SourceCodex {
		return ""
	}
	return p.text("type")
}

// borrowed reports whether Grok or Cursor sent this, running Claude's hooks as their own.
func (p payload) borrowed() bool {
	return p["hookEventName"] != nil || p["conversation_id"] != nil || p["cursor_version"] != nil
}
