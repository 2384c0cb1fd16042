package ctl

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"roost/internal/config"
	"roost/internal/hooks"
	"roost/internal/wire"
)

func (a *app) resumeAgent() *cobra.Command {
	return a.verb("resume-agent", "Pick up the conversation that this tab's agent had before a stop or a reboot", func(*cobra.Command, []string) error {
		return a.becomeAgent("resume-agent", func(s *server, tab wire.TabParams) (wire.AgentRelaunchResult, error) {
			return wire.AgentRelaunch.Call(s, tab)
		})
	})
}

func (a *app) startAgent() *cobra.Command {
	cmd := a.verb("start-agent AGENT", "Become the agent that this tab was opened for, with its first prompt", func(_ *cobra.Command, args []string) error {
		return a.becomeAgent("start-agent", func(s *server, tab wire.TabParams) (launch wire.AgentRelaunchResult, err error) {
			// Looked for first, so that the prompt is kept for another try.
			if _, err := exec.LookPath(args[0]); err != nil {
				missing := fail(codeFailed, "%s is not installed, or not on this shell's PATH; once it is, run: roostctl start-agent %[1]s", args[0])
				_, _ = wire.NotificationCreate.Call(s, wire.NotificationCreateParams{TabID: tab.TabID, Title: "The agent did not start", Body: missing.Message})
				return launch, missing
			}
			fmt.Fprintf(a.stdout, "\x1b]2;%s\a", args[0]) // in place of this command's own title
			return wire.AgentStart.Call(s, tab)
		})
	})
	cmd.Args = cobra.ExactArgs(1)
	return cmd
}

// becomeAgent replaces this process with the agent that the session names for its tab.
func (a *app) becomeAgent(verb string, ask func(*server, wire.TabParams) (wire.AgentRelaunchResult, error)) error {
	tab, inTab, err := ownTab()
	if !inTab {
		return errors.Join(err, fail(codeUsage, "%s runs in the tab of its agent", verb))
	}
	s, err := a.connectDirect()
	if err != nil {
		return err
	}
	launch, err := ask(s, wire.TabParams{TabID: tab})
	if err != nil {
		return err
	}
	if err := errors.Join(os.Chdir(launch.Cwd), os.Setenv("PWD", launch.Cwd)); err != nil {
		return err
	}
	path, err := exec.LookPath(launch.Argv[0])
	if err != nil { // an update may have moved it
		if path, err = exec.LookPath(filepath.Base(launch.Argv[0])); err != nil {
			return err
		}
	}
	argv, err := withHooks(launch.Argv)
	if err != nil {
		fmt.Fprintln(a.stderr, "roostctl: the agent starts without Roost's hooks:", err)
	}
	return fmt.Errorf("cannot run %s: %w", path, syscall.Exec(path, argv, os.Environ()))
}

func withHooks(argv []string) ([]string, error) {
	paths, err := config.FindPaths()
	if err != nil {
		return argv, err
	}
	return hooks.ForLaunch(paths, argv)
}
