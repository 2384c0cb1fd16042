package roscoe

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"roost/internal/roscoe/setup"
	"roost/internal/roscoe/tools"
	"roost/internal/workflow/project"
)

func (a *app) initCommand() *cobra.Command {
	var globalOnly, repoOnly bool
	s := setup.Setup{Out: os.Stdout}
	cmd := &cobra.Command{
		Use: "init", Short: "Set up the data directory, the examples and this repository", Args: takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			if repoOnly && a.Project == "" {
				return usagef("--repo-only needs a git repository, and %s is in none", a.Dir)
			}
			if !repoOnly {
				if err := a.initHome(s); err != nil {
					return err
				}
			}
			if !globalOnly && a.Sources().Repo != "" {
				if err := s.Repo(a.Project); err != nil {
					return err
				}
			}
			if !globalOnly && !repoOnly && a.Project != "" {
				registry := project.Registry{Home: a.Home}
				list, err := registry.Load()
				if err == nil {
					_, err = registry.Add(a.Project, list.Active == "")
				}
				if err != nil {
					return err
				}
			}
			if !repoOnly && !s.NoExamples {
				fmt.Println("\nTry `roscoe run hello`, which needs no model, or see `roscoe list`.")
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&globalOnly, "global-only", false, "leave the repository alone")
	flags.BoolVar(&repoOnly, "repo-only", false, "set up only the repository")
	flags.BoolVar(&s.Force, "force", false, "overwrite examples that you have changed")
	flags.BoolVar(&s.NoExamples, "no-examples", false, "install no examples")
	cmd.MarkFlagsMutuallyExclusive("global-only", "repo-only")
	return cmd
}

func (a *app) initHome(s setup.Setup) error {
	if err := s.Home(a.Home); err != nil {
		return err
	}
	store, err := a.Store(a.ctx) // opening it runs the migrations
	if err != nil {
		return err
	}
	installSlashCommand(s)
	return store.Close()
}

// installSlashCommand only warns, as Roscoe works without it.
func installSlashCommand(s setup.Setup) {
	if err := s.SlashCommand(); err != nil {
		fmt.Fprintln(os.Stderr, "roscoe: the /roscoe command was not installed:", err)
	}
}

func (a *app) registerCommand() *cobra.Command {
	var activate bool
	cmd := &cobra.Command{
		Use: "register [path]", Short: "Show a project in the web UI's switcher", Args: takes(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			path, err := a.projectOf(args)
			if err != nil {
				return err
			}
			added, err := project.Registry{Home: a.Home}.Add(path, activate)
			if err == nil && activate {
				fmt.Printf("Registered %s, as the active project.\n", added.Path)
			} else if err == nil {
				fmt.Printf("Registered %s.\n", added.Path)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&activate, "activate", false, "also make it the active project")
	return cmd
}

func (a *app) unregisterCommand() *cobra.Command {
	return &cobra.Command{
		Use: "unregister [path]", Short: "Take a project out of the switcher; no file is deleted", Args: takes(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			path, err := a.projectOf(args)
			if err == nil {
				err = project.Registry{Home: a.Home}.Remove(path)
			}
			if err == nil {
				fmt.Printf("Unregistered %s.\n", path)
			}
			return err
		},
	}
}

// projectOf is the path given, or else the repository of the current directory.
func (a *app) projectOf(args []string) (string, error) {
	if len(args) > 0 {
		return filepath.Abs(args[0])
	} else if a.Project == "" {
		return "", usagef("%s is in no git repository; give the project's path", a.Dir)
	}
	return a.Project, nil
}

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "mcp", Short: "Serve MCP on standard input and output", Args: takes(0, 0),
		RunE: func(*cobra.Command, []string) error { return tools.Serve(a.ctx, a.Place, os.Stdin, os.Stdout) },
	}
}

func (a *app) installMCPCommand() *cobra.Command {
	var inProject, remove bool
	var path, client string
	cmd := &cobra.Command{
		Use: "install-mcp", Short: "Register the MCP server with Claude Code or Claude Desktop", Args: takes(0, 0),
		Example: `  roscoe install-mcp             # ~/.claude.json, and the /roscoe command
  roscoe install-mcp --project   # ./.mcp.json`,
		RunE: func(*cobra.Command, []string) error {
			usual, err := setup.ClientFile(client)
			if err != nil {
				return usageError{err}
			} else if inProject && client != setup.ClaudeCode {
				return usagef("only Claude Code reads a project's .mcp.json")
			} else if inProject {
				path = filepath.Join(a.Dir, ".mcp.json")
			}
			s := setup.Setup{Out: os.Stdout}
			if remove {
				return s.RemoveMCP(a.Home, cmp.Or(path, usual))
			} else if err := s.InstallMCP(a.Home, cmp.Or(path, usual)); err != nil {
				return err
			}
			if path == "" && client == setup.ClaudeCode {
				installSlashCommand(s)
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&inProject, "project", false, "write ./.mcp.json instead of ~/.claude.json")
	flags.StringVar(&path, "path", "", "write this `file` instead")
	flags.StringVar(&client, "client", setup.ClaudeCode, "claude-code or claude-desktop")
	flags.BoolVar(&remove, "remove", false, "take the entry out again")
	cmd.MarkFlagsMutuallyExclusive("project", "path")
	return cmd
}
