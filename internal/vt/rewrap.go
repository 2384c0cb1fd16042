package vt

import (
	"math"
	"slices"
)

// backlog says that the first chunks of a history still have the line breaks of
// an earlier width. A resize rewraps only the end, so its cost does not grow with
// the scrollback, and dragging an edge does not do the rest again at each step.
type backlog struct {
	chunks, cols int
	// pushed counts rows added since. How many old ones they displace is not
	// known until those have been counted.
	pushed int
}

const maxDeferredPushes = 1000

// startOf is the number of the first line of a sealed chunk, or of the open one.
func (h *history) startOf(chunk int) int64 {
	line := h.base
	for _, c := range h.sealed[:chunk] {
		line += int64(c.rows)
	}
	return line
}

func (h *history) backlogEnd() int64 { return h.startOf(h.backlog.chunks) }

// rewrapEnd rewraps the lines from the first pin on, and a few screens more.
func (h *history) rewrapEnd(cols int, pins []pin) {
	const margin = 200
	kept, start := len(h.sealed), h.startOf(len(h.sealed))
	for kept > 0 && (start > pins[0].line-margin || h.sealed[kept-1].continues || start <= h.first) {
		kept--
		start -= int64(h.sealed[kept].rows)
	}
	if kept == 0 {
		h.rewrap(cols, pins)
		return
	}
	tail := *h
	tail.sealed, tail.base, tail.first = h.sealed[kept:], start, start
	tail.rewrap(cols, pins)
	h.sealed, h.open, h.newest, h.end = append(h.sealed[:kept], tail.sealed...), tail.open, tail.newest, tail.end
	h.backlog.chunks, h.backlog.cols = kept, cols

	// The backlog will be numbered backward from its end, which must leave it room.
	shift := -start
	for _, c := range h.sealed[:kept] {
		shift += int64(c.rows) * int64(1+c.widest/max(1, cols-1))
	}
	shift = max(0, shift)
	h.base, h.first, h.end = h.base+shift, h.first+shift, h.end+shift
	for i := range pins {
		pins[i].line += shift
	}
}

// catchUp rewraps the backlog. The lines after it keep their numbers.
func (h *history) catchUp() {
	b := h.backlog
	if b.chunks == 0 {
		return
	}
	end, nowhere := h.backlogEnd(), pin{line: math.MaxInt64}
	head := history{archive: h.archive, sealed: h.sealed[:b.chunks], base: h.base, first: h.first, end: end}
	head.rewrap(b.cols, []pin{nowhere, nowhere})
	head.seal()
	h.sealed, h.backlog = append(head.sealed, h.sealed[b.chunks:]...), backlog{}
	h.base = end - (head.end - head.base)
	h.first = h.base
	for later := b.pushed - 1; later >= 0; later-- {
		h.evict(h.end - int64(later))
	}
}

// rewrapper breaks the lines of one history anew into another.
type rewrapper struct {
	into     *history
	cols     int
	from, to []pin // the pins before and after
	in, out  Row
	midLine  bool // out holds the start of a line that goes on
}

// rewrap follows the pins, of which the first is the earliest and the second the cursor.
func (h *history) rewrap(cols int, pins []pin) {
	old := *h
	*h = history{archive: old.archive, limit: old.limit, base: old.first, first: old.first, end: old.first}
	w := rewrapper{into: h, cols: cols, from: slices.Clone(pins), to: pins}
	l := loaders.Get().(*loader)
	defer loaders.Put(l)
	for line, c := range old.chunks() {
		pinned := line+int64(c.rows) > w.from[0].line
		if c.rows > 0 && !pinned && !w.midLine && !c.wrapped && c.widest <= cols && line >= old.first {
			h.seal()
			h.sealed, h.end = append(h.sealed, c), h.end+int64(c.rows)
			continue
		}
		for p := l.load(&old, c); len(p) > 0; p, line = p[p.size():], line+1 {
			if line >= old.first {
				w.add(line, p[:p.size()])
			}
		}
		old.release(c)
	}
	if w.midLine {
		w.flush()
	}
}

func (w *rewrapper) add(line int64, row packed) {
	if !w.midLine && row.flags()&Wrapped == 0 && row.width() <= w.cols && line < w.from[0].line {
		w.into.admit(row.width(), row.flags())
		w.into.open.data = append(w.into.open.data, row...)
		return
	}
	in, out := &w.in, &w.out
	mustUnpack(in, row)
	w.midLine = in.Flags&Wrapped != 0
	// Blanks at the end of a line never make a row of their own.
	needed := in.Len()
	if !w.midLine {
		needed = in.TextLen()
		if cursor := w.from[1]; cursor.line == line {
			needed = max(needed, min(cursor.x, in.Len()))
		}
	}
	for x := 0; ; {
		n := clamp(w.cols-out.Len(), 0, in.Len()-x)
		if in.Cell(x+n).code == tailCode {
			if n--; n == 0 && out.Len() == 0 {
				n = 2 // one column cannot show a wide character, but the scrollback keeps it
			}
		}
		last := x+n >= needed
		if x == 0 && (n > 0 || last) {
			out.Flags |= in.Flags &^ Wrapped
		}
		for i, p := range w.from {
			if p.line == line && p.x >= x && (p.x < x+n || last) {
				w.to[i] = pin{w.into.end, out.Len() + p.x - x}
			}
		}
		out.Splice(out.Len(), in, x, n)
		x += n
		if last {
			break
		}
		out.Flags |= Wrapped
		w.flush()
	}
	if !w.midLine {
		w.flush()
	}
}

func (w *rewrapper) flush() {
	w.into.append(&w.out)
	w.out.Reset()
}
