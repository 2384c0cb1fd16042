package work

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"roost/internal/wire"
	"roost/internal/workflow/runs"
)

const (
	// startPatience is how long an agent may take to show itself in its tab.
	startPatience = 2 * time.Minute
	// stopPatience is how long it may take to stop.
	stopPatience = 10 * time.Second
	// promptSlice is how long one try to prompt waits for the agent.
	promptSlice = 1500 * time.Millisecond
	// reconnectPause is the wait before following a session that has restarted.
	reconnectPause = 200 * time.Millisecond
)

// Turn is a prompt to an agent in a Roost tab.
type Turn struct {
	Agent    string   `json:"agent"`
	Prompt   string   `json:"prompt"`
	Model    string   `json:"model,omitempty"`
	Args     []string `json:"args,omitempty"`
	Worktree string   `json:"worktree,omitempty"`
	Task     string   `json:"task,omitempty"`

	// Key is this turn's own, and the same after a crash.
	Key string `json:"key,omitempty"`
	// Seat is where the node's agent is, if it has had one.
	Seat *Seat `json:"seat,omitempty"`
}

// Seat is an agent's tab, and how far the last turn in it has come.
type Seat struct {
	Tab    wire.ID `json:"tab"`
	Task   wire.ID `json:"task,omitempty"`
	Path   string  `json:"path"`
	Branch string  `json:"branch,omitempty"`

	// Turn is the key of the turn. Its prompt may be on its way until Prompted says that it has arrived.
	Turn     string `json:"turn"`
	Prompted bool   `json:"prompted,omitempty"`
	// LastEvent and Prompts are the agent's from before the turn.
	LastEvent int64 `json:"lastEvent,omitempty"`
	Prompts   int   `json:"prompts,omitempty"`
	// Billed is what has been reported of the spending of Conversation.
	Conversation string    `json:"conversation,omitempty"`
	Billed       runs.Cost `json:"billed,omitzero"`
}

type turnOutput struct {
	Reply  string  `json:"reply"`
	Tab    wire.ID `json:"tab_id"`
	Task   *string `json:"task"`
	Path   string  `json:"path"`
	Branch *string `json:"branch"`
}

// turn is a Turn under way.
type turn struct {
	*Turn
	site     *Site
	job      *Job
	observer Observer
	seat     Seat
	tab      *tabWatch
}

var errInterrupted = errors.New("interrupted")

func (s *Site) takeTurn(ctx context.Context, job *Job, observer Observer) Outcome {
	t := &turn{Turn: job.Turn, site: s, job: job, observer: observer}
	if job.Capped && !t.hasTranscript() {
		return Failure(fmt.Errorf("the spending of %s cannot be read, so it cannot work for a run with a cap; that of Claude Code can", t.Agent))
	}
	if t.Seat != nil {
		t.seat = *t.Seat
	}
	err := t.attempt(ctx)
	// Tabs outlive a crash or an upgrade of the session.
	for errors.Is(err, wire.ErrConnection) && Sleep(ctx, reconnectPause) {
		err = t.attempt(ctx)
	}
	if t.seat.Tab == 0 || ctx.Err() != nil && !errors.Is(context.Cause(ctx), ErrStopped) {
		return Failure(cmp.Or(err, ctx.Err()))
	}
	return t.conclude(ctx, err)
}

// attempt takes the turn on from wherever its seat says that it stands.
func (t *turn) attempt(ctx context.Context) (err error) {
	if t.tab, err = watchTab(ctx); err != nil {
		return err
	}
	defer t.tab.close()
	if err := t.tab.turnTo(t.seat.Tab); err != nil {
		return err
	}
	switch {
	case t.seat.Turn == t.Key && t.seat.Prompted:
	case t.seat.Turn == t.Key:
		err = t.promptUnlessBegun(ctx)
	case t.tab.holds(t.Agent):
		err = t.promptAgain(ctx)
	default:
		err = t.launch()
	}
	if err == nil && !t.seat.Prompted {
		t.seat.Prompted = true
		err = t.report(runs.Cost{})
	}
	if err != nil {
		return err
	}
	return t.follow(ctx)
}

func (t *turn) report(cost runs.Cost) error {
	return t.observer.Interim(Outcome{Interim: true, Seat: new(t.seat), Cost: cost})
}

// launch starts an agent with the prompt. Its key makes that safe to repeat.
func (t *turn) launch() (err error) {
	launch := wire.AgentLaunch{Agent: t.Agent, Model: t.Model, Args: t.Args, Prompt: t.Prompt, Env: map[string]string{}, Activate: new(false), Key: t.Key}
	for _, variable := range t.site.env {
		if name, value, _ := strings.Cut(variable, "="); name != "" {
			launch.Env[name] = value
		}
	}
	task := wire.Task{Path: t.job.Dir}
	ref := t.Task
	if t.seat.Task != 0 {
		ref = t.seat.Task.String() // the last agent has gone, but its work is still there
	}
	if ref != "" {
		if task, err = findTask(t.tab.calls, ref, ""); err != nil {
			return err
		}
	}
	if t.Worktree != "" && task.Stage != wire.StageOpen {
		task, err = wire.TaskNew.Call(t.tab.calls, wire.TaskNewParams{Name: t.Worktree, Repo: t.job.Dir, AgentLaunch: launch})
	} else {
		var joined wire.TabParams
		params := wire.TaskJoinParams{TaskID: task.ID, AgentLaunch: launch}
		if task.ID == 0 {
			params.Cwd = task.Path
		}
		joined, err = wire.TaskJoin.Call(t.tab.calls, params)
		task.TabID = joined.TabID
	}
	if err != nil {
		return err
	}
	t.seat = Seat{Tab: task.TabID, Task: task.ID, Path: task.Path, Branch: task.Branch, Turn: t.Key}
	return t.tab.turnTo(task.TabID)
}

// promptAgain waits for any turn of a person's, whose cost is not the run's.
func (t *turn) promptAgain(ctx context.Context) error {
	for t.tab.busy() {
		if err := t.tab.await(ctx, time.Hour); err != nil {
			return err
		}
	}
	if !t.tab.holds(t.Agent) {
		return t.launch()
	}
	if _, _, err := t.account(t.tab.calls); err != nil {
		return err
	}
	timeline, err := t.timeline()
	if err != nil {
		return err
	}
	t.seat.Turn, t.seat.Prompted = t.Key, false
	t.seat.LastEvent, t.seat.Prompts = t.tab.Ownership.LastEventAt, timeline.Prompts
	if err := t.report(runs.Cost{}); err != nil {
		return err
	}
	// Events are timed in seconds, and this turn's must count as later.
	Sleep(ctx, min(time.Second, time.Until(time.Unix(t.seat.LastEvent+1, 0))))
	return t.prompt(ctx)
}

// promptUnlessBegun is for a prompt that a crash may have caught on its way.
func (t *turn) promptUnlessBegun(ctx context.Context) error {
	for end := time.Now().Add(2 * promptSlice); time.Now().Before(end); {
		if t.begun() {
			return nil
		}
		if err := t.tab.await(ctx, time.Until(end)); err != nil {
			return err
		}
	}
	return t.prompt(ctx)
}

// prompt waits for as long as a dialog or a person's draft is in the way.
func (t *turn) prompt(ctx context.Context) error {
	for t.tab.holds(t.Agent) {
		_, err := wire.TabPrompt.Call(t.tab.calls, wire.TabPromptParams{TabID: t.seat.Tab, Text: t.Prompt, AgentOnly: true, WaitMS: new(uint32(promptSlice.Milliseconds()))})
		if !slices.Contains([]wire.Code{wire.Blocked, wire.NotReady}, wire.CodeOf(err)) {
			return err
		}
		if err := t.tab.await(ctx, promptSlice/3); err != nil {
			return err
		}
	}
	return t.gone()
}

func (t *turn) gone() error {
	if t.tab.closed {
		return errors.New("the agent's tab was closed")
	}
	return fmt.Errorf("%s has exited; see tab %s", t.Agent, t.seat.Tab)
}

// conclude stops an agent that is no longer wanted, and gathers what it has said and spent.
func (t *turn) conclude(ctx context.Context, ending error) Outcome {
	starting := ctx.Err() != nil && t.seat.Prompted && t.tab != nil && !t.tab.worked
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*stopPatience)
	defer cancel()
	var cost runs.Cost
	output := turnOutput{Tab: t.seat.Tab, Path: t.seat.Path}
	tab, err := watchTab(ctx)
	if err == nil {
		defer tab.close()
		if err = tab.turnTo(t.seat.Tab); err == nil && ending != nil && t.seat.Turn == t.Key {
			t.tab = tab
			t.interrupt(ctx, starting)
		}
	}
	if err == nil && !tab.closed {
		output.Reply, cost, err = t.account(tab.calls)
	}
	if !t.hasTranscript() {
		cost.Unpriced = true
	}
	output.Reply = t.site.Hide(output.Reply)
	if t.seat.Task != 0 {
		output.Task, output.Branch = new(t.seat.Task.String()), &t.seat.Branch
	}
	outcome := Result(output)
	outcome.Cost, outcome.Seat = cost, &t.seat
	if err = cmp.Or(ending, err); errors.Is(err, errInterrupted) {
		outcome.Pause = decision(runs.Interrupted, fmt.Sprintf("The agent in tab %s was interrupted. Retry prompts it again; skip goes on with its work as it is.", t.seat.Tab))
	} else if err != nil {
		outcome.Error = Failure(err).Error
	}
	return outcome
}
