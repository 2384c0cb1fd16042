package host

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

// decode returns the events of input that comes in these reads and then stops.
func decode(reads ...[]byte) (events []Event, d *Decoder) {
	d = new(Decoder)
	for _, read := range reads {
		events = append(events, d.Feed(read)...)
	}
	return append(events, d.Expire()...), d
}

// FuzzDecoder checks that any input is used up, and gives only events that are fit to pass on.
func FuzzDecoder(f *testing.F) {
	for _, input := range []string{
		"aé漢\r\x7f\x00", "\x1ba\x1b\x1b[A\x1bOP\x1b[1;5C\x1b[15;2~\x1b[Z", "\x1b[97:65:97;2:1;65u\x1b[57441;2:3u", "\x1b[27;2;13~",
		"\x1b[<0;3;4M\x1b[<64;1;1m\x1b[M !!", "\x1b[200~text\x1b[201~", "\x1b[I\x1b[O\x1b[?997;1n\x1b[?2026;2$y",
		"\x1b]11;rgb:00/11/22\a\x1b]4;1;#fff\x1b\\", "\x1bP1+r544e=78\x1b\\\x1b_Gi=1;OK\x1b\\", "\x1b[65;30;97;1;0;1_\x1b[1;2R\x1b[4;1;1t",
	} {
		f.Add([]byte(input), uint8(3))
	}
	programs := []*vt.Terminal{vttest.Terminal(9, 9, "\x1b[?1003h"), vttest.Terminal(9, 9, "\x1b[>31u\x1b[?1003;1006h")}
	f.Fuzz(func(t *testing.T, input []byte, split uint8) {
		at := min(int(split), len(input))
		events, d := decode(input[:at], input[at:])
		if d.Patience() != 0 || len(events) > len(input) {
			t.Fatalf("%d events, and %q left over", len(events), d.pending)
		}
		for _, event := range events {
			switch e := event.(type) {
			case vt.Key:
				if !utf8.ValidString(e.Text) || strings.ContainsFunc(e.Text, unicode.IsControl) ||
					!utf8.ValidRune(e.Code) || !utf8.ValidRune(e.Shifted) || !utf8.ValidRune(e.Base) {
					t.Fatalf("the key is %#v", e)
				}
				for _, program := range programs {
					program.AppendKey(nil, e)
				}
			case vt.Mouse:
				if e.X < 0 || e.Y < 0 {
					t.Fatalf("the mouse is %#v", e)
				}
				for _, program := range programs {
					program.AppendMouse(nil, e)
				}
			}
		}
	})
}
