// Package frame is the stream between a window and the session, which a
// connection becomes after window.attach. The session sends the workspace and
// the changed rows of the tabs on show; the window sends input and requests.
//
// A message is its body's length in four bytes, its Kind in one, then the body.
// Either end skips kinds that it does not know.
package frame

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"

	"roost/internal/wire"
	"roost/internal/workspace"
)

// Capability names this version of the stream when the two ends meet.
const Capability = "roost-frames/1"

// Kind says what a message's body is.
type Kind byte

// Numbered by hand: a window meets older and newer sessions.
const (
	KindRequest  Kind = 1 // JSON wire.Request, either way
	KindResponse Kind = 2 // JSON wire.Response, either way

	KindUpdate   Kind = 10 // JSON Update
	KindFrame    Kind = 11 // see Frame
	KindStopping Kind = 12 // empty: the session is stopping for good
	KindNotice   Kind = 13 // text for the person
	KindBanner   Kind = 14 // JSON Banner

	KindShow  Kind = 20 // JSON []Show: every tab that the window shows, the one with the keys first
	KindKey   Kind = 21 // see AppendKey
	KindMouse Kind = 22 // see AppendMouse
	KindPaste Kind = 23 // a tab, then text
	KindFocus Kind = 24 // one byte: 1 if the host terminal has focus
	KindAck   Kind = 25 // a tab, whose Frame asked for this
	KindUsed  Kind = 26 // empty: the person has done something in the window itself
	KindArea  Kind = 27 // JSON Area, whenever it changes
)

const (
	headerSize = 5
	maxBody    = 256 << 20 // a frame of the largest screen, each cell at its largest, fits
)

var le = binary.LittleEndian

// Update brings a window's copy of the workspace up to date.
type Update struct {
	// Layout is set if it has changed. Tabs that it lacks have closed.
	Layout *workspace.Layout `json:"layout,omitempty"`
	// Tabs are those that are new or have changed.
	Tabs []*workspace.Tab `json:"tabs,omitempty"`
	// Board is set if it has changed.
	Board *wire.Board `json:"board,omitempty"`
	// Selected is the tab that this window is on.
	Selected wire.ID `json:"selected"`
	// Chosen says that somebody has just asked for that tab, so a window that is on another host comes to it.
	Chosen bool `json:"chosen,omitempty"`
	// Events are the fleeting ones, such as a bell, which no state records.
	Events []wire.Event `json:"events,omitempty"`
}

// Area is the room that a window has for a project's panes.
type Area struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
	// SidebarHidden says that the person has put the sidebar away.
	SidebarHidden bool `json:"sidebar_hidden,omitempty"`
}

// Show asks for frames of a tab, and gives it a size, unless that is 0 by 0.
type Show struct {
	Tab  wire.ID `json:"tab"`
	Cols int     `json:"cols"`
	Rows int     `json:"rows"`
	// Top is the line to show first when scrolled back; nil follows the output.
	Top *int64 `json:"top,omitempty"`
}

// Begin starts a message, whose body the caller appends before calling End.
func Begin(buf []byte, kind Kind) []byte { return append(buf[:0], 0, 0, 0, 0, byte(kind)) }

// End completes a message.
func End(message []byte) []byte {
	le.PutUint32(message, uint32(len(message)-headerSize))
	return message
}

// Message returns a whole message.
func Message(kind Kind, body []byte) []byte { return End(append(Begin(nil, kind), body...)) }

// JSON returns a whole message with a JSON body.
func JSON[T Update | Banner | Area | []Show | wire.Request | wire.Response](kind Kind, value T) []byte {
	body, err := json.Marshal(value)
	if err != nil {
		panic(err) // these types always marshal
	}
	return Message(kind, body)
}

// Reader reads messages.
type Reader struct {
	// Limit is the size of the largest body that it takes.
	Limit int

	in   *bufio.Reader
	last int // the size of the message that is still in the buffer
}

// NewReader reads messages from r.
func NewReader(r io.Reader) *Reader {
	return &Reader{Limit: maxBody, in: bufio.NewReaderSize(r, 64<<10)}
}

// Next returns the next message, whose body is valid until the call after.
func (r *Reader) Next() (Kind, []byte, error) {
	_, _ = r.in.Discard(r.last)
	r.last = 0
	header, err := r.in.Peek(headerSize)
	if err != nil {
		return 0, nil, err
	}
	kind, size := Kind(header[4]), int(le.Uint32(header))
	if size > r.Limit {
		return 0, nil, fmt.Errorf("a message of %d bytes is too large", size)
	}
	if headerSize+size <= r.in.Size() {
		message, err := r.in.Peek(headerSize + size)
		if err != nil {
			return 0, nil, err
		}
		r.last = len(message)
		return kind, message[headerSize:], nil
	}
	// Memory is taken as the bytes come, not on the header's word.
	message, err := io.ReadAll(io.LimitReader(r.in, int64(headerSize+size)))
	if len(message) < headerSize+size {
		return 0, nil, cmp.Or(err, io.ErrUnexpectedEOF)
	}
	return kind, message[headerSize:], nil
}

// More reports whether another message has begun to arrive.
func (r *Reader) More() bool { return r.in.Buffered() > r.last }
