package transcript

import (
	"cmp"
	"hash/fnv"
	"iter"
	"maps"
	"slices"
	"strings"

	"roost/internal/words"
)

const (
	maxSummary = 240
	loopLength = 3
)

// Call is a use of a tool, or several alike in a row.
type Call struct {
	Tool, Summary string
	Count, Failed int
	// Failure is how the last failure begins.
	Failure string
	input   uint64
}

// Loop reports whether the agent seems to be going round in circles.
func (c *Call) Loop() bool { return c.Count >= loopLength }

// block is a part of a message's content.
type block struct {
	kind, text, id, name, callID quoted
	input, content               []byte
	failed                       bool
}

// blocks reads content, for which a plain string may stand.
func blocks(content []byte) iter.Seq[block] {
	return func(yield func(block) bool) {
		c := cursor{data: content}
		if text := c.text(); text != nil {
			yield(block{kind: quoted("text"), text: text})
			return
		}
		for range c.items {
			if !yield(parseBlock(&c)) {
				return
			}
		}
	}
}

func parseBlock(c *cursor) (b block) {
	for key := range c.fields {
		switch string(key) {
		case "type":
			b.kind = c.text()
		case "text":
			b.text = c.text()
		case "id":
			b.id = c.text()
		case "name":
			b.name = c.text()
		case "tool_use_id":
			b.callID = c.text()
		case "input":
			b.input = c.skip()
		case "content":
			b.content = c.skip()
		case "is_error":
			b.failed = c.flag()
		}
	}
	return b
}

func (c *Conversation) addCall(turn *Turn, b block) {
	if len(b.id) > 0 && c.calls[string(b.id)] != nil {
		return
	}
	texts, digest := readInput(b.input)
	call := &Call{Tool: b.name.String(), input: digest}
	call.Summary = firstLine(summarize(call.Tool, texts))
	if n := len(turn.Calls); n > 0 && turn.Calls[n-1].repeatedBy(call) {
		call = turn.Calls[n-1]
	} else {
		turn.Calls = append(turn.Calls, call)
	}
	call.Count++
	c.calls[string(b.id)] = call
	if path := texts.path(); edits(call.Tool) && path != "" {
		c.edits[path]++
	}
}

// repeatedBy goes by the whole input, so three different edits to a file are no loop.
func (c *Call) repeatedBy(next *Call) bool {
	return c.Tool == next.Tool && c.Summary == next.Summary && c.input == next.input
}

func (c *Call) fail(result block) {
	c.Failed = min(c.Failed+1, c.Count)
	for b := range blocks(result.content) {
		if text := strings.TrimSpace(b.text.String()); text != "" {
			c.Failure = words.Cut(cmp.Or(element(text, "tool_use_error"), text), maxSummary)
			return
		}
	}
}

// inputTexts are the strings of a tool's input.
type inputTexts map[string]quoted

func (t inputTexts) path() string {
	return cmp.Or(t["file_path"].String(), t["notebook_path"].String())
}

// readInput also digests the input, less the description, which a model rewords as it retries.
func readInput(input []byte) (texts inputTexts, digest uint64) {
	texts = inputTexts{}
	c := cursor{data: input}
	for key := range c.fields {
		value := cursor{data: c.skip()}
		if text := value.text(); len(text) > 0 {
			texts[string(key)] = text
		}
		if string(key) != "description" {
			hash := fnv.New64a()
			hash.Write(key)
			hash.Write(value.data)
			digest += hash.Sum64()
		}
	}
	return texts, digest
}

func edits(tool string) bool {
	return tool == "Edit" || tool == "Write" || tool == "MultiEdit" || tool == "NotebookEdit"
}

func summarize(tool string, input inputTexts) string {
	switch {
	case tool == "Bash":
		return input["command"].String()
	case tool == "Read" || edits(tool):
		return input.path()
	case tool == "Grep" || tool == "Glob":
		return input["pattern"].String() + " " + input["path"].String()
	case tool == "WebFetch":
		return input["url"].String()
	case tool == "WebSearch":
		return input["query"].String()
	case tool == "Agent" || tool == "Task":
		return cmp.Or(input["description"].String(), input["prompt"].String())
	case tool == "Skill":
		return input["skill"].String()
	case len(input) == 0:
		return ""
	}
	return input[slices.Min(slices.Collect(maps.Keys(input)))].String()
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return words.Cut(strings.TrimSpace(line), maxSummary)
}
