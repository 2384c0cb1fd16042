// Package transcript reads the files in which Claude Code records its
// conversations: one as it grows, or all of them for what they have cost.
package transcript

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"roost/internal/price"
)

// Conversation is what a transcript and those of its subagents have said so far.
type Conversation struct {
	Path                          string
	SessionID, Title, Cwd, Branch string
	Start, End                    time.Time
	Turns                         []*Turn

	edits    map[string]int // by path
	calls    map[string]*Call
	requests []request
	byID     map[uint64]int // into requests
	// own stands until the next request of the main thread.
	own ownTotal

	tails map[string]*tail
	// strangers are files beside the transcript that belong to other conversations.
	strangers map[string]bool
	folders   []string
}

// request is one call to a model.
type request struct {
	model string
	usage price.Usage
	// turn is nil for a subagent's.
	turn *Turn
}

// Open reads nothing until Refresh. The file need not exist yet.
func Open(path string) *Conversation {
	return &Conversation{
		Path: path, edits: map[string]int{}, calls: map[string]*Call{}, byID: map[uint64]int{},
		tails: map[string]*tail{}, strangers: map[string]bool{},
	}
}

// Refresh reads what is new.
func (c *Conversation) Refresh() error {
	err := c.readNew()
	if errors.Is(err, errRewritten) {
		*c = *Open(c.Path)
		err = c.readNew()
	}
	return err
}

// Folders are those in which a change may be news.
func (c *Conversation) Folders() []string {
	return append([]string{filepath.Dir(c.Path)}, c.folders...)
}

func (c *Conversation) readNew() error {
	var reader lineReader
	var r record
	read := func(path string, apply func(line []byte)) error {
		if c.tails[path] == nil {
			c.tails[path] = &tail{}
		}
		err := reader.read(path, c.tails[path], apply)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}
	err := read(c.Path, func(line []byte) {
		if r.parse(line, false) {
			c.apply(&r, line)
		}
	})
	nested, folders, unlisted := below(strings.TrimSuffix(c.Path, extension))
	c.folders, err = folders, errors.Join(err, unlisted)
	for _, path := range nested {
		err = errors.Join(err, read(path, func(line []byte) {
			if r.parse(line, true) && r.billed() {
				c.count(&r, line, nil)
			}
		}))
	}
	for _, path := range beside(filepath.Dir(c.Path)) {
		if !isOldSubagent(path) || c.strangers[path] || path == c.Path {
			continue
		}
		err = errors.Join(err, read(path, func(line []byte) {
			if c.strangers[path] || !r.parse(line, true) || !r.billed() {
				return
			}
			if c.strangers[path] = !r.sessionID.is(SessionID(c.Path)); !c.strangers[path] {
				c.count(&r, line, nil)
			}
		}))
	}
	return err
}

func (c *Conversation) apply(r *record, line []byte) {
	switch string(r.kind) {
	case "ai-title":
		c.Title = r.title.String()
	case "cost-state":
		if r.total.known {
			c.own = r.total
		}
	case "user", "assistant":
		if r.billed() {
			c.own = ownTotal{}
		}
		if !r.sidechain {
			c.applyMessage(r, line)
		} else if r.billed() {
			c.count(r, line, nil)
		}
	}
}

// count notes a request once, however many lines and files repeat it. The main
// thread's last line has the last word, and the request stays in its first turn.
func (c *Conversation) count(r *record, line []byte, turn *Turn) {
	id := r.requestID(line)
	i, seen := c.byID[id]
	if !seen {
		i, c.byID[id] = len(c.requests), len(c.requests)
		c.requests = append(c.requests, request{})
	}
	q := &c.requests[i]
	if turn == nil && (q.turn != nil || r.message.usage.Total() < q.usage.Total()) {
		return // a replay
	}
	if q.turn == nil {
		q.turn = turn
	}
	q.model, q.usage = r.message.pricedAs(c.requests[max(0, i-1)].model), r.message.usage
}
