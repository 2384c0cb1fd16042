package vt_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

// A moment is a step that is about to be taken.
type moment struct {
	vt.HiddenState
	vt.Picture
	term   *vt.Terminal
	script []step
	next   step
}

var (
	parameters = regexp.MustCompile(`^\x1b\[[0-9;]*`)
	joiners    = regexp.MustCompile(`[\p{M}\p{Sk}\p{Cf}\p{Hangul}🇦-🇿]`)
)

// is reports whether the step is one of these, each written without ESC and numbers: "[J", "7".
func (s step) is(names string) bool {
	name := parameters.ReplaceAllString(string(s.Output), "[")
	return slices.Contains(strings.Split(names, " "), strings.TrimPrefix(name, "\x1b")) && !s.resizes()
}

func (s step) resizes() bool { return s.Cols > 0 }
func (s step) prints() bool  { return !s.resizes() && s.Output[0] >= ' ' }

func (s step) printsCluster() bool { return joiners.Match(s.Output) }

func (m moment) writes(output ...string) bool { return slices.Contains(output, string(m.next.Output)) }
func (m moment) hasRegion() bool              { return m.RegionBottom-m.RegionTop < m.Rows }
func (m moment) printsUnicode() bool          { return m.next.prints() && m.next.Output[0] >= utf8.RuneSelf }
func (m moment) saves() bool                  { return m.next.is("7 [s [?1049h") }
func (m moment) restores() bool               { return m.next.is("8 [u [?1049l") }
func (m moment) wasResized() bool             { return slices.ContainsFunc(m.script[1:], step.resizes) }

func (m moment) after(names string) bool {
	return slices.ContainsFunc(m.script, func(s step) bool { return s.is(names) })
}

// hasWide reports whether the screen has a wide character in a matching style.
func (m moment) hasWide(matches func(vt.Style) bool) bool {
	for _, row := range m.term.Lines(m.Top, m.Top+int64(m.Rows)) {
		for x := range row.Len() {
			if c := row.Cell(x); c.Width() == 2 && matches(c.Style) {
				return true
			}
		}
	}
	return false
}

func (m moment) hasLineEndingInBlanks() bool {
	for _, row := range m.term.Lines(m.First, m.Top+int64(m.Rows)) {
		if row.Flags&vt.Wrapped == 0 && row.Len() > row.TextLen() {
			return true
		}
	}
	return false
}

func showsOnBlanks(s vt.Style) bool { return s.Bg() != 0 || s.Attrs()&vt.Inverse != 0 }
func anyStyle(vt.Style) bool        { return true }

// differences are the moments at which we mean to differ from xterm.js.
// docs/terminal.md has each under the same name, with its reason.
var differences = map[string]func(moment) bool{
	"SGR 6":                     func(m moment) bool { return m.writes("\x1b[6m") },
	"SD with a background":      func(m moment) bool { return m.next.is("[T") && m.Pen.Bg() != 0 },
	"ED 1 in the last column":   func(m moment) bool { return m.writes("\x1b[1J") && m.CursorX == m.Cols-1 },
	"CBT after the last column": func(m moment) bool { return m.next.is("[Z") && m.WrapNext },
	"DECALN":                    func(m moment) bool { return m.next.is("#8") && (m.Pen != vt.Style{} || m.Linked || m.hasRegion()) },
	"RIS in newline mode":       func(m moment) bool { return m.next.is("c") && m.Newline },
	"Moves in origin mode":      func(m moment) bool { return m.next.is("[A [B [C [D [E [F [G [` [a [e") && m.Origin && m.RegionTop > 0 },
	"Blanks left by wide characters": func(m moment) bool {
		edits := m.next.prints() || m.next.is("[@ [P [X [J [K")
		return edits && (m.hasWide(showsOnBlanks) || showsOnBlanks(m.Pen) && (m.printsUnicode() || m.hasWide(anyStyle)))
	},
	"Wide characters without wrapping": func(m moment) bool {
		return !m.AutoWrap && m.next.prints() && m.CursorX+len(m.next.Output) >= m.Cols && (m.printsUnicode() || m.hasWide(anyStyle))
	},
	"Clusters in insert mode": func(m moment) bool { return m.Insert && m.writes("\u27a1\ufe0f", "🇯🇵") },
	"What DECSC saves": func(m moment) bool {
		return m.saves() && (m.WrapNext || m.Origin || m.Linked || m.Pen.Attrs()&vt.UnderlineMask != 0) || m.restores() && (m.Origin || m.Linked)
	},
	"Where DECRC returns": func(m moment) bool {
		leavesAlternate := m.Alternate && m.next.is("[?1049l")
		return m.restores() && (m.wasResized() || m.Top > 0 && !leavesAlternate)
	},
	"Switching screens": func(m moment) bool {
		return m.next.is("[?1049h [?1049l") && (m.hasRegion() || m.after("H [g")) || m.Alternate && m.after("H [g") && m.next.is("\t [I [Z")
	},
	"Resizing the alternate screen": func(m moment) bool {
		return m.next.resizes() && m.Alternate && (m.next.Cols < m.Cols || m.wasResized() || m.WrapNext && m.next.Cols == m.Cols)
	},
	"Resizing with the cursor in text": func(m moment) bool {
		return m.next.resizes() && !m.Alternate && (m.CursorX > 0 || strings.Join(vttest.Screen(m.term)[m.CursorY:], "") != "")
	},
	"Rewrapping blanks": func(m moment) bool {
		return m.next.resizes() && !m.Alternate && m.next.Cols != m.Cols && m.hasLineEndingInBlanks()
	},
	"Rewrapping clusters": func(m moment) bool {
		return m.next.resizes() && m.next.Cols != m.Cols && !m.Alternate && slices.ContainsFunc(m.script, step.printsCluster)
	},
	"Tab stops after a resize": func(m moment) bool { return m.next.resizes() && m.after("H [g") },
	"Resizing after edits": func(m moment) bool {
		return m.next.resizes() && !m.Alternate && m.after("[S [T [L [M M [P [@ [X [J [K [r #8")
	},
}

func TestEachIntendedDifferenceIsInTheManual(t *testing.T) {
	manual := string(readFile(t, "../../docs/terminal.md"))
	for name := range differences {
		equal(t, name, strings.Contains(manual, "| "+name+" |"), true)
	}
}

func differsByIntent(term *vt.Terminal, script []step, next step) bool {
	m := moment{term.HiddenState(), term.Picture(), term, script, next}
	for _, differs := range differences {
		if differs(m) {
			return true
		}
	}
	return false
}
