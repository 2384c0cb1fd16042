package shells

import (
	"path/filepath"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestATabRunsWhileItsShellRunsACommand(t *testing.T) {
	eachShell(t, func(t *testing.T, s shell) { open(s.home(t, "")).checkMarks() })
}

func TestAShellNamedAsTheCommandIsIntegrated(t *testing.T) {
	eachShell(t, func(t *testing.T, s shell) {
		h := s.home(t, "")
		h.Env = append(h.Env, "SHELL=/bin/sh")
		open(h, roosttest.Need(t, s.name)).checkMarks()
	})
}

func TestTheDirectoryAndTitleFollowTheShell(t *testing.T) {
	eachShell(t, func(t *testing.T, s shell) {
		h := s.home(t, "")
		tab := open(h)
		for _, dir := range []struct{ name, title string }{
			{"1 two  words", "1 two  words"},
			{"2 café 100%41?#", "2 café 100%41?#"},
			{"3 bell\a esc\x1b[31m\nline", "3 bell esc[31m line"},
			{`4 $(exit) \w %~`, `4 $(exit) \w %~`},
		} {
			h.Write(dir.name+"/file", "")
			tab.enter("cd ~/" + dir.name[:1] + "*")
			tab.WaitTab(tab.id, "the directory "+dir.name, func(tab *wire.Tab) bool { return tab.Cwd == h.Path(dir.name) })
			tab.waitTitle(dir.title)
		}
		tab.enter("cd /")
		tab.waitTitle("/")
		tab.enter("cat -u | tr a b")
		tab.waitTitle("cat -u | tr a b")
	})
}

func TestTheTitleOfAStockBashPromptGivesWay(t *testing.T) {
	h := bash.home(t, `PS1='\[\e]0;\u@\h: \w\a\]'$PS1`)
	open(h).waitTitle(filepath.Base(h.Dir))
}

func TestBashGivesNoTitleToACommandKeptOutOfTheHistory(t *testing.T) {
	h := bash.home(t, "HISTCONTROL=ignorespace")
	tab := open(h)
	tab.expect("false", "1>")
	tab.expect(" echo $((6*7)); cat", "42")
	if title := tab.Tab(tab.id).Title; title != filepath.Base(h.Dir) {
		t.Errorf("the title is %q", title)
	}
}

func TestFeaturesCanBeTurnedOff(t *testing.T) {
	eachShell(t, func(t *testing.T, s shell) {
		h := s.home(t, "")
		h.Env = append(h.Env, "ROOST_SHELL_FEATURES=no-marks,no-title,no-cwd")
		h.Write("elsewhere/file", "")
		tab := open(h)
		tab.expect(`printf '\033]7;file:///usr\007'; cd elsewhere; false`, "1>")
		have := tab.Tab(tab.id)
		if have.Title == "elsewhere" {
			t.Error("the shell still sets the title")
		}
		reportsByItself := s == fish && !strings.Contains(h.Run(roosttest.Need(t, "fish"), "--version"), "version 3.")
		if !reportsByItself && (have.Shell != agent.ShellUnknown || have.Cwd != "/usr") {
			t.Errorf("the shell still reports: %+v", *have)
		}
	})
}

func TestOneFeatureOffLeavesTheOthersOn(t *testing.T) {
	eachShell(t, func(t *testing.T, s shell) {
		h := s.home(t, "")
		h.Env = append(h.Env, "ROOST_SHELL_FEATURES=no-title")
		open(h).checkMarks()
	})
}
