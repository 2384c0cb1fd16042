package transcript

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"roost/internal/words"
)

// Kind says what began a turn.
type Kind string

const (
	Prompt    Kind = "prompt"
	Command   Kind = "command"
	Compacted Kind = "compacted"
)

// Turn is a prompt and all that the agent did about it.
type Turn struct {
	Kind          Kind
	Prompt, Reply string
	// Error is the API's, if that is how the turn has ended.
	Error       string
	Calls       []*Call
	Start, End  time.Time
	Interrupted bool
	// Ended says that the agent has had its last word.
	Ended bool
	// Context is the size of the last request's prompt.
	Context int64
	billed  bool
}

func (c *Conversation) applyMessage(r *record, line []byte) {
	if c.SessionID == "" {
		c.SessionID = r.sessionID.String()
	}
	replace(&c.Cwd, r.cwd)
	replace(&c.Branch, r.branch)
	if r.kind.is("user") {
		c.applyUser(r)
	} else {
		c.applyAssistant(r, line)
	}
	if at := r.time(); !at.IsZero() {
		extend(&c.Start, &c.End, at)
		if len(c.Turns) > 0 {
			extend(&c.turn().Start, &c.turn().End, at)
		}
	}
}

func replace(text *string, with quoted) {
	if len(with) > 0 && !with.is(*text) {
		*text = with.String()
	}
}

func extend(start, end *time.Time, at time.Time) {
	if start.IsZero() || at.Before(*start) {
		*start = at
	}
	if at.After(*end) {
		*end = at
	}
}

// turn is the current one. A transcript that has lost its first prompt gets an empty one.
func (c *Conversation) turn() *Turn {
	if len(c.Turns) == 0 {
		c.begin(Prompt, "")
	}
	return c.Turns[len(c.Turns)-1]
}

func (c *Conversation) begin(kind Kind, prompt string) {
	if n := len(c.Turns); n > 0 {
		// A command such as /model never reaches the model.
		if last := c.Turns[n-1]; last.Kind == Command && !last.billed && len(last.Calls) == 0 && last.Reply == "" {
			c.Turns = c.Turns[:n-1]
		}
	}
	c.Turns = append(c.Turns, &Turn{Kind: kind, Prompt: prompt})
}

func (c *Conversation) applyUser(r *record) {
	var texts []string
	for b := range blocks(r.message.content) {
		if b.kind.is("text") {
			texts = append(texts, b.text.String())
		} else if call := c.calls[string(b.callID)]; call != nil && b.kind.is("tool_result") && b.failed {
			call.fail(b)
		}
	}
	text := strings.TrimSpace(strings.Join(texts, "\n"))
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
	}
	switch {
	case r.compactedFrom:
		c.begin(Compacted, "Continued after compacting the context")
	case r.meta || r.origin != nil && !r.origin.is("human"):
	case starts("[Request interrupted"):
		c.turn().Interrupted, c.turn().Ended = true, true
	case starts("<command-name>", "<command-message>"):
		c.begin(Command, strings.TrimSpace(element(text, "command-name")+" "+element(text, "command-args")))
	case text == "" || starts("<local-command", "<task-notification", "<system-reminder>", "<bash-"):
	default:
		c.begin(Prompt, foldPastes(text))
	}
}

func (c *Conversation) applyAssistant(r *record, line []byte) {
	if r.message.synthetic() && !r.apiError {
		return
	}
	turn, stop := c.turn(), r.message.stopReason
	turn.Error, turn.Ended = "", r.apiError || stop != nil && !stop.is("tool_use") && !stop.is("pause_turn")
	if r.billed() {
		c.count(r, line, turn)
		turn.Context, turn.billed = r.message.usage.Prompt(), true
	}
	for b := range blocks(r.message.content) {
		switch text := strings.TrimSpace(b.text.String()); {
		case b.kind.is("tool_use"):
			c.addCall(turn, b)
		case !b.kind.is("text"):
			turn.Ended = false // its thinking comes a line before its text
		case r.apiError:
			turn.Error = text
		case text != "":
			turn.Reply = text
		}
	}
}

// element is the text inside the first tag of that name.
func element(text, name string) string {
	_, text, _ = strings.Cut(text, "<"+name+">")
	text, _, _ = strings.Cut(text, "</"+name+">")
	return strings.TrimSpace(text)
}

// foldPastes puts a count of lines in the place of each long paste. Either tag may have attributes.
// A prompt that is nothing but a paste, as those of scripts and reviews are, keeps its text.
func foldPastes(text string) string {
	var folded strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "<pasted_content")
		_, rest, _ = strings.Cut(rest, ">")
		pasted, rest, _ := strings.Cut(rest, "</pasted_content")
		_, after, closed := strings.Cut(rest, ">")
		if !closed {
			return folded.String() + text
		}
		if folded.Len() == 0 && strings.TrimSpace(before) == "" && strings.TrimSpace(after) == "" {
			return strings.TrimSpace(pasted)
		}
		folded.WriteString(before)
		fmt.Fprintf(&folded, "[pasted %s]", words.Count(strings.Count(strings.Trim(pasted, "\n"), "\n")+1, "line"))
		text = after
	}
}
