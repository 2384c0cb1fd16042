package wire

// The ops that read what an agent has done and spent. All need Claude Code's transcript.
var (
	AgentTimeline = Op[TimelineParams, Timeline]{"agent.timeline"}
	// TimelineOpen goes to the timeline of a conversation, in a tab that it opens if there is none.
	TimelineOpen = Op[Conversation, TabParams]{"timeline.open"}
	// AgentUsage is what a conversation has spent, and its last reply, whole.
	AgentUsage = Op[Conversation, Usage]{"agent.usage"}
	// AgentSetBudget replaces a tab's budget, or with no limit clears it. What the
	// tab's agent has spent already counts. It may be set before the agent starts.
	AgentSetBudget = Op[BudgetParams, Empty]{"agent.set_budget"}
)

// BudgetCrossed says that a tab's agent is over its budget, and is being interrupted.
var BudgetCrossed = Topic[BudgetCrossing]{"budget.crossed"}

// Conversation names one by its id or, failing that, by its agent's tab.
type Conversation struct {
	TabID     ID     `json:"tab_id,omitempty"`
	SessionID string `json:"session_id,omitempty"`
}

type TimelineParams struct {
	Conversation
	// Turns is how many of the last turns to list; the default is 10.
	Turns *int `json:"turns,omitempty"`
	// Open also does what [TimelineOpen] does.
	Open bool `json:"open,omitempty"`
}

// Spend is what a conversation has used.
type Spend struct {
	// Cost, in dollars, covers subagents too. It is null if no model has a price.
	Cost *float64 `json:"cost"`
	// CostExact says that the figure is the agent's own, and no estimate.
	CostExact bool `json:"cost_exact"`
	// Unpriced names the models that Cost leaves out.
	Unpriced []string `json:"unpriced,omitempty"`
	// Tokens is the main thread's.
	Tokens         Tokens `json:"tokens"`
	SubagentTokens Tokens `json:"subagent_tokens"`
}

type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

// Total counts every token.
func (t Tokens) Total() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

type Timeline struct {
	Spend
	// Prompts counts all turns, listed or not.
	Prompts   int          `json:"prompts"`
	ToolCalls int          `json:"tool_calls"`
	Loops     int          `json:"loops"`
	Models    []string     `json:"models"`
	Files     []EditedFile `json:"files"`
	SessionID string       `json:"session_id,omitempty"`
	Title     string       `json:"title,omitempty"`
	Cwd       string       `json:"cwd,omitempty"`
	Branch    string       `json:"branch,omitempty"`
	// Start and End are ISO 8601, in UTC.
	Start string `json:"start,omitempty"`
	End   string `json:"end,omitempty"`
	// Turns has the oldest first.
	Turns []Turn `json:"turns"`
}

type EditedFile struct {
	Path  string `json:"path"`
	Edits int    `json:"edits"`
}

type Turn struct {
	// Kind is prompt, command or compacted.
	Kind string `json:"kind"`
	// Prompt and Reply are cut to 500 characters.
	Prompt    string `json:"prompt"`
	Reply     string `json:"reply,omitempty"`
	ToolCalls int    `json:"tool_calls"`
	Failed    int    `json:"failed"`
	// Cost is null if none of the turn's models has a price.
	Cost         *float64 `json:"cost"`
	OutputTokens int64    `json:"output_tokens"`
	// Context is the size of the last request's prompt.
	Context     int64  `json:"context"`
	Interrupted bool   `json:"interrupted"`
	Loops       []Loop `json:"loops"`
	Start       string `json:"start,omitempty"`
	// Duration is in seconds.
	Duration *float64 `json:"duration,omitempty"`
}

// Loop is one call made three or more times in a row.
type Loop struct {
	Tool    string `json:"tool"`
	Summary string `json:"summary"`
	Count   int    `json:"count"`
}

type Usage struct {
	Spend
	SessionID string `json:"session_id"`
	// Prompts counts the turns, which tells one turn's reply from the next one's.
	Prompts int `json:"prompts"`
	// Reply is the last turn's last text.
	Reply string `json:"reply"`
	// Replied says that the transcript has the end of the last turn. It can lag the agent's state by a moment.
	Replied bool `json:"replied"`
	// Budget is the tab's, if it has one.
	Budget *BudgetState `json:"budget,omitempty"`
}

// Budget limits all that a tab's agent and its subagents spend. A limit of 0 is none.
type Budget struct {
	USD float64 `json:"usd,omitempty"`
	// Tokens counts every kind, cache reads included.
	Tokens int64 `json:"tokens,omitempty"`
}

type BudgetParams struct {
	TabID ID `json:"tab_id"`
	Budget
}

type BudgetState struct {
	Budget
	Crossed bool `json:"crossed"`
}

type BudgetCrossing struct {
	TabID ID `json:"tab_id"`
	// Message says what was spent, against which limit.
	Message string `json:"message"`
}
