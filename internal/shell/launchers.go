package shell

import (
	"errors"
	"os"
	"path/filepath"
)

// Launchers are the scripts that people name in agents' settings. Their paths
// stay the same wherever Roost's programs are installed.
type Launchers struct {
	// Window and Ctl are the paths of roost and roostctl, or empty to look on PATH.
	Window, Ctl string
	Socket      string
}

// Install writes them under booDir.
func (l Launchers) Install(booDir string) error {
	word := func(path, name string) string {
		if path == "" {
			return name
		}
		return Line([]string{path})
	}
	const header = "#!/bin/sh\n# Roost writes this file each time that its session starts.\n"
	return errors.Join(
		installScript(booDir, "boo-mcp", header+"exec "+word(l.Window, "roost")+" mcp\n"),
		// An agent takes a hook's output or failure for a decision.
		installScript(booDir, "boo-claude-hook", header+
			"export ROOST_TAB_ID=\"${ROOST_TAB_ID:-$BOO_TAB_ID}\"\n"+
			"[ -n \"$ROOST_SOCKET\" ] || export ROOST_SOCKET="+Line([]string{l.Socket})+"\n"+
			word(l.Ctl, "roostctl")+" boo-hook \"$@\" >/dev/null 2>&1\n"+
			"exit 0\n"),
	)
}

func installScript(booDir, name, script string) error {
	path := filepath.Join(booDir, scriptsDir, name)
	if err := update(path, []byte(script)); err != nil {
		return err
	}
	return os.Chmod(path, 0o700)
}
