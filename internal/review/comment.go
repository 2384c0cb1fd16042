package review

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"roost/internal/agent"
	"roost/internal/comments"
	"roost/internal/tui"
	"roost/internal/wire"
	"roost/internal/words"
)

// sent is the outcome of Send to Agent.
type sent struct {
	wire.ReviewSent
	err error
}

func (m *model) beginComment() {
	if m.alone { // better to know before the comment is typed
		if _, err := call(m.session, wire.ReviewGet, m.session.ref); err != nil {
			m.complain(err)
			return
		}
	}
	switch it := m.itemAt(m.diff.Cursor); it.kind {
	case commentItem:
		m.draft = *it.comment
	case lineItem:
		m.draft = comments.On(it.file.Path, it.diffLine())
	default:
		m.status = tui.Line{tui.Normal.Text("Move to a line to comment on it.")}
		return
	}
	m.editor = tui.NewEditor(m.draft.Text)
	m.arrange()
}

func (m *model) closeEditor() {
	if m.sending {
		m.note = m.editor.String()
		_, err := call(m.session, wire.ReviewSetNote, wire.ReviewSendParams{ReviewRef: m.session.ref, Note: m.note})
		if m.noteKept = err == nil; err != nil {
			m.complain(err)
		}
	}
	m.editor, m.sending = nil, false
	m.arrange()
}

// leaveDraft saves what is being typed, and reports whether nothing is any more.
func (m *model) leaveDraft() bool {
	if m.drafting() {
		m.saveComment()
	}
	return m.editor == nil
}

// saveComment leaves the editor open if it fails, so that the text is not lost.
func (m *model) saveComment() {
	comment := *m.items[m.diff.Cursor].comment // on the line where it is now
	if comment.Text = strings.TrimSpace(m.editor.String()); comment.Text == "" {
		m.closeEditor()
		if comment.ID != 0 {
			m.deleteComment()
		}
	} else if m.store(comment) {
		m.closeEditor()
	}
}

func (m *model) store(comment wire.Comment) bool {
	if !slices.ContainsFunc(m.Comments, func(c wire.Comment) bool { return c.ID == comment.ID }) {
		comment.ID = 0 // it has been sent or deleted meanwhile
	}
	stored, err := call(m.session, wire.ReviewSetComment, wire.ReviewCommentParams{ReviewRef: m.session.ref, Comment: comment})
	if err != nil {
		m.complain(err)
		return false
	}
	m.forget(stored.ID)
	m.Comments = append(m.Comments, stored)
	return true
}

func (m *model) forget(id wire.ID) {
	m.Comments = slices.DeleteFunc(m.Comments, func(c wire.Comment) bool { return c.ID == id })
}

func (m *model) deleteComment() {
	comment := m.itemAt(m.diff.Cursor).comment
	if comment == nil || m.inList {
		return
	}
	if _, err := call(m.session, wire.ReviewDeleteComment, wire.ReviewDeleteParams{ReviewRef: m.session.ref, CommentID: comment.ID}); err != nil {
		m.complain(err)
		return
	}
	m.forget(comment.ID)
	m.deleted, m.status = comment, tui.Line{tui.Normal.Text("Deleted. Press u to bring it back.")}
	m.arrange()
}

func (m *model) restoreComment() {
	if m.deleted != nil && m.store(*m.deleted) {
		m.deleted = nil
		m.arrange()
	}
}

// beginSending asks who would get the comments now, and then for the overall note.
func (m *model) beginSending() {
	review, err := call(m.session, wire.ReviewGet, m.session.ref)
	switch {
	case err != nil:
		m.complain(err)
	case m.inFlight:
		m.status = tui.Line{tui.Normal.Text("Still sending…")}
	case review.AgentTabID == 0:
		m.status = tui.Line{tui.Warning.Text("No agent runs in this project. Your comments are kept until one does.")}
	default:
		if m.note == "" || m.noteKept {
			m.note = review.Note
		}
		m.recipient, m.editor, m.sending = agent.DisplayName(review.Agent), tui.NewEditor(m.note), true
	}
}

func (m *model) send() tea.Cmd {
	m.closeEditor()
	m.inFlight, m.status = true, tui.Line{tui.Normal.Text("Sending…")}
	s, params := m.session, wire.ReviewSendParams{ReviewRef: m.session.ref, Note: m.note}
	return func() tea.Msg {
		result, err := call(s, wire.ReviewSend, params)
		return sent{result, err}
	}
}

func (m *model) takeSent(outcome sent) {
	m.inFlight = false
	if outcome.err != nil {
		m.status = tui.Line{tui.Bad.Text("Not sent: " + explain(outcome.err))}
		return
	}
	what := words.Count(outcome.Comments, "comment")
	if outcome.Comments == 0 {
		what = "your note"
	}
	m.note, m.status = "", tui.Line{tui.Good.Textf("Sent %s to %s.", what, agent.DisplayName(outcome.Agent))}
}

func (m *model) complain(err error) { m.status = tui.Line{tui.Bad.Text(explain(err))} }
