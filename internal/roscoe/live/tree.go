package live

import (
	"slices"

	"roost/internal/words"
	"roost/internal/workflow"
	"roost/internal/workflow/runs"
)

const (
	// wide is the number of parts above which a fan-out hides those that are done.
	wide = 12
	// keptText is how much of a running node's text is kept to show.
	keptText = 32 << 10
)

type node struct {
	runs.Node
	children []*node
	depth    int
	// completed counts its children.
	completed int
	// text is the end of what it has written so far.
	text string
	// open is whether the person has unfolded it, and nil until they say.
	open *bool
}

// tree holds a run's nodes. The one with id 0 is the run itself.
type tree map[int64]*node

func (t tree) get(id int64) *node {
	if t[id] == nil {
		t[id] = &node{}
	}
	return t[id]
}

func (t tree) apply(update workflow.Update) {
	for _, changed := range update.Nodes {
		n, parent := t.get(changed.ID), t.get(changed.Parent)
		if n.ID == 0 {
			at, _ := slices.BinarySearchFunc(parent.children, changed.ID, func(n *node, id int64) int { return int(n.ID - id) })
			parent.children, n.depth = slices.Insert(parent.children, at, n), parent.depth+1
		}
		if changed.Status == runs.Completed && n.Status != runs.Completed {
			parent.completed++
		}
		if changed.Status.Ended() {
			n.text = ""
		}
		n.Node = changed
	}
	for _, piece := range update.Texts {
		n := t.get(piece.Node)
		if piece.Reset {
			n.text = ""
		}
		if n.text += piece.Text; len(n.text) > keptText {
			n.text = words.Tail(n.text, keptText)
		}
	}
}

// shows says whether a child has a row. Left alone, a fan-out shows what still matters.
func (n *node) shows(child *node) bool {
	switch {
	case n.open != nil:
		return *n.open
	case n.ID == 0, len(n.children) <= wide && n.Parts <= wide:
		return true
	}
	return child.Status != runs.Completed && child.Status != runs.Cancelled
}

// rows lists the nodes that show, each before its children.
func (n *node) rows(rows []*node) []*node {
	for _, child := range n.children {
		if n.shows(child) {
			rows = child.rows(append(rows, child))
		}
	}
	return rows
}
