package session

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"roost/internal/wire"
)

const (
	maxSegments     = 64
	defaultPriority = 50
	maxSegmentTTL   = 365 * 24 * time.Hour
)

func init() {
	handle(wire.StatusBarSet, (*Session).setSegment, 0)
	handle(wire.StatusBarClear, (*Session).clearSegment, 0)
	handle(wire.StatusBarList, (*Session).listSegments, ungated)
}

// segmentLife says when a segment goes: with its connection, or by its timer.
type segmentLife struct {
	owner *client
	timer *time.Timer
}

func validTint(tint string) bool {
	digits, isHex := strings.CutPrefix(tint, "#")
	_, err := strconv.ParseUint(digits, 16, 32)
	return isHex && len(digits) == 6 && err == nil || slices.Contains([]string{"", "red", "green", "yellow", "blue", "orange", "purple", "accent"}, tint)
}

func (s *Session) setSegment(c *call, p wire.SegmentParams) (wire.Empty, error) {
	p.Position, p.Priority = cmp.Or(p.Position, wire.Right), cmp.Or(p.Priority, new(defaultPriority))
	switch err := checkLength("a segment's id, text or icon", p.ID, p.Text, p.Icon); {
	case err != nil:
		return wire.Empty{}, err
	case !validTint(p.Tint):
		return wire.Empty{}, wire.Errorf(wire.InvalidParam, "tint must be red, green, yellow, blue, orange, purple, accent or #rrggbb")
	case p.Position != wire.Left && p.Position != wire.Right:
		return wire.Empty{}, wire.Errorf(wire.InvalidParam, "position must be left or right")
	case p.TTL < 0 || p.TTL > maxSegmentTTL.Seconds():
		return wire.Empty{}, wire.Errorf(wire.InvalidParam, "ttl is a number of seconds, up to a year")
	}
	return wire.Empty{}, s.commit(func(tx *tx) error {
		if tx.segments[p.ID] == nil && len(tx.segments) >= maxSegments {
			return wire.Errorf(wire.TooLarge, "the status bar has %d segments, which is the most that it can", maxSegments)
		}
		tx.removeSegment(p.ID)
		life := &segmentLife{}
		tx.segments[p.ID] = life
		if p.TTL == 0 {
			life.owner = c.owner()
		} else {
			life.timer = time.AfterFunc(time.Duration(p.TTL*float64(time.Second)), func() { s.expireSegment(p.ID, life) })
		}
		tx.board.Segments, tx.posted = append(tx.board.Segments, p.Segment), true
		slices.SortFunc(tx.board.Segments, func(a, b wire.Segment) int {
			return cmp.Or(cmp.Compare(*a.Priority, *b.Priority), cmp.Compare(a.ID, b.ID))
		})
		return nil
	})
}

func (s *Session) expireSegment(id string, life *segmentLife) {
	_ = s.commit(func(tx *tx) error {
		if tx.segments[id] == life {
			tx.removeSegment(id)
		}
		return nil
	})
}

func (tx *tx) removeSegment(id string) {
	life := tx.segments[id]
	if life == nil {
		return
	} else if life.timer != nil {
		life.timer.Stop()
	}
	delete(tx.segments, id)
	tx.board.Segments, tx.posted = slices.DeleteFunc(tx.board.Segments, func(segment wire.Segment) bool { return segment.ID == id }), true
}

func (s *Session) clearSegment(_ *call, p wire.SegmentRef) (wire.Empty, error) {
	return wire.Empty{}, s.commit(func(tx *tx) error {
		tx.removeSegment(p.ID)
		return nil
	})
}

func (s *Session) listSegments(*call, wire.Empty) (wire.Segments, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return wire.Segments{Segments: append([]wire.Segment{}, s.board.Segments...)}, nil
}
