package shells

import (
	"os"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/version"
)

// tabEnvironment is what a program gets that runs in a tab with no shell's help.
func tabEnvironment(h *roosttest.Home) (tab, map[string]string) {
	h.T.Helper()
	t := open(h, "sh", "-c", "env > listing; echo '0>'; cat")
	return t, readEnvironment(h)
}

func TestTheEnvironmentOfATab(t *testing.T) {
	h := roosttest.NewHome(t)
	h.Env = append(h.Env, "TERM=xterm-kitty", "TERM_PROGRAM=tmux", "ROOST_TAB_ID=999", "ROOST_AGENT_HOOK=/outer/roostctl")
	tab, env := tabEnvironment(h)
	for name, want := range map[string]string{
		"TERM": "xterm-256color", "COLORTERM": "truecolor", "FORCE_HYPERLINK": "1",
		"TERM_PROGRAM": "Roost", "TERM_PROGRAM_VERSION": version.Number, "PWD": h.Dir,
		"ROOST_SOCKET": h.Socket(), "ROOST_TAB_ID": tab.id.String(), "ROOST_AGENT_HOOK": roosttest.Bin("roostctl"),
		"ROOST_SHELL_INTEGRATION": "1", "ROOST_SHELL_FEATURES": "cwd,title,marks,prompt,ssh-env",
	} {
		if env[name] != want {
			t.Errorf("%s is %q, want %q", name, env[name], want)
		}
	}
	if _, err := os.Stat(env["ROOST_RESOURCES_DIR"] + "/shell-integration/roost.bash"); err != nil {
		t.Error(err)
	}
}

func TestRoostctlWorksInATabWithoutBeingInstalled(t *testing.T) {
	h := bash.home(t, "")
	h.Env = append(h.Env, "PATH=/usr/bin:/bin")
	tab := open(h)
	tab.enter("roostctl set-title --title found")
	tab.waitTitle("found")
}

func TestMarkersOfWhatStartedTheSessionStayOutAndSettingsPass(t *testing.T) {
	markers := strings.Fields(`CLAUDECODE CLAUDE_CODE_CHILD_SESSION CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_SESSION_ID
		CLAUDE_PID CODEX_THREAD_ID CODEX_SANDBOX_NETWORK_DISABLED OPENCODE OPENCODE_PID AI_AGENT
		TMUX TMUX_PANE STY ZELLIJ ZELLIJ_PANE_ID KITTY_WINDOW_ID GHOSTTY_RESOURCES_DIR WEZTERM_PANE COLUMNS LINES`)
	settings := strings.Fields(`CLAUDE_CODE_USE_BEDROCK CLAUDE_CONFIG_DIR CLAUDE_CODE_MAX_RETRIES ANTHROPIC_API_KEY
		CODEX_HOME OPENCODE_CONFIG TMUX_TMPDIR ZELLIJ_CONFIG_DIR KITTY_CONFIG_DIRECTORY SSH_AUTH_SOCK GIT_EDITOR`)
	h := roosttest.NewHome(t)
	for _, name := range append(markers, settings...) {
		h.Env = append(h.Env, name+"=1")
	}
	_, env := tabEnvironment(h)
	for _, name := range markers {
		if _, ok := env[name]; ok {
			t.Errorf("%s reached the tab", name)
		}
	}
	for _, name := range settings {
		if env[name] != "1" {
			t.Errorf("%s did not reach the tab", name)
		}
	}
}
