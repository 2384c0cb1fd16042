package window

import (
	"cmp"
	"slices"
	"strings"

	"roost/internal/vt"
	"roost/internal/wire"
)

// The choices of an ask that y and n stand for.
var (
	yesWords = []string{wire.ChoiceAllow, "approve", "yes"}
	noWords  = []string{wire.ChoiceDeny, "reject", "no"}
)

// choiceAmong returns the number of the ask's choice that is one of words, or 0.
func (r *inboxRow) choiceAmong(words []string) int {
	return 1 + slices.IndexFunc(r.ask.Choices, func(choice string) bool { return slices.Contains(words, strings.ToLower(choice)) })
}

func (r *inboxRow) approvable() bool {
	if r.ask != nil {
		return r.choiceAmong(yesWords) > 0
	}
	return r.item.Dialog == nil || r.item.Dialog.Kind == wire.DialogPermission
}

func (r *inboxRow) deniable() bool { return r.ask == nil || r.choiceAmong(noWords) > 0 }

func (r *inboxRow) cut() bool { return r.item.Dialog != nil && r.item.Dialog.Cut }

// answerable reports whether a key can be meant for the question that the row has now.
func (b *inbox) answerable(w *Window, r *inboxRow) bool {
	switch {
	case r.busy:
	case !r.waits():
		b.problem = "There is no question here to answer."
	case r.settling != nil || r.seen == 0:
		b.problem = "Not sent: this has only just come into view. Read it, then answer."
		w.settle(r) // or a key that is pressed again and again would get through
	default:
		return true
	}
	return false
}

// allowable is answerable, for an answer that needs the whole question read.
func (b *inbox) allowable(w *Window, r *inboxRow) bool {
	switch {
	case !b.answerable(w, r):
	case r.cut():
		b.jump(w, r)
		w.say("The agent shows only a part of this. Read it here before you allow it.")
	case r.seen < len(r.lines):
		r.top, b.problem = r.seen, "Not sent yet: here is more of it. Answer once you have read to the end."
		w.settle(r)
	default:
		return true
	}
	return false
}

func (b *inbox) approve(w *Window, r *inboxRow) {
	switch {
	case r.waits() && !r.approvable():
		b.problem = "This is a question. Press the number of an option."
	case r.ask != nil:
		b.pick(w, r, r.choiceAmong(yesWords))
	case b.allowable(w, r):
		b.respond(w, r, "approved", wire.RespondParams{Response: wire.Approve})
	}
}

func (b *inbox) deny(w *Window, r *inboxRow) {
	switch {
	case !b.answerable(w, r):
	case !r.deniable():
		b.problem = "Press the number of an option."
	case r.ask != nil:
		b.choose(w, r, r.choiceAmong(noWords))
	default:
		b.respond(w, r, "denied", wire.RespondParams{Response: wire.Deny})
	}
}

// pick takes an option, counted from 1.
func (b *inbox) pick(w *Window, r *inboxRow, option int) {
	switch {
	case option < 1 || option > len(r.options()):
		b.problem = "There is no such option."
	case !b.allowable(w, r):
	case r.ask != nil:
		b.choose(w, r, option)
	default:
		b.respond(w, r, "chose "+r.options()[option-1], wire.RespondParams{Option: option})
	}
}

func (b *inbox) choose(w *Window, r *inboxRow, option int) {
	params := wire.AskAnswerParams{ID: r.ask.ID, Choice: r.ask.Choices[option-1], Note: strings.TrimSpace(r.text.String())}
	sendAnswer(w, b, r, "chose "+params.Choice, params.Note, wire.AskAnswer, params)
}

func (b *inbox) respond(w *Window, r *inboxRow, outcome string, params wire.RespondParams) {
	params.TabID, params.UpdatedAt = r.item.TabID, cmp.Or(params.UpdatedAt, new(r.item.UpdatedAt))
	sendAnswer(w, b, r, outcome, params.Text, wire.AgentRespond, params)
}

// sendAnswer leaves the keys free, since an agent can be slow to take an answer.
// The row's draft is emptied only if it is the text that was sent.
func sendAnswer[P any](w *Window, b *inbox, r *inboxRow, outcome, sent string, op wire.Op[P, wire.Empty], params P) {
	r.busy, r.outcome = true, outcome
	w.background(func() {
		_, err := request(w, op, params)
		r.busy, w.stale = false, true
		if err == nil {
			if sent != "" && strings.TrimSpace(r.text.String()) == sent {
				r.text.set("")
			}
			return
		}
		r.outcome, b.problem = "", "Not sent: "+explain(err)
		if wire.CodeOf(err) == wire.Stale {
			b.problem = "Not sent: the question has changed since you read it."
		}
		if w.overlay != b {
			w.warn(noticeSession, b.problem)
		}
	})
}

// write starts on a reply to an agent, or a note for an ask. What was typed before is still there.
func (b *inbox) write(r *inboxRow) {
	switch {
	case r.gone || r.busy || r.ask != nil && r.ask.Kind == wire.AskApproval:
	case r.ask == nil && r.waits():
		b.problem = "Answer its question first, and then reply."
	default:
		b.writing, r.repliesTo = r, r.item.UpdatedAt
	}
}

func (b *inbox) writeKey(w *Window, k vt.Key) {
	r := b.writing
	switch text := strings.TrimSpace(r.text.String()); {
	case breaksLine(k) || !accepts(k) && !cancels(k):
		r.text.key(k)
	case accepts(k) && r.ask == nil && text != "":
		b.respond(w, r, "replied", wire.RespondParams{Text: text, UpdatedAt: new(r.repliesTo)})
		fallthrough
	default:
		b.writing = nil
	}
}

func (b *inbox) jump(w *Window, r *inboxRow) {
	if w.tabs[r.tab()] == nil {
		b.problem = "There is no tab to go to."
		return
	}
	w.closeAnd(func() { w.focusTab(r.tab()) })
}
