package window_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/vt"
	"roost/internal/wire"
)

// The terminals that tell keys apart, each by what it does not know.
var keyboards = map[string]*regexp.Regexp{
	"kitty":           regexp.MustCompile(`\x1b\[>4[\d;]*m`),
	"modifyOtherKeys": regexp.MustCompile(`\x1b\[[<=>?][\d;]*u`),
}

var shiftEnter = vt.Key{Code: vt.KeyEnter, Mods: vt.Shift}

func TestAProgramGetsKeysAsItAskedWhateverTheHostSpeaks(t *testing.T) {
	t.Parallel()
	keys := []vt.Key{
		shiftEnter, {Code: 'c', Mods: vt.Ctrl}, {Code: 'b', Mods: vt.Alt}, {Code: vt.KeyUp},
		{Code: vt.KeyLeft, Mods: vt.Ctrl}, {Code: vt.KeyTab, Mods: vt.Shift}, {Code: vt.KeyF1 + 4}, {Code: 'é', Text: "é"},
	}
	for name, ignores := range keyboards {
		t.Run(name, func(t *testing.T) {
			d := openDesk(newHome(t), roosttest.HostOptions{Ignores: ignores})
			for _, c := range []struct{ asks, gets string }{
				{"", "\r\x03\x1bb\x1b[A\x1b[1;5D\x1b[Z\x1b[15~é"},
				{"\x1b[?1h", "\r\x03\x1bb\x1bOA\x1b[1;5D\x1b[Z\x1b[15~é"},
				{"\x1b[>4;2m", "\x1b[27;2;13~\x1b[27;5;99~\x1b[27;3;98~\x1b[A\x1b[1;5D\x1b[Z\x1b[15~é"},
				{"\x1b[>1u", "\x1b[13;2u\x1b[99;5u\x1b[98;3u\x1b[A\x1b[1;5D\x1b[9;2u\x1b[15~é"},
			} {
				d.session.Feed(d.tab, "\x1bc"+c.asks)
				for _, k := range keys {
					d.Press(k)
				}
				d.waitSent(d.tab, c.gets)
			}
			d.Press(vt.Key{Code: ' ', Mods: vt.Ctrl})
			d.WaitText("Ctrl+Space, then")
		})
	}
}

func TestAnOldTerminalsKeysReachAProgramThatWantsTheKittyProtocol(t *testing.T) {
	d := newDesk(t)
	d.session.Feed(d.tab, "\x1b[>1u")
	d.Type("a\x03\x1bb\x1b")
	d.waitSent(d.tab, "a\x1b[99;5u\x1b[98;3u\x1b[27u")
}

func TestReleasesFollowOnlyThePressesThatTheProgramGot(t *testing.T) {
	d := newDesk(t)
	d.session.Feed(d.tab, "\x1b[>11u")
	d.until("release events", func() bool { return d.picture().Keyboard&vt.KeyboardEvents != 0 })
	for _, k := range []vt.Key{{Code: ' ', Mods: vt.Ctrl}, {Code: '=', Text: "="}, {Code: 'x', Text: "x"}} {
		d.Press(k)
		d.Press(vt.Key{Code: k.Code, Mods: k.Mods, Action: vt.Release})
	}
	d.waitSent(d.tab, "\x1b[120u\x1b[120;1:3u")
}

func TestShiftEnterIsANewlineInClaudeCode(t *testing.T) {
	t.Parallel()
	for name, ignores := range keyboards {
		t.Run(name, func(t *testing.T) {
			h, model := bashHome(t, "agent-hooks = off"), agents.NewModel(t)
			claude := agents.Claude(h, model)
			model.On("first-line\nsecond-line", agents.Reply{Text: "One prompt of two lines"})
			d := openDesk(h, roosttest.HostOptions{Ignores: ignores})
			d.Type(claude.Command + "\r")
			claude.WaitReady(d.session, d.tab)
			d.Type("first-line")
			d.WaitText("first-line")
			d.Press(shiftEnter)
			d.Type("second-line")
			d.WaitText("second-line")
			d.Type("\r")
			d.WaitText("One prompt of two lines")
		})
	}
}

func TestTheLeaderTwiceGoesToTheProgram(t *testing.T) {
	d := newDesk(t)
	d.Type(leader + leader + "\x1c\x1c" + leader + "~" + leader + escape + "\x1bt.")
	d.waitSent(d.tab, "\x00\x1c\x1bt.")
	d.Type(leader)
	d.Paste("pasted")
	d.Type("t")
	d.waitSent(d.tab, "pastedt")
}

func TestKeysTypedAheadGoWhereTheCommandLeads(t *testing.T) {
	d := newDesk(t)
	d.print(d.tab, "a needle")
	second := d.opens("one" + leader + "ttwo")
	d.waitSent(d.tab, "one")
	d.waitSent(second, "two")
	d.Type(leader + "1" + leader + "/needle")
	d.WaitText("match 1 of 1")
}

func TestAPasteCannotEndItselfOrPressKeys(t *testing.T) {
	d := newDesk(t)
	d.Paste("plain\ntext")
	d.waitSent(d.tab, "plain\rtext")
	d.session.Feed(d.tab, "\x1b[?2004h")
	must(d, wire.ClipboardWrite, wire.ClipboardWriteParams{Target: wire.ClipboardSystem, Text: "a\x1b[201~\x03\u009b201~b\r\n"})
	d.Type(leader + "v")
	d.waitSent(d.tab, "\x1b[200~a[201~201~b\r\x1b[201~")
}

func TestLongPastesArriveWholeAndInOrder(t *testing.T) {
	d := newDesk(t)
	small, large := numbered("%09d ", 1_000), numbered("%09d ", 100_000)
	want := small + "<" + large + ">"
	// The program reads nothing until the window has taken it all, and then in sips.
	tab := d.session.Open("/bin/sh", "-c", fmt.Sprintf(
		`stty raw -echo; printf listening; until [ -e go ]; do sleep 0.05; done; dd bs=61 2>/dev/null | head -c %d >got; exec cat`, len(want)))
	d.WaitText("listening")
	d.Paste(small)
	d.Type("<")
	d.Paste(large)
	d.Type(">" + leader + "1")
	d.waitSelected(d.tab)
	d.home.Write("go", "")
	// More input pushes the end through the pipe's buffers.
	d.session.Type(tab, strings.Repeat(" ", 1<<16))
	await(d, "the file", func() string {
		got, _ := os.ReadFile(d.home.Path("got"))
		return string(got)
	}, want)
}

func TestAPasteThatIsTooLargeIsRefusedWhole(t *testing.T) {
	d := newDesk(t)
	d.Type("\x1b[200~" + strings.Repeat("x", 16<<20+1) + "\x1b[201~.")
	d.waitSent(d.tab, ".")
	d.WaitText("Not pasted")
}

func TestALongCommandRunsWhole(t *testing.T) {
	words := numbered("w%04d ", 400)
	d := openDesk(bashHome(t, `command = label="Long" hold=true run="echo `+words+`| wc -w | sed 's/$/ words/'"`), roosttest.HostOptions{})
	d.Type(leader + "T\r")
	d.WaitText("400 words")
}

func TestFocusFollowsTheTerminalAndTheSelectedTab(t *testing.T) {
	d := newDesk(t)
	d.session.Feed(d.tab, "\x1b[?1004h")
	for _, c := range []struct {
		do   func()
		gets string
	}{
		{func() { d.Focus(false) }, "\x1b[O"},
		{func() { d.Focus(true) }, "\x1b[I"},
		{func() { d.Type(leader + "t") }, "\x1b[O"},
		{func() { d.Type(leader + "1") }, "\x1b[I"},
	} {
		c.do()
		d.waitSent(d.tab, c.gets)
	}
}

func TestEveryMouseModeGetsItsEventsInTheTabsOwnCells(t *testing.T) {
	d := newDesk(t)
	for i, c := range []struct{ asks, gets string }{
		{"9", "\x1b[M #\""},
		{"1000", "\x1b[M #\"\x1b[M#%\""},
		{"1000;1005", "\x1b[M #\"\x1b[M#%\""},
		{"1000;1015", "\x1b[32;3;2M\x1b[35;5;2M"},
		{"1000;1016", "\x1b[<0;21;25M\x1b[<0;37;25m"},
		{"1002;1006", "\x1b[<0;3;2M\x1b[<32;5;2M\x1b[<0;5;2m"},
		{"1003;1006", "\x1b[<0;3;2M\x1b[<32;5;2M\x1b[<0;5;2m\x1b[<35;7;2M"},
	} {
		d.print(d.tab, fmt.Sprintf("\x1bc\x1b[?%shmode %d", c.asks, i))
		d.drag(inTab(2, 1), inTab(4, 1))
		d.mouse(vt.MouseMove, vt.ButtonNone, inTab(6, 1))
		d.Type(".")
		d.waitSent(d.tab, c.gets+".")
	}
	d.mouse(vt.MousePress, vt.WheelDown, inTab(0, 0))
	d.waitSent(d.tab, "\x1b[<65;1;1M")

	d.Mouse(vt.Mouse{X: tabLeft, Y: tabTop, Mods: vt.Shift})
	d.Mouse(vt.Mouse{X: tabLeft + 3, Y: tabTop, Mods: vt.Shift, Action: vt.MouseRelease})
	d.waitCopied("p", "mode")
}

func TestTheWheelScrollsBackOrMovesAPager(t *testing.T) {
	d := newDesk(t)
	d.print(d.tab, numbered("line %d.\n", 100))
	d.mouse(vt.MousePress, vt.WheelUp, inTab(0, 0))
	d.WaitText("↑ 3 of 79")
	d.session.Feed(d.tab, "more\r\n")
	d.WaitText("↑ 4 of 80")
	roosttest.Equal(t, "the first row", d.find("line 77."), inTab(0, 0))
	d.Press(vt.Key{Code: vt.KeyPageUp, Mods: vt.Shift})
	d.WaitText("line 56.")
	d.Type("x")
	d.WaitText("more")
	d.waitSent(d.tab, "x")

	d.print(d.tab, "\x1b[?1049h\x1b[?1007hpager")
	d.mouse(vt.MousePress, vt.WheelDown, inTab(0, 0))
	d.Press(vt.Key{Code: vt.KeyPageUp, Mods: vt.Shift})
	d.waitSent(d.tab, down+down+down+"\x1b[5;2~")
}
