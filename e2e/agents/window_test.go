package agents_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"roost/internal/roosttest"
)

// A dot is its glyph and its colour.
const (
	working  = "● #61afef"
	waiting  = "◆ #e5a93c"
	finished = "✓ #8b93a1"
)

const cols, rows = 120, 36

var colourOrDot = regexp.MustCompile(`38;2;(\d+);(\d+);(\d+)|[●◆✓]`)

// dots lists the dots of the tab bar from left to right.
func dots(window *roosttest.Terminal) []string {
	var found []string
	var colour string
	for _, match := range colourOrDot.FindAllStringSubmatch(window.Tmux("capture-pane", "-p", "-e", "-E", "0"), -1) {
		if match[1] == "" {
			found = append(found, match[0]+" #"+colour)
			continue
		}
		colour = ""
		for _, channel := range match[1:] {
			value, _ := strconv.Atoi(channel)
			colour += fmt.Sprintf("%02x", value)
		}
	}
	return found
}

func waitDots(t *testing.T, window *roosttest.Terminal, want ...string) {
	t.Helper()
	roosttest.Eventually(t, func() error {
		if have := dots(window); strings.Join(have, ", ") != strings.Join(want, ", ") {
			return fmt.Errorf("have the dots %q, want %q, on\n%s", have, want, window.Screen())
		}
		return nil
	})
}

func TestAPersonFollowsBothAgentsAndFindsThemAgain(t *testing.T) {
	h, errands := newErrands(t)
	h.Env = append(h.Env, "COLORTERM=truecolor")
	window := h.Window(cols, rows)
	session := h.Dial()
	turnTo := func(i int, text string) {
		t.Helper()
		window.Press("C-Space", strconv.Itoa(i+1))
		window.WaitText(text)
	}

	for i, e := range errands {
		if i > 0 {
			before := session.Active()
			window.Press("C-Space", "t")
			roosttest.Eventually(t, func() error {
				if session.Active() == before {
					return fmt.Errorf("no new tab on\n%s", window.Screen())
				}
				return nil
			})
		}
		window.WaitText("$")
		window.Type(e.Command + "\r")
		e.WaitReady(session, session.Active())
		e.Hold()
		window.Type(pasted(e.prompt))
		window.WaitText(e.prompt)
		window.Press("Enter")
		e.WaitHeld(t)
	}
	waitDots(t, window, working, working)
	errands[0].Release()
	waitDots(t, window, waiting, working)
	errands[1].Release()
	waitDots(t, window, waiting, waiting)

	turnTo(0, errands[0].Dialog)
	errands[0].AnswerDialog(t, window.Screen, func() { window.Press("Enter") })
	waitDots(t, window, finished, waiting)

	window.Close()
	window = h.Window(cols, rows)
	waitDots(t, window, finished, waiting)
	turnTo(1, errands[1].Dialog)
	errands[1].AnswerDialog(t, window.Screen, func() { window.Press("Enter") })
	waitDots(t, window, finished, finished)

	for i, e := range errands {
		turnTo(i, e.answer)
		e.checkRan(t, true)
	}
}
