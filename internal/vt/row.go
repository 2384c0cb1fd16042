package vt

import (
	"slices"
	"unicode/utf8"
)

// Cell is one column of a row, in twelve bytes. The zero Cell is blank.
// Its text and its Extra may live in its row, so only the row can read them.
type Cell struct {
	code  uint32
	Style Style
}

// The fields of Cell.code.
const (
	charMask   = 1<<21 - 1 // a rune, or an index into Row.clusters
	clusterBit = 1 << 21
	wideBit    = 1 << 22
	extraShift = 23 // 1 + an index into Row.extras
	textMask   = 1<<extraShift - 1
	tailCode   = charMask // the column that a wide character spills into

	maxExtras       = 1<<(32-extraShift) - 1
	maxClusterBytes = 64      // the longest emoji sequence has 35
	maxRowLinkBytes = 8 << 10 // or one short escape could fill each row with megabytes
)

func (c *Cell) set(code uint32, styleWord uint64) {
	c.code = code
	c.Style.setWord(styleWord)
}

// Width is 1, or 2 for a wide character and 0 for the column after it.
func (c Cell) Width() int {
	if c.code == tailCode {
		return 0
	}
	return 1 + int(c.code&wideBit>>22)
}

// Blank reports whether the cell has no text but a space.
func (c Cell) Blank() bool { return c.code&textMask&^' ' == 0 }

// RowFlags are facts about a whole row.
type RowFlags uint8

const (
	// Wrapped means that the row's line goes on in the next row.
	Wrapped RowFlags = 1 << iota
	// PromptStart marks the row where the shell began a prompt.
	PromptStart
	// OutputStart marks the row where a command's output began.
	OutputStart
)

// Row is one row of cells. Those past Len are blank and take no time or
// memory, so clearing a row costs nothing. The zero Row is empty.
type Row struct {
	cells    []Cell
	clusters []string
	extras   []Extra
	// stamp identifies this content, or is 0 if it has changed since it was asked.
	stamp uint64
	Flags RowFlags
}

// Len is the number of cells before the row's blank end.
func (r *Row) Len() int { return len(r.cells) }

// Stamp is equal for two rows that a Terminal yielded only if they look alike.
func (r *Row) Stamp() uint64 { return r.stamp }

// Cell returns the cell in column x.
func (r *Row) Cell(x int) Cell {
	if x < len(r.cells) {
		return r.cells[x]
	}
	return Cell{}
}

// Extra returns the rare attributes of a cell of this row.
func (r *Row) Extra(c Cell) Extra {
	if i := c.code >> extraShift; i > 0 {
		return r.extras[i-1]
	}
	return Extra{}
}

// AppendCell appends the text of a cell of this row; a blank is a space.
func (r *Row) AppendCell(dst []byte, c Cell) []byte {
	switch char := c.code & charMask; {
	case c.code&clusterBit != 0:
		return append(dst, r.clusters[char]...)
	case char == 0:
		return append(dst, ' ')
	case char < utf8.RuneSelf:
		return append(dst, byte(char))
	case char == tailCode:
		return dst
	default:
		return utf8.AppendRune(dst, rune(char))
	}
}

// AppendText appends the text of the columns from up to to.
func (r *Row) AppendText(dst []byte, from, to int) []byte {
	for x := from; x < to; x++ {
		dst = r.AppendCell(dst, r.Cell(x))
	}
	return dst
}

// TextLen is the number of cells up to the last that has text.
func (r *Row) TextLen() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1].Blank() {
		n--
	}
	return n
}

// String is the row's text without trailing spaces.
func (r *Row) String() string {
	var buf [256]byte
	return string(r.AppendText(buf[:0], 0, r.TextLen()))
}

// SameCell reports whether column x looks the same in both rows.
func (r *Row) SameCell(other *Row, x int) bool {
	a, b := r.Cell(x), other.Cell(x)
	if (a.code|b.code)&^(charMask|wideBit) == 0 {
		return a == b || a.Style == b.Style && a.Blank() && b.Blank()
	}
	if a.Style != b.Style || (a.code^b.code)&(clusterBit|wideBit) != 0 || r.Extra(a) != other.Extra(b) {
		return false
	}
	if a.code&clusterBit != 0 {
		return r.clusters[a.code&charMask] == other.clusters[b.code&charMask]
	}
	return a.code&charMask == b.code&charMask
}

// Reset empties the row and keeps its memory.
func (r *Row) Reset() {
	r.cells, r.clusters, r.extras = r.cells[:0], r.clusters[:0], r.extras[:0]
	r.stamp, r.Flags = 0, 0
}

// Set makes the row a copy of src.
func (r *Row) Set(src *Row) {
	r.cells = append(r.cells[:0], src.cells...)
	r.clusters = append(r.clusters[:0], src.clusters...)
	r.extras = append(r.extras[:0], src.extras...)
	r.stamp, r.Flags = src.stamp, src.Flags
}

func (r *Row) unwrap() {
	if r.Flags&Wrapped != 0 {
		r.Flags, r.stamp = r.Flags&^Wrapped, 0
	}
}

// open returns n cells from column x, all of which the caller must overwrite.
func (r *Row) open(x, n int) []Cell {
	r.stamp = 0
	end, used := x+n, len(r.cells)
	if x < used {
		r.cut(x)
		r.cut(end)
	}
	if end > used {
		if end > cap(r.cells) {
			r.cells = slices.Grow(r.cells, end-used)
		}
		r.cells = r.cells[:end]
		if x > used {
			clear(r.cells[used:x])
		}
	}
	return r.cells[x:end]
}

// cut blanks a wide character that straddles the left edge of column x.
func (r *Row) cut(x int) {
	if x < len(r.cells) && r.cells[x].code == tailCode {
		r.cells[x-1].code, r.cells[x].code = 0, 0
	}
}

// Truncate blanks the row from column x on.
func (r *Row) Truncate(x int) {
	if x < len(r.cells) {
		r.cut(x)
		r.cells, r.stamp = r.cells[:x], 0
	}
}

// Fill blanks n cells from column x, in a style.
func (r *Row) Fill(x, n int, style Style) {
	cells := r.open(x, n)
	for i := range cells {
		cells[i] = Cell{0, style}
	}
}

// Restyle changes the style of n cells from column x.
func (r *Row) Restyle(x, n int, change func(Style) Style) {
	if used := len(r.cells); x+n > used {
		r.Fill(used, x+n-used, Style{})
	}
	for i := x; i < x+n; i++ {
		r.cells[i].Style = change(r.cells[i].Style)
	}
	r.stamp = 0
}

// put writes one character, given as the text bits and the extra bits of its code.
func (r *Row) put(x int, code uint32, style Style) {
	if code&wideBit == 0 {
		r.open(x, 1)[0] = Cell{code, style}
		return
	}
	cells := r.open(x, 2)
	cells[0], cells[1] = Cell{code, style}, Cell{tailCode, style}
}

// Print writes text from column x, stops before column limit, and returns the
// next column. Control characters are left out, so any text is safe to print.
func (r *Row) Print(x, limit int, text string, style Style) int {
	for cluster, width := range clusters(text) {
		if x+width > limit {
			break
		}
		char, size := utf8.DecodeRuneInString(cluster)
		code := uint32(char)
		if size < len(cluster) {
			code = r.addCluster(cluster)
		}
		r.put(x, code|uint32(width-1)*wideBit, style)
		x += width
	}
	return x
}

// Splice copies n cells of another row, from its column srcX, to column x.
func (r *Row) Splice(x int, src *Row, srcX, n int) {
	if n <= 0 {
		return
	}
	cells := r.open(x, n)
	from := src.cells[min(srcX, len(src.cells)):min(srcX+n, len(src.cells))]
	if len(src.clusters)+len(src.extras) == 0 {
		clear(cells[copy(cells, from):])
	} else {
		clear(cells) // adding to the tables may read every cell
		for i, c := range from {
			cells[i] = Cell{c.code & textMask, c.Style}
			if c.code&clusterBit != 0 {
				cells[i].code = 0
				cells[i].code = r.addCluster(src.clusters[c.code&charMask]) | c.code&wideBit
			}
			if c.code>>extraShift != 0 {
				bits := r.addExtra(src.Extra(c))
				cells[i].code |= bits
			}
		}
	}
	if cells[0].code == tailCode {
		cells[0].code = 0
	}
	if cells[n-1].code&wideBit != 0 {
		cells[n-1].code = 0
	}
}

// addCluster returns the text bits of a cell that holds several code points.
func (r *Row) addCluster(text string) uint32 {
	if len(r.clusters) > 2*len(r.cells)+8 {
		r.sweep()
	}
	r.clusters = append(r.clusters, text)
	return uint32(len(r.clusters)-1) | clusterBit
}

// addExtra returns the extra bits of a cell, which are 0 if the row has no room.
func (r *Row) addExtra(e Extra) uint32 {
	for swept := false; ; swept = true {
		linkBytes := len(e.Link)
		for i, known := range slices.Backward(r.extras) {
			if known == e {
				return uint32(i+1) << extraShift
			}
			linkBytes += len(known.Link)
		}
		if len(r.extras) < maxExtras && linkBytes <= maxRowLinkBytes {
			r.extras = append(r.extras, e)
			return uint32(len(r.extras)) << extraShift
		}
		if swept {
			return 0
		}
		r.sweep()
	}
}

// sweep drops the clusters and extras of cells that have been overwritten.
func (r *Row) sweep() {
	old := *r
	r.clusters, r.extras = nil, nil
	moved := make([]uint32, len(old.extras)+1)
	for x, c := range r.cells {
		code := c.code & textMask
		if code&clusterBit != 0 {
			code = code&^charMask | uint32(len(r.clusters))
			r.clusters = append(r.clusters, old.clusters[c.code&charMask])
		}
		i := c.code >> extraShift
		if i > 0 && moved[i] == 0 {
			r.extras = append(r.extras, old.extras[i-1])
			moved[i] = uint32(len(r.extras)) << extraShift
		}
		r.cells[x].code = code | moved[i]
	}
}
