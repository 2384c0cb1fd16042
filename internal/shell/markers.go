package shell

import (
	"maps"
	"slices"
	"strings"
)

// markers are the variables that describe whatever the session was started
// from, and are untrue in a tab. A trailing * stands for any ending. Agents
// and terminals keep their users' settings under the same prefixes, so most
// are listed one by one.
var markers = []string{
	// Claude Code. With some of these, it stops saving transcripts.
	"CLAUDECODE", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_CHILD_NOTES_DIR", "CLAUDE_CODE_ENTRYPOINT",
	"CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_HOST_SESSION_ID", "CLAUDE_CODE_BRIDGE_SESSION_ID",
	"CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN",
	"CLAUDE_CODE_PERSONS_COREDUMP_FILTER", "CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS",
	"CLAUDE_CODE_EXECPATH", "CLAUDE_CODE_SSE_PORT", "CLAUDE_AGENT_SDK_VERSION", "CLAUDE_EFFORT",
	"CLAUDE_JOB_DIR", "CLAUDE_PID", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR",
	// Codex.
	"CODEX_CI", "CODEX_VERSION", "CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_TOOL_CALL_ID",
	"CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_APPLY_PATCH_PRESERVE_LINE_ENDINGS",
	"CODEX_MANAGED_*", "CODEX_INTERNAL_ORIGINATOR_OVERRIDE",
	// opencode and other agents.
	"OPENCODE", "OPENCODE_PID", "OPENCODE_RUN_ID", "OPENCODE_PROCESS_ROLE", "OPENCODE_SESSION_ID",
	"OPENCODE_TERMINAL", "CURSOR_AGENT", "GEMINI_CLI", "AI_AGENT", "TRACEPARENT", "TRACESTATE",
	// Multiplexers and editors.
	"TMUX", "TMUX_PANE", "STY", "WINDOW", "TERMCAP", "ZELLIJ", "ZELLIJ_PANE_ID", "ZELLIJ_SESSION_NAME",
	"NVIM", "VIM_TERMINAL", "INSIDE_EMACS", "VSCODE_INJECTION", "VSCODE_SHELL_INTEGRATION",
	// Host terminals.
	"KITTY_WINDOW_ID", "KITTY_PID", "KITTY_LISTEN_ON", "KITTY_PUBLIC_KEY", "KITTY_INSTALLATION_DIR",
	"KITTY_SHELL_INTEGRATION", "GHOSTTY_*", "ALACRITTY_*", "KONSOLE_*", "GNOME_TERMINAL_*",
	"WEZTERM_PANE", "WEZTERM_UNIX_SOCKET", "WEZTERM_EXECUTABLE*", "ITERM_SESSION_ID", "ITERM_PROFILE",
	"LC_TERMINAL", "LC_TERMINAL_VERSION", "TERM_SESSION_ID", "TERM_FEATURES", "TERMINAL_EMULATOR",
	"TERMINATOR_*", "TILIX_ID", "VTE_VERSION", "XTERM_VERSION", "WT_SESSION", "WT_PROFILE_ID",
	"WINDOWID", "COLORFGBG", "COLUMNS", "LINES",
	// The shell, and the make of `make run`.
	"SHLVL", "OLDPWD", "_", "MAKELEVEL", "MAKE_TERMOUT", "MAKE_TERMERR", "MFLAGS",
	// An outer Roost. Its other variables are overwritten.
	"ROOST_AGENT_HOOK", "ROOST_USER_ZDOTDIR",
}

// imposed holds, under a marker, the values that its program forces on the
// commands it runs. Without that marker they are the user's own choice.
var imposed = map[string]environment{
	"CLAUDECODE": {"GIT_EDITOR": "true", "COREPACK_ENABLE_AUTO_PIN": "0", "NoDefaultCurrentDirectoryInExePath": "1"},
	"CODEX_CI":   {"NO_COLOR": "1", "PAGER": "cat", "GIT_PAGER": "cat", "GH_PAGER": "cat", "LC_ALL": "C.UTF-8", "LC_CTYPE": "C.UTF-8"},
	"OPENCODE":   {"AGENT": "1"},
	"MAKELEVEL":  {"MAKEFLAGS": ""},
}

func (e environment) dropMarkers() {
	for marker, values := range imposed {
		if _, inside := e[marker]; inside {
			maps.DeleteFunc(e, func(name, value string) bool {
				forced, ok := values[name]
				return ok && value == forced
			})
		}
	}
	maps.DeleteFunc(e, func(name, _ string) bool { return isMarker(name) })
}

func isMarker(name string) bool {
	return slices.ContainsFunc(markers, func(marker string) bool {
		prefix, open := strings.CutSuffix(marker, "*")
		return name == marker || open && strings.HasPrefix(name, prefix)
	})
}
