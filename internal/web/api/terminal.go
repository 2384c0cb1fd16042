package api

import "roost/internal/vt"

// TerminalOutput is a message of a tab's WebSocket to the page. It has one of its parts.
type TerminalOutput struct {
	Font   *Font   `json:"font,omitempty"`
	Screen *Screen `json:"screen,omitempty"`
	Notice string  `json:"notice,omitempty"`
	// Gone is the last message, and says why.
	Gone string `json:"gone,omitempty"`
}

// Font is the one that config.conf names.
type Font struct {
	Family string  `json:"family"`
	Size   float64 `json:"size"`
}

// Screen is a frame of the session, with its colours resolved.
type Screen struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
	// First numbers the oldest line, Top the screen's first, and ViewTop the first on show.
	First   int64 `json:"first"`
	Top     int64 `json:"top"`
	ViewTop int64 `json:"viewTop"`
	// Cursor is absent while it is hidden.
	Cursor     *Cell  `json:"cursor,omitempty"`
	Foreground string `json:"foreground"`
	Background string `json:"background"`
	// Mouse says that the program takes clicks, and Alternate that it has no scrollback.
	Mouse     bool `json:"mouse"`
	Alternate bool `json:"alternate"`
	// Lines are those that have changed.
	Lines []Line `json:"lines"`
	// Ack asks for an answer, without which the session holds later frames back.
	Ack bool `json:"ack,omitempty"`
}

// Cell is a place on a screen, counted from 0.
type Cell struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Line is a row of a screen.
type Line struct {
	Y     int    `json:"y"`
	Spans []Span `json:"spans"`
}

// Span is text in one style that fills Cols columns.
type Span struct {
	Text       string `json:"text"`
	Cols       int    `json:"cols"`
	Foreground string `json:"fg,omitempty"`
	Background string `json:"bg,omitempty"`
	// Look has any of the words bold, italic, underline and strike.
	Look string `json:"look,omitempty"`
}

// TerminalInput is a message from the page. It has one of its parts.
type TerminalInput struct {
	Key   *Key   `json:"key,omitempty"`
	Mouse *Mouse `json:"mouse,omitempty"`
	Paste string `json:"paste,omitempty"`
	View  *View  `json:"view,omitempty"`
	Ack   bool   `json:"ack,omitempty"`
}

// Key is a key press, numbered as in the kitty keyboard protocol.
type Key struct {
	Code rune    `json:"code"`
	Mods vt.Mods `json:"mods"`
	Text string  `json:"text,omitempty"`
}

// Mouse is a click or a notch of the wheel, with the button numbered as in xterm.
type Mouse struct {
	Cell
	Button vt.Button `json:"button"`
}

// View gives the tab a size, or with none only watches it.
type View struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
	// Top is the line to show first when scrolled back.
	Top *int64 `json:"top,omitempty"`
}
