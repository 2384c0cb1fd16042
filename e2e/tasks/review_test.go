//go:build linux

package tasks_test

import (
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func (r *rig) comment(ref wire.ReviewRef, line int, source, text string) wire.Comment {
	r.T.Helper()
	comment := wire.Comment{Path: "notes.txt", Line: line, Source: source, Text: text}
	return roosttest.Must(r.Conn, wire.ReviewSetComment, wire.ReviewCommentParams{ReviewRef: ref, Comment: comment})
}

func TestCommentsOutliveTheTabAndTheSession(t *testing.T) {
	r := startWithStandIn(t)
	task, tree := r.newTask("--name", "Fix")
	tree.Write("notes.txt", "one\n2\nthree\n")
	open := func() wire.ID {
		return roosttest.Must(r.Conn, wire.ReviewOpen, wire.ReviewOpenParams{ProjectID: task.ProjectID}).TabID
	}
	tab := open()
	r.WaitText(tab, "notes.txt")
	roosttest.Equal(t, "the tab, opened again", open(), tab)
	roosttest.Equal(t, "its title", r.Tab(tab).Title, "Review: Fix")

	kept := r.comment(wire.ReviewRef{TabID: tab}, 2, "2", "Spell it out")
	dropped := r.comment(wire.ReviewRef{Dir: task.Path}, 1, "one", "Never mind")
	roosttest.Must(r.Conn, wire.ReviewDeleteComment, wire.ReviewDeleteParams{ReviewRef: wire.ReviewRef{TaskID: task.ID}, CommentID: dropped.ID})
	roosttest.Must(r.Conn, wire.TabClose, wire.TabParams{TabID: tab})
	r.reboot()
	tree.Write("notes.txt", "zero\none\n2\nthree\n")
	kept.Line = 3
	roosttest.Equal(t, "the comments", roosttest.Must(r.Conn, wire.ReviewDiff, wire.ReviewRef{ProjectID: task.ProjectID}).Comments, []wire.Comment{kept})

	r.home.Ctl("task", "discard", "Fix")
	next, _ := r.newTask("--name", "Fix")
	roosttest.Equal(t, "those of the next task in its folder", roosttest.Must(r.Conn, wire.ReviewGet, wire.ReviewRef{Dir: next.Path}).Comments, []wire.Comment{})
}

func TestCommentsNeverGoToAShell(t *testing.T) {
	for _, shell := range []string{"/bin/bash", "/bin/sh"} {
		t.Run(shell, func(t *testing.T) {
			r := startWithStandIn(t)
			tab := roosttest.Must(r.Conn, wire.TabOpen, wire.TabOpenParams{Cwd: r.main.Dir, Argv: []string{shell}}).Tab.ID
			ref := wire.ReviewRef{TabID: tab}
			r.main.Write("notes.txt", "changed\n")
			r.comment(ref, 1, "changed", "touch ran")
			claim := func() {
				roosttest.Must(r.Conn, wire.AgentEvent, wire.AgentEventParams{TabID: tab, Event: "done", Agent: "helper"})
			}
			refused := func(why string) {
				r.Sent(tab)
				_, err := wire.ReviewSend.Call(r, wire.ReviewSendParams{ReviewRef: ref})
				roosttest.Equal(t, why, wire.CodeOf(err), wire.NotFound)
				_, err = wire.TabPrompt.Call(r, wire.TabPromptParams{TabID: tab, Text: "touch ran", AgentOnly: true})
				roosttest.Equal(t, why+", for a prompt", wire.CodeOf(err), wire.NotFound)
				roosttest.Equal(t, "what the shell got", r.Sent(tab), "")
			}
			r.Type(tab, "echo $((6*7))\r")
			r.WaitText(tab, "42")
			refused("with no agent")
			claim()
			refused("with a report, and no agent behind it")

			r.Type(tab, "sh -c 'echo $((7*7)); exec cat > ../heard'\r")
			r.WaitText(tab, "49")
			claim()
			sent := roosttest.Must(r.Conn, wire.ReviewSend, wire.ReviewSendParams{ReviewRef: ref, Note: "Thanks"})
			roosttest.Equal(t, "the result", sent, wire.ReviewSent{TabID: tab, Agent: "helper", Comments: 1})
			r.until("the message", func() bool {
				return strings.HasSuffix(r.main.Read("../heard"), "1. notes.txt:1\n   > changed\n   touch ran\n\nThanks\n")
			})
			roosttest.Equal(t, "the comments", roosttest.Must(r.Conn, wire.ReviewGet, ref).Comments, []wire.Comment{})
		})
	}
}
