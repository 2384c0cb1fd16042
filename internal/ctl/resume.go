package ctl

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) resumeAgent() *cobra.Command {
	return a.verb("resume-agent", "Pick up the conversation that this tab's agent had before a stop or a reboot", func(*cobra.Command, []string) error {
		tab, inTab, err := ownTab()
		if !inTab {
			return errors.Join(err, fail(codeUsage, "resume-agent runs in the tab whose agent it resumes"))
		}
		s, err := a.connectDirect()
		if err != nil {
			return err
		}
		launch, err := wire.AgentRelaunch.Call(s, wire.TabParams{TabID: tab})
		if err == nil {
			err = become(launch)
		}
		return err
	})
}

func become(launch wire.AgentRelaunchResult) error {
	if err := errors.Join(os.Chdir(launch.Cwd), os.Setenv("PWD", launch.Cwd)); err != nil {
		return err
	}
	path, err := exec.LookPath(launch.Argv[0])
	if err != nil { // an update may have moved it
		if path, err = exec.LookPath(filepath.Base(launch.Argv[0])); err != nil {
			return err
		}
	}
	return fmt.Errorf("cannot run %s: %w", path, syscall.Exec(path, launch.Argv, os.Environ()))
}
