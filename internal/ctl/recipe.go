package ctl

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) recipe() *cobra.Command {
	return a.family("recipe", "Open a saved layout as a project, or save one", verbs{
		"list": a.recipeList,
		"run":  a.recipeRun,
		"save": a.recipeSave,
	})
}

func (a *app) recipeList() *cobra.Command {
	return a.verb("list", "List the recipes in ~/.boo/recipes", func(*cobra.Command, []string) error {
		return perform(a, wire.RecipeList, wire.Empty{}, func(out *plain, list wire.Recipes) {
			for _, recipe := range list.Recipes {
				if recipe.Folder == nil {
					out.line("%s — not valid: %s", recipe.Name, recipe.Error)
				} else {
					out.line("%s — %s", recipe.Name, *recipe.Folder)
				}
			}
		})
	})
}

func (a *app) recipeRun() *cobra.Command {
	cmd := a.verb("run NAME|FILE", "Open a recipe as a new project", func(_ *cobra.Command, args []string) (err error) {
		params := wire.RecipeRunParams{Name: args[0]}
		if strings.Contains(args[0], "/") || strings.EqualFold(filepath.Ext(args[0]), ".json") {
			if params.Path, err = filepath.Abs(args[0]); err != nil {
				return err
			}
		}
		return perform(a, wire.RecipeRun, params, func(out *plain, result wire.RecipeRunResult) {
			out.line("opened project %s — %s", result.ProjectID, result.Name)
		})
	})
	cmd.Args = cobra.ExactArgs(1)
	cmd.Example = "  roostctl recipe run shop\n  roostctl recipe run ./dev.json"
	cmd.ValidArgsFunction = completeFrom(a, wire.RecipeList, func(list wire.Recipes, offer func(word, description string)) {
		for _, recipe := range list.Recipes {
			if recipe.Folder != nil {
				offer(recipe.Name, *recipe.Folder)
			}
		}
	})
	return cmd
}

func (a *app) recipeSave() *cobra.Command {
	var params wire.RecipeSaveParams
	cmd := a.verb("save [NAME]", "Save a project's panes, directories and commands as a recipe", func(cmd *cobra.Command, _ []string) error {
		s, err := a.connectEither()
		if err != nil {
			return err
		}
		params.Name = cmd.Flags().Arg(0)
		if params.ProjectID == 0 {
			pane, err := choosePane(cmd, s, orActive)
			if err != nil {
				return err
			}
			params.ProjectID = pane.ProjectID
		}
		return performOn(a, s, wire.RecipeSave, params, func(out *plain, saved wire.Recipe) { out.line("saved %s", saved.Path) })
	})
	cmd.Args = cobra.MaximumNArgs(1)
	addPaneFlags(cmd)
	cmd.Flags().Var(idValue(&params.ProjectID), "project-id", "the project (default that of the pane)")
	cmd.Flags().BoolVar(&params.Overwrite, "overwrite", false, "replace a recipe of that name")
	cmd.MarkFlagsMutuallyExclusive("project-id", paneFlag, tabFlag)
	return cmd
}
