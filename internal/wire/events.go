package wire

import (
	"encoding/json"

	"roost/internal/agent"
)

// Event is one fact of a commit.
type Event struct {
	Name string          `json:"event"`
	Data json.RawMessage `json:"data"`
}

// Batch holds the events of one commit. Revisions have no gaps.
type Batch struct {
	Revision uint64  `json:"revision"`
	Events   []Event `json:"events"`
}

// Topic is a kind of event whose data is a D.
type Topic[D any] struct{ Name string }

// Event returns an event of this topic.
func (t Topic[D]) Event(data D) Event {
	raw, err := json.Marshal(data)
	if err != nil {
		panic(err) // the data types below always marshal
	}
	return Event{t.Name, raw}
}

// Match returns the data of e if e is of this topic.
func (t Topic[D]) Match(e Event) (data D, ok bool) {
	ok = e.Name == t.Name && json.Unmarshal(e.Data, &data) == nil
	return data, ok
}

// The events of commits.
var (
	TabOpened          = Topic[TabResult]{"tab.opened"}
	TabClosed          = Topic[TabParams]{"tab.closed"}
	TabStateChanged    = Topic[StateChange]{"tab.state_changed"}
	TabTitleChanged    = Topic[TitleChange]{"tab.title_changed"}
	TabCwdChanged      = Topic[CwdChange]{"tab.cwd_changed"}
	TabNotification    = Topic[PendingChange]{"tab.notification"}
	NotificationFired  = Topic[Notification]{"notification.fired"}
	HookActiveChanged  = Topic[HookActiveChange]{"hook_active.changed"}
	AgentReportChanged = Topic[AgentChange]{"agent_report.changed"}
	TabEffect          = Topic[Effect]{"tab.effect"}
	ActiveChanged      = Topic[Selection]{"active.changed"}
	TabsReordered      = Topic[TabOrder]{"tabs.reordered"}
	ProjectCreated     = Topic[ProjectResult]{"project.created"}
	ProjectRenamed     = Topic[ProjectName]{"project.renamed"}
	ProjectDeleted     = Topic[ProjectParams]{"project.deleted"}
	ProjectsReordered  = Topic[ProjectOrder]{"projects.reordered"}
	DurabilityChanged  = Topic[Durability]{"workspace.durability_changed"}
)

// SessionStopping ends a stream. It stands alone on its line, in no batch.
var SessionStopping = Topic[StreamEnd]{"session.stopping"}

// Fleeting reports whether the event matters only as it happens, so that a
// resumed stream leaves it out.
func (e Event) Fleeting() bool {
	return e.Name == NotificationFired.Name || e.Name == TabEffect.Name || e.Name == DurabilityChanged.Name
}

type StateChange struct {
	TabID ID          `json:"tab_id"`
	State agent.State `json:"state"`
}

type TitleChange struct {
	TabID ID     `json:"tab_id"`
	Title string `json:"title"`
}

type CwdChange struct {
	TabID ID     `json:"tab_id"`
	Cwd   string `json:"cwd"`
}

type PendingChange struct {
	TabID      ID   `json:"tab_id"`
	HasPending bool `json:"has_pending"`
}

type Notification struct {
	TabID      ID     `json:"tab_id"`
	Title      string `json:"title"`
	Body       string `json:"body"`
	Generation uint64 `json:"generation"`
}

type HookActiveChange struct {
	TabID  ID   `json:"tab_id"`
	Active bool `json:"active"`
}

type AgentChange struct {
	TabID ID `json:"tab_id"`
	AgentView
}

// Values of Effect.Effect.
const (
	EffectBell           = "bell"
	EffectClipboardWrite = "clipboard-write"
)

// The two clipboards.
const (
	ClipboardSystem    = "system"
	ClipboardSelection = "selection"
)

type Effect struct {
	TabID  ID     `json:"tab_id"`
	Effect string `json:"effect"`
	Data   []byte `json:"data,omitempty"`
	Target string `json:"target,omitempty"`
}

type Selection struct {
	ProjectID ID `json:"project_id"`
	TabID     ID `json:"tab_id"`
}

type Durability struct {
	Error *string `json:"error"`
}

type StreamEnd struct {
	Reason string `json:"reason"`
}
