package main

import (
	"bytes"
	"fmt"
)

const cellWidth, cellHeight = 8, 16

// reply is what a present-day xterm would answer to a sequence, if anything.
func reply(sequence []byte, outer size) string {
	switch string(sequence) {
	case "[c", "[0c":
		return "\x1b[?62;22c"
	case "[>c", "[>0c":
		return "\x1b[>41;390;0c"
	case "[>q", "[>0q":
		return "\x1bP>|XTerm(390)\x1b\\"
	case "[5n":
		return "\x1b[0n"
	case "[6n":
		return "\x1b[1;1R"
	case "[14t":
		return fmt.Sprintf("\x1b[4;%d;%dt", outer.rows*cellHeight, outer.cols*cellWidth)
	case "[16t":
		return fmt.Sprintf("\x1b[6;%d;%dt", cellHeight, cellWidth)
	case "[18t":
		return fmt.Sprintf("\x1b[8;%d;%dt", outer.rows, outer.cols)
	case "[?2026$p":
		return "\x1b[?2026;2$y"
	case "]11;?":
		return "\x1b]11;rgb:0000/0000/0000\x1b\\"
	}
	if mode, ok := bytes.CutSuffix(sequence, []byte("$p")); ok {
		return fmt.Sprintf("\x1b%s;0$y", mode)
	}
	if colour, ok := bytes.CutSuffix(sequence, []byte(";?")); ok && sequence[0] == ']' {
		return fmt.Sprintf("\x1b%s;rgb:cccc/cccc/cccc\x1b\\", colour)
	}
	return ""
}
