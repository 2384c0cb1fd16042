package frame

import (
	"maps"
	"slices"

	"roost/internal/vt"
)

// A frame's body is the tab, a byte of these flags, the number of the first
// line on show in eight bytes, the vt.Picture, and an entry for each row that
// changed: its position in two bytes, then in two more where it was in the last
// frame, or newRow followed by the packed row.
const (
	flagFull = 1 << iota // it depends on no earlier frame
	flagAck              // the window must answer with KindAck

	flagsOffset = headerSize + 8
	newRow      = 0xffff
)

// Encoder makes frames of one tab for one window.
type Encoder struct {
	stamps, next []uint64 // of the rows that the window has; empty before the first frame
	picture      vt.Picture
	overrides    vt.Overrides
	top          int64
}

// Reset makes the next frame a full one.
func (e *Encoder) Reset() { e.stamps = e.stamps[:0] }

// Append appends to a message begun with BeginFor what has changed since the
// last frame, and reports whether anything has. A nil top follows the output.
func (e *Encoder) Append(message []byte, t *vt.Terminal, top *int64) ([]byte, bool) {
	p, overrides := t.Glance(), t.Overrides()
	first := p.Top
	if top != nil {
		p = t.Picture()
		first = max(p.First, min(*top, p.Top))
	}
	var flags byte
	if len(e.stamps) != p.Rows {
		flags, e.stamps = flagFull, e.stamps[:0]
	}
	message = p.AppendTo(le.AppendUint64(append(message, flags), uint64(first)), overrides)
	rowsStart := len(message)

	e.next = e.next[:0]
	for line, row := range t.Lines(first, first+int64(p.Rows)) {
		y, stamp := int(line-first), row.Stamp()
		e.next = append(e.next, stamp)
		if y < len(e.stamps) && e.stamps[y] == stamp {
			continue
		}
		message = le.AppendUint16(message, uint16(y))
		if from := slices.Index(e.stamps, stamp); from >= 0 {
			message = le.AppendUint16(message, uint16(from))
		} else {
			message = row.Pack(le.AppendUint16(message, newRow))
		}
	}
	changed := len(message) > rowsStart || p != e.picture || first != e.top || !maps.Equal(overrides, e.overrides)
	e.stamps, e.next, e.picture, e.overrides, e.top = e.next, e.stamps, p, overrides, first
	return End(message), changed
}

// RequestAck marks a frame as one that the window must acknowledge.
func RequestAck(message []byte) { message[flagsOffset] |= flagAck }

// Screen is a window's copy of what a tab shows.
type Screen struct {
	vt.Picture
	Overrides vt.Overrides
	// ViewTop is the number of the line in Lines[0].
	ViewTop int64
	// Lines is empty until the first frame has come.
	Lines []*vt.Row
	// Changed has a flag for each of Lines, which Apply sets and its caller clears.
	Changed []bool
	// Scrolled is how the last frame moved rows.
	Scrolled Scroll

	old   []*vt.Row
	spare []*vt.Row
}

// Scroll says that the rows from Top up to Bottom moved up by By, or down if
// that is negative.
type Scroll struct{ Top, Bottom, By int }

// Apply takes in a frame's body after its tab, and reports whether it asks to
// be acknowledged.
func (s *Screen) Apply(body []byte) (ack bool, err error) {
	if len(body) < 9 {
		return false, ErrMalformed
	}
	flags, first := body[0], int64(le.Uint64(body[1:]))
	p, overrides, entries, err := vt.ReadPicture(body[9:])
	if err != nil {
		return false, err
	}
	if first < p.First || first > p.Top {
		return false, ErrMalformed
	}
	if flags&flagFull == 0 && len(s.Lines) != p.Rows {
		return false, nil // meant for a Screen that the window has since dropped
	}
	if len(s.Lines) != p.Rows {
		s.Lines, s.Changed = make([]*vt.Row, p.Rows), make([]bool, p.Rows)
	}
	s.Picture, s.Overrides, s.ViewTop = p, overrides, first
	if err := s.applyRows(entries); err != nil {
		s.Lines = nil
		return false, err
	}
	return flags&flagAck != 0, nil
}

func (s *Screen) applyRows(entries []byte) error {
	s.old, s.Scrolled = append(s.old[:0], s.Lines...), Scroll{}
	var replaced [vt.MaxRows]bool
	var moved [vt.MaxRows]bool
	for len(entries) > 0 {
		if len(entries) < 4 {
			return ErrMalformed
		}
		y, from := int(le.Uint16(entries)), int(le.Uint16(entries[2:]))
		entries = entries[4:]
		if y >= len(s.Lines) || replaced[y] {
			return ErrMalformed
		}
		replaced[y], s.Changed[y] = true, true
		if from == newRow {
			var err error
			s.Lines[y] = s.spareRow()
			if entries, err = s.Lines[y].Unpack(entries); err != nil {
				return err
			}
			continue
		}
		if from >= len(s.old) || moved[from] {
			return ErrMalformed
		}
		s.Lines[y], moved[from] = s.old[from], true
		s.Scrolled.add(y, from)
	}
	for y, row := range s.old {
		if s.Lines[y] == nil || moved[y] && !replaced[y] {
			return ErrMalformed
		}
		if row != nil && replaced[y] && !moved[y] {
			s.spare = append(s.spare, row)
		}
	}
	return nil
}

func (s *Screen) spareRow() *vt.Row {
	n := len(s.spare)
	if n == 0 {
		return new(vt.Row)
	}
	row := s.spare[n-1]
	s.spare = s.spare[:n-1]
	return row
}

// add widens the scroll for one more row that moved the same way as the first.
func (s *Scroll) add(y, from int) {
	if s.By == 0 {
		*s = Scroll{Top: min(y, from), By: from - y}
	}
	if from-y == s.By {
		s.Bottom = max(y, from) + 1
	}
}
