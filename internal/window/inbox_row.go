package window

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"roost/internal/wire"
)

// inboxRow is an agent or, if ask is set, an ask.
type inboxRow struct {
	item wire.InboxItem
	ask  *wire.Ask
	gone bool
	// outcome is the answer that was given from here, and busy that it is on its way.
	outcome string
	busy    bool
	reading
	text *field
	// repliesTo is the item's time when the person began to reply.
	repliesTo float64
}

// reading is how far the person has come with a row's question.
type reading struct {
	lines []string // the question and its options, wrapped to width
	// optionAt has the number of the option that a line belongs to.
	optionAt map[int]int
	width    int
	top      int
	// seen counts the lines that have been on the screen, from the first on.
	seen     int
	settling *time.Timer
}

func (r *inboxRow) id() wire.ID {
	if r.ask != nil {
		return r.ask.ID
	}
	return r.item.TabID
}

// tab is the one that the row is about, if any.
func (r *inboxRow) tab() wire.ID {
	if r.ask != nil {
		return r.ask.TabID
	}
	return r.item.TabID
}

// waits reports whether the row has a question to answer.
func (r *inboxRow) waits() bool {
	return !r.gone && (r.ask != nil || r.item.State == wire.InboxNeedsInput)
}

func (r *inboxRow) needsYou() bool { return r.waits() || !r.gone && r.item.Attention }

func (r *inboxRow) urgency() int {
	switch {
	case r.waits():
		return 2
	case r.needsYou():
		return 1
	}
	return 0
}

func orEmpty(text *string) string { return *cmp.Or(text, new(string)) }

// question is all that the row says, without its options.
func (r *inboxRow) question() string {
	switch {
	case r.ask != nil:
		return strings.TrimRight(r.ask.Title+"\n\n"+r.ask.Body, "\n")
	case r.item.Dialog != nil:
		return strings.Join(r.item.Dialog.Text, "\n")
	}
	return orEmpty(r.item.Message)
}

func (r *inboxRow) options() []string {
	switch {
	case r.ask != nil:
		return r.ask.Choices
	case r.item.Dialog != nil:
		return r.item.Dialog.Options
	}
	return nil
}

// identity changes whenever an answer would mean something else.
func (r *inboxRow) identity() string {
	return fmt.Sprintf("%s %v %q %q", r.item.State, r.item.UpdatedAt, r.question(), r.options())
}
