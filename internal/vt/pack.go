package vt

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A packed row is how rows are kept in the scrollback and in snapshots, and
// how they travel to windows. Its header is the body's length in three bytes,
// then the number of cells and the flags in two. The body is the row's text in
// UTF-8 (a blank is 0), with these control bytes wherever something changes.
const (
	opFg8     = 1 + iota // one byte of Style.fg
	opFg32               // four bytes of it
	opBg8                // one byte of Style.bg
	opBg32               // four bytes of it
	opNarrow             // the characters beyond ASCII that follow take one column
	opWide               // they take two
	opCluster            // a length, then the text of one cell
	opExtra              // two bytes: 1 + the index of the Extra of what follows
	opDefine             // the row's next Extra: four bytes of colour, two of length, the link

	packHeader = 5
	flagsShift = 12
	// maxCellBytes is the most that a cell packs to, apart from its cluster.
	maxCellBytes = 5 + 5 + 3 + 1 + 4
)

var le = binary.LittleEndian

// Pack appends the packed row to dst.
func (r *Row) Pack(dst []byte) []byte {
	room := packHeader + len(r.cells)*maxCellBytes
	for _, cluster := range r.clusters {
		room += len(cluster)
	}
	start := len(dst)
	dst = append(dst, 0, 0, 0, 0, 0)
	for _, e := range r.extras {
		dst = le.AppendUint16(le.AppendUint32(append(dst, opDefine), uint32(e.UnderlineColor)), uint16(len(e.Link)))
		dst = append(dst, e.Link...)
	}
	n := len(dst)
	buf := slices.Grow(dst, room)[:n+room]

	var style Style
	var extra, wide uint32
	for cells := r.cells; len(cells) > 0; {
		c := cells[0]
		if c.Style.fg != style.fg {
			n = packColor(buf, n, opFg8, c.Style.fg)
		}
		if c.Style.bg != style.bg {
			n = packColor(buf, n, opBg8, c.Style.bg)
		}
		style = c.Style
		if c.code>>extraShift != extra {
			extra = c.code >> extraShift
			buf[n] = opExtra
			le.PutUint16(buf[n+1:], uint16(extra))
			n += 3
		}
		if c.code < utf8.RuneSelf {
			run := packASCII(buf[n:], cells)
			n, cells = n+run, cells[run:]
			continue
		}
		if c.code&wideBit != wide {
			wide = c.code & wideBit
			buf[n] = opNarrow + byte(wide/wideBit)
			n++
		}
		if c.code&^(wideBit|0xffff) == 0 && c.code&0xffff >= 0x800 {
			run, size := packThreeByte(buf[n:], cells)
			n, cells = n+size, cells[run:]
			continue
		}
		if c.code&clusterBit != 0 {
			cluster := r.clusters[c.code&charMask]
			buf[n], buf[n+1] = opCluster, byte(len(cluster))
			n += 2 + copy(buf[n+2:], cluster)
		} else {
			n += utf8.EncodeRune(buf[n:], rune(c.code&charMask))
		}
		cells = cells[1+wide/wideBit:]
	}
	le.PutUint32(buf[start:], uint32(n-start-packHeader))
	le.PutUint16(buf[start+3:], uint16(len(r.cells))|uint16(r.Flags)<<flagsShift)
	return buf[:n]
}

func packColor(buf []byte, n int, shortOp byte, value uint32) int {
	le.PutUint32(buf[n+1:], value)
	if value < 256 {
		buf[n] = shortOp
		return n + 2
	}
	buf[n] = shortOp + 1
	return n + 5
}

// packASCII packs the leading ASCII cells of one style, and returns their number.
//
//go:noinline
func packASCII(buf []byte, cells []Cell) int {
	style := cells[0].Style.word()
	buf = buf[:len(cells)]
	for i := range cells {
		c := &cells[i]
		if c.code > del || c.Style.word() != style {
			return i
		}
		buf[i] = byte(c.code)
	}
	return len(cells)
}

// packThreeByte does the same for CJK and box drawing, of one width.
func packThreeByte(buf []byte, cells []Cell) (run, size int) {
	style, wide := cells[0].Style.word(), cells[0].code&wideBit
	for step := 1 + int(wide/wideBit); run < len(cells); run += step {
		c := &cells[run]
		char := c.code ^ wide
		if char-0x800 >= 0x10000-0x800 || c.Style.word() != style {
			break
		}
		le.PutUint32(buf[size:], 0x8080e0|char>>12|char<<2&0x3f00|char<<16&0x3f0000)
		size += 3
	}
	return run, size
}

// packed is a run of well-formed packed rows.
type packed []byte

func (p packed) size() int       { return packHeader + int(le.Uint32(p)&0xffffff) }
func (p packed) width() int      { return int(le.Uint16(p[3:]) & (1<<flagsShift - 1)) }
func (p packed) flags() RowFlags { return RowFlags(p[4] >> (flagsShift - 8)) }
func (p packed) unwrap()         { p[4] &^= byte(Wrapped) << (flagsShift - 8) }

var errBadRow = errors.New("malformed packed row")

// Unpack makes r the first packed row of src and returns the rest. The bytes
// may come from anywhere: a row that unpacks holds no control character.
func (r *Row) Unpack(src []byte) (rest []byte, err error) {
	r.Reset()
	if len(src) < packHeader || len(src) < packed(src).size() {
		return nil, errBadRow
	}
	p := packed(src)
	r.Flags = p.flags()
	if !r.unpackBody(r.open(0, p.width()), src[packHeader:p.size()]) {
		r.Reset()
		return nil, errBadRow
	}
	return src[p.size():], nil
}

// operandBytes is the fixed part of what follows each control byte.
var operandBytes = [' ']int{opFg8: 1, opFg32: 4, opBg8: 1, opBg32: 4, opCluster: 1, opExtra: 2, opDefine: 6}

func (r *Row) unpackBody(cells []Cell, body []byte) bool {
	var style Style
	var extra, wide uint32
	for len(body) > 0 {
		run := asciiRun(body[:min(len(body), len(cells))])
		storeASCII(cells, body[:run], extra, style)
		cells, body = cells[run:], body[run:]
		if len(body) == 0 {
			break
		}
		op, code := body[0], uint32(0)
		if op >= ' ' {
			char, size := utf8.DecodeRune(body)
			if char < 0xa0 {
				return false
			}
			code, body = uint32(char)|wide, body[size:]
		} else {
			if len(body) <= operandBytes[op] {
				return false
			}
			operand := body[1:]
			body = operand[operandBytes[op]:]
			switch op {
			case 0:
			case opFg8:
				style.fg = uint32(operand[0])
			case opFg32:
				style.fg = le.Uint32(operand)
			case opBg8:
				style.bg = uint32(operand[0])
			case opBg32:
				style.bg = le.Uint32(operand)
			case opNarrow, opWide:
				wide = uint32(op-opNarrow) * wideBit
			case opExtra:
				if int(le.Uint16(operand)) > len(r.extras) {
					return false
				}
				extra = uint32(le.Uint16(operand)) << extraShift
			case opDefine:
				size := int(le.Uint16(operand[4:]))
				if size > len(body) || len(r.extras) == maxExtras || !printableASCII(body[:size]) {
					return false
				}
				r.extras = append(r.extras, Extra{Color(le.Uint32(operand)) & colorMask, string(body[:size])})
				body = body[size:]
			case opCluster:
				size := int(operand[0])
				if size == 0 || size > len(body) {
					return false
				}
				cluster := string(body[:size])
				if !utf8.ValidString(cluster) || strings.ContainsFunc(cluster, unicode.IsControl) {
					return false
				}
				code, body = uint32(len(r.clusters))|clusterBit|wide, body[size:]
				r.clusters = append(r.clusters, cluster)
			default:
				return false
			}
			if op != 0 && op != opCluster {
				continue
			}
		}
		width := 1 + int(code&wideBit/wideBit)
		if len(cells) < width {
			return false
		}
		cells[width-1] = Cell{tailCode, style}
		cells[0] = Cell{code | extra, style}
		cells = cells[width:]
	}
	return len(cells) == 0
}

func printableASCII(text []byte) bool { return asciiRun(text) == len(text) }
