package adapter_test

import (
	"fmt"
	"strings"
	"testing"

	"roost/internal/adapter"
	"roost/internal/roosttest"
)

func TestTranslate(t *testing.T) {
	const grok, cursor = `"sessionId":"s","hookEventName":`, `"session_id":"s","cursor_version":"1","hook_event_name":`
	const plain = `"session_id":"s","hook_event_name":`
	for _, c := range []struct{ source, fields, want string }{
		{"claude", plain + `"Stop","background_tasks":[{},{}]`, "preserve working [] set background_tasks:2 Claude Code Waiting on 2 background tasks map[background_tasks:2 session_crons:0]"},
		{"claude", plain + `"stop_failure","error":"rate_limit"`, "preserve failed [] set rate_limit Claude Code Stopped: rate_limit map[]"},
		{"claude", plain + `"PermissionRequest","agent_id":"","tool_name":7`, "preserve [] set Claude Code Needs permission to use a tool map[]"},
		{"claude", plain + `"Notification","notification_type":"elicitation_dialog","title":"T"`, "preserve waiting [] set elicitation_dialog T Claude needs input map[]"},
		{"claude", plain + `"PreToolUse","agent_id":null`, "preserve working [] pre_tool_use map[]"},
		{"claude", plain + `"PreToolUse","agent_id":"a"`, ""},
		{"claude", `"hook_event_name":"SessionStart"`, ""},
		{"claude", grok + `"Stop"`, ""},
		{"codex", cursor + `"stop"`, ""},
		{"stranger", plain + `"Stop"`, ""},

		{"grok", plain + `"Stop"`, ""},
		{"grok", grok + `"session_start","model":"m","gxRemote":"http://127.0.0.1:9"`, "claim inactive [] session_start map[gx.remote:http://127.0.0.1:9 model:m]"},
		{"grok", grok + `"session_start","gxRemote":"http://localhost:9/x"`, "claim inactive [] session_start map[]"},
		{"grok", grok + `"stop","reason":"shutdown"`, "preserve [] stop:shutdown map[]"},
		{"grok", grok + `"stop","stopHookActive":true`, "preserve working [] clear stop:continued map[]"},
		{"grok", grok + `"stop","reason":"end_turn","sessionCrons":[]`, "preserve finished [] set stop Grok Turn complete map[session_crons:0]"},
		{"grok", grok + `"stop_cancelled"`, "preserve finished [] clear stop_cancelled map[]"},
		{"grok", grok + `"stop_failure","errorDetails":"No"`, "preserve failed [] set unknown Grok No map[]"},
		{"grok", grok + `"notification","notificationType":"idle_prompt"`, "preserve finished [working] set idle_prompt Grok Grok needs input map[]"},
		{"grok", grok + `"notification","notificationType":"agent_error"`, "preserve [] agent_error map[]"},

		{"cursor", plain + `"stop"`, ""},
		{"cursor", cursor + `"sessionStart","source":"x"`, "claim inactive [] session_start map[cursor_version:1]"},
		{"cursor", cursor + `"beforeSubmitPrompt"`, "preserve working [] clear before_submit_prompt map[]"},
		{"cursor", cursor + `"stop","status":"completed"`, "preserve finished [working waiting] set completed Cursor Turn complete map[]"},
		{"cursor", cursor + `"stop","status":"aborted"`, "preserve finished [] clear aborted map[]"},
		{"cursor", cursor + `"sessionEnd"`, "release inactive [] clear map[]"},

		{"opencode", plain + `"question.asked","questions":[{"question":"Which?"}]`, "preserve waiting [] set question_asked OpenCode Which? map[]"},
		{"opencode", plain + `"permission.asked","sessionID":"child"`, "preserve waiting [] set permission_asked OpenCode Needs permission to continue map[]"},
		{"opencode", plain + `"Stop"`, ""},
	} {
		have := ""
		if r, wanted := adapter.Translate(c.source, "", []byte("{"+c.fields+"}")); wanted {
			roosttest.Equal(t, "source and session", r.Source+" "+r.SessionID, c.source+" s")
			have = fmt.Sprintln(r.Action, r.Lifecycle, r.LifecycleIf, r.Attention, r.Detail, r.Title, r.Body, r.Metadata)
		}
		roosttest.Equal(t, c.source+" "+c.fields, strings.Join(strings.Fields(have), " "), c.want)
	}
}

func TestOnlyAnObjectIsAPayload(t *testing.T) {
	for _, payload := range []string{"null", "[]", "7", `"Stop"`, `{"session_id":`, "\xff"} {
		_, wanted := adapter.Translate("claude", "Stop", []byte(payload))
		roosttest.Equal(t, "a report for "+payload, wanted, false)
	}
}
