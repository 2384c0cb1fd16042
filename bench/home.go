package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// patience is how long anything may take before its round fails.
const patience = 60 * time.Second

var findShell = sync.OnceValues(func() (string, error) { return exec.LookPath("bash") })

// home is a throw-away user.
type home struct {
	dir, shell string
	// cache outlives the home: zellij compiles its plugins on its first run
	// ever, and should not be charged for that each time.
	cache string
}

func newHome(parent string) (h home, err error) {
	h.cache = filepath.Join(parent, "cache")
	if h.shell, err = findShell(); err != nil {
		return h, err
	}
	if h.dir, err = os.MkdirTemp(parent, ""); err != nil {
		return h, err
	}
	return h, errors.Join(os.Mkdir(h.file("run"), 0o700), os.Mkdir(h.file("tmp"), 0o700),
		h.write(".bashrc", fmt.Sprintf("PS1='%c '\nif [ -e ~/task ]; then \"$BASH\" ~/task; fi\n", promptMark)),
		h.write(".bash_profile", ". ~/.bashrc\n"),
		h.write(".hushlogin", ""))
}

func (h home) file(name string) string { return filepath.Join(h.dir, name) }

func (h home) write(name, content string) error {
	return os.WriteFile(h.file(name), []byte(content), 0o600)
}

func (h home) command(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Dir = h.dir
	cmd.Env = []string{
		"HOME=" + h.dir, "XDG_RUNTIME_DIR=" + h.file("run"), "TMPDIR=" + h.file("tmp"), "XDG_CACHE_HOME=" + h.cache,
		"SHELL=" + h.shell, "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "TERM=xterm-256color", "COLORTERM=truecolor",
	}
	return cmd
}

// finish runs a command to its end, or kills it when patience runs out.
func finish(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	return cmd.Wait()
}

func output(cmd *exec.Cmd) (string, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := finish(cmd); err != nil {
		return "", fmt.Errorf("%s: %w: %s", cmd, err, &stderr)
	}
	return stdout.String(), nil
}

func succeed(cmd *exec.Cmd) error {
	_, err := output(cmd)
	return err
}
