package wire

// The ops with which scripts put text in the status bar.
var (
	StatusBarSet   = Op[SegmentParams, Empty]{"statusbar.set"}
	StatusBarClear = Op[SegmentRef, Empty]{"statusbar.clear"}
	StatusBarList  = Op[Empty, Segments]{"statusbar.list"}
)

// Board is what windows show that is no part of the workspace.
type Board struct {
	Asks     []Ask      `json:"asks"`
	Segments []Segment  `json:"segments"`
	Tasks    []TaskMark `json:"tasks"`
}

// Segment is a script's text in the status bar.
type Segment struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Icon is a glyph, or the name of one, such as checkmark.circle.
	Icon string `json:"icon,omitempty"`
	// Tint is red, green, yellow, blue, orange, purple, accent or #rrggbb.
	Tint string `json:"tint,omitempty"`
	// Position is left or right.
	Position Side `json:"position,omitempty"`
	// Priority orders segments, the lowest first.
	Priority *int `json:"priority,omitempty"`
}

// SegmentParams sets a segment until its connection closes or, given TTL, for that many seconds.
type SegmentParams struct {
	Segment
	TTL float64 `json:"ttl,omitempty"`
}

type SegmentRef struct {
	ID string `json:"id"`
}

type Segments struct {
	Segments []Segment `json:"segments"`
}
