package workload

import (
	"bytes"
	"regexp"
	"testing"
	"unicode/utf8"
)

func TestKindsDependOnTheSeedAlone(t *testing.T) {
	const size = 50_000
	for _, kind := range Kinds {
		first := kind.Make(1, size)
		if !bytes.Equal(first, kind.Make(1, size)) {
			t.Errorf("%s: one seed gave two outputs", kind.Name)
		}
		if bytes.Equal(first, kind.Make(2, size)) {
			t.Errorf("%s: two seeds gave one output", kind.Name)
		}
	}
}

func TestKindsAreWholeTextOfTheSizeAsked(t *testing.T) {
	for _, kind := range Kinds {
		for _, size := range []int{0, 1, 100_003} {
			out := kind.Make(3, size)
			if len(out) != size || !utf8.Valid(out) {
				t.Errorf("%s: asked for %d bytes, got %d, valid UTF-8: %t", kind.Name, size, len(out), utf8.Valid(out))
			}
		}
	}
}

func TestColouredLinesTakeOneRowEach(t *testing.T) {
	const count = 2000
	text := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAll(ColouredLines(4, count), nil)
	lines := 0
	for line := range bytes.Lines(text) {
		lines++
		if len(line)-len(newline) >= Cols {
			t.Fatalf("line %d fills the row: %q", lines, line)
		}
	}
	if lines != count {
		t.Errorf("asked for %d lines, got %d", count, lines)
	}
}
