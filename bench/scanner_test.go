package main

import (
	"slices"
	"testing"
)

func TestScannerTellsTextFromSequencesHoweverCut(t *testing.T) {
	stream := []byte("a\x1b[6n\x1b]0;%\x07\x1b(B\x1b]11;?\x1b\\\x1b[1mΩ")
	for length := 1; length <= len(stream); length++ {
		for want, printed := range map[rune]bool{'a': true, 'Ω': true, '%': false, 'n': false, 'B': false, '\\': false} {
			var answers string
			s := scanner{onSequence: func(sequence []byte) { answers += reply(sequence, tabSize) }}
			found := false
			for read := range slices.Chunk(stream, length) {
				found = s.prints(read, want) || found
			}
			if found != printed || answers != "\x1b[1;1R\x1b]11;rgb:0000/0000/0000\x1b\\" {
				t.Errorf("in reads of %d: found %q: %t, answered %q", length, want, found, answers)
			}
		}
	}
}
