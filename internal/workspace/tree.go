package workspace

import (
	"iter"
	"slices"
)

// Direction is how a split arranges its two parts.
type Direction string

const (
	Horizontal Direction = "horizontal" // side by side
	Vertical   Direction = "vertical"   // stacked
)

// Pane is a strip of tabs, one of which shows.
type Pane struct {
	ID       ID   `json:"id"`
	Tabs     []ID `json:"tabs"`
	Selected ID   `json:"selected"`
}

// Node is a project's split tree: either a pane, or a split with two parts.
type Node struct {
	Pane      *Pane     `json:"pane,omitempty"`
	Direction Direction `json:"direction,omitempty"`
	Ratio     float64   `json:"ratio,omitempty"` // the share of First
	First     *Node     `json:"first,omitempty"`
	Second    *Node     `json:"second,omitempty"`
}

// Panes yields the panes from left to right and top to bottom.
func (n *Node) Panes() iter.Seq[*Pane] {
	return func(yield func(*Pane) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Pane) bool) bool {
	if n.Pane != nil {
		return yield(n.Pane)
	}
	return n.First.walk(yield) && n.Second.walk(yield)
}

// path returns the nodes from n down to the pane's leaf, or nil.
func (n *Node) path(pane *Pane) []*Node {
	if n.Pane == pane {
		return []*Node{n}
	}
	if n.Pane == nil {
		for _, part := range []*Node{n.First, n.Second} {
			if below := part.path(pane); below != nil {
				return append([]*Node{n}, below...)
			}
		}
	}
	return nil
}

// remove gives a pane's room to its sibling, and returns the pane nearest to
// where it was. The tree must have more than that one pane.
func (n *Node) remove(pane *Pane) *Pane {
	path := n.path(pane)
	split := path[len(path)-2]
	if split.First.Pane == pane {
		*split = *split.Second
		return slices.Collect(split.Panes())[0]
	}
	*split = *split.First
	panes := slices.Collect(split.Panes())
	return panes[len(panes)-1]
}
