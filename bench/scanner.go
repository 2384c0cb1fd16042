package main

import "unicode/utf8"

type scanState uint8

const (
	inText scanState = iota
	inEscape
	inCSI
	inString
)

// scanner tells text from escape sequences, however the stream is cut into reads.
type scanner struct {
	// onSequence gets each CSI and control string, less its ESC and any terminator.
	onSequence func([]byte)
	state      scanState
	sequence   []byte
	recent     uint32 // the last four bytes of text
}

// prints scans the bytes, and reports whether their text includes want.
func (s *scanner) prints(data []byte, want rune) (found bool) {
	const esc, bel = 0x1b, 0x07
	var pattern, mask uint32
	for _, b := range utf8.AppendRune(make([]byte, 0, utf8.UTFMax), want) {
		pattern, mask = pattern<<8|uint32(b), mask<<8|0xff
	}
	for _, b := range data {
		switch {
		case s.state == inString && (b == esc || b == bel):
			s.onSequence(s.sequence)
			s.state = inText
		case s.state == inText:
			s.recent = s.recent<<8 | uint32(b)
			found = found || s.recent&mask == pattern
		case s.state == inEscape:
			s.sequence, s.state = append(s.sequence[:0], b), stateAfterEscape(b)
		default:
			s.sequence = append(s.sequence, b)
			if s.state == inCSI && b >= '@' {
				s.onSequence(s.sequence)
				s.state = inText
			}
		}
		if b == esc {
			s.state = inEscape
		}
	}
	return found && want != 0
}

func stateAfterEscape(b byte) scanState {
	switch {
	case b == '[':
		return inCSI
	case b == ']' || b == 'P' || b == '_':
		return inString
	case b < '0': // an intermediate, as in ESC ( B
		return inEscape
	}
	return inText
}
