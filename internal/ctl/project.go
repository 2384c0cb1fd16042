package ctl

import (
	"encoding/json"
	"os"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) project() *cobra.Command {
	return a.family("project", "List, create and arrange projects", verbs{
		"list":    a.projectList,
		"create":  a.projectCreate,
		"ensure":  a.projectEnsure,
		"rename":  a.projectRename,
		"delete":  a.projectDelete,
		"reorder": a.projectReorder,
	})
}

func (a *app) projectList() *cobra.Command {
	return a.verb("list", "List the projects", func(*cobra.Command, []string) error {
		return perform(a, wire.TabList, wire.Empty{}, func(out *plain, list wire.TabListResult) {
			for _, project := range list.Projects {
				out.line("project %s — %s  cwd=%s  tabs=%d", project.ID, project.Name, project.Cwd, len(project.Tabs))
			}
		})
	})
}

func (a *app) projectCreate() *cobra.Command {
	var params wire.ProjectCreateParams
	cmd := a.verb("create", "Create a project with no tabs", func(*cobra.Command, []string) error {
		return perform(a, wire.ProjectCreate, params, func(out *plain, result wire.ProjectResult) {
			out.line("created project %s — %s", result.Project.ID, result.Project.Name)
		})
	})
	cmd.Flags().StringVar(&params.Name, "name", "", `the name (default "Untitled <n>")`)
	cmd.Flags().Var(directory(&params.Cwd), "cwd", "where its tabs start")
	return cmd
}

func (a *app) projectEnsure() *cobra.Command {
	var params wire.ProjectEnsureParams
	cmd := a.verb("ensure", "Find a project by name or create it, and print it as JSON", func(*cobra.Command, []string) error {
		_, result, err := a.ensureProject(&params)
		if err != nil {
			return err
		}
		return a.printRaw(result)
	})
	cmd.Flags().StringVar(&params.Name, "name", "", "the exact name")
	cmd.Flags().Var(directory(&params.Cwd), "cwd", "where a new project's tabs start (default $PWD)")
	require(cmd, "name")
	return cmd
}

// ensureProject fills in the default directory, and returns the server that it asked.
func (a *app) ensureProject(params *wire.ProjectEnsureParams) (s *server, result json.RawMessage, err error) {
	if params.Cwd == "" {
		if params.Cwd, err = os.Getwd(); err != nil {
			return nil, nil, err
		}
	}
	if s, err = a.connect(); err != nil {
		return nil, nil, err
	}
	result, err = wire.ProjectEnsure.CallRaw(s, *params)
	if wire.CodeOf(err) == wire.UnknownOp {
		// Listing and then creating would race with other callers, so that is left to the user.
		err = fail(codeUnsupported, "this Roost does not serve project.ensure; "+
			"find the project with `roostctl project list --json`, or make it with `roostctl project create`")
	}
	return s, result, err
}

func (a *app) projectRename() *cobra.Command {
	var params wire.ProjectName
	cmd := a.verb("rename", "Rename a project", func(*cobra.Command, []string) error {
		return perform(a, wire.ProjectRename, params, nil)
	})
	cmd.Flags().Var(idValue(&params.ProjectID), "id", "the project")
	cmd.Flags().StringVar(&params.Name, "name", "", "the new name")
	require(cmd, "id", "name")
	return cmd
}

func (a *app) projectDelete() *cobra.Command {
	var params wire.ProjectParams
	cmd := a.verb("delete", "Delete a project and close its tabs", func(*cobra.Command, []string) error {
		return perform(a, wire.ProjectDelete, params, nil)
	})
	cmd.Flags().Var(idValue(&params.ProjectID), "id", "the project")
	require(cmd, "id")
	return cmd
}

func (a *app) projectReorder() *cobra.Command {
	var order wire.ProjectOrder
	cmd := a.verb("reorder", "Put the projects in order", func(*cobra.Command, []string) error {
		return perform(a, wire.ProjectReorder, order, nil)
	})
	cmd.Flags().Var(idList(&order.ProjectIDs), "order", "the projects that come first")
	return cmd
}
