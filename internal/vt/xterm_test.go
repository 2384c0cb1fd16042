package vt_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

// A step is output, or a size. A script's first step is its terminal's size.
type step struct {
	Output     []byte
	Cols, Rows int
}

func (s step) String() string {
	if s.resizes() {
		return fmt.Sprintf("%dx%d", s.Cols, s.Rows)
	}
	return fmt.Sprintf("%+q", s.Output)
}

func (s step) apply(term *vt.Terminal) {
	if s.resizes() {
		term.Resize(s.Cols, s.Rows)
	}
	term.Write(s.Output)
}

// xtermViews returns what @xterm/headless shows after each step of each script.
func xtermViews(t *testing.T, scripts [][]step) (views [][][]string) {
	t.Helper()
	modules := filepath.Join(roosttest.Tools(), "node_modules")
	for _, name := range []string{"@xterm/headless", "@xterm/addon-unicode-graphemes"} {
		if _, err := os.Stat(filepath.Join(modules, name)); err != nil {
			roosttest.Missing(t, name)
		}
	}
	input, err := json.Marshal(scripts)
	succeed(t, err)
	node := exec.Command(roosttest.Need(t, "node"), "testdata/xterm.js")
	node.Env, node.Stdin, node.Stderr = []string{"NODE_PATH=" + modules}, bytes.NewReader(input), os.Stderr
	output, err := node.Output()
	succeed(t, err)
	succeed(t, json.Unmarshal(output, &views))
	return views
}

// view spells out the screen and the cursor as testdata/xterm.js does.
func view(term *vt.Terminal) []string {
	p := term.Picture()
	return append(vttest.Rows(term, p.Top, viewRow), fmt.Sprintf("cursor %d,%d", p.CursorX, p.CursorY))
}

func viewRow(row *vt.Row) string {
	var cells []string
	for x := range row.Len() {
		c := row.Cell(x)
		underline := fmt.Sprint(c.Style.Attrs().UnderlineStyle())
		if row.Extra(c).Link != "" {
			underline = "link" // xterm.js underlines every link
		}
		cell := fmt.Sprintf("%s,%s,%s,%d,%s", row.AppendCell(nil, c), viewColor(c.Style.Fg()), viewColor(c.Style.Bg()), uint8(c.Style.Attrs()), underline)
		if c.Blank() && c.Style.Attrs()&vt.Inverse == 0 {
			cell = viewColor(c.Style.Bg()) // the rest does not show
		}
		if c.Width() > 0 && cell != "-" {
			cells = append(cells, fmt.Sprint(x, ":", cell))
		}
	}
	return strings.Join(cells, "|")
}

func viewColor(c vt.Color) string {
	if rgb, direct := c.RGB(); direct {
		return fmt.Sprint("#", uint32(rgb))
	} else if index, indexed := c.Index(); indexed {
		return fmt.Sprint(index)
	}
	return "-"
}
