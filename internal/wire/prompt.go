package wire

import "roost/internal/agent"

// The ops that type into a tab with more care than tab.write.
var (
	TabPrompt   = Op[TabPromptParams, TabPromptResult]{"tab.prompt"}
	TabSendFile = Op[TabSendFileParams, TabSendFileResult]{"tab.send_file"}
)

const (
	// Blocked refuses a prompt that a dialog or a person's draft is in the way of.
	Blocked Code = "blocked"
	// NotReady says that an agent could not take a prompt in time. Nothing was written.
	NotReady Code = "not-ready"
)

type TabPromptParams struct {
	TabID ID     `json:"tab_id"`
	Text  string `json:"text"`
	// WaitMS is how long to wait for the agent to be able to take input.
	WaitMS *uint32 `json:"wait_ms,omitempty"`
	// AgentOnly refuses the prompt, with [NotFound], unless an agent would get it.
	AgentOnly bool `json:"agent_only,omitempty"`
}

type TabPromptResult struct {
	// Revision is the last commit that the prompt cannot have caused, and State the tab's as of then.
	Revision uint64      `json:"revision"`
	State    agent.State `json:"state"`
	// Agent is the agent whose input box was checked, if any.
	Agent string `json:"agent,omitempty"`
}

type TabSendFileParams struct {
	Tab   ID       `json:"tab"`
	Paths []string `json:"paths"`
}

type TabSendFileResult struct {
	Pasted string `json:"pasted"`
	// Uploads is empty for a local tab.
	Uploads []Upload      `json:"uploads"`
	Skipped []SkippedFile `json:"skipped"`
}

// Upload is a file that was copied to the machine of a tab.
type Upload struct {
	Source string `json:"source"`
	Name   string `json:"name"`
	Path   string `json:"path"`
	Bytes  int64  `json:"bytes"`
}

type SkippedFile struct {
	Path   string     `json:"path"`
	Reason SkipReason `json:"reason"`
}

// SkipReason says why a file was not sent.
type SkipReason string

const (
	SkipDirectory  SkipReason = "directory"
	SkipMissing    SkipReason = "missing"
	SkipUnreadable SkipReason = "unreadable"
	SkipNotRegular SkipReason = "not-regular"
	// SkipOverCap is for a file too large to upload to a host.
	SkipOverCap SkipReason = "over-cap"
	// SkipUnprintable is for a path with control characters, which no paste can carry.
	SkipUnprintable SkipReason = "unprintable"
)
