package wire

// The ops that read what an agent has done and spent.
var (
	// TimelineOpen goes to the timeline of a conversation, in a tab that it opens if there is none.
	TimelineOpen = Op[Conversation, TabParams]{"timeline.open"}
)

// Conversation names one by its id or, failing that, by its agent's tab.
type Conversation struct {
	TabID     ID     `json:"tab_id,omitempty"`
	SessionID string `json:"session_id,omitempty"`
}
