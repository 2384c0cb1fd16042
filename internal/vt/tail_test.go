package vt

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheLastOutputIsFoundHoweverItWrapsOrEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		term := New(rapid.IntRange(8, 20).Draw(t, "cols"), rapid.IntRange(2, 6).Draw(t, "rows"), Options{Scrollback: 1000})
		var output string
		for range rapid.IntRange(1, 3).Draw(t, "commands") {
			output = rapid.StringOfN(rapid.RuneFrom([]rune("abcdefg\n")), 0, 60, -1).Draw(t, "output")
			term.Write([]byte("\x1b]133;A\a$ run\r\n\x1b]133;C\a" + strings.ReplaceAll(output, "\n", "\r\n") + "\x1b]133;D;0\a"))
		}
		term.Write([]byte(strings.Repeat("\x1b]133;A\a$ \r\n", rapid.IntRange(1, 3).Draw(t, "prompts"))))
		if have, found := term.LastOutput(); !found || have != strings.TrimRight(output, "\n") {
			t.Fatalf("have %q, %t", have, found)
		}
	})
}

func TestTailCountsLinesAndNotRows(t *testing.T) {
	term := New(4, 3, Options{Scrollback: 1000})
	term.Write([]byte("zero\r\n" + strings.Repeat("one ", 30) + "!\r\ntwo\r\n\r\n"))
	if have, want := term.Tail(2), strings.Repeat("one ", 30)+"!\ntwo"; have != want {
		t.Errorf("have %q, want %q", have, want)
	}
}

func TestATailIsTheEndOfTheWholeText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		term := New(rapid.IntRange(2, 6).Draw(t, "cols"), rapid.IntRange(2, 30).Draw(t, "rows"), Options{Scrollback: 1000})
		output := rapid.StringOfN(rapid.RuneFrom([]rune("abc\n\n")), 0, 200, -1).Draw(t, "output")
		term.Write([]byte(strings.ReplaceAll(output, "\n", "\r\n")))
		p, count := term.Picture(), rapid.IntRange(1, 8).Draw(t, "lines")
		for first, have := range map[int64]string{p.First: term.Tail(count), p.Top: strings.Join(term.ScreenTail(count), "\n")} {
			whole := term.Text(Span{Position{Line: first}, Position{p.Top + int64(p.Rows) - 1, MaxCols}})
			lines := strings.Split(strings.TrimRight(whole, "\n"), "\n")
			if want := strings.Join(lines[max(0, len(lines)-count):], "\n"); have != want {
				t.Fatalf("from line %d: have %q, want %q", first, have, want)
			}
		}
	})
}

func TestAStyledScreenDrawsTheSameScreen(t *testing.T) {
	term, copied := New(10, 3, Options{}), New(10, 3, Options{})
	term.Write([]byte("\x1b[1;31m漢a\x1b[m b\r\n\x1b[44m0123456789wrap"))
	copied.Write(term.AppendStyled(nil))
	for line, row := range term.Lines(0, 3) {
		for _, other := range copied.Lines(line, line+1) {
			for x := range 10 {
				if !row.SameCell(other, x) {
					t.Errorf("line %d differs at column %d: %q and %q", line, x, row, other)
				}
			}
		}
	}
}
