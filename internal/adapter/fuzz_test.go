package adapter_test

import (
	"testing"

	"roost/internal/adapter"
	"roost/internal/config"
)

// FuzzTranslate checks that no payload gives a report that the session would refuse.
func FuzzTranslate(f *testing.F) {
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "PermissionRequest", "Notification", "Stop", "StopFailure", "session.error", "SessionEnd"} {
		f.Add([]byte(`{"hook_event_name":"` + event + `","session_id":"s","tool_name":"Bash","tool_input":{"command":"ls"},` +
			`"message":"m","notification_type":"idle_prompt","model":"x","source":"startup","background_tasks":[{}],"error":"e"}`))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		for _, source := range config.HookAgents {
			if report, wanted := adapter.Translate(source, "", payload); wanted {
				if err := report.Validate(); err != nil {
					t.Fatalf("%s: %v", source, err)
				}
			}
		}
	})
}
