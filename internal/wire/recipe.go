package wire

// The ops on recipes: files that describe a project's panes and commands.
var (
	RecipeList = Op[Empty, Recipes]{"recipe.list"}
	RecipeRun  = Op[RecipeRunParams, RecipeRunResult]{"recipe.run"}
	RecipeSave = Op[RecipeSaveParams, Recipe]{"recipe.save"}
)

// RecipeExists refuses to save over a file, unless Overwrite is set.
const RecipeExists Code = "recipe-exists"

type Recipes struct {
	Recipes []Recipe `json:"recipes"`
}

type Recipe struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Folder is as the file has it, or null if the file is invalid, which Error then explains.
	Folder *string `json:"folder"`
	Error  string  `json:"error,omitempty"`
}

// RecipeRunParams takes Path over Name.
type RecipeRunParams struct {
	Name string `json:"name,omitempty"`
	Path string `json:"path,omitempty"`
}

type RecipeRunResult struct {
	ProjectID ID     `json:"project_id"`
	Name      string `json:"name"`
}

type RecipeSaveParams struct {
	// ProjectID is 0 for the active project, and Name empty for the project's.
	ProjectID ID     `json:"project_id,omitempty"`
	Name      string `json:"name,omitempty"`
	Overwrite bool   `json:"overwrite,omitempty"`
}
