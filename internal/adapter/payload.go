package adapter

import "encoding/json"

// payload has the fields that any of the agents sends and that matter here.
type payload struct {
	Event          string `json:"hook_event_name"`
	SessionID      string `json:"session_id"`
	AgentID        loose  `json:"agent_id"`
	Source         string `json:"source"`
	Model          string `json:"model"`
	SessionTitle   string `json:"session_title"`
	PermissionMode string `json:"permission_mode"`
	ToolName       string `json:"tool_name"`
	Title          string `json:"title"`
	Message        string `json:"message"`
	Notice         string `json:"notification_type"`
	Error          loose  `json:"error"`
	ErrorDetails   string `json:"error_details"`
	Tasks          list   `json:"background_tasks"`
	Crons          list   `json:"session_crons"`

	// CamelSessionID also takes opencode's sessionID, as case is ignored.
	CamelSessionID    string `json:"sessionId"`
	CamelEvent        loose  `json:"hookEventName"`
	CamelNotice       string `json:"notificationType"`
	CamelErrorDetails string `json:"errorDetails"`
	CamelTasks        list   `json:"backgroundTasks"`
	CamelCrons        list   `json:"sessionCrons"`
	Continued         bool   `json:"stopHookActive"`
	Reason            string `json:"reason"`
	Remote            string `json:"gxRemote"`

	ConversationID loose `json:"conversation_id"`
	CursorVersion  loose `json:"cursor_version"`
	Status         loose `json:"status"`

	ParentID   string `json:"parentID"`
	Permission string `json:"permission"`
	Reply      string `json:"reply"`
	Info       loose  `json:"info"`
	Questions  loose  `json:"questions"`
}

// loose is a field whose presence matters, or whose type depends on the agent.
type loose []byte

func (f *loose) UnmarshalJSON(data []byte) error {
	*f = data // the payload outlives its fields
	return nil
}

func (f loose) text() string { return decoded[string](f) }

// decoded returns as much of a field as fits T.
func decoded[T any](f loose) (value T) {
	_ = json.Unmarshal(f, &value)
	return value
}

// list is an array that is only counted. It is nil if absent.
type list []loose

// borrowed reports whether Grok or Cursor sent this, running Claude's hooks as their own.
func (p *payload) borrowed() bool {
	return p.CamelEvent != nil || p.ConversationID != nil || p.CursorVersion != nil
}
