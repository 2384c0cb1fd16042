package workspace

import "slices"

// The bounds of a split's ratio, which keep both parts in sight.
const MinRatio, MaxRatio = 0.02, 0.98

// Swap exchanges the places of two panes.
func (n *Node) Swap(a, b *Pane) {
	toA, toB := n.path(a), n.path(b)
	toA[len(toA)-1].Pane, toB[len(toB)-1].Pane = b, a
}

// Between returns the split that separates two panes, or nil if they are the same.
func (n *Node) Between(a, b *Pane) *Node {
	toA, toB := n.path(a), n.path(b)
	for i := 1; i < min(len(toA), len(toB)); i++ {
		if toA[i] != toB[i] {
			return toA[i-1]
		}
	}
	return nil
}

// Equalize gives the panes of each row, and of each column, the same room.
func (n *Node) Equalize() {
	if n.Pane == nil {
		first, second := n.First.across(n.Direction), n.Second.across(n.Direction)
		n.Ratio = float64(first) / float64(first+second)
		n.First.Equalize()
		n.Second.Equalize()
	}
}

// across is the most panes that a line in that direction passes through.
func (n *Node) across(direction Direction) int {
	switch {
	case n.Pane != nil:
		return 1
	case n.Direction == direction:
		return n.First.across(direction) + n.Second.across(direction)
	}
	return max(n.First.across(direction), n.Second.across(direction))
}

// AnyTab returns a tab that names the node's first pane.
func (n *Node) AnyTab() ID {
	for n.Pane == nil {
		n = n.First
	}
	return n.Pane.Selected
}

// Clone returns a copy that shares nothing with n.
func (n *Node) Clone() *Node {
	clone := *n
	if n.Pane != nil {
		clone.Pane = &Pane{n.Pane.ID, slices.Clone(n.Pane.Tabs), n.Pane.Selected}
	} else {
		clone.First, clone.Second = n.First.Clone(), n.Second.Clone()
	}
	return &clone
}
