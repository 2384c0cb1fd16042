package session

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"roost/internal/shell"
	"roost/internal/wire"
)

// keepTitle leaves a held tab with the name of the command whose output it shows.
const keepTitle = `export ROOST_SHELL_FEATURES="$ROOST_SHELL_FEATURES,no-title"; `

// tabCommand is the process that a new tab starts with.
func (s *Session) tabCommand(at seat, p wire.TabOpenParams) (shell.Command, error) {
	id, argv, cwd := at.tab, p.Argv, p.Cwd
	if slices.ContainsFunc(argv, hasNUL) {
		return shell.Command{}, errors.New("an argument cannot have a NUL byte")
	} else if err := checkEnv(p.Env); err != nil {
		return shell.Command{}, err
	}
	launcher := s.launcher
	launcher.Environ, launcher.Added = s.withSSHAgent(launcher.Environ), map[string]string{}
	for name, value := range p.Env {
		if !strings.HasPrefix(name, "BOO_") {
			launcher.Added[name] = value
		}
	}
	maps.Copy(launcher.Added, s.taskEnv(at.task))
	maps.Copy(launcher.Added, map[string]string{
		"BOO_TERM": "1", "BOO_SOCK": s.paths.BooSocket, "BOO_TAB_ID": id.String(), "BOO_PANE_ID": at.pane.String(), "BOO_TOKEN": s.tokenOf(id),
	})
	command, err := launcher.Command(id.String(), argv, cwd)
	held, isHeld := wire.HeldCommand(argv)
	if err != nil || !isHeld {
		return command, err
	}
	// Only the session knows how to load the integration into the shell that follows.
	usersShell, err := launcher.Command(id.String(), nil, cwd)
	if err == nil {
		command.Args = wire.HeldBy(keepTitle+usersShell.ExecLine(command.Env), held)
	}
	return command, err
}

func hasNUL(text string) bool { return strings.ContainsRune(text, 0) }

func checkEnv(env map[string]string) error {
	for name, value := range env {
		if name == "" || strings.Contains(name, "=") || hasNUL(name+value) {
			return fmt.Errorf("%.80q cannot be the name of a variable, or its value has a NUL byte", name)
		}
	}
	return nil
}

// taskEnv is what every tab of a task has. It is empty for the task 0.
func (s *Session) taskEnv(id wire.ID) map[string]string {
	r, err := s.tasks.book.Get(id)
	if err != nil {
		return nil
	}
	return map[string]string{"ROOST_PORT": strconv.Itoa(r.Port), "ROOST_TASK_ID": id.String()}
}

// marksPrompts reports whether a tab that starts with argv is a shell with integration.
func marksPrompts(argv []string, command shell.Command) bool {
	return len(argv) <= 1 && slices.Contains([]string{"bash", "zsh", "fish"}, filepath.Base(command.Path))
}
