package window_test

import (
	"fmt"
	"image"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/vt"
	"roost/internal/vt/vttest"
	"roost/internal/wire"
)

func TestStylesLinksTheCursorAndTheBellReachTheHost(t *testing.T) {
	d := newDesk(t)
	const styled = "\x1b[1;3;9;4:3;58:2::1:2:3;38;2;4;5;6;48;5;200m\x1b]8;id=1;https://example.test/\x1b\\X\x1b]8;;\x1b\\\x1b[m\x1b[5 q"
	d.print(d.tab, styled+"\a")
	direct := vt.New(cols, rows, vt.Options{})
	direct.Write([]byte(styled))
	roosttest.Equal(t, "the cell", d.cell(inTab(0, 0)), cellOf(direct, image.Point{}))
	roosttest.Equal(t, "the next cell's link", d.cell(inTab(1, 0)).Link, "")
	await(d, "the cursor's shape", func() vt.CursorShape { return d.picture().CursorShape }, direct.Picture().CursorShape)
	d.waitCursor(inTab(1, 0))
	d.until("the bell", func() bool { return len(d.Effects(vt.EffectBell)) == 1 })
	d.session.Feed(d.tab, "\x1b[?25l")
	d.until("no cursor", func() bool { return !d.picture().CursorVisible })
}

func (d *desk) waitCursor(want image.Point) {
	d.t.Helper()
	await(d, "the cursor", func() image.Point {
		p := d.picture()
		return image.Pt(p.CursorX, p.CursorY)
	}, want)
}

func TestAFrameIsNeverSeenHalfDrawn(t *testing.T) {
	const frames, wide, tall = 26, 160, 50
	d := openDesk(newHome(t), roosttest.HostOptions{Cols: tabLeft + wide, Rows: tall + 2})
	var film strings.Builder
	for n := range frames {
		film.WriteString("\x1b[?2026h\x1b[H")
		for i := range wide * tall { // twelve bytes a cell make 96 KB
			fmt.Fprintf(&film, "\x1b[38;5;%dm%c", 100+(i+n)%100, 'A'+n)
		}
		film.WriteString("\x1b[?2026l")
		d.home.Write(fmt.Sprintf("frames/%02d", n), film.String())
		film.Reset()
	}
	var torn atomic.Pointer[string]
	d.Observe(func(t *vt.Terminal) {
		var picture string
		for _, line := range vttest.Screen(t)[tabTop : tabTop+tall] {
			picture += string([]rune(line + strings.Repeat(" ", tabLeft))[tabLeft:])
		}
		if picture = strings.ReplaceAll(picture, " ", ""); picture != "" && picture[0] <= 'Z' && picture != strings.Repeat(picture[:1], wide*tall) {
			torn.Store(&picture)
		}
	})
	const play = `for frame in frames/*; do head -c 50000 $frame; tail -c +50001 $frame; done; exec cat`
	must(d, wire.TabOpen, wire.TabOpenParams{Argv: []string{"/bin/sh", "-c", play}, Cols: wide, Rows: tall})
	d.WaitText("ZZZZ")
	if picture := torn.Load(); picture != nil {
		t.Fatalf("the host showed a mixture of frames: %s", *picture)
	}
}

func TestAFrameThatNeverEndsDoesNotFreezeTheTab(t *testing.T) {
	d := newDesk(t)
	d.session.Feed(d.tab, "\x1b[?2026h unfinished")
	d.WaitText("unfinished")
	d.print(d.tab, "and alive")
}

// Terminals disagree on the width of most of these.
var awkward = []struct {
	text  string
	width int
}{{"➡\ufe0f", 2}, {"🇳🇿", 2}, {"👨\u200d👩\u200d👧", 2}, {"e\u0301\u0323", 1}, {"👍🏽", 2}, {"漢", 2}}

func TestClustersMoveNeitherTheCursorNorABorder(t *testing.T) {
	d := newDesk(t)
	d.opens(leader + "|")
	d.Type(leader + "h")
	d.waitSelected(d.tab)
	const paneCols, border = 36, tabLeft + 36
	project := d.session.Projects()[0].ID
	for _, c := range awkward {
		many := strings.Repeat(c.text, 40)
		d.setTitle(d.tab, many)
		must(d, wire.ProjectRename, wire.ProjectName{ProjectID: project, Name: many})
		d.print(d.tab, many+"\n"+c.text+c.text)
		d.waitCursor(inTab(2*c.width, 1+40*c.width/paneCols))
		for y := range rows - 1 {
			roosttest.Equal(t, fmt.Sprintf("the border on row %d, beside %s", y, c.text), d.cell(image.Pt(border, y)).text, "│")
		}
		roosttest.Equal(t, "the tab's first cell", d.cell(inTab(0, 1)).text, c.text)
	}
}

func TestAHostThatMeasuresClustersOtherwiseKeepsTheBorderInLine(t *testing.T) {
	h := newHome(t)
	window := h.Window(cols, rows)
	session := h.Dial()
	window.WaitText("ready")
	tab := session.Active()
	window.Press("C-Space", "|", "C-Space", "h")
	window.WaitText("│ready")
	for _, c := range awkward {
		session.Feed(tab, "\r\n"+strings.Repeat(c.text, 17)+"\x1b[36G#")
	}
	session.Feed(tab, "\r\nend")
	window.WaitText("end")
	// Only tmux's own search can say in which column tmux has put something.
	window.Tmux("set", "mode-keys", "vi", ";", "copy-mode", ";", "send", "-X", "top-line", ";", "send", "-X", "start-of-line")
	for y := range awkward {
		window.Tmux("send", "-X", "search-forward-text", "#│")
		want := fmt.Sprintf("%d,%d\n", tabLeft+35, tabTop+1+y)
		roosttest.Equal(t, "the last cell before the border", window.Tmux("display", "-p", "#{copy_cursor_x},#{copy_cursor_y}"), want)
	}
}

// hostile would set the host's title, clipboard and colours if any of it got through.
const hostile = "<\x1b]2;owned\a\x1b]52;c;b3duZWQ=\x1b\\\x1b[?6h\u009d2;owned\u009c\u009b?6h\x0e\r\n>"

func TestNoTextFromAProgramIsAnEscapeSequenceToTheHost(t *testing.T) {
	h := newHome(t, "theme = "+strings.Trim(hostile, "\r\n>"), `command = label="launch`+strings.Trim(hostile, "\r\n>")+`" run=true`)
	git := roosttest.Need(t, "git")
	h.Run(git, "init", "-q", "-b", "branch\u009d2;owned\u009c")
	rowsFile := h.Write("rows.json", fmt.Sprintf(`{"placeholder": %[1]s, "items": [{"id": "x", "title": %[1]s, "subtitle": %[1]s}]}`, quoted(t, "row"+hostile)))
	h.Write(".config/roost/providers/a", "#!/bin/sh\n# @roost.label: label\x1b]2;owned\a\n"+
		fmt.Sprintf("[ $1 = list ] && exec cat %s\nprintf 'error\\033]2;owned\\007\\233?6h' >&2; exit 1\n", rowsFile))
	d := openDesk(h, roosttest.HostOptions{})
	d.WaitText("⎇ branch")
	d.WaitText("config.conf:1")
	d.click(d.find("config.conf:1"))

	other := d.addProject("project" + hostile)
	d.setTitle(other, "title"+hostile)
	d.report(other, "bot"+hostile, "waiting")
	must(d, wire.NotificationCreate, wire.NotificationCreateParams{TabID: other, Title: "note" + hostile, Body: hostile})
	d.session.Feed(other, "\x1b]7;file:///cwd%1b]2;owned%07%c2%9b?6h\a\x1b]8;\u009c;https://x.test/\u009d2;owned\u009c\alink\x1b]8;;\a")
	for _, step := range []struct{ keys, shows string }{
		{leader + "I", "note<"}, {escape + leader + "o", "bot<"}, {"\r", "/cwd"},
		{leader + "f", "https://x.test/"}, {escape + leader + "w", "That ends bot<"}, {"n" + leader + "r", "› title<"},
		{escape + leader + "T", "launch<"}, {escape + leader + "e", "label]2"}, {"\r", "row<"}, {"\r", "error]2"},
	} {
		d.Type(step.keys)
		d.WaitText(step.shows)
	}
	d.present(wire.PalettePresentParams{Title: hostile, Placeholder: hostile, Items: []wire.PaletteItem{{ID: "x", Title: "shown" + hostile}}})
	d.WaitText("shown<")

	if found := regexp.MustCompile(`\x1b\]2;owned|\x1b\]52|\x1b\[\?6h|[\x{80}-\x{9f}\x0e\n]`).FindString(d.Received()); found != "" {
		t.Fatalf("the host was sent %q", found)
	}
	roosttest.Equal(t, "bells", len(d.Effects(vt.EffectBell)), 0)
}
