package session

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"roost/internal/agent"
	"roost/internal/prompt"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// noDialog is the question of an agent that somebody has seen waiting before its dialog was drawn.
const noDialog = "none"

// dialogAgent is the agent in a tab, if its dialogs can be read.
func dialogAgent(r *agent.Record) string { return promptableAgent(r, r.Process) }

// noteDialog reads a waiting agent's dialog, and renews its item if that asks something new.
func (tx *tx) noteDialog(tab *workspace.Tab, screen *vt.Terminal) (prompt.Dialog, bool) {
	if tab.Inbox.State != string(wire.InboxNeedsInput) {
		return prompt.Dialog{}, false
	}
	d, found := prompt.ReadDialog(screen, dialogAgent(&tab.Agent))
	if found && d.Fingerprint() != tab.Inbox.Question {
		if tab.Inbox.Question != "" {
			tx.renew(tab)
		}
		tab.Inbox.Question, tx.live[tab.ID].watch.dialogSeen = d.Fingerprint(), time.Now()
		tx.touch(tab)
	}
	return d, found
}

// followDialog notices a dialog that follows another with no report between.
func (s *Session) followDialog(id wire.ID) {
	_ = s.commitTab(id, func(tx *tx, tab *workspace.Tab) error {
		tx.byProgram = true
		return tx.live[id].Read(func(t *vt.Terminal) { tx.noteDialog(tab, t) })
	})
}

func describeDialog(d prompt.Dialog) *wire.Dialog {
	kind := wire.DialogQuestion
	if d.Once() > 0 {
		kind = wire.DialogPermission
	}
	return &wire.Dialog{Kind: kind, Text: d.Text, Options: d.Options, Cut: d.Cut}
}

func quoteDialog(d prompt.Dialog) string {
	lines := slices.Clone(d.Text)
	if d.Cut {
		lines = append(lines, "(The agent shows only part of this; see its tab.)")
	}
	for i, option := range d.Options {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, option))
	}
	return strings.Join(lines, "\n")
}

// budgetDialog stands for the question of an agent that its budget has stopped.
func budgetDialog(b *agent.Budget) *wire.Dialog {
	return &wire.Dialog{Kind: wire.DialogPermission, Text: []string{b.Crossed.Message}, Options: []string{"Allow as much again"}}
}
