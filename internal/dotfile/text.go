package dotfile

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"
)

// FormatError says that a file is not what its name promises, so it is left alone.
type FormatError struct{ Path, Problem string }

func (e *FormatError) Error() string { return e.Path + ": " + e.Problem }

// source is the text of a document under edit.
type source struct {
	path    string
	bom     []byte
	text    []byte
	newline string
}

func newSource(f *File) (source, error) {
	text := bytes.TrimPrefix(f.Text, []byte("\ufeff"))
	s := source{path: f.Path, bom: f.Text[:len(f.Text)-len(text)], text: text, newline: Newline(text)}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return s, s.Unexpected("it is not UTF-8")
	}
	return s, nil
}

// Newline is the line ending that suits a line added to text.
func Newline(text []byte) string {
	if bytes.Contains(text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// Bytes is the whole file as it now stands.
func (s *source) Bytes() []byte { return slices.Concat(s.bom, s.text) }

// Unexpected makes the [FormatError] for a document that cannot be edited.
func (s *source) Unexpected(format string, args ...any) error {
	return &FormatError{s.path, fmt.Sprintf(format, args...)}
}

// span is a range of bytes.
type span struct{ start, end int }

func (s *source) splice(at span, with string) {
	s.text = slices.Concat(s.text[:at.start], []byte(with), s.text[at.end:])
}

func (s *source) insert(at int, text string) { s.splice(span{at, at}, text) }

func (s *source) lineStart(at int) int { return bytes.LastIndexByte(s.text[:at], '\n') + 1 }

// indentAt is the blank start of the line that has an offset.
func (s *source) indentAt(at int) string {
	line := s.text[s.lineStart(at):at]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// withComma is what must go for one of several items to leave a list.
func withComma(items []span, i int) span {
	if i > 0 {
		return span{items[i-1].end, items[i].end}
	}
	return span{items[0].start, items[1].start}
}
