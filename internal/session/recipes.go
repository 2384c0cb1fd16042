package session

import (
	"cmp"
	"math"
	"strings"

	"roost/internal/recipe"
	"roost/internal/shell"
	"roost/internal/wire"
	"roost/internal/workspace"
)

func init() {
	handle(wire.RecipeList, (*Session).listRecipes, ungated|slow)
	handle(wire.RecipeRun, (*Session).runRecipe, slow)
	handle(wire.RecipeSave, (*Session).saveRecipe, ungated|slow)
}

func (s *Session) recipes() recipe.Book { return recipe.Book{Home: s.paths.Home} }

func (s *Session) listRecipes(*call, wire.Empty) (wire.Recipes, error) {
	listed, err := s.recipes().List()
	return wire.Recipes{Recipes: listed}, err
}

// runRecipe starts every shell before it adds any, so that a failure leaves nothing, and has run no command.
func (s *Session) runRecipe(c *call, p wire.RecipeRunParams) (result wire.RecipeRunResult, err error) {
	r, err := s.recipes().Load(p)
	if err != nil {
		return result, err
	}
	var plan recipePlan
	err = cmp.Or(checkLength("a name", r.Name), s.commit(func(tx *tx) error {
		plan.lay(tx, r.Layout)
		return nil
	}))
	s.reloadSettings()
	for i := 0; err == nil && i < len(plan.tabs); i++ {
		plan.tabs[i], err = s.startTab(plan.tabs[i].seat, plan.tabs[i].params)
	}
	if err == nil {
		err = s.commit(func(tx *tx) error {
			if len(tx.ws.Tabs)+len(plan.tabs) > maxTabs {
				return wire.Errorf(wire.TooLarge, "a session has at most %d tabs", maxTabs)
			}
			result = wire.RecipeRunResult{ProjectID: plan.add(tx, c, r), Name: r.Name}
			return nil
		})
	}
	if err == nil {
		return result, nil
	}
	for _, tab := range plan.tabs {
		if tab.live != nil {
			s.release(tab.tab, tab.live)
		}
	}
	refusal := wire.AsError(err)
	return result, wire.Errorf(refusal.Code, "cannot open %s: %s", r.Path, refusal.Message)
}

// recipePlan is a project that has its ids, and is not yet in the workspace.
type recipePlan struct {
	root *workspace.Node
	tabs []startedTab
}

var directions = map[recipe.Split]workspace.Direction{recipe.Right: workspace.Horizontal, recipe.Down: workspace.Vertical}

// lay gives each tab the size that it will be shown at, so that its command starts with the right one.
func (plan *recipePlan) lay(tx *tx, layout *recipe.Node) {
	plan.root = plan.grow(tx.ws, layout)
	for _, frame := range plan.root.Place(tx.area(), 0).Frames {
		for i := range plan.tabs {
			if tab := &plan.tabs[i]; tab.pane == frame.Pane.ID {
				tab.params.Cols, tab.params.Rows = frame.Terminal().Dx(), frame.Terminal().Dy()
			}
		}
	}
}

func (plan *recipePlan) grow(ws *workspace.Workspace, node *recipe.Node) *workspace.Node {
	if node.Split != "" {
		return &workspace.Node{Direction: directions[node.Split], Ratio: node.Ratio, First: plan.grow(ws, node.A), Second: plan.grow(ws, node.B)}
	}
	pane := &workspace.Pane{ID: ws.NewID()}
	for _, tab := range node.Tabs {
		plan.tabs = append(plan.tabs, startedTab{
			seat:   seat{tab: ws.NewID(), pane: pane.ID},
			params: wire.TabOpenParams{Title: tab.Title, Cwd: tab.Cwd, Command: tab.Command, Env: tab.Env, Activate: new(len(plan.tabs) == 0)},
		})
	}
	return &workspace.Node{Pane: pane}
}

func (plan *recipePlan) add(tx *tx, c *call, r *recipe.Recipe) wire.ID {
	project, _ := tx.addProject(r.Name, r.Folder)
	project.Root = plan.root
	for _, tab := range plan.tabs {
		tx.addTab(c, tab, project, project.Pane(tab.pane))
		tx.ws.Tabs[tab.tab].UserTitled = tab.params.Title != ""
	}
	tx.panesChanged(project)
	return project.ID
}

func (s *Session) saveRecipe(_ *call, p wire.RecipeSaveParams) (wire.Recipe, error) {
	var r recipe.Recipe
	err := s.commit(func(tx *tx) error {
		project, err := tx.projectForTab(p.ProjectID)
		if err != nil {
			return err
		} else if project == nil {
			return wire.Errorf(wire.NotFound, "there is no project to save")
		}
		r = recipe.Recipe{Name: cmp.Or(p.Name, project.Name), Folder: project.Cwd, Layout: recipeOf(tx.ws, project.Root)}
		return nil
	})
	if err != nil {
		return wire.Recipe{}, err
	}
	r.Folder = firstDirectory(r.Folder, s.paths.Home)
	for _, tab := range r.Layout.AllTabs() {
		tab.Cwd = firstDirectory(tab.Cwd, r.Folder)
	}
	return s.recipes().Save(&r, p.Overwrite)
}

func recipeOf(ws *workspace.Workspace, node *workspace.Node) *recipe.Node {
	if node.Pane == nil {
		split := recipe.Right
		if node.Direction == workspace.Vertical {
			split = recipe.Down
		}
		ratio := recipe.ClampRatio(math.Round(node.Ratio*1000) / 1000)
		return &recipe.Node{Split: split, Ratio: ratio, A: recipeOf(ws, node.First), B: recipeOf(ws, node.Second)}
	}
	pane := &recipe.Node{}
	for _, tab := range node.Pane.Tabs {
		pane.Tabs = append(pane.Tabs, recipeTab(ws.Tabs[tab]))
	}
	return pane
}

// recipeTab starts what the tab runs now, or else what it was opened with. An agent is not given its prompt again.
func recipeTab(tab *workspace.Tab) recipe.Tab {
	saved := recipe.Tab{Cwd: tab.Cwd, Command: tab.FirstCommand}
	switch last, process := tab.Command, tab.Agent.Process; {
	case process.Command != nil:
		saved.Command = shell.Line(process.Command)
	case last.Line != "" && last.ExitCode == nil:
		saved.Command, saved.Cwd = last.Line, last.Cwd
	case last.Line != saved.Command:
		saved.LastCommand = last.Line
	}
	if name, launched := strings.CutPrefix(strings.TrimSpace(saved.Command), strings.TrimSpace(startCommand)); launched {
		saved.Command, saved.LastCommand = strings.TrimSpace(name), ""
	}
	if tab.UserTitled {
		saved.Title = tab.Title
	}
	return saved
}
