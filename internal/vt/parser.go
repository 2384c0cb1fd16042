package vt

import "unicode/utf8"

const (
	// maxString bounds an OSC or DCS sequence; the rest of a longer one is skipped.
	maxString = 1 << 20
	maxParams = 64
	maxParam  = 65535

	bel = 0x07
	can = 0x18
	sub = 0x1a
	esc = 0x1b
	del = 0x7f
)

type parserState uint8

const (
	inGround parserState = iota
	inRune               // a read ended inside a UTF-8 character
	inEscape
	inCSI
	inString
)

// parser holds a sequence that is being read, so that it does not matter where
// one read ends and the next begins.
type parser struct {
	state        parserState
	private      byte // one of <=>?, or the introducer of a string
	intermediate byte
	malformed    bool
	count        int // of params, less the one being read
	params       [maxParams]int32
	colons       uint64 // bit i: a colon, not a semicolon, follows param i
	text         []byte // a string's body, or the start of a character
}

// param returns parameter i, or fallback if it is absent or zero.
func (p *parser) param(i, fallback int) int {
	if i <= p.count && p.params[i] != 0 {
		return int(p.params[i])
	}
	return fallback
}

func (p *parser) all() []int32 { return p.params[:p.count+1] }

// Write takes a program's output, split anywhere.
func (t *Terminal) Write(data []byte) {
	for len(data) > 0 {
		switch t.parser.state {
		case inGround:
			data = t.ground(data)
		case inRune:
			data = t.finishRune(data)
		case inEscape:
			t.escapeByte(data[0])
			data = data[1:]
		case inCSI:
			data = t.readCSI(data)
		case inString:
			data = t.readString(data)
		}
	}
}

func (t *Terminal) ground(data []byte) []byte {
	for len(data) > 0 {
		switch b := data[0]; {
		case b-' ' < del-' ':
			data = data[t.printASCII(data):]
		case b == esc:
			if len(data) < 2 || data[1] != '[' {
				t.beginEscape()
				return data[1:]
			}
			t.beginCSI()
			data = t.readCSI(data[2:])
			if t.parser.state != inGround {
				return data
			}
		case b < utf8.RuneSelf:
			t.control(b)
			data = data[1:]
		case !utf8.FullRune(data):
			t.parser.state, t.parser.text = inRune, append(t.parser.text[:0], data...)
			return nil
		default:
			data = data[t.printUnicode(data):]
		}
	}
	return nil
}

func (t *Terminal) finishRune(data []byte) []byte {
	p := &t.parser
	text := append(p.text, data[0])
	if !utf8.FullRune(text) {
		p.text = text
		return data[1:]
	}
	p.state = inGround
	if char, size := utf8.DecodeRune(text); size == len(text) {
		t.printRune(char)
		return data[1:]
	}
	for range p.text {
		t.printRune(utf8.RuneError)
	}
	return data
}

func (t *Terminal) beginEscape() {
	t.parser.state, t.parser.intermediate, t.parser.malformed = inEscape, 0, false
}

func (t *Terminal) beginCSI() {
	p := &t.parser
	p.state, p.private, p.intermediate, p.malformed = inCSI, 0, 0, false
	p.count, p.params[0], p.colons = 0, 0, 0
}

// interrupt handles a byte that is no part of the sequence that it arrives in.
func (t *Terminal) interrupt(b byte) {
	switch {
	case b == esc:
		t.beginEscape()
	case b == can || b == sub || b > del:
		t.parser.state = inGround
	default:
		t.control(b)
	}
}

func (p *parser) collect(intermediate byte) {
	p.malformed = p.malformed || p.intermediate != 0
	p.intermediate = intermediate
}

func (t *Terminal) escapeByte(b byte) {
	p := &t.parser
	switch {
	case b < ' ' || b >= del:
		t.interrupt(b)
	case b < '0':
		p.collect(b)
	case p.intermediate == 0 && b == '[':
		t.beginCSI()
	case p.intermediate == 0 && (b == ']' || b == 'P' || b == 'X' || b == '^' || b == '_'):
		p.state, p.private, p.text = inString, b, p.text[:0]
	default:
		p.state = inGround
		if !p.malformed {
			t.escape(p.intermediate, b)
		}
	}
}

func (t *Terminal) readCSI(data []byte) []byte {
	p := &t.parser
	value := p.params[p.count]
	for i, b := range data {
		if digit := b - '0'; digit < 10 {
			value = min(value*10+int32(digit), maxParam)
			continue
		}
		p.params[p.count] = value
		switch {
		case b == ';' || b == ':':
			if p.count == maxParams-1 {
				p.malformed = true
				continue
			}
			p.colons |= uint64(';'-b) << p.count
			p.count++
			value = 0
		case b >= '@' && b < del:
			p.state = inGround
			if !p.malformed {
				t.csi(b)
			}
			return data[i+1:]
		case b >= '<' && b <= '?':
			p.malformed = p.malformed || p.private != 0 || p.count > 0 || value > 0
			p.private = b
		case b >= ' ' && b < '0':
			p.collect(b)
		default:
			t.interrupt(b)
			if p.state != inCSI {
				return data[i+1:]
			}
		}
	}
	p.params[p.count] = value
	return nil
}

func (t *Terminal) readString(data []byte) []byte {
	p := &t.parser
	end := 0
	for end < len(data) && data[end] >= ' ' {
		end++
	}
	if p.private == ']' || p.private == 'P' {
		p.text = append(p.text, data[:min(end, maxString-len(p.text))]...)
	}
	if end == len(data) {
		return nil
	}
	switch b := data[end]; {
	case b == esc:
		t.endString("\x1b\\")
		t.beginEscape() // the backslash that follows is an escape that does nothing
	case b == bel && p.private == ']':
		t.endString("\a")
		p.state = inGround
	case b == can || b == sub:
		p.state = inGround
	}
	return data[end+1:]
}

func (t *Terminal) endString(terminator string) {
	p := &t.parser
	switch p.private {
	case ']':
		t.osc(string(p.text), terminator)
	case 'P':
		t.dcs(string(p.text))
	}
	if cap(p.text) > 4096 {
		p.text = nil
	}
}
