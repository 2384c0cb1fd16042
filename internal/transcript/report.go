package transcript

import (
	"cmp"
	"math"
	"slices"
	"time"

	"roost/internal/price"
	"roost/internal/wire"
	"roost/internal/words"
)

const maxTurnText = 500

// Spend is the bill as the protocol has it.
func (b Bill) Spend() wire.Spend {
	return wire.Spend{
		Cost: b.Total.Rounded(), CostExact: b.Exact, Unpriced: b.Total.Unpriced,
		Tokens: Tokens(b.Main.Usage), SubagentTokens: Tokens(b.Subagents.Usage),
	}
}

// Tokens is usage as the protocol has it.
func Tokens(u price.Usage) wire.Tokens {
	return wire.Tokens{Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite()}
}

// Timeline sums the conversation up, and lists its last turns.
func (c *Conversation) Timeline(b Bill, turns int) wire.Timeline {
	t := wire.Timeline{
		Spend: b.Spend(), Prompts: len(c.Turns), Models: b.Models, Files: c.Files(), Turns: []wire.Turn{},
		SessionID: c.SessionID, Title: c.Title, Cwd: c.Cwd, Branch: c.Branch, Start: iso(c.Start), End: iso(c.End),
	}
	for i, turn := range c.Turns {
		described := turn.Describe(b.Turns[turn])
		t.ToolCalls += described.ToolCalls
		t.Loops += len(described.Loops)
		if i >= len(c.Turns)-turns {
			t.Turns = append(t.Turns, described)
		}
	}
	return t
}

// Files are those that the agent has edited, or tried to: the most edited first.
func (c *Conversation) Files() []wire.EditedFile {
	files := []wire.EditedFile{}
	for path, edits := range c.edits {
		files = append(files, wire.EditedFile{Path: path, Edits: edits})
	}
	slices.SortFunc(files, func(a, b wire.EditedFile) int { return cmp.Or(b.Edits-a.Edits, cmp.Compare(a.Path, b.Path)) })
	return files
}

// Describe is the turn as the protocol has it.
func (t *Turn) Describe(cost price.Sum) wire.Turn {
	d := wire.Turn{
		Kind: string(t.Kind), Prompt: words.Cut(t.Prompt, maxTurnText), Reply: words.Cut(t.Reply, maxTurnText), Cost: cost.Rounded(),
		OutputTokens: cost.Output, Context: t.Context, Interrupted: t.Interrupted, Loops: []wire.Loop{}, Start: iso(t.Start),
	}
	if !t.Start.IsZero() {
		d.Duration = new(math.Round(10*t.End.Sub(t.Start).Seconds()) / 10)
	}
	for _, call := range t.Calls {
		d.ToolCalls += call.Count
		d.Failed += call.Failed
		if call.Loop() {
			d.Loops = append(d.Loops, wire.Loop{Tool: call.Tool, Summary: call.Summary, Count: call.Count})
		}
	}
	return d
}

func iso(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
