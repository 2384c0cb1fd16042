package main

import (
	"fmt"
	"os/exec"
)

const tmuxName = "tmux"

var tmuxProgram = program{name: tmuxName, versionFlag: "-V", release: "3.6a", drive: func(r *rig) driver { return tmux{r} }}

type tmux struct{ rig *rig }

func (t tmux) command(args ...string) *exec.Cmd {
	return t.rig.command(t.rig.program.path, append([]string{"-S", t.rig.file("run/tmux")}, args...)...)
}

// withShell names the shell, or tmux would start a login shell, which is slower.
func (t tmux) withShell(args ...string) *exec.Cmd {
	return t.command(append(args, t.rig.shell, "-i")...)
}

func (t tmux) client() (*exec.Cmd, error) {
	const conf = "tmux.conf"
	return t.withShell("-f", t.rig.file(conf), "new-session"), t.rig.write(conf, fmt.Sprintf("set -g history-limit %d\n", historyLines))
}

func window(tab int) string { return fmt.Sprintf("-t:%d", tab) }

func (t tmux) open(tab int) error { return succeed(t.withShell("new-window", window(tab))) }

func (t tmux) show(tab int) error { return succeed(t.command("select-window", window(tab))) }

func (t tmux) text(tab int) (string, error) {
	return output(t.command("capture-pane", "-p", "-S-", window(tab)))
}

func (t tmux) list() *exec.Cmd { return t.command("list-windows") }

func (t tmux) stop() error { return succeed(t.command("kill-server")) }
