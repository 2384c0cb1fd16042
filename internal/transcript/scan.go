package transcript

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
)

// cursor walks JSON without decoding what nobody asks for. Most of a transcript
// is the text of files, which it passes at the speed of a search for a quote.
// A value of an unexpected type reads as absent.
type cursor struct {
	data []byte
	at   int
	// broken says that the text is cut off, or is not JSON.
	broken bool
}

// next returns the first byte of the next token, or 0 at the end.
func (c *cursor) next() byte {
	for ; c.at < len(c.data); c.at++ {
		if b := c.data[c.at]; b > ' ' {
			return b
		}
	}
	return 0
}

func (c *cursor) take(b byte) bool {
	if c.next() != b {
		return false
	}
	c.at++
	return true
}

func (c *cursor) fail() { c.broken, c.at = true, len(c.data) }

// fields yields an object's keys, each with the cursor at its value, which the loop may leave unread.
func (c *cursor) fields(yield func(key []byte) bool) {
	if !c.take('{') || c.take('}') {
		return
	}
	for {
		key := c.text()
		if key == nil || !c.take(':') {
			c.fail()
			return
		}
		start := c.at
		if !yield(key) || !c.more(start, '}') {
			return
		}
	}
}

// items is fields for an array.
func (c *cursor) items(yield func() bool) {
	if !c.take('[') || c.take(']') {
		return
	}
	for {
		start := c.at
		if !yield() || !c.more(start, ']') {
			return
		}
	}
}

// more passes the value at start if it is unread, and reports whether another follows.
func (c *cursor) more(start int, closer byte) bool {
	if c.at == start || c.data[c.at-1] <= ' ' {
		c.skip()
	}
	if c.take(',') {
		return true
	}
	if !c.take(closer) {
		c.fail()
	}
	return false
}

// quoted is the inside of a JSON string, with its escapes.
type quoted []byte

func (q quoted) String() string {
	text := string(q)
	if bytes.IndexByte(q, '\\') >= 0 {
		_ = json.Unmarshal([]byte(`"`+text+`"`), &text) // one with a bad escape stays as written
	}
	return text
}

func (q quoted) is(text string) bool { return string(q) == text }

// text reads a string. It returns nil, and stays, at anything else.
func (c *cursor) text() quoted {
	if !c.take('"') {
		return nil
	}
	for end := c.at; ; end++ {
		n := bytes.IndexByte(c.data[end:], '"')
		if n < 0 {
			c.fail()
			return nil
		}
		end += n
		slashes := 0
		for c.data[end-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			inside := c.data[c.at:end]
			c.at = end + 1
			return inside
		}
	}
}

// skip passes any value, and returns its text.
func (c *cursor) skip() []byte {
	first := c.next()
	start := c.at
	switch first {
	case '"':
		c.text()
	case '{', '[':
		c.skipNested()
	default:
		for c.at < len(c.data) && c.data[c.at] > ' ' && c.data[c.at] != ',' && c.data[c.at] != '}' && c.data[c.at] != ']' {
			c.at++
		}
		if c.at == start {
			c.fail()
		}
	}
	return c.data[start:c.at]
}

func (c *cursor) skipNested() {
	for depth := 0; c.at < len(c.data); {
		switch c.data[c.at] {
		case '"':
			c.text()
			continue
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		c.at++
		if depth == 0 {
			return
		}
	}
	c.fail()
}

func (c *cursor) flag() bool { return string(c.skip()) == "true" }

// amount reads a number that is not negative.
func (c *cursor) amount() (float64, bool) {
	value, err := strconv.ParseFloat(string(c.skip()), 64)
	return value, err == nil && value >= 0 && !math.IsInf(value, 0)
}

// maxCount is far above any real count of tokens, and far enough below overflow for sums.
const maxCount = 1 << 40

func (c *cursor) count() (n int64) {
	for _, digit := range c.skip() {
		if n = 10*n + int64(digit-'0'); digit < '0' || digit > '9' || n > maxCount {
			return 0
		}
	}
	return n
}
