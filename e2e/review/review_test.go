//go:build linux

// Package review_test drives "roost review" in a tab.
package review_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/roosttest/repos"
	"roost/internal/wire"
)

func TestMain(m *testing.M) { roosttest.Main(m, "roost-highlight") }

const cart = "def total(items):\n    return sum(items)\n"

// review is the program in a tab, on a repository in which cart.py has changed.
type review struct {
	*roosttest.Conn
	repo    repos.Repo
	project wire.ID
	tab     wire.ID
}

func newReview(h *roosttest.Home) *review {
	r := &review{Conn: h.Start(), repo: repos.New(h.T, h.Path("the shop"), "cart.py", cart, ".gitignore", "*.log\n")}
	r.repo.Write("cart.py", "def total(items):\n    return 1.2 * sum(items)\n")
	r.project = roosttest.Must(r.Conn, wire.ProjectCreate, wire.ProjectCreateParams{Name: "shop", Cwd: r.repo.Dir}).Project.ID
	roosttest.Must(r.Conn, wire.TabOpen, wire.TabOpenParams{ProjectID: r.project})
	r.open()
	return r
}

func (r *review) open() {
	r.T.Helper()
	r.tab = roosttest.Must(r.Conn, wire.ReviewOpen, wire.ReviewOpenParams{ProjectID: r.project}).TabID
	r.wait("return 1.2")
}

func (r *review) resize(cols, rows int) {
	roosttest.Must(r.Conn, wire.TabResize, wire.TabResizeParams{TabID: r.tab, Cols: cols, Rows: rows})
}

func (r *review) press(keys string) { r.Type(r.tab, keys) }

func (r *review) wait(texts ...string) {
	r.T.Helper()
	for _, text := range texts {
		r.WaitText(r.tab, text)
	}
}

func (r *review) waitGone(text string) {
	r.T.Helper()
	roosttest.Eventually(r.T, func() error {
		if screen := r.Screen(r.tab); strings.Contains(screen, text) {
			return fmt.Errorf("%q is still on the screen\n%s", text, screen)
		}
		return nil
	})
}

// find returns the cell at which a text begins.
func (r *review) waitClosed() {
	r.T.Helper()
	roosttest.Eventually(r.T, func() error {
		if r.Tab(r.tab) != nil {
			return fmt.Errorf("the tab is still open")
		}
		return nil
	})
}

func (r *review) find(text string) (col, row int) {
	r.T.Helper()
	r.wait(text)
	rows := strings.Split(r.Screen(r.tab), "\n")
	row = slices.IndexFunc(rows, func(line string) bool { return strings.Contains(line, text) })
	before, _, _ := strings.Cut(rows[row], text)
	return len([]rune(before)), row
}

func (r *review) click(text string) {
	r.T.Helper()
	col, row := r.find(text)
	r.press(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", col+1, row+1))
}

func (r *review) cell(text string) wire.ResolvedCell {
	r.T.Helper()
	col, row := r.find(text)
	cells := roosttest.Must(r.Conn, wire.TabDumpResolved, wire.TabParams{TabID: r.tab}).Cells
	return cells[slices.IndexFunc(cells, func(c wire.ResolvedCell) bool { return c.Row == row && c.Col == col })]
}

func (r *review) waitComments(want ...string) {
	r.T.Helper()
	roosttest.Eventually(r.T, func() error {
		var have []string
		for _, c := range roosttest.Must(r.Conn, wire.ReviewDiff, wire.ReviewRef{Dir: r.repo.Dir}).Comments {
			have = append(have, fmt.Sprintf("%s:%d %t %s", c.Path, c.Line, c.Removed, c.Text))
		}
		if slices.Sort(have); !slices.Equal(have, want) {
			return fmt.Errorf("have the comments %q, want %q, on\n%s", have, want, r.Screen(r.tab))
		}
		return nil
	})
}

func TestCommentsByKeyAndMouseOutliveTheTabAndReachTheAgent(t *testing.T) {
	h, model := roosttest.NewHome(t), agents.NewModel(t)
	claude := agents.Claude(h, model)
	model.On("Please address", agents.Reply{Text: "Addressed"})
	r := newReview(h)

	r.press("jjjcWhy did\nthis go?\r")
	r.waitComments("cart.py:2 true Why did\nthis go?")
	r.click("return 1.2")
	r.wait("Comment on line 2")
	r.press("\x1b[200~Name the \x1brate\x1b[201~")
	r.wait("Name the rate")
	r.click("def total") // saves the one, and begins another
	r.wait("Comment on line 1")
	r.press("\rjjjjd")
	r.waitComments("cart.py:2 true Why did\nthis go?")
	r.press("us")
	r.wait("No agent runs in this project", "2 comments")

	r.press("q")
	r.waitClosed()
	r.repo.Write("cart.py", "import tax\ndef total(items):\n    return 1.2 * sum(items)\n")
	r.open()
	r.wait("Name the rate", "this go?")

	worker := roosttest.Must(r.Conn, wire.TabOpen, wire.TabOpenParams{ProjectID: r.project, Cwd: h.Dir, Command: claude.Command}).Tab.ID
	claude.WaitReady(r.Conn, worker)
	r.click("send to agent")
	r.wait("Send 2 comments to Claude Code")
	r.press("Otherwise good.\x03q")
	r.waitClosed()
	r.open()
	r.wait("Name the rate")
	r.press("s")
	r.wait("Otherwise good.")
	r.press("\r")
	r.wait("Sent 2 comments to Claude Code.")
	r.waitGone("Name the rate")
	r.press("s")
	r.wait("An overall note, if you like")
	r.WaitText(worker, "Addressed")
	r.WaitState(worker, agent.StateIdle)
	want := `Review of your changes. Please address each point:\n\n1. cart.py:2\n   > return sum(items)\n   Why did\n   this go?\n\n` +
		`2. cart.py:3\n   > return 1.2 * sum(items)\n   Name the rate\n\nOtherwise good.`
	roosttest.Eventually(t, func() error {
		return roosttest.Contains(h.Run("/bin/sh", "-c", "cat .claude/projects/*/*.jsonl 2>&1; true"), want) // it may not exist yet
	})
}

func TestTheDiffFollowsTheTreeAndStaysText(t *testing.T) {
	r := newReview(roosttest.NewHome(t))
	roosttest.Eventually(t, func() error {
		if keyword, name := r.cell("return 1.2"), r.cell("items):"); keyword.Fg == name.Fg || keyword.Bg == name.Bg {
			return fmt.Errorf("an added keyword is %+v, and an unchanged name %+v", keyword, name)
		}
		return nil
	})
	r.click("return 1.2")
	r.press("half a th")
	r.repo.Write("a/b/née\x1b[2J.txt", "\x1b]0;taken\a\x1b[2J\u202e\xc2\x9b日本\n", "build.log", "ignored\n", "logo.bin", "\x00")
	r.wait("^[]0;taken^G^[[2J<U+202E><U+009B>日本", "a/b/née^[[2J.txt", "Binary file", "3 files")
	r.repo.Write("a/b/later.txt", "in a new folder\n", "cart.py", "# one\n# two\ndef total(items):\n    return 1.2 * sum(items)\n")
	r.wait("in a new folder", "# two")
	r.press("ought\r")
	r.waitComments("cart.py:4 false half a thought")

	elsewhere := wire.Comment{Path: "cart.py", Line: 1, Source: "# one", Text: "From a browser"}
	roosttest.Must(r.Conn, wire.ReviewSetComment, wire.ReviewCommentParams{ReviewRef: wire.ReviewRef{Dir: r.repo.Dir}, Comment: elsewhere})
	r.wait("From a browser")
	r.repo.Commit()
	r.wait("cart.py:4 is no longer in the diff", "half a thought", "0 files")
	r.press("gdd")
	r.wait("No changes since HEAD")
}

func TestANarrowScreenAndManyFiles(t *testing.T) {
	r := newReview(roosttest.NewHome(t))
	r.resize(60, 20)
	for i := range 100 {
		r.repo.Write(fmt.Sprintf("new/file%02d.go", i), fmt.Sprintf("package p%d // %s the end\n", i, strings.Repeat("long ", 30)))
	}
	r.wait("101 files", "the end", "q quit")
	r.press("\tG")
	r.click("file98.go")
	r.wait("package p98")
	r.press("gnn")
	r.wait("package p1 ")
	r.waitGone("package p0 ")
	for _, size := range [][2]int{{1, 1}, {4, 3}, {9, 6}, {120, 2}, {120, 30}} {
		r.resize(size[0], size[1])
		r.press("jjc\r\t \t}]\x1b[<65;1;1M")
	}
	r.repo.Write("last.txt", "x\n")
	r.wait("102 files")
}

func TestWithoutASessionOrARepository(t *testing.T) {
	h := roosttest.NewHome(t)
	repos.New(t, h.Path("fresh")).Write("first.txt", "before any commit\n")
	host := h.Host(roosttest.HostOptions{Cols: 80, Rows: 12, Command: "roost review fresh; roost review; echo exit $?; exec cat"})
	host.WaitText("before any commit")
	host.Type("jjc")
	host.WaitText("no session is running")
	host.Type("q")
	host.WaitText("is not a git repository")
	host.WaitText("exit 1")
}

func TestAFrameThatCrossesAResizeLeavesNoScrollRegion(t *testing.T) {
	h := roosttest.NewHome(t)
	r := &review{Conn: h.Start(), repo: repos.New(t, h.Path("shop"))}
	r.repo.Write("long.txt", strings.Repeat("line\n", 60))
	r.tab = r.Open("/bin/sh", "-c", "echo $$ >~/pid; exec roost review ~/shop")
	r.resize(60, 20)
	r.wait("15 + line")
	pid := strings.TrimSpace(h.Run("/bin/cat", "pid"))
	h.Run("/bin/sh", "-c", "kill -STOP "+pid)
	r.resize(60, 30)
	r.Feed(r.tab, "\x1b[1;20r") // as a frame that scrolled in the old size ends
	h.Run("/bin/sh", "-c", "kill -CONT "+pid)
	r.wait("26 + line", "1 file", " 1 + line", "q quit")
}
