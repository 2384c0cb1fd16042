package shells

import (
	"os"
	"strings"
	"testing"

	"roost/internal/roosttest"
)

func TestThePromptLooksTheSameAndSeesTheStatus(t *testing.T) {
	eachShell(t, func(t *testing.T, s shell) {
		tab := open(s.home(t, ""))
		tab.expect("sh -c 'exit 7'", "7>")
		tab.enter("echo done")
		tab.waitScreen("0> sh -c 'exit 7'", "7> echo done", "done", "0>")
	})
}

func TestPromptsThatHooksRebuild(t *testing.T) {
	for name, c := range map[string]struct {
		shell
		rc string
	}{
		"bash string":   {bash, `PROMPT_COMMAND='PS1="$?>> "'`},
		"bash exported": {bash, `export PROMPT_COMMAND='PS1="$?>> ";' PS1 PS0`},
		"bash array":    {bash, `PROMPT_COMMAND=('last=$?' 'PS1="$last>> "')`},
		"bash trap":     {bash, `trap : DEBUG; PROMPT_COMMAND='PS1="$?>> "'`},
		"zsh precmd":    {zsh, `precmd() { PS1="$?>> " }`},
		"zsh hooks":     {zsh, `mine() { PS1="$?>> " }; precmd_functions=(mine) preexec_functions=()`},
		"zsh options":   {zsh, `setopt ksh_arrays sh_word_split sh_glob warn_create_global; precmd() { PS1="$?>> "; }`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tab := open(c.home(t, c.rc))
			tab.enter("false")
			tab.waitScreen("0>> false", "1>>")
			tab.checkMarks()
		})
	}
}

func TestABashPromptThatEndsInADollar(t *testing.T) {
	open(bash.home(t, `PS1='$?>$'`)).waitScreen("0>$")
}

// Command timers and preexec hooks for bash are built this way.
func TestADebugTrapStillSeesTheUsersCommandFirst(t *testing.T) {
	tab := open(bash.home(t, `armed=
		trap '[[ -z $armed ]] || { armed=; echo "saw $BASH_COMMAND"; }' DEBUG
		PROMPT_COMMAND='armed=1'`))
	tab.enter("false")
	tab.waitScreen("0> false", "saw false", "1>")
}

func TestBashKeepsItsLastArgumentAndPipeStatus(t *testing.T) {
	tab := open(bash.home(t, ""))
	tab.expect("true | false", "1>")
	tab.expect(`echo "${PIPESTATUS[*]}" last`, "0 1 last")
	tab.expect(`echo "<$_>"`, "<last>")
}

func TestStartUpFilesRunOnceAndMayBeRunAgain(t *testing.T) {
	eachShell(t, func(t *testing.T, s shell) {
		h := s.home(t, "echo started\nsource $ROOST_RESOURCES_DIR/shell-integration/roost."+s.name)
		tab := open(h)
		tab.enter("source " + s.rcFile + "; false")
		tab.waitScreen("started", "0> source "+s.rcFile+"; false", "started", "1>")
		tab.checkMarks()
	})
}

func TestZshFindsItsFilesWhereverZdotdirPoints(t *testing.T) {
	for name, c := range map[string]struct{ environ, want string }{
		"unset":         {"UNRELATED=1", "<home/.zshenv home/.zshrc unset>"},
		"inherited":     {"ZDOTDIR=dots", "<dots/.zshenv dots/.zshrc dots>"},
		"set in zshenv": {"MOVE_TO=dots", "<home/.zshenv dots/.zshrc dots>"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := zsh.home(t, "seen+=(home/.zshrc)")
			h.Env = append(h.Env, c.environ)
			h.Write(".zshenv", "seen+=(home/.zshenv)\n[[ -z $MOVE_TO ]] || ZDOTDIR=$MOVE_TO")
			h.Write("dots/.zshenv", "seen+=(dots/.zshenv)")
			h.Write("dots/.zshrc", zsh.rc+"seen+=(dots/.zshrc)")
			tab := open(h)
			tab.expect(`echo "<$seen ${ZDOTDIR-unset}>"`, c.want)
			tab.checkMarks()
		})
	}
}

func TestAFishTitleOfTheUsersOwnStays(t *testing.T) {
	open(fish.home(t, "function fish_title; echo mine; end")).waitTitle("mine")
}

func TestHistoryHoldsOnlyWhatWasTyped(t *testing.T) {
	h := bash.home(t, "PROMPT_COMMAND='history -a'")
	open(h).expect("false", "1>")
	if history, err := os.ReadFile(h.Path(".bash_history")); string(history) != "false\n" {
		t.Errorf("the history is %q, %v", history, err)
	}
}

func TestChildrenInheritNothingOfTheBootstrap(t *testing.T) {
	eachShell(t, func(t *testing.T, s shell) {
		h := s.home(t, "")
		open(h).expect("env > listing; false", "1>")
		for name, value := range readEnvironment(h) {
			if strings.Contains(name+value, "__roost") || strings.Contains(name, "ZDOTDIR") || strings.Contains(value, "shell-integration") {
				t.Errorf("%s=%s leaks", name, value)
			}
		}
	})
}

func TestAChildBashIsNotUpsetByExportedPrompts(t *testing.T) {
	tab := open(bash.home(t, "export PS1 PS0 PROMPT_COMMAND=:"))
	tab.enter("bash --norc -u")
	tab.waitScreen("0> bash --norc -u", "0>")
	tab.enter("false")
	tab.waitScreen("0> bash --norc -u", "0> false", "1>")
}

// readEnvironment parses what `env > listing` left in the home.
func readEnvironment(h *roosttest.Home) map[string]string {
	h.T.Helper()
	listing, err := os.ReadFile(h.Path("listing"))
	if err != nil {
		h.T.Fatal(err)
	}
	env := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		env[name] = value
	}
	return env
}
