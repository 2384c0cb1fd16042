package frame

import "roost/internal/wire"

// Banner tells a window about a tab's banner. The session gives it to one
// window to show, and tells the others that any of theirs is out of date.
type Banner struct {
	// Tab is an ask's id, for the banner of one.
	Tab       wire.ID `json:"tab"`
	Title     string  `json:"title,omitempty"`
	Body      string  `json:"body,omitempty"`
	Elsewhere bool    `json:"elsewhere,omitempty"`
}
