package wire

// The ops of the inbox: the one list of all that may need a person.
var (
	InboxList     = Op[InboxParams, Inbox]{"inbox.list"}
	AgentEvent    = Op[AgentEventParams, AgentEventResult]{"agent.event"}
	AgentRespond  = Op[RespondParams, Empty]{"agent.respond"}
	AgentJump     = Op[JumpParams, TabParams]{"agent.jump"}
	AgentHandOver = Op[HandOverParams, TabParams]{"agent.hand_over"}

	TabLastCommand = Op[TabParams, LastCommand]{"tab.last_command"}

	AskPost     = Op[AskPostParams, AskRef]{"ask.post"}
	AskWithdraw = Op[AskRef, Empty]{"ask.withdraw"}
	AskAnswer   = Op[AskAnswerParams, Empty]{"ask.answer"}
)

var (
	// InboxChanged follows a change to a tab's item, and its removal.
	InboxChanged = Topic[InboxChange]{"inbox.changed"}
	AskPosted    = Topic[Ask]{"ask.posted"}
	// AskResolved follows an answer, or a withdrawal, which has no choice.
	AskResolved = Topic[AskResolution]{"ask.resolved"}
)

const (
	// Stale refuses an answer to a question that is no longer the one being asked.
	Stale Code = "stale"
	// Forbidden refuses what the caller may not do.
	Forbidden Code = "forbidden"
	// Pending says that a person has been asked to allow the request, which runs if they do.
	Pending Code = "pending"
)

// InboxState is an agent's lifecycle, in the inbox's words.
type InboxState string

const (
	// InboxIdle is an agent that has yet to get its first prompt.
	InboxIdle       InboxState = "idle"
	InboxWorking    InboxState = "working"
	InboxNeedsInput InboxState = "needs-input"
	InboxDone       InboxState = "done"
	InboxError      InboxState = "error"
	// InboxEnded appears only in events.
	InboxEnded InboxState = "ended"
)

type InboxParams struct {
	// Preview is how many lines of the end of each screen to include.
	Preview int `json:"preview,omitempty"`
}

// Inbox has the agents that wait first, then those that have ended a turn
// unseen, then the rest; each part has the newest first.
type Inbox struct {
	// Attention counts the items that want it.
	Attention int         `json:"attention"`
	Items     []InboxItem `json:"items"`
	// Asks are the questions that no tab asks, oldest first.
	Asks []Ask `json:"asks"`
}

type InboxItem struct {
	TabID     ID         `json:"tab_id"`
	ProjectID ID         `json:"project_id"`
	Agent     string     `json:"agent"`
	Label     string     `json:"label"`
	State     InboxState `json:"state"`
	Attention bool       `json:"attention"`
	Message   *string    `json:"message"`
	Tool      *string    `json:"tool"`
	SessionID *string    `json:"session_id"`
	Cwd       *string    `json:"cwd"`
	// UpdatedAt, in Unix seconds, changes whenever the agent asks something new.
	UpdatedAt float64  `json:"updated_at"`
	Dialog    *Dialog  `json:"dialog,omitempty"`
	Preview   []string `json:"preview,omitempty"`
	// Unreadable marks a waiting agent whose dialogs are never read. It still takes approve and deny.
	Unreadable bool `json:"unreadable,omitempty"`
}

// DialogKind says what answers a dialog takes.
type DialogKind string

const (
	// DialogPermission takes approve, deny, or an option.
	DialogPermission DialogKind = "permission"
	// DialogQuestion takes an option or deny. Nothing in it can be approved.
	DialogQuestion DialogKind = "question"
)

// Dialog is what a waiting agent has on its screen.
type Dialog struct {
	Kind DialogKind `json:"kind"`
	// Text is the lines above the options: the question, or all that is to be allowed.
	Text    []string `json:"text"`
	Options []string `json:"options"`
	// Cut says that the agent shows only part of the text. Such a dialog cannot be approved from the inbox.
	Cut bool `json:"cut,omitempty"`
}

type InboxChange struct {
	TabID     ID         `json:"tab_id"`
	Agent     string     `json:"agent,omitempty"`
	State     InboxState `json:"state"`
	Previous  InboxState `json:"previous,omitempty"`
	Message   string     `json:"message,omitempty"`
	Tool      string     `json:"tool,omitempty"`
	UpdatedAt float64    `json:"updated_at,omitempty"`
	// NewDialog says that an agent which was waiting already asks something else.
	NewDialog bool `json:"new_dialog,omitempty"`
}

// AgentEventParams is the simplest report that an agent can make of itself.
type AgentEventParams struct {
	TabID     ID     `json:"tab_id"`
	Event     string `json:"event"`
	Agent     string `json:"agent,omitempty"`
	Message   string `json:"message,omitempty"`
	Tool      string `json:"tool,omitempty"`
	SessionID string `json:"session_id,omitempty"`
	Cwd       string `json:"cwd,omitempty"`
}

type AgentEventResult struct {
	State *InboxState `json:"state"`
}

// Verdict answers a dialog.
type Verdict string

const (
	// Approve allows what was asked, this once.
	Approve Verdict = "approve"
	Deny    Verdict = "deny"
)

// RespondParams has one of Response, Option and Text.
type RespondParams struct {
	TabID    ID      `json:"tab_id"`
	Response Verdict `json:"response,omitempty"`
	// Option picks one of the dialog's, counted from 1.
	Option int `json:"option,omitempty"`
	// Text is a prompt, for an agent that has no dialog open.
	Text string `json:"text,omitempty"`
	// UpdatedAt is that of the item which the caller has read.
	UpdatedAt *float64 `json:"updated_at,omitempty"`
}

type JumpParams struct {
	// TabID is 0 for the next agent that wants attention.
	TabID ID `json:"tab_id,omitempty"`
}

// HandOverParams pastes text from one tab into an agent's prompt, fenced and
// unsent, and goes to that agent.
type HandOverParams struct {
	FromTabID ID `json:"from_tab_id"`
	// ToTabID is 0 for the nearest agent.
	ToTabID ID `json:"to_tab_id,omitempty"`
	// Selection is empty for the output of the last command.
	Selection string `json:"selection,omitempty"`
}

// LastCommand is the command that a tab's shell ran last, or still runs.
type LastCommand struct {
	Command string `json:"command"`
	Cwd     string `json:"cwd"`
	// ExitCode is absent while it runs.
	ExitCode *int   `json:"exit_code,omitempty"`
	Output   string `json:"output"`
}

// AskKind says who asks.
type AskKind string

const (
	// AskApproval is the session's own card, for a request that it holds back.
	AskApproval AskKind = "approval"
	// AskQuestion comes from a client, such as a workflow that has paused.
	AskQuestion AskKind = "question"
)

// The choices of an approval card.
const (
	ChoiceAllow       = "allow"
	ChoiceDeny        = "deny"
	ChoiceAllowForTab = "allow for this pane"
)

// Ask is a question for a person, in the inbox.
type Ask struct {
	ID   ID      `json:"id"`
	Kind AskKind `json:"kind"`
	// Source names the asker for a person, such as "Orchestrator".
	Source  string   `json:"source"`
	Title   string   `json:"title"`
	Body    string   `json:"body"`
	Choices []string `json:"choices"`
	// TabID is the tab that it is about, if any.
	TabID    ID      `json:"tab_id,omitempty"`
	PostedAt float64 `json:"posted_at"`
}

// AskPostParams raises a notification and adds an ask, which lasts until it is
// answered or withdrawn, or the connection that posted it closes.
type AskPostParams struct {
	Source  string   `json:"source"`
	Title   string   `json:"title"`
	Body    string   `json:"body,omitempty"`
	Choices []string `json:"choices"`
	TabID   ID       `json:"tab_id,omitempty"`
	// Quiet raises no notification, for an ask that the person has heard of already.
	Quiet bool `json:"quiet,omitempty"`
}

type AskRef struct {
	ID ID `json:"id"`
}

type AskAnswerParams struct {
	ID     ID     `json:"id"`
	Choice string `json:"choice"`
	Note   string `json:"note,omitempty"`
}

// CardOutcome is what became of a request that was held for a person.
type CardOutcome string

const (
	CardAllowed CardOutcome = "allowed"
	CardDenied  CardOutcome = "denied"
	// CardStale means that its target or its asker changed first. Nothing was done.
	CardStale CardOutcome = "stale"
)

type AskResolution struct {
	ID     ID     `json:"id"`
	Choice string `json:"choice,omitempty"`
	Note   string `json:"note,omitempty"`
	// The rest is set for a card. Error is that of a request which was allowed, and then failed.
	Op      string      `json:"op,omitempty"`
	Outcome CardOutcome `json:"outcome,omitempty"`
	TabIDs  []ID        `json:"tab_ids,omitempty"`
	Error   string      `json:"error,omitempty"`
}
