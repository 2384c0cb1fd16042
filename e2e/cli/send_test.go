package cli

import (
	"bytes"
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

// piece is some bytes, and one way to spell them for --bytes.
type piece struct{ spelling, meaning string }

func pieces() *rapid.Generator[piece] {
	literal := func(text string) piece { return piece{text, text} }
	return rapid.OneOf(
		rapid.SampledFrom([]piece{
			{`\n`, "\n"}, {`\r`, "\r"}, {`\t`, "\t"}, {`\0`, "\x00"}, {`\\`, `\`}, {`\"`, `"`}, {`\'`, `'`},
		}),
		rapid.Custom(func(t *rapid.T) piece {
			b := rapid.Byte().Draw(t, "byte")
			return piece{fmt.Sprintf(rapid.SampledFrom([]string{`\x%02x`, `\x%02X`}).Draw(t, "case"), b), string([]byte{b})}
		}),
		rapid.Map(rapid.StringMatching(`[^\\\x00]{1,4}`), literal),
		// Text that would be an escape if the backslash before it were read twice.
		rapid.Map(rapid.SampledFrom([]string{"n", "x41", "0", "\xff"}), literal),
		// Backslashes that start no escape.
		rapid.Map(rapid.StringMatching(`\\[aebuXNé1 ]|\\x[g-z+_-][0-9]|\\x[0-9a-f][g-z ]`), literal),
	)
}

func TestSendDeliversWhatTheEscapesSpell(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	home := roosttest.NewHome(t)
	conn := home.Start()
	tab := conn.Open("sh", "-c", "stty raw -echo; echo ready; exec cat >/dev/null")
	conn.WaitText(tab, "ready")

	rapid.Check(t, func(t *rapid.T) {
		var spelling, meaning strings.Builder
		for _, p := range rapid.SliceOfN(pieces(), 0, 12).Draw(t, "pieces") {
			spelling.WriteString(p.spelling)
			meaning.WriteString(p.meaning)
		}
		unfinished := rapid.SampledFrom([]string{"", `\`, `\x`, `\x4`}).Draw(t, "end")
		args, want := []string{"tab", "send", "--tab", tab.String(), "--bytes", spelling.String() + unfinished}, meaning.String()
		if rapid.IntRange(0, 4).Draw(t, "raw") == 4 {
			args, want = append(args, "--raw"), spelling.String()
		}
		home.Ctl(args...)
		have := roosttest.Must(conn, wire.TabCapturePTYInput, wire.TabCaptureParams{TabID: tab, Drain: true}).Data
		if !bytes.Equal(have, []byte(want+unfinished)) {
			t.Fatalf("%q delivered %q, not %q", args, have, want+unfinished)
		}
	})
}
