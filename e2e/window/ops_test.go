package window_test

import (
	"bytes"
	"image/png"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/vt"
	"roost/internal/wire"
)

func TestAScreenshotHasTheWindowsCellsAtTheSizeOfItsMetrics(t *testing.T) {
	d := newDesk(t)
	d.session.Feed(d.tab, "\x1b[3;5H\x1b[48;2;10;200;30m \x1b[m")
	m := must(d, wire.AppWindowMetrics, wire.Empty{})
	cellWidth, cellHeight := m.WindowWidth/cols, m.WindowHeight/rows
	roosttest.Equal(t, "the metrics", m, wire.WindowMetrics{
		WindowWidth: cols * cellWidth, WindowHeight: rows * cellHeight, SidebarWidth: tabLeft * cellWidth,
		TerminalTop: &cellHeight, FontFamily: m.FontFamily, Cols: cols, Rows: rows,
	})
	for scale := 1; scale <= 2; scale++ {
		shot := must(d, wire.AppScreenshot, wire.ScreenshotParams{Scale: &scale})
		picture, err := png.Decode(bytes.NewReader(shot.PNG))
		if err != nil {
			t.Fatal(err)
		}
		roosttest.Equal(t, "the size", []int{picture.Bounds().Dx(), picture.Bounds().Dy()}, []int{scale * m.WindowWidth, scale * m.WindowHeight})
		at := inTab(4, 2)
		r, g, b, _ := picture.At(at.X*cellWidth*scale, at.Y*cellHeight*scale).RGBA()
		roosttest.Equal(t, "the cell's colour", []uint32{r >> 8, g >> 8, b >> 8}, []uint32{10, 200, 30})
	}
	refused(d, wire.InvalidParam, wire.AppScreenshot, wire.ScreenshotParams{Scale: new(3)})
	d.Type(leader + "b")
	d.until("a collapsed sidebar", func() bool { return must(d, wire.AppWindowMetrics, wire.Empty{}).SidebarCollapsed })
}

func TestRenderStatsCountWork(t *testing.T) {
	d := newDesk(t)
	d.print(d.tab, "one")
	total := must(d, wire.AppRenderStats, wire.RenderStatsParams{Reset: true})
	if total.ViewCalls == 0 || total.DrawNanos == 0 || total.RowsRebuilt < tabRows {
		t.Fatalf("since the start: %+v", total)
	}
	d.session.Feed(d.tab, " two")
	d.WaitText("one two")
	if since := must(d, wire.AppRenderStats, wire.RenderStatsParams{}); since.RefreshCalls != 1 || since.CellsWalked < int64(len("one two")) {
		t.Fatalf("after one change: %+v", since)
	}
}

func TestTheWindowTellsOfItsNoticesAndItsFocus(t *testing.T) {
	d := newDesk(t)
	focused := func() bool { return must(d, wire.AppTerminalFocused, wire.Empty{}).Focused }
	before := must(d, wire.AppNoticeDump, wire.Empty{})
	roosttest.Equal(t, "notices at the start", before, wire.NoticeDump{Generation: before.Generation})
	roosttest.Equal(t, "focused", focused(), true)
	d.home.Write(configFile, "font-size = big")
	d.Type(leader + "r")
	await(d, "focused under a dialog", focused, false)
	d.WaitText("config.conf:1")
	after := must(d, wire.AppNoticeDump, wire.Empty{})
	if line := after.BottomLine; after.Generation <= before.Generation || line.Source != "config" || line.Severity != "warn" {
		t.Fatalf("have generation %d and %+v", after.Generation, line)
	}
	must(d, wire.AppActivate, wire.Empty{})
	d.until("a request to be raised", func() bool { return strings.Contains(d.Received(), "\x1b[5t") })
}

func TestSelectionOps(t *testing.T) {
	d := newDesk(t)
	d.print(d.tab, "alpha\nbeta")
	for _, tab := range []wire.ID{d.tab, d.addProject("hidden")} {
		d.session.Feed(tab, "\x1b[H\x1b[2Jalpha\r\nbeta")
		dump := func() wire.SelectionDumpResult { return must(d, wire.SelectionDump, wire.TabParams{TabID: tab}) }
		roosttest.Equal(t, "no selection", dump(), wire.SelectionDumpResult{})
		must(d, wire.SelectionSet, wire.SelectionSetParams{TabID: tab, Anchor: wire.Cell{Col: 1, Row: 1}, Cursor: wire.Cell{Col: 2}})
		roosttest.Equal(t, "the selection", dump(), wire.SelectionDumpResult{Text: new("pha\nbe"), AnchorVisible: true, CursorVisible: true})
		d.session.Feed(tab, "\x1b[99H\n")
		roosttest.Equal(t, "after scrolling", dump(), wire.SelectionDumpResult{Text: new("pha\nbe"), AnchorVisible: true})
		must(d, wire.SelectionClear, wire.TabParams{TabID: tab})
		roosttest.Equal(t, "after clearing", dump(), wire.SelectionDumpResult{})
	}
	refused(d, wire.InvalidParam, wire.SelectionSet, wire.SelectionSetParams{TabID: d.tab, Cursor: wire.Cell{Col: tabCols}})
	refused(d, wire.NotFound, wire.SelectionDump, wire.TabParams{TabID: 999})
}

func TestClipboardOps(t *testing.T) {
	d := openDesk(newHome(t), roosttest.HostOptions{Env: []string{"SSH_CONNECTION=remote"}})
	for target, onHost := range map[string]string{wire.ClipboardSystem: "c", wire.ClipboardSelection: "p"} {
		roosttest.Equal(t, "an empty clipboard", must(d, wire.ClipboardDump, wire.ClipboardParams{Target: target}).Text, nil)
		must(d, wire.ClipboardWrite, wire.ClipboardWriteParams{Target: target, Text: "for " + target})
		roosttest.Equal(t, "the text", must(d, wire.ClipboardDump, wire.ClipboardParams{Target: target}).Text, new("for "+target))
		d.waitCopied(onHost, "for "+target)
	}
	refused(d, wire.InvalidParam, wire.ClipboardWrite, wire.ClipboardWriteParams{Target: "other", Text: "x"})
	refused(d, wire.InvalidParam, wire.ClipboardDump, wire.ClipboardParams{Target: "other"})
}

func TestTextOps(t *testing.T) {
	d := newDesk(t)
	d.print(d.tab, "\x1b]133;A\a$ go https://a.test/x now\n"+numbered("row %d\n", 40))
	at := func(line int64, col int) wire.Position { return wire.Position{Line: line, Col: col} }
	for _, c := range []struct {
		ask  wire.TabLocateParams
		want string
	}{
		{wire.TabLocateParams{Target: wire.TargetWord, From: at(0, 14), Text: "."}, "a.test"},
		{wire.TabLocateParams{Target: wire.TargetLine, From: at(3, 60)}, "row 3"},
		{wire.TabLocateParams{Target: wire.TargetLink, From: at(0, 14)}, "https://a.test/x"},
		{wire.TabLocateParams{Target: wire.TargetNextWord, From: at(1, 0), Backward: true}, "now"},
		{wire.TabLocateParams{Target: wire.TargetPrompt, From: at(1<<62, 0), Backward: true}, "$"},
		{wire.TabLocateParams{Target: wire.TargetText, From: at(-1<<62, -1<<62), Text: "w 40"}, "w 40"},
	} {
		c.ask.TabID = d.tab
		found := must(d, wire.TabLocate, c.ask)
		read := must(d, wire.TabReadText, wire.TabReadTextParams{TabID: d.tab, Start: found.Start, End: found.End})
		roosttest.Equal(t, string(c.ask.Target), read, wire.TabText{Text: c.want, Top: 20, Epoch: read.Epoch, Cols: tabCols, Rows: tabRows})
	}
	roosttest.Equal(t, "a link in a word", must(d, wire.TabLocate, wire.TabLocateParams{TabID: d.tab, Target: wire.TargetLink}).Found, false)
	backwards := wire.TabReadTextParams{TabID: d.tab, Start: at(5, vt.MaxCols), End: at(2, -9)}
	roosttest.Equal(t, "a span that ends before it starts", must(d, wire.TabReadText, backwards).Text, "")
	refused(d, wire.InvalidParam, wire.TabLocate, wire.TabLocateParams{TabID: d.tab, Target: "page"})
	refused(d, wire.NotFound, wire.TabReadText, wire.TabReadTextParams{TabID: 999})
}

func TestGitStatusOfATab(t *testing.T) {
	h, git := newHome(t), roosttest.Need(t, "git")
	session := h.Start()
	tab := session.Open()
	status := func() wire.GitStatus {
		return roosttest.Must(session, wire.TabGit, wire.TabGitParams{TabID: tab, Changes: true})
	}
	roosttest.Equal(t, "outside a repository", status(), wire.GitStatus{})

	h.Write(".gitignore", "*\n!*.txt\n")
	h.Write("a.txt", "1\n2\n")
	h.Run(git, "init", "-q", "-b", "trunk")
	h.Run(git, "add", "a.txt")
	roosttest.Equal(t, "before the first commit", status(), wire.GitStatus{Branch: "trunk", Files: 1, Added: 2})
	h.Run(git, "-c", "user.name=n", "-c", "user.email=n@example.test", "commit", "-qm", "first")
	h.Run(git, "switch", "-q", "--detach")
	h.Write("a.txt", "1\n3\n4\n")
	h.Write("new\n.txt", "untracked\n")
	commit := strings.TrimSpace(h.Run(git, "rev-parse", "--short", "HEAD"))
	roosttest.Equal(t, "detached, with changes", status(), wire.GitStatus{Branch: commit, Files: 2, Added: 3, Removed: 1})
}
