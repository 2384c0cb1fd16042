package agent

// The sources that have an adapter for their hooks.
const (
	SourceClaude   = "claude"
	SourceCodex    = "codex"
	SourceGrok     = "grok"
	SourceCursor   = "cursor"
	SourceOpenCode = "opencode"
)

// MetadataBackgroundTasks is the key of the number of tasks that the last turn left running.
const MetadataBackgroundTasks = "background_tasks"

// TurnComplete is the body of a finished turn's notification.
const TurnComplete = "Turn complete"

// DisplayName is what people call a source, and the title of its notifications.
func DisplayName(source string) string {
	switch source {
	case SourceClaude:
		return "Claude Code"
	case SourceCodex:
		return "Codex"
	case SourceGrok:
		return "Grok"
	case SourceCursor:
		return "Cursor"
	case SourceOpenCode:
		return "OpenCode"
	}
	return source
}

// HasAdapter reports whether a source's reports come from its hooks.
func HasAdapter(source string) bool { return DisplayName(source) != source }

// Reserved reports whether a source belongs to an adapter, or to states set by hand.
func Reserved(source string) bool { return HasAdapter(source) || byHand(source) }
