package window

import (
	"roost/internal/wire"
	"roost/internal/workspace"
)

func (w *Window) openRecipes() {
	l := w.front
	w.openLoading("recipes", "Recipes", func() (rows []paletteRow, err error) {
		list, err := requestOn(w, l, wire.RecipeList, wire.Empty{})
		for _, recipe := range list.Recipes {
			row := newRow("recipe:"+recipe.Name, recipe.Name, orEmpty(recipe.Folder), func() {
				if _, ok := callOn(w, l, wire.RecipeRun, wire.RecipeRunParams{Path: recipe.Path}); ok {
					w.leaveDrawer()
				}
			})
			row.mark = (mark{glyph: " "})
			if recipe.Folder == nil {
				row.Subtitle, row.mark = recipe.Error, mark{glyph: "✗", color: w.theme.Failed}
				row.run = func() { w.confirm("bad_recipe", recipe.Name+" cannot be opened", recipe.Error, "", nil) }
			}
			rows = append(rows, row)
		}
		return append(orElse(rows, "recipe:none", "There are no recipes yet"), w.footRows("save_recipe")...), err
	})
}

func (w *Window) saveRecipe(project *workspace.Project) {
	if project == nil {
		return
	}
	save := func(name string, overwrite bool) error {
		saved, err := request(w, wire.RecipeSave, wire.RecipeSaveParams{ProjectID: project.ID, Name: name, Overwrite: overwrite})
		if err == nil {
			w.say("Saved %s.", w.pathOn(project.ID, saved.Path))
		}
		return err
	}
	w.prompt("Save as a recipe", project.Name, "The recipe's name.", func(name string) error {
		err := save(name, false)
		if wire.CodeOf(err) != wire.RecipeExists {
			return err
		}
		w.confirm("replace_recipe", "Replace "+name+"?", "There is a recipe of that name already.", "Replace", func() {
			if err := save(name, true); err != nil {
				w.warn(noticeAction, explain(err))
			}
		})
		return nil
	})
}
