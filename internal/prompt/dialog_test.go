package prompt

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/vt"
)

func showing(text string) *vt.Terminal {
	t := vt.New(60, 20, vt.Options{})
	t.Write([]byte(strings.ReplaceAll(text, "\n", "\r\n")))
	return t
}

const (
	rule   = "────────────\n"
	choice = " Do you want to proceed?\n ❯ 1. Yes\n   2. Yes, and don't ask\n      again\n   3. No\n\n esc to cancel"
)

func TestACommandCannotPassForItsDialogsOptions(t *testing.T) {
	d, found := ReadDialog(showing(rule+" Bash command\n │ rm -rf x\n ❯ 1. No\n   2. Yes\n"+choice), "claude")
	if !found || d.Once() != 1 || !slices.Equal(d.Options, []string{"Yes", "Yes, and don't ask again", "No"}) || !slices.Contains(d.Text, "  rm -rf x") {
		t.Errorf("read %+v", d)
	}
}

func TestAListInAReplyIsNoDialog(t *testing.T) {
	if d, found := ReadDialog(showing("● Either:\n  1. Yes\n  2. No\n"+rule+"❯ \n"+rule+"  esc to interrupt"), "claude"); found {
		t.Errorf("read %+v", d)
	}
}

func TestOnlyAnOptionThatAllowsOnceApproves(t *testing.T) {
	for _, options := range [][]string{
		{"Yes, I trust this folder", "No, exit"},
		{"Yes, and auto-accept edits", "Yes, and manually approve edits", "No"},
		{"Yes", "No", "Type something else"},
	} {
		if once := (Dialog{Options: options}).Once(); once != 0 {
			t.Errorf("%q would be approved with option %d", options, once)
		}
	}
}

func TestNothingInABodyClosesItsFence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		body := rapid.StringOfN(rapid.RuneFrom([]rune("`\né ")), 0, 40, -1).Draw(t, "body")
		lines := strings.Split(Fenced("From", body), "\n")
		fence, inside := lines[1], strings.Join(lines[2:len(lines)-2], "\n")
		if len(fence) < 3 || lines[len(lines)-2] != fence || strings.Contains(inside, fence) || inside != strings.TrimRight(body, "\n") {
			t.Fatalf("fenced as %q", lines)
		}
	})
}

func TestALongBodyKeepsTheWholeLinesOfItsEnd(t *testing.T) {
	text := Fenced("From", strings.Repeat("éàü line\n", 10_000)+"the error")
	if !strings.HasPrefix(text, "From: (end only, it was longer)\n```\néàü line\n") || !strings.HasSuffix(text, "the error\n```\n") || len([]rune(text)) > maxHandOver+50 {
		t.Errorf("%d characters, from %.60q", len([]rune(text)), text)
	}
}

func FuzzReadDialog(f *testing.F) {
	f.Add(rule + choice)
	f.Add("\x1b[?25l  Run it?\n› 1. Yes, proceed (y)\n  2. No")
	f.Add("  ┃\n  ┃  △ Permission required\n  ┃   \x1b[43mAllow once\x1b[m   Reject\n  ┃")
	f.Fuzz(func(t *testing.T, text string) {
		for name := range styles {
			if d, found := ReadDialog(showing(text), name); found && (d.Once() > len(d.Options) || len(d.Options) > 9 && d.selected == 0) {
				t.Errorf("%s: %+v", name, d)
			}
		}
	})
}
