// Package vttest makes random terminal output, and spells out what a terminal
// holds, for the tests of the packages that carry its cells.
package vttest

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/vt"
)

// Check runs a property, on the same cases each time unless -rapid.seed says otherwise.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "400", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}

// Words are text of each width and of each way of forming clusters.
var Words = []string{
	"a", "word ", "a longer run of plain text", "é", "─│", "漢", "日本語の文", "😀",
	"e\u0301", "\u27a1\ufe0f", "🇯🇵", "👩\u200d💻", "👍🏽", "\u1112\u1161\u11ab",
}

// Pens change how the text after them looks.
var Pens = []string{
	"\x1b[m", "\x1b[1;31m", "\x1b[2;3;9m", "\x1b[22;5;53m", "\x1b[7m", "\x1b[8;97m", "\x1b[44m", "\x1b[39;49m", "\x1b[4m", "\x1b[4:3;58:5:9m",
	"\x1b[38;5;208m", "\x1b[48;2;10;200;30m", "\x1b[58:2::1:2:3m", "\x1b[24;59m", "\x1b]8;id=1;https://example.com\x1b\\", "\x1b]8;;\a",
}

// Controls are whole sequences that move the cursor, edit the screen or set a mode.
var Controls = []string{
	"\r\n", "\r\n\r\n\r\n", "\n", "\r", "\b", "\t", "\a", "\x1bM", "\x1bD", "\x1bE", "\x1bH", "\x1b7", "\x1b8", "\x1b#8", "\x1bc", "\x1b[!p",
	"\x1b[4h", "\x1b[4l", "\x1b[?6h", "\x1b[?6l", "\x1b[?7l", "\x1b[?7h", "\x1b[?25l", "\x1b[?45h", "\x1b[?47h", "\x1b[?1049h", "\x1b[?1049l",
	"\x1b[?2026h", "\x1b[?2026l", "\x1b[?1002;1006h", "\x1b[?7;1002s", "\x1b[?7;1002r", "\x1b[>5u", "\x1b[<u", "\x1b[>4;2m", "\x1b[5 q", "\x1b[1\"q", "\x1b[?2J",
	"\x1b[c", "\x1b[6n", "\x1b[22t", "\x1b[23t", "\x1bP$qm\x1b\\", "\x1b]2;title\a", "\x1b]133;A\a", "\x1b]4;1;#123456\a", "\x1b]11;?\x1b\\", "\x1b]104\a",
	"\x1b]133;A;redraw=1\a", "\x1b]133;A;redraw=last\a",
}

// Fragments are what leaves a parser, or a cluster, half way.
var Fragments = []string{
	"\x1b", "\x1b[", "\x1b[3", ";", "\x1b]", "\x1bP", "\x18", "\x1b(0", "\x1b(B", "\x1b)0\x0e", "\x0f",
	"\xe6\xbc", "\xf0\x9f", "\x80", "\xff", "\u0301", "\u200d", "\ufe0f", "🇯", "\u0600", "\u1100",
}

// Output draws a program's output from the sets of pieces, and from the
// sequences that take a count or a place.
func Output(sets ...[]string) *rapid.Generator[string] {
	pieces := []*rapid.Generator[string]{rapid.SampledFrom(Words), rapid.Custom(func(t *rapid.T) string {
		number := rapid.IntRange(0, 12)
		final := rapid.SampledFrom([]rune("HrABCDEFGdIZgJKX@PLMSTb")).Draw(t, "final")
		if final == 'H' || final == 'r' {
			return fmt.Sprintf("\x1b[%d;%d%c", number.Draw(t, "first"), number.Draw(t, "second"), final)
		}
		return fmt.Sprintf("\x1b[%d%c", number.Draw(t, "count"), final)
	})}
	for _, set := range sets {
		pieces = append(pieces, rapid.SampledFrom(set))
	}
	return rapid.Map(rapid.SliceOfN(rapid.OneOf(pieces...), 8, 80), func(list []string) string { return strings.Join(list, "") })
}

// AnyOutput draws from every kind of piece.
var AnyOutput = Output(Words, Pens, Controls, Fragments)

// Size draws a size small enough for output to meet every edge.
func Size(t *rapid.T) (cols, rows int) {
	return rapid.IntRange(1, 24).Draw(t, "cols"), rapid.IntRange(1, 8).Draw(t, "rows")
}

// Reads cuts data at random places.
func Reads(t *rapid.T, data string) (reads [][]byte) {
	for len(data) > 0 {
		n := rapid.IntRange(1, len(data)).Draw(t, "read")
		reads, data = append(reads, []byte(data[:n])), data[n:]
	}
	return reads
}

// Terminal returns a terminal with 100 rows of scrollback that has taken output.
func Terminal(cols, rows int, output string) *vt.Terminal {
	term := vt.New(cols, rows, vt.Options{Scrollback: 100})
	term.Write([]byte(output))
	return term
}
