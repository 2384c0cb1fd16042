package transcript

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/roosttest"
)

func TestAFileReadsAlikeHoweverItGrows(t *testing.T) {
	data, err := os.ReadFile(recorded)
	must(t, err)
	want := timelineOf(t, conversation(t, string(data)))
	junk := []string{"", "null\n", "\x00\xff\n", `{"type":"novel","message":7}` + "\n", says("cut", 9, "")[:90] + "\n", says("cut", 9, "")[:40] + says("glued", 9, "")}
	rapid.Check(t, func(r *rapid.T) {
		var text strings.Builder
		text.WriteString(rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(r, "mark"))
		ending := rapid.SampledFrom([]string{"\n", "\r\n", "\n\n"}).Draw(r, "ending")
		for line := range strings.Lines(string(data)) {
			text.WriteString(strings.TrimSuffix(line, "\n") + ending + rapid.SampledFrom(junk).Draw(r, "junk"))
		}
		c := conversation(t)
		for rest := text.String(); rest != ""; {
			n := min(len(rest), rapid.IntRange(500, 20_000).Draw(r, "piece"))
			add(t, c.Path, rest[:n])
			must(t, c.Refresh())
			rest = rest[n:]
		}
		roosttest.Equal(t, "the timeline", timelineOf(t, c), want)
	})
}

func TestARewrittenFileIsReadAgain(t *testing.T) {
	c := conversation(t, user("first"), user("second"))
	for _, prompt := range []string{"short", strings.Repeat("longer", 50)} {
		must(t, c.Refresh())
		must(t, os.WriteFile(c.Path, []byte(user(prompt)), 0o600))
		if timeline := timelineOf(t, c); timeline.Prompts != 1 || timeline.Turns[0].Prompt != prompt {
			t.Fatalf("have %+v", timeline)
		}
	}
}

func TestLongLinesAreReadAndEndlessOnesSkipped(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	for _, length := range []int{1, readBytes - 1, readBytes, 5 * readBytes, maxLineBytes + readBytes, 2} {
		add(t, path, strings.Repeat("x", length)+"\n")
	}
	add(t, path, "unfinished")
	var lengths []int
	must(t, new(lineReader).read(path, &tail{}, func(line []byte) { lengths = append(lengths, len(line)) }))
	roosttest.Equal(t, "lengths", lengths, []int{1, readBytes - 1, readBytes, 5 * readBytes, 2})
}

// FuzzRecord holds the cursor to encoding/json, and a conversation to taking any line.
func FuzzRecord(f *testing.F) {
	data, err := os.ReadFile(recorded)
	must(f, err)
	for line := range bytes.Lines(data) {
		f.Add(line)
	}
	f.Add([]byte(` { "a" : "\\" , "b" : [ { } , "]\"" ] , "type" : "user" , "cwd" : 5 , "uuid" : "\u00e9" } `))
	f.Fuzz(func(t *testing.T, line []byte) {
		var r record
		whole := r.parse(line, false)
		if whole {
			Open("").apply(&r, line)
		}
		var fields map[string]json.RawMessage
		var kind *string
		if json.Unmarshal(line, &fields) != nil || json.Unmarshal(fields["type"], &kind) != nil || kind == nil || bytes.Contains(line, []byte(`\u`)) {
			return
		}
		if !whole || string([]rune(r.kind.String())) != *kind {
			t.Fatalf("whole: %t, type %q, want %q", whole, r.kind, *kind)
		}
		if line = bytes.TrimSpace(line); r.parse(line[:len(line)-1], false) {
			t.Fatal("it reads without its end")
		}
	})
}

func FuzzCache(f *testing.F) {
	f.Add([]byte("\x01p\x01c\x01\x02\x03\x04\x01\x09\x08\x01\x01\x01\x01\x01\x01m"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range decodeCache(data) {
			if len(file.entries) > len(data) {
				t.Fatalf("%d entries from %d bytes", len(file.entries), len(data))
			}
		}
	})
}
