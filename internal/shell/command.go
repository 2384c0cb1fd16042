// Package shell decides what a new tab runs: the program, its environment,
// and the integration that makes a shell report its prompts and directory.
package shell

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const fallbackShell = "/bin/sh"

// Launcher holds what all the tabs of a session have in common.
type Launcher struct {
	// Environ is the session's own environment.
	Environ []string
	// Added goes over that, and may have a caller's whole environment: its markers are dropped too.
	Added map[string]string
	// Resources is what Install returned. Without it shells start plain.
	Resources string
	Socket    string
	// AgentHook is the absolute path of roostctl, or empty.
	AgentHook string
}

// Command is a process to start. Args includes the program's own name.
type Command struct {
	Path      string
	Args, Env []string
	Dir       string
}

// Command prepares argv, or the user's shell if argv is empty, to run in the
// directory cwd, or in the home directory if cwd is empty.
func (l *Launcher) Command(tabID string, argv []string, cwd string) (Command, error) {
	// Terminals on macOS start login shells, and people's profiles count on it.
	return l.command(tabID, argv, cwd, len(argv) == 0 && runtime.GOOS == "darwin")
}

func (l *Launcher) command(tabID string, argv []string, cwd string, login bool) (Command, error) {
	env := l.tabEnvironment(tabID)
	dir, err := directory(cmp.Or(cwd, env["HOME"], "/"))
	if err != nil {
		return Command{}, err
	}
	env["PWD"] = dir

	if len(argv) == 0 {
		argv = []string{env["SHELL"]}
		if _, err := LookPath(argv[0], env["PATH"], dir); err != nil {
			argv[0] = fallbackShell
		}
	}
	path, err := LookPath(argv[0], env["PATH"], dir)
	if err != nil {
		return Command{}, fmt.Errorf("cannot run %q: %w", argv[0], err)
	}
	args := slices.Clone(argv)
	if len(args) == 1 {
		args = l.integrate(args[0], login, env)
	}
	return Command{Path: path, Args: args, Env: env.list(), Dir: dir}, nil
}

// integrate returns the arguments that make program load the integration, if
// it is a shell that has one, and adds to env what that takes.
func (l *Launcher) integrate(program string, login bool, env environment) []string {
	name, args := filepath.Base(program), []string{program}
	if login {
		args[0] = "-" + name
	}
	dir := filepath.Join(l.Resources, scriptsDir)
	if _, err := os.Stat(dir); l.Resources == "" || err != nil {
		return args // a missing bootstrap would take the user's start-up files with it
	}
	switch name {
	case "bash":
		rcfile := "bash/interactive.bash"
		if login { // a true login shell ignores --rcfile
			rcfile = "bash/login.bash"
		}
		return []string{program, "--rcfile", filepath.Join(dir, rcfile)}
	case "zsh":
		if own, ok := env["ZDOTDIR"]; ok {
			env["ROOST_USER_ZDOTDIR"] = own
		}
		env["ZDOTDIR"] = filepath.Join(dir, "zsh")
	case "fish":
		quoted := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(filepath.Join(dir, "roost.fish"))
		return append(args, "--init-command", "source '"+quoted+"'")
	}
	return args
}

func directory(path string) (string, error) {
	info, err := stat(path)
	if err == nil && !info.IsDir() {
		err = unix.ENOTDIR
	}
	if err != nil {
		return "", fmt.Errorf("cannot start in %q: %w", path, err)
	}
	return filepath.Abs(path)
}

// LookPath is exec.LookPath for a PATH and a directory other than our own.
func LookPath(program, searchPath, cwd string) (string, error) {
	resolve := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return cwd + "/" + path // Join would take ".." lexically, across a symlink
	}
	if strings.Contains(program, "/") {
		return resolve(program), checkExecutable(resolve(program))
	}
	failure := errors.New("not found on PATH")
	for _, dir := range filepath.SplitList(searchPath) {
		path := resolve(filepath.Join(dir, program))
		switch err := checkExecutable(path); {
		case err == nil:
			return path, nil
		case errors.Is(err, fs.ErrPermission):
			failure = fmt.Errorf("%s: %w", path, err)
		}
	}
	return "", failure
}

func checkExecutable(path string) error {
	info, err := stat(path)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return unix.EISDIR
	}
	return unix.Access(path, unix.X_OK)
}

// stat leaves the path out of its error, for callers that name it themselves.
func stat(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	return info, errors.Unwrap(err)
}
