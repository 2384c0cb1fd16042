// Package runs keeps the record of workflow runs, in SQLite or PostgreSQL.
package runs

import (
	"encoding/json"
	"errors"
	"time"
)

// ErrNotFound is for a run that is not recorded.
var ErrNotFound = errors.New("not found")

// Status is where a run or a node stands.
type Status string

const (
	Running   Status = "running"
	Paused    Status = "paused"
	Completed Status = "completed"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
	// Waiting is only for a node: it waits for its next attempt, or for a worker.
	Waiting Status = "waiting"
)

// Ended reports whether the status is final.
func (s Status) Ended() bool { return s == Completed || s == Failed || s == Cancelled }

// StopReason says why a run did not go on to an end state.
type StopReason string

const (
	OverCap StopReason = "spending_cap_exceeded"
	ByUser  StopReason = "cancelled_by_user"
	// NoServer is a run that was under way when its server stopped. It shows as
	// paused, and goes on by itself when a server starts.
	NoServer StopReason = "server_stopped"
)

// Cost is what a node, with all below it, or a whole run has spent.
type Cost struct {
	TotalUSD        float64 `json:"totalCostUsd"`
	MeteredUSD      float64 `json:"meteredCostUsd"`
	SubscriptionUSD float64 `json:"subscriptionEquivCostUsd"`
	// BillingMode is metered, subscription, mixed, or none while no model has been used.
	BillingMode  string `json:"billingMode"`
	InputTokens  int64  `json:"inputTokens"`
	OutputTokens int64  `json:"outputTokens"`
	// Unpriced says that the dollars leave out a model whose price is unknown.
	Unpriced bool `json:"unpriced,omitempty"`
}

// The billing modes beside those that name a model back end.
const (
	NotBilled    = "none"
	MixedBilling = "mixed"
)

// Tokens counts input and output together.
func (c Cost) Tokens() int64 { return c.InputTokens + c.OutputTokens }

// Add counts more spending.
func (c *Cost) Add(more Cost) {
	c.MeteredUSD += more.MeteredUSD
	c.SubscriptionUSD += more.SubscriptionUSD
	c.TotalUSD = c.MeteredUSD + c.SubscriptionUSD
	c.InputTokens += more.InputTokens
	c.OutputTokens += more.OutputTokens
	c.Unpriced = c.Unpriced || more.Unpriced
	switch {
	case more.BillingMode == "" || more.BillingMode == NotBilled:
	case c.BillingMode == "" || c.BillingMode == NotBilled:
		c.BillingMode = more.BillingMode
	case c.BillingMode != more.BillingMode:
		c.BillingMode = MixedBilling
	}
}

// Cap is a ceiling on a run's spending. Zero is none.
type Cap struct {
	USD    float64 `json:"usd,omitempty"`
	Tokens int64   `json:"tokens,omitempty"`
}

// Reached reports whether nothing is known to be left to spend.
func (c Cap) Reached(spent Cost) bool {
	return c.USD > 0 && (spent.TotalUSD >= c.USD || spent.Unpriced) || c.Tokens > 0 && spent.Tokens() >= c.Tokens
}

// Exceeded reports whether more was spent than the cap allows.
func (c Cap) Exceeded(spent Cost) bool {
	return c.USD > 0 && spent.TotalUSD > c.USD || c.Tokens > 0 && spent.Tokens() > c.Tokens
}

// Run is one run of a workflow, with the workflows that it runs in turn.
type Run struct {
	ID       string `json:"runId"`
	Workflow string `json:"workflow"`
	// Project is the root of the repository in which it was started, if any.
	Project string `json:"project,omitempty"`
	Dir     string `json:"dir"`
	Status  Status `json:"status"`
	// State is the workflow's state that runs now, or ran last.
	State string `json:"state,omitempty"`
	// Output is absent from lists.
	Output     json.RawMessage `json:"output,omitempty"`
	Error      string          `json:"error,omitempty"`
	StopReason StopReason      `json:"stopReason,omitempty"`
	Cost
	Cap Cap `json:"cap,omitzero"`
	// Backend is who is billed for its model calls: metered or subscription.
	Backend string `json:"backend,omitempty"`
	// HandAI says that its ai nodes are handed to the caller.
	HandAI bool `json:"handAi,omitempty"`
	// Pauses is absent from lists. A run that is still running may have some too.
	Pauses    []Pause   `json:"pauses,omitempty"`
	StartedAt time.Time `json:"startedAt"`
	EndedAt   time.Time `json:"endedAt,omitzero"`
	// Revision grows with each change to the run or its nodes.
	Revision int64 `json:"revision"`
}

// PauseKind says what a paused node waits for.
type PauseKind string

const (
	// ForPerson is a human node.
	ForPerson PauseKind = "human"
	// ForCaller is an ai node that was handed to the caller.
	ForCaller PauseKind = "ai"
	// Crashed is a command that was under way when its server died.
	Crashed PauseKind = "crashed"
	// Interrupted is an agent whose turn a person has stopped.
	Interrupted PauseKind = "interrupted"
	// NoBackend is a model call that would be billed to somebody else than the run's.
	NoBackend PauseKind = "backend"
)

// The answers to the pauses that the engine makes itself.
const (
	Retry = "retry"
	Skip  = "skip"
	Fail  = "fail"
)

// Pause is a question that a node waits on.
type Pause struct {
	// ID is never used again, not even by a later visit to the same state.
	ID string `json:"id"`
	// Node is the node's path.
	Node        string    `json:"node"`
	Kind        PauseKind `json:"kind"`
	Prompt      string    `json:"prompt"`
	Transitions []string  `json:"transitions"`
	// System and Schema are only for the caller; its output must fit Schema, or else be text.
	System string          `json:"system,omitempty"`
	Schema json.RawMessage `json:"outputSchema,omitempty"`
	Since  time.Time       `json:"since"`
}

// Node is one visit to a state, or one part of a fan-out. The items of a map,
// the voters of a consensus, the turns of a round robin and the states of a
// child workflow are all nodes, below the one that runs them.
type Node struct {
	// ID counts from 1 in each run, in the order of starting. Parent is 0 for the run's own states.
	ID     int64 `json:"id"`
	Parent int64 `json:"parent,omitempty"`
	// Name is the state's, the branch's, the voter's or the item's index.
	Name string `json:"name"`
	// Path joins the names from the top with slashes: checks/3/review.
	Path   string `json:"path"`
	Type   string `json:"type"`
	Status Status `json:"status"`
	// Visit and Attempt count from 1.
	Visit   int `json:"visit"`
	Attempt int `json:"attempt"`
	// Input is the node's keys with their expressions worked out, such as {"prompt": …}.
	Input      json.RawMessage `json:"input,omitempty"`
	Output     json.RawMessage `json:"output,omitempty"`
	Error      string          `json:"error,omitempty"`
	Transition string          `json:"transition,omitempty"`
	// Next is the state that the transition led to.
	Next  string `json:"next,omitempty"`
	Cost  Cost   `json:"cost,omitzero"`
	Pause *Pause `json:"pause,omitempty"`
	// Parts is how many items, branches, votes or turns a fan-out has in all.
	Parts int `json:"parts,omitempty"`
	// WaitsFor says in words what a waiting node waits for.
	WaitsFor string `json:"waitsFor,omitempty"`
	// Worker names the worker that ran it, if the run's own server did not.
	Worker string `json:"worker,omitempty"`
	// TabID is an agent's tab.
	TabID     string    `json:"tabId,omitempty"`
	StartedAt time.Time `json:"startedAt"`
	EndedAt   time.Time `json:"endedAt,omitzero"`
}

// Source is what a run was started with.
type Source struct {
	// Bundle is a format.Bundle.
	Bundle json.RawMessage `json:"bundle"`
	Inputs json.RawMessage `json:"inputs"`
}

// Filter picks runs. Its zero value picks the newest 20.
type Filter struct {
	// Project is nil for every project; "" picks the runs outside any.
	Project  *string
	Workflow string
	Status   Status
	// Before is the id of the last run of the page before.
	Before string
	Limit  int
}

// Page picks part of a trace. Its zero value picks all.
type Page struct {
	// After is the id of the last node of the page before.
	After int64
	// Since leaves out the nodes that have not changed after that revision.
	Since int64
	Limit int
}

// Spending is the sum of the runs of one workflow that began on one day.
type Spending struct {
	// Day is 2006-01-02, where the run began.
	Day      string  `json:"day"`
	Workflow string  `json:"workflow"`
	Runs     int     `json:"runs"`
	USD      float64 `json:"usd"`
	Tokens   int64   `json:"tokens"`
}
