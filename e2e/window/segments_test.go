package window_test

import (
	"strings"
	"testing"

	"roost/internal/vt"
	"roost/internal/wire"
)

func TestScriptsPutTextInTheStatusBar(t *testing.T) {
	d := newDesk(t)
	d.addAgent("bot", "needs-input", "May I?")
	script := d.home.Dial()
	for _, segment := range []wire.Segment{
		{ID: "ci", Text: "CI: passing", Icon: "checkmark.circle", Tint: "#00ff00"},
		{ID: "b", Text: "second\x1b]2;owned\a", Icon: "no.such.name", Position: wire.Left, Priority: new(60)},
		{ID: "a", Text: "first", Icon: "★", Position: wire.Left, Priority: new(10)},
		{ID: "long", Text: strings.Repeat("wide ", 100), Priority: new(99)},
	} {
		if _, err := wire.StatusBarSet.Call(script, wire.SegmentParams{Segment: segment}); err != nil {
			t.Fatal(err)
		}
	}
	d.WaitText("★ first  • second]2;owned  wide")
	if at := d.find("…  ✓ CI: passing   ◆ 1"); at.Y != rows-1 || d.cell(d.find("CI:")).Fg() != vt.Direct(0x00ff00) {
		t.Errorf("the segment is out of place, or has the wrong colour:\n%s", d.Screen())
	}
	script.Close()
	d.waitGone("CI: passing")
}
