package window_test

import (
	"bufio"
	"fmt"
	"image"
	"os"
	"strings"
	"syscall"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/vt"
	"roost/internal/wire"
)

// copied is the last text that the host was asked to put on its clipboard, "c",
// or its primary selection, "p".
func (d *desk) copied(target string) (text string) {
	for _, e := range d.Effects(vt.EffectClipboard) {
		if e.Text == target {
			text = e.Body
		}
	}
	return text
}

func (d *desk) waitCopied(target, want string) {
	d.t.Helper()
	await(d, "the host's clipboard "+target, func() string { return d.copied(target) }, want)
}

// clicks sends them in one write, so that no pause can come between.
func (d *desk) clicks(n int, at image.Point) {
	d.Type(strings.Repeat(fmt.Sprintf("\x1b[<0;%[1]d;%[2]dM\x1b[<0;%[1]d;%[2]dm", at.X+1, at.Y+1), n))
}

func TestTheMouseSelectsCellsWordsAndLinesAcrossWraps(t *testing.T) {
	d := newDesk(t)
	path := "/" + strings.Repeat("long-dir/", 9) + "file.go:12"
	d.print(d.tab, "first 漢字 line   \nsee ("+path+") there\nlast")
	plain := d.cell(inTab(1, 0))

	d.drag(inTab(7, 0), inTab(2, 1))
	d.waitCopied("p", "漢字 line\nsee")
	if d.cell(inTab(6, 0)).Bg() == plain.Bg() || d.cell(inTab(5, 0)).Bg() != plain.Bg() {
		t.Fatal("the highlight does not start where the text does")
	}
	d.drag(inTab(4, 0), inTab(1, 0))
	d.waitCopied("p", "irst")
	d.clicks(2, inTab(3, 2))
	d.waitCopied("p", path)
	d.clicks(3, inTab(0, 1))
	d.waitCopied("p", "see ("+path+") there")

	roosttest.Equal(t, "the clipboard", d.copied("c"), "")
	d.Type(leader + "c")
	d.waitCopied("c", "see ("+path+") there")
	d.drag(inTab(0, 3), inTab(40, 3))
	d.clickWith(vt.ButtonMiddle, 0, inTab(0, 9))
	d.waitSent(d.tab, "last")
	await(d, "a cell that was selected", func() vt.Color { return d.cell(inTab(0, 3)).Bg() }, plain.Bg())
}

func TestADragPastTheEdgeSelectsTheScrollback(t *testing.T) {
	d := newDesk(t)
	text := numbered("line %d\n", 30)
	d.print(d.tab, text)
	d.mouse(vt.MousePress, vt.ButtonLeft, inTab(0, tabRows-1))
	d.mouse(vt.MouseMove, vt.ButtonLeft, inTab(0, -1))
	d.WaitText("line 1\n")
	d.mouse(vt.MouseRelease, vt.ButtonLeft, inTab(0, -1))
	d.waitCopied("p", text)
}

func TestSettingsSayWhatIsAWordAndWhereTextGoes(t *testing.T) {
	d := newDesk(t, "copy-on-select = clipboard", "word-break-chars = #")
	d.print(d.tab, "a#b-c other")
	d.clicks(2, inTab(0, 0))
	d.waitCopied("c", "a#b")

	d.reconfigure("copy-on-select = off")
	d.clicks(2, inTab(7, 0))
	d.Type(leader + "c")
	d.waitCopied("c", "other")
	roosttest.Equal(t, "the primary selection", d.copied("p"), "a#b")
}

func TestAProgramCopiesOnlyFromATabOnShowAndIfAllowed(t *testing.T) {
	d := newDesk(t)
	hidden := d.addProject("hidden")
	d.session.Feed(hidden, "\x1b]52;c;aGlkZGVu\a")
	d.session.Feed(d.tab, "\x1b]52;c;?\a\x1b]52;c;c2hvd24=\a")
	d.waitCopied("c", "shown")
	d.reconfigure("clipboard-write = deny")
	d.session.Feed(d.tab, "\x1b]52;c;ZGVuaWVk\a\a")
	d.until("the bell", func() bool { return len(d.Effects(vt.EffectBell)) > 0 })
	roosttest.Equal(t, "copies", len(d.Effects(vt.EffectClipboard)), 1)
	roosttest.Equal(t, "the answer to a read", d.session.Sent(d.tab), "")
}

// startX starts an X server that only this home may use, on a display that is free.
func startX(h *roosttest.Home) {
	cmd := h.Command(roosttest.Need(h.T, "Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "64x64x8")
	out, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		h.T.Fatal("cannot start Xvfb")
	}
	h.T.Cleanup(func() { // its clients end with it
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	display, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		h.T.Fatalf("Xvfb named no display: %v", err)
	}
	h.Env = append(h.Env, "DISPLAY=:"+strings.TrimSpace(display))
}

func TestTheSystemClipboardIsWrittenAndRead(t *testing.T) {
	h, xclip := newHome(t), roosttest.Need(t, "xclip")
	startX(h)
	d := openDesk(h, roosttest.HostOptions{})
	held := func(selection string) func() string {
		return func() string {
			out, _ := h.Command(xclip, "-out", "-selection", selection).Output()
			return string(out)
		}
	}
	d.print(d.tab, "naïve words")
	d.clicks(2, inTab(0, 0))
	await(d, "the primary selection", held("primary"), "naïve")

	if err := h.Command(xclip, "-selection", "clipboard", h.Write("theirs", "from elsewhere")).Run(); err != nil {
		t.Fatal(err)
	}
	await(d, "clipboard.dump", func() *string {
		return must(d, wire.ClipboardDump, wire.ClipboardParams{Target: wire.ClipboardSystem}).Text
	}, new("from elsewhere"))
	d.Type(leader + "v")
	d.waitSent(d.tab, "from elsewhere")

	d.clicks(3, inTab(1, 0))
	d.Type(leader + "c")
	await(d, "the clipboard", held("clipboard"), "naïve words")
	d.Close()
	roosttest.Equal(t, "the clipboard after the window has gone", held("clipboard")(), "naïve words")
}

func TestCopyModeSelectsWithTheKeyboard(t *testing.T) {
	d := newDesk(t)
	d.print(d.tab, "alpha 漢字 (beta) gamma\n"+numbered("line %d\n", 60)+"\x1b]133;A\a$ last\nout\n")
	for _, c := range []struct{ keys, copies string }{
		{"gvey", "alpha"},
		{"gwvly", "漢字"},
		{"gwwwve\r", "beta"},
		{"g$vby", "gamma"},
		{"gjVjy", "line 1\nline 2"},
		{"gjjj\x04y", "line 14"},
		{"[y", "$ last"},
		{"gGkv" + escape + "y", "out"},
		{"?line 5\rnny", "line 5"},
	} {
		d.Type(leader + "y" + c.keys)
		d.waitCopied("c", c.copies)
	}
	d.Type(leader + "yg")
	d.WaitText("alpha")
	roosttest.Equal(t, "the mode's line", d.line(rows - 1)[:6], " COPY ")
	d.Type("qtyped")
	d.waitSent(d.tab, "typed")
	d.WaitText("$ last")
}

func TestCopyModeHoldsStillUnderOutputAndSurvivesAResize(t *testing.T) {
	d := newDesk(t)
	d.print(d.tab, "mine")
	d.Type(leader + "y")
	d.WaitText("line 1 of 22")
	d.session.Feed(d.tab, "\r\n"+numbered("flood %d\r\n", 50)+"end")
	d.WaitText("line 1 of 52")
	d.WaitText("mine")
	d.Resize(cols-10, rows)
	d.WaitText("end")
	d.Type("y")
	d.waitCopied("c", "end")
}

func TestSearchFindsAsItIsTyped(t *testing.T) {
	d := newDesk(t)
	wrapped := strings.Repeat(".", tabCols-3) + "needle over the edge\n"
	d.print(d.tab, "Needle at the top\n"+numbered("hay %d\n", 200)+wrapped+numbered("straw %d\n", 50))
	d.Type(leader + "/need")
	d.WaitText("match 2 of 2")
	d.WaitText("dle over the edge")
	d.Type(up)
	d.WaitText("match 1 of 2")
	d.waitCursor(image.Pt(len(" SEARCH  need"), rows-1))
	if at := d.find("Needle at the top"); d.cell(at).Bg() == d.cell(at.Add(image.Pt(4, 0))).Bg() {
		t.Fatal("the match is not highlighted")
	}
	d.Type("x")
	d.WaitText("no match")
	d.Type("\x15Needle\r")
	d.WaitText("match 1 of 1")
	d.Type("y")
	d.waitCopied("c", "Needle")
	d.Type(leader + "/hay 7" + escape + ".")
	d.waitSent(d.tab, ".")
}

func TestJumpingBetweenARealShellsPrompts(t *testing.T) {
	d := openDesk(bashHome(t), roosttest.HostOptions{})
	for _, n := range []string{"140", "250"} {
		d.Type("seq -f n%g " + n + "\r")
		d.WaitText("n" + n + "\n")
	}
	for _, c := range []struct{ key, top string }{{",", "$ seq -f n%g 250"}, {",", "$ seq -f n%g 140"}, {".", "$ seq -f n%g 250"}} {
		d.Type(leader + c.key)
		roosttest.Equal(t, "the prompt's place", d.find(c.top), inTab(0, 0))
	}
	d.Type(leader + ".")
	d.WaitText("n250\n")
}

func TestLinksOpenByClickListMenuAndCopyMode(t *testing.T) {
	h := newHome(t)
	for _, opener := range []string{"xdg-open", "open"} {
		h.Write("bin/"+opener, "#!/bin/sh\nprintf %s \"$1\" >~/opened\n")
	}
	d := openDesk(h, roosttest.HostOptions{Env: []string{"PATH=" + h.Path("bin") + ":/usr/bin:/bin", "BROWSER=any"}})
	long := "https://a.test/" + strings.Repeat("x", 80)
	d.print(d.tab, "("+long+").\n\x1b]8;;https://b.test/\anamed\x1b]8;;\a\n\x1b]8;;file://"+h.Path("quiet")+"\aprogram\x1b]8;;\a\nhttps://c.test/")
	for _, c := range []struct {
		do    func()
		opens string
	}{
		{func() { d.clickWith(vt.ButtonLeft, vt.Alt, inTab(2, 1)) }, long},
		{func() { d.choose(d.find("named"), "Open link") }, "https://b.test/"},
		{func() { d.Type(leader + "f\r") }, "https://c.test/"},
		{func() { d.Type(leader + "yglo" + "q") }, long},
	} {
		c.do()
		await(d, "the opened link", func() string {
			opened, _ := os.ReadFile(h.Path("opened"))
			return string(opened)
		}, c.opens)
	}
	d.clickWith(vt.ButtonLeft, vt.Alt, d.find("program"))
	d.waitCopied("c", "file://"+h.Path("quiet"))
}

func TestWithNoDesktopALinkIsCopied(t *testing.T) {
	d := openDesk(newHome(t), roosttest.HostOptions{Env: []string{"SSH_CONNECTION=remote"}})
	d.print(d.tab, "https://a.test/")
	d.Type(leader + "f\r")
	d.waitCopied("c", "https://a.test/")
}
