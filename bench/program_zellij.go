package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

const zellijName = "zellij"

var zellijProgram = program{name: zellijName, versionFlag: "--version", release: "0.43.1", drive: func(r *rig) driver { return zellij{r} }}

type zellij struct{ rig *rig }

const zellijConfigFile, zellijLayoutFile = "zellij.kdl", "layout.kdl"

// Tips and release notes would cover the tab. The layout leaves out the bars,
// which are two plugins in every tab: zellij at its leanest is the harder rival.
const (
	zellijConfig = `scroll_buffer_size %d
default_layout %q
pane_frames false
show_startup_tips false
show_release_notes false
`
	zellijLayout = "layout {\n pane\n}\n"
)

// session is a new name each time, as the shared cache remembers the old ones.
func (z zellij) session() string { return filepath.Base(z.rig.dir) }

func (z zellij) command(args ...string) *exec.Cmd {
	cmd := z.rig.command(z.rig.program.path, append([]string{"--session", z.session()}, args...)...)
	cmd.Env = append(cmd.Env, "ZELLIJ_CONFIG_FILE="+z.rig.file(zellijConfigFile))
	return cmd
}

func (z zellij) client() (*exec.Cmd, error) {
	config := fmt.Sprintf(zellijConfig, historyLines, z.rig.file(zellijLayoutFile))
	return z.command(), errors.Join(z.rig.write(zellijConfigFile, config), z.rig.write(zellijLayoutFile, zellijLayout))
}

func (z zellij) open(int) error { return succeed(z.command("action", "new-tab")) }

func (z zellij) show(tab int) error {
	return succeed(z.command("action", "go-to-tab", strconv.Itoa(tab+1)))
}

// text has to show the tab: zellij dumps no other.
func (z zellij) text(tab int) (string, error) {
	dump := z.rig.file("dump")
	if err := z.show(tab); err != nil {
		return "", err
	}
	if err := succeed(z.command("action", "dump-screen", "--full", dump)); err != nil {
		return "", err
	}
	text, err := os.ReadFile(dump)
	return string(text), err
}

func (z zellij) list() *exec.Cmd { return z.command("action", "query-tab-names") }

func (z zellij) stop() error { return succeed(z.command("kill-session", z.session())) }
