package ctl

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

// openAttempts allows for the project going with its last tab between the two ops.
const openAttempts = 32

// openResult gathers the results of project.ensure and tab.open, as they came.
type openResult struct {
	Project json.RawMessage `json:"project"`
	Tab     json.RawMessage `json:"tab"`
	Created bool            `json:"created"`
}

func (a *app) open() *cobra.Command {
	var (
		project wire.ProjectEnsureParams
		tab     newTab
	)
	cmd := a.verb("open [-- COMMAND...]", "Open a tab in a named project, which is created if need be", func(_ *cobra.Command, argv []string) error {
		for attempt := 1; ; attempt++ {
			if err := a.runOpen(&project, &tab, argv); wire.CodeOf(err) != wire.NotFound || attempt == openAttempts {
				return err
			}
		}
	})
	cmd.Example = "  roostctl open --project review --hold -- make test"
	tab.addFlags(cmd, "")
	cmd.Flags().StringVar(&project.Name, "project", "", "the project's exact `name`")
	cmd.Flags().Var(directory(&project.Cwd), "cwd", "the directory of the tab, and of a new project (default $PWD)")
	require(cmd, "project")
	return cmd
}

func (a *app) runOpen(project *wire.ProjectEnsureParams, tab *newTab, argv []string) error {
	s, ensured, err := a.ensureProject(project)
	if err != nil {
		return err
	}
	found, err := decode[wire.ProjectEnsureResult](ensured)
	if err != nil {
		return err
	}
	tab.params.ProjectID, tab.params.Cwd = found.Project.ID, project.Cwd
	opened, _, err := tab.open(s, argv)
	if err != nil {
		return err
	}
	var result openResult
	for _, part := range []json.RawMessage{ensured, opened} {
		if err := json.Unmarshal(part, &result); err != nil {
			return err
		}
	}
	return printJSON(a, result)
}
