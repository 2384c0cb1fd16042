package vt

import (
	"math/bits"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
)

// asciiRun is the length of the printable ASCII at the start of data.
func asciiRun(data []byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	n := 0
	for ; len(data)-n >= 8; n += 8 {
		// The high bit is set in the first byte that is below a space or above a tilde.
		word := le.Uint64(data[n:])
		if stop := (word - ' '*ones | (word + ones) | word) & highs; stop != 0 {
			return n + bits.TrailingZeros64(stop)/8
		}
	}
	for n < len(data) && data[n]-' ' < del-' ' {
		n++
	}
	return n
}

// storeASCII writes text to cells, one byte each.
func storeASCII(cells []Cell, text []byte, extra uint32, style Style) {
	word := style.word()
	for len(text) >= 4 && len(cells) >= 4 {
		cells[0].set(uint32(text[0])|extra, word)
		cells[1].set(uint32(text[1])|extra, word)
		cells[2].set(uint32(text[2])|extra, word)
		cells[3].set(uint32(text[3])|extra, word)
		cells, text = cells[4:], text[4:]
	}
	for i, b := range text {
		cells[i].set(uint32(b)|extra, word)
	}
}

// bulk reports whether text may be written a run at a time.
func (t *Terminal) bulk() bool {
	return t.modes&(modeInsert|modeAutoWrap) == modeAutoWrap && t.cur.charsets[t.cur.shift&3] == 0
}

// extraBits returns the extra bits of cells written to row.
func (t *Terminal) extraBits(row *Row) uint32 {
	if t.cur.extra.UnderlineColor == 0 && t.cur.extra.Link == "" {
		return 0
	}
	return row.addExtra(t.cur.extra)
}

// printASCII prints from the start of data, and returns how much it took.
func (t *Terminal) printASCII(data []byte) int {
	if !t.bulk() {
		t.printRune(t.translate(data[0]))
		return 1
	}
	if t.cur.wrapNext {
		t.wrap()
	}
	n := asciiRun(data[:min(len(data), t.cols-t.cur.x)])
	row := t.row()
	extra := t.extraBits(row)
	storeASCII(row.open(t.cur.x, n), data[:n], extra, t.cur.pen)
	t.lastChar = rune(data[n-1])
	t.advance(n)
	return n
}

// printUnicode is printASCII for text that starts with any other whole character.
func (t *Terminal) printUnicode(data []byte) int {
	if t.bulk() && !t.cur.wrapNext && !t.afterJoiner() {
		var codes [64]uint32
		if n, taken := decodeRun(codes[:min(len(codes), t.cols-t.cur.x)], data); n > 0 {
			row := t.row()
			extra := t.extraBits(row)
			storeCodes(row.open(t.cur.x, n), codes[:n], extra, t.cur.pen.word())
			if t.lastChar = rune(codes[n-1]); t.lastChar == tailCode {
				t.lastChar = rune(codes[n-2] & charMask)
			}
			t.advance(n)
			return taken
		}
	}
	char, size := utf8.DecodeRune(data)
	t.printRune(char)
	return size
}

// decodeRun fills codes, one for each column, with the leading characters of
// data that are beyond ASCII and join nothing. It returns the columns and the bytes.
func decodeRun(codes []uint32, data []byte) (n, taken int) {
	for taken < len(data) && data[taken] >= utf8.RuneSelf {
		char, size := threeByteRune(data[taken:]), 3
		if char == 0 {
			if char, size = utf8.DecodeRune(data[taken:]); size == 1 {
				break
			}
		}
		page := classes[char>>8].Load() // classOf is too large to be inlined
		if page == nil {
			break
		}
		switch class := page[char&0xff]; {
		case class == 2 && n+1 < len(codes):
			codes[n], codes[n+1] = uint32(char)|wideBit, tailCode
			n += 2
		case class == 1 && n < len(codes):
			codes[n] = uint32(char)
			n++
		default:
			return n, taken
		}
		taken += size
	}
	return n, taken
}

func storeCodes(cells []Cell, codes []uint32, extra uint32, styleWord uint64) {
	cells = cells[:len(codes)]
	for i, code := range codes {
		cells[i].set(code, styleWord)
	}
	for i := 0; extra != 0 && i < len(cells); i += cells[i].Width() {
		cells[i].code |= extra
	}
}

// threeByteRune decodes most of CJK and all box drawing, and gives 0 for anything else.
func threeByteRune(data []byte) rune {
	if len(data) >= 4 {
		word := le.Uint32(data)
		char := rune(word&0x0f<<12 | word&0x3f00>>2 | word>>16&0x3f)
		if word&0xc0c0f0 == 0x8080e0 && char >= 0x800 && char>>11 != 0xd800>>11 {
			return char
		}
	}
	return 0
}

func (t *Terminal) advance(n int) {
	if t.cur.x += n; t.cur.x >= t.cols {
		t.cur.x, t.cur.wrapNext = t.cols-1, true
	}
}

func (t *Terminal) wrap() {
	row := t.row()
	row.Flags, row.stamp = row.Flags|Wrapped, 0
	t.cur.x = 0
	t.lineFeed()
}

// printRune prints one code point, the slow way.
func (t *Terminal) printRune(char rune) {
	class := classOf(char)
	if char >= utf8.RuneSelf && class != 0 && (class&joiner != 0 || t.afterJoiner()) && t.join(char) {
		return
	}
	if width := int(class & widthMask); width > 0 && t.makeRoom(width) {
		row := t.row()
		row.put(t.cur.x, uint32(char)|uint32(width-1)*wideBit|t.extraBits(row), t.cur.pen)
		t.lastChar = char
		t.advance(width)
	}
}

// makeRoom brings the cursor to where a character of that width goes.
func (t *Terminal) makeRoom(width int) bool {
	if width > t.cols {
		return false
	}
	if t.cur.wrapNext || t.cur.x+width > t.cols {
		if t.modes&modeAutoWrap == 0 {
			return width == 1
		}
		if row := t.row(); !t.cur.wrapNext {
			// The last column stays out of the line, so rewrapping leaves no gap.
			row.open(t.cur.x, 0)
			row.Truncate(t.cur.x)
		}
		t.wrap()
	}
	if t.modes&modeInsert != 0 {
		t.insertCells(width)
	}
	return true
}

// previous returns the column of the character before the cursor, or -1.
func (t *Terminal) previous() int {
	x, row := t.cur.x, t.row()
	if !t.cur.wrapNext {
		x--
	}
	if x > 0 && row.Cell(x).code == tailCode {
		x--
	}
	if x < 0 || row.Cell(x).code&textMask == 0 {
		return -1
	}
	return x
}

// afterJoiner reports whether even a plain character may join the one before.
func (t *Terminal) afterJoiner() bool {
	x := t.previous()
	if x < 0 {
		return false
	}
	code := t.row().cells[x].code
	return code&clusterBit != 0 || classOf(rune(code&charMask))&joiner != 0
}

// join adds char to the character before the cursor if they are one cluster.
func (t *Terminal) join(char rune) bool {
	x := t.previous()
	if x < 0 {
		return false
	}
	row := t.row()
	cell := row.cells[x]
	var buf [maxClusterBytes + utf8.UTFMax]byte
	cluster := string(utf8.AppendRune(row.AppendCell(buf[:0], cell), char))
	if !oneCluster(cluster) {
		return false
	}
	if len(cluster) > maxClusterBytes {
		return true
	}
	extra, width := row.Extra(cell), cell.Width()
	if width == 1 && t.cols > 1 && displaywidth.String(cluster) == 2 {
		// As with U+FE0F, the cluster has grown, perhaps past the end of the row.
		if x+2 <= t.cols || t.modes&modeAutoWrap != 0 {
			t.cur.x, t.cur.wrapNext = x, false
			if t.modes&modeInsert != 0 {
				t.deleteCells(1) // it is inserted again, whole
			}
			t.makeRoom(2)
			row, x, width = t.row(), t.cur.x, 2
			t.advance(2)
		}
	}
	row.put(x, row.addCluster(cluster)|uint32(width-1)*wideBit, cell.Style)
	if extra != (Extra{}) {
		bits := row.addExtra(extra)
		row.cells[x].code |= bits
	}
	return true
}

var lineDrawing = []rune(" ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·")

// translate maps a byte through the character set in use.
func (t *Terminal) translate(b byte) rune {
	switch set := t.cur.charsets[t.cur.shift&3]; {
	case set == '0' && b >= '_':
		return lineDrawing[b-'_']
	case set == 'A' && b == '#':
		return '£'
	}
	return rune(b)
}

// repeat is REP. More than a screenful could only be meant to stall us.
func (t *Terminal) repeat(n int) {
	char, class := t.lastChar, classOf(t.lastChar)
	width := int(class & widthMask)
	if width == 0 {
		return
	}
	limit := t.cols * t.rows
	if class&joiner != 0 || t.modes&modeAutoWrap == 0 {
		limit = t.cols // these go one at a time
	}
	for n = min(n, limit); n > 0; n-- {
		// The first in each row wraps or joins as any character does. The rest are plain copies.
		t.printRune(char)
		copies := min(n-1, (t.cols-t.cur.x)/width)
		if t.cur.wrapNext || copies == 0 || class&joiner != 0 || t.afterJoiner() {
			continue
		}
		if t.modes&modeInsert != 0 {
			t.insertCells(copies * width)
		}
		row := t.row()
		code := uint32(char) | uint32(width-1)*wideBit | t.extraBits(row)
		cells := row.open(t.cur.x, copies*width)
		for x := 0; x < len(cells); x += width {
			cells[x+width-1] = Cell{tailCode, t.cur.pen}
			cells[x] = Cell{code, t.cur.pen}
		}
		t.advance(len(cells))
		n -= copies
	}
}
