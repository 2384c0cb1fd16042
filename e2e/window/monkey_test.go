package window_test

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/vt"
	"roost/internal/wire"
)

var (
	monkeySeeds = flag.Uint64("monkey.seeds", 4, "how many monkeys to run")
	monkeySteps = flag.Int("monkey.steps", 1500, "how many things each does")
)

// monkey does at random whatever a person and a script can.
type monkey struct {
	*desk
	*rand.Rand
	cols, rows int
}

func pick[T any](m *monkey, choices ...T) T { return choices[m.IntN(len(choices))] }

// try performs an op that may be refused, but must be answered.
func try[P, R any](m *monkey, op wire.Op[P, R], params P) R {
	result, err := op.Call(m.session, params)
	if errors.Is(err, wire.ErrConnection) {
		m.t.Fatalf("%s %+v: %v", op.Name, params, err)
	}
	return result
}

func (m *monkey) anywhere() image.Point {
	return image.Pt(m.IntN(m.cols), pick(m, 0, m.rows-1, m.IntN(m.rows), m.IntN(m.rows)))
}

func (m *monkey) actAsPerson() {
	const afterLeader = `puoiiOOISNDMXUPgCTetwr[]{}nWR()<>bA|-|-xzs=hjklHJKL/ycvf,.123`
	const plain = "hjklwbegG0$vVynNoqrt12/?[] ae\r\r\r\t\x7f\x15\x17\x04\x02"
	switch m.IntN(10) {
	case 0, 1, 2:
		m.Type(pick(m, "", escape) + leader + string(pick(m, []rune(afterLeader)...)))
	case 3, 4:
		for range m.IntN(6) {
			m.Type(string(pick(m, []rune(plain)...)))
		}
	case 5:
		m.Type(pick(m, escape, up, down, "\x1b[D", "\x1b[5;2~", "\x1b[6~", "\x1b1", "\x1b2", "漢", "\x1b[I", "\x1b[O", "\x1b[200~a\nb\x1b[201~"))
	case 6:
		m.clicks(1+m.IntN(3), m.anywhere())
	case 7:
		m.drag(m.anywhere(), m.anywhere())
	case 8:
		m.mouse(pick(m, vt.MousePress, vt.MousePress, vt.MouseMove, vt.MouseRelease),
			pick(m, vt.ButtonLeft, vt.ButtonMiddle, vt.ButtonRight, vt.WheelUp, vt.WheelDown), m.anywhere())
	case 9:
		m.cols, m.rows = 1+m.IntN(pick(m, 12, 40, 140, 140)), 1+m.IntN(pick(m, 6, 40, 40))
		m.Resize(m.cols, m.rows)
	}
}

func (m *monkey) actAsScript() {
	selected := m.session.Active()
	tab := pick(m, append(m.tabOrder(), selected)...)
	somewhere := func() wire.Cell { return wire.Cell{Col: m.IntN(m.cols), Row: m.IntN(m.rows)} }
	switch m.IntN(13) {
	case 0, 1:
		try(m, wire.TabFeedPTYBytes, wire.TabDataParams{TabID: selected, Data: []byte(pick(m,
			numbered("a line 漢字 https://a.test/%d\r\n", 60), "\x1b]133;A\a$ ", strings.Repeat("wrap👍🏽", 60), "\x1b[3J", "\x1bc",
			"\x1b[?1049h", "\x1b[?1049l", "\x1b[?1003h", "\x1b[?1003l", "\x1b]11;#123456\a", "\x1b]9;hello\a", "\x1b[?2026h"))})
	case 2:
		try(m, wire.TabClose, wire.TabParams{TabID: pick(m, tab, selected)})
	case 3:
		try(m, wire.TabFocus, wire.TabParams{TabID: tab})
	case 4:
		report := agent.Report{Source: "bot", SessionID: "s", Action: pick(m, agent.Claim, agent.Claim, agent.Release), Lifecycle: pick(m, agent.Lifecycles...)}
		try(m, wire.TabAgentReport, wire.TabAgentReportParams{TabID: tab, Report: report})
	case 5:
		try(m, wire.PaletteOpen, wire.PaletteOpenParams{Kind: pick(m, "commands", "launcher", "custom", "agents")})
	case 6:
		if items := try(m, wire.PaletteShow, wire.Empty{}).Items; len(items) > 0 {
			try(m, wire.PaletteActivate, wire.PaletteActivateParams{ID: pick(m, items...).ID})
		}
	case 7:
		try(m, wire.SelectionSet, wire.SelectionSetParams{TabID: selected, Anchor: somewhere(), Cursor: somewhere()})
		try(m, wire.SelectionDump, wire.TabParams{TabID: tab})
	case 8:
		try(m, wire.TabResize, wire.TabResizeParams{TabID: selected, Cols: 1 + m.IntN(150), Rows: 1 + m.IntN(50)})
	case 9:
		try(m, wire.AppSidebarDump, wire.Empty{})
		try(m, wire.AppWindowMetrics, wire.Empty{})
	case 10:
		try(m, wire.PaneSwap, wire.PaneSwapParams{TabID: selected, WithID: tab})
	case 11:
		m.present(wire.PalettePresentParams{Items: []wire.PaletteItem{{ID: "a", Title: "A"}}})
	case 12:
		try(m, wire.AskPost, wire.AskPostParams{Source: "bot", Title: "Go on?", Body: numbered("a line 漢字 %d\n", m.IntN(40)), Choices: []string{"yes", "no"}, TabID: tab})
		try(m, wire.StatusBarSet, wire.SegmentParams{Segment: wire.Segment{ID: tab.String(), Text: "CI 漢字", Position: pick(m, wire.Left, wire.Right)}})
	}
}

// proveAlive renames a project by key. It may take several tries, as what the
// monkey has typed ahead can still end the window.
func (m *monkey) proveAlive() {
	m.until("a window that takes keys and draws", func() bool {
		m.Type(strings.Repeat(escape, 4) + leader + "RAlive\r")
		return strings.Contains(m.Screen(), "Alive")
	})
}

func TestAMonkeyCanNeitherCrashNorHangTheWindow(t *testing.T) {
	t.Parallel()
	for seed := range *monkeySeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			h := newHome(t, `command = label=Wait run=cat`, `provider = label=Rows run="~/rows"`)
			h.Write("rows", "#!/bin/sh\n"+`echo '[{"id": "a", "title": "A"}]'`)
			quietClaude(h)
			// The monkey may detach, or close the last tab, and then gets a new window.
			d := openDesk(h, roosttest.HostOptions{Command: `while roost 2>>crash; do :; done; echo "status $?" >>crash`})
			m := &monkey{d, rand.New(rand.NewPCG(seed, 0)), cols, rows}
			t.Cleanup(func() {
				if crash, _ := os.ReadFile(h.Path("crash")); len(crash) > 0 {
					t.Errorf("the window crashed:\n%.3000s", crash)
				}
			})
			for range *monkeySteps {
				pick(m, m.actAsPerson, m.actAsPerson, m.actAsScript)()
			}
			m.Resize(cols, rows)
			m.proveAlive()
		})
	}
}
