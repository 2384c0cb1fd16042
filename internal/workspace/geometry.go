package workspace

import (
	"image"
	"math"
	"slices"
)

// Geometry is a split tree laid out in an area of cells.
type Geometry struct {
	// Frames has the panes that show, from left to right and top to bottom.
	Frames   []Frame
	Dividers []Divider
}

// Frame is a pane's area, whose first row is its bar of tabs.
type Frame struct {
	Pane *Pane
	Area image.Rectangle
}

// Terminal is what the bar leaves of the frame.
func (f Frame) Terminal() image.Rectangle {
	f.Area.Min.Y += min(1, f.Area.Dy()-1)
	return f.Area
}

// Divider is where a split parts its area: a column of its own between panes
// side by side, or the tab bar of the lower of two stacked ones.
type Divider struct {
	Split      *Node
	Area, Line image.Rectangle
}

// room is how many cells a split shares out.
func room(direction Direction, area image.Rectangle) int {
	if direction == Horizontal {
		return area.Dx() - 1
	}
	return area.Dy()
}

// Parts returns the two areas of a split and the line between, or false if it has no room.
func Parts(direction Direction, ratio float64, area image.Rectangle) (first, line, second image.Rectangle, fits bool) {
	cells, least := room(direction, area), 2
	size := max(least, min(int(math.Round(ratio*float64(cells))), cells-least))
	first, line, second = area, area, area
	if direction == Horizontal {
		x := area.Min.X + size
		first.Max.X, line.Min.X, line.Max.X, second.Min.X = x, x, x+1, x+1
	} else {
		y := area.Min.Y + size
		first.Max.Y, line.Min.Y, line.Max.Y, second.Min.Y = y, y, y+1, y
	}
	return first, line, second, cells >= 2*least
}

// Place lays the tree out. A split that has no room shows the part with the selected tab.
func (n *Node) Place(area image.Rectangle, selected ID) (g Geometry) {
	g.place(n, area, selected)
	return g
}

// Place is [Node.Place] for a project, which may be zoomed.
func (p *Project) Place(area image.Rectangle, selected ID) Geometry {
	if pane := p.PaneOf(selected); p.Zoomed && pane != nil {
		return Geometry{Frames: []Frame{{pane, area}}}
	}
	return p.Root.Place(area, selected)
}

func (g *Geometry) place(node *Node, area image.Rectangle, selected ID) {
	if node.Pane != nil {
		g.Frames = append(g.Frames, Frame{node.Pane, area})
		return
	}
	first, line, second, fits := Parts(node.Direction, node.Ratio, area)
	switch {
	case fits:
		g.Dividers = append(g.Dividers, Divider{node, area, line})
		g.place(node.First, first, selected)
		g.place(node.Second, second, selected)
	case node.Second.holds(selected):
		g.place(node.Second, area, selected)
	default:
		g.place(node.First, area, selected)
	}
}

func (n *Node) holds(tab ID) bool {
	for p := range n.Panes() {
		if slices.Contains(p.Tabs, tab) {
			return true
		}
	}
	return false
}

// FrameOf returns the frame of a tab's pane, which is zero if that does not show.
func (g Geometry) FrameOf(tab ID) Frame {
	if i := slices.IndexFunc(g.Frames, func(f Frame) bool { return slices.Contains(f.Pane.Tabs, tab) }); i >= 0 {
		return g.Frames[i]
	}
	return Frame{}
}

// Neighbor returns the pane one step from a tab's that shares the most of that edge, or nil.
func (g Geometry) Neighbor(tab ID, step image.Point) (best *Pane) {
	from, shared := g.FrameOf(tab), 0
	for _, f := range g.Frames {
		if overlap := f.Area.Intersect(from.Area.Add(step.Mul(2))); f.Pane != from.Pane && overlap.Dx()*overlap.Dy() > shared {
			best, shared = f.Pane, overlap.Dx()*overlap.Dy()
		}
	}
	return best
}

// DividerOf returns the nearest divider of that direction around a tab's pane.
func (g Geometry) DividerOf(tab ID, direction Direction) (Divider, bool) {
	for _, d := range slices.Backward(g.Dividers) {
		if d.Split.Direction == direction && d.Split.holds(tab) {
			return d, true
		}
	}
	return Divider{}, false
}

// RatioAt is the ratio that would put the divider at a cell.
func (d Divider) RatioAt(to image.Point) float64 {
	offset := to.Sub(d.Area.Min).Y
	if d.Split.Direction == Horizontal {
		offset = to.Sub(d.Area.Min).X
	}
	return max(MinRatio, min(float64(offset)/float64(room(d.Split.Direction, d.Area)), MaxRatio))
}
