package vt

import (
	"bytes"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Query is text to search for. It matches any case unless it has a capital.
type Query struct {
	text []byte
	fold bool
}

// NewQuery prepares a search.
func NewQuery(text string) Query { return Query{[]byte(text), text == strings.ToLower(text)} }

// appendRow appends the text of a row's first cells, as the query is to see it.
func (q Query) appendRow(dst []byte, r *Row, cells int) []byte {
	for _, c := range r.cells[:cells] {
		dst = q.appendCell(dst, r, c)
	}
	return dst
}

func (q Query) appendCell(dst []byte, r *Row, c Cell) []byte {
	if code := c.code & textMask; code-1 < utf8.RuneSelf-1 {
		if q.fold && code-'A' < 26 {
			code += 'a' - 'A'
		}
		return append(dst, byte(code))
	}
	return q.appendRareCell(dst, r, c)
}

func (q Query) appendRareCell(dst []byte, r *Row, c Cell) []byte {
	switch char := rune(c.code & charMask); {
	case !q.fold || c.code&wideBit != 0 && char < 'Ａ' || char == tailCode || c.Blank():
		return r.AppendCell(dst, c)
	case c.code&clusterBit != 0:
		return append(dst, strings.ToLower(r.clusters[char])...)
	default:
		return utf8.AppendRune(dst, unicode.ToLower(char))
	}
}

// InRow calls found with the first column of each match within one row, and the one after it.
func (q Query) InRow(r *Row, found func(from, to int)) {
	var text []byte
	var columns []int
	for x, c := range r.cells {
		for text = q.appendCell(text, r, c); len(columns) < len(text); {
			columns = append(columns, x)
		}
	}
	for offset := range q.matches(text) {
		last := columns[offset+len(q.text)-1]
		found(columns[offset], last+r.cells[last].Width())
	}
}

func (q Query) matches(text []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for offset := 0; len(q.text) > 0; offset += len(q.text) {
			i := bytes.Index(text[offset:], q.text)
			if offset += i; i < 0 || !yield(offset) {
				return
			}
		}
	}
}

// Match is what a search found: number Index, from 1, of Count.
type Match struct {
	Span
	Index, Count int
}

// Find returns the nearest match that starts after a position, or before it,
// going round at the end. A match may run over the rows of a wrapped line.
func (t *Terminal) Find(q Query, from Position, backward bool) (m Match) {
	// A hit is an offset in the text of the line that starts on a row.
	type hit struct {
		line          int64
		offset, index int
	}
	var first, last, nearest hit
	var text []byte
	p := t.Picture()
	start, end, fromOffset := p.First, p.Top+int64(p.Rows), -1
	for line, row := range t.Lines(start, end) {
		if line == from.Line {
			fromOffset = len(q.appendRow(text, row, clamp(from.Col, 0, row.Len())))
		}
		text = q.appendRow(text, row, row.Len())
		if row.Flags&Wrapped != 0 && line < end-1 {
			continue
		}
		for offset := range q.matches(text) {
			m.Count++
			last = (hit{start, offset, m.Count})
			if m.Count == 1 {
				first = last
			}
			before := line < from.Line || start <= from.Line && offset < fromOffset
			after := start > from.Line || line >= from.Line && offset > fromOffset
			if backward && before || !backward && after && nearest.index == 0 {
				nearest = last
			}
		}
		text, start = text[:0], line+1
	}
	if m.Count == 0 {
		return m
	} else if nearest.index == 0 && backward {
		nearest = last
	} else if nearest.index == 0 {
		nearest = first
	}
	m.Index, text = nearest.index, text[:0]
	for line, row := range t.Lines(nearest.line, end) {
		for x, c := range row.cells {
			if len(text) <= nearest.offset && c.Width() > 0 {
				m.Start = Position{line, x}
			}
			if text = q.appendCell(text, row, c); len(text) >= nearest.offset+len(q.text) {
				m.End = Position{line, x + c.Width() - 1}
				return m
			}
		}
	}
	return m
}
