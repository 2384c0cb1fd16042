package boo

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"roost/internal/wire"
	"roost/internal/workspace"
)

const noTerminal = "pane has no running terminal"

func init() {
	command("set_theme", (*request).setTheme)
	command("toggle_sidebar", func(r *request) (wire.SidebarVisible, error) { return wire.SidebarToggle.Call(r.ops, wire.Empty{}) })
	command("switch_workspace", (*request).switchWorkspace)
	command("new_tab", (*request).newTab)
	command("new_workspace", (*request).newWorkspace)
	command("send_text", (*request).sendText)
	command("send_key", (*request).sendKey)
	command("select_pane", (*request).selectPane)
	command("select_tab", (*request).selectTab)

	command("new_window", (*request).newWindow)
	command("move_workspace_to_new_window", (*request).moveToNewWindow)
	command("merge_all_windows", (*request).mergeWindows)

	command("run_recipe", (*request).runRecipe)
	command("list_recipes", func(r *request) (wire.Recipes, error) { return wire.RecipeList.Call(r.ops, wire.Empty{}) })
	command("save_recipe", func(r *request) (wire.Recipe, error) {
		return wire.RecipeSave.Call(r.ops, wire.RecipeSaveParams{ProjectID: r.WorkspaceID.ID, Name: r.Name.Value})
	})
}

type themeNameReply struct {
	Theme string `json:"theme"`
}

func (r *request) setTheme() (themeNameReply, error) {
	if !r.Name.Set {
		return themeNameReply{}, errors.New("missing theme name")
	}
	_, err := wire.ThemeSet.Call(r.ops, wire.ThemeName{Name: r.Name.Value})
	return themeNameReply{r.Name.Value}, err
}

type indexReply struct {
	Index int `json:"index"`
}

func (r *request) switchWorkspace() (reply indexReply, err error) {
	o, err := r.overview()
	target, found := o.project(r.ID.ID)
	switch front := o.front(); {
	case err != nil:
		return reply, err
	case r.Index.Set && (r.Index.Value < 0 || r.Index.Value >= len(front)):
		return reply, errors.New("index out of range")
	case r.Index.Set:
		target = front[r.Index.Value]
	case !r.ID.Set:
		return reply, errors.New("missing index or id")
	case !found:
		return reply, fmt.Errorf("workspace not found: %.80s", r.ID.Text)
	}
	o.active = target
	reply.Index = slices.IndexFunc(o.front(), func(p wire.Project) bool { return p.ID == target.ID })
	if target.SelectedTabID != 0 {
		return reply, r.focus(target.SelectedTabID)
	}
	_, err = wire.TabOpen.Call(r.ops, wire.TabOpenParams{ProjectID: target.ID})
	return reply, err
}

type openedReply struct {
	WorkspaceID wire.ID `json:"workspace_id"`
	PaneID      wire.ID `json:"pane_id"`
	TabID       wire.ID `json:"tab_id"`
}

func (r *request) openTab(params wire.TabOpenParams) (openedReply, error) {
	opened, err := wire.TabOpen.Call(r.ops, params)
	return openedReply{opened.Tab.ProjectID, opened.Tab.PaneID, opened.Tab.ID}, err
}

func (r *request) newTab() (reply openedReply, err error) {
	o, listErr := r.overview()
	cwd, err := r.folder(r.Cwd.Value, o.active.Cwd)
	if err = cmp.Or(listErr, err); err != nil {
		return reply, err
	}
	return r.openTab(wire.TabOpenParams{ProjectID: o.active.ID, Cwd: cwd, Command: r.Command.Value, Env: r.Env.Value})
}

func (r *request) newWorkspace() (reply openedReply, err error) {
	cwd, err := r.folder(cmp.Or(r.Path.Value, "~"), r.paths.Home)
	if err != nil {
		return reply, err
	}
	created, err := wire.ProjectCreate.Call(r.ops, wire.ProjectCreateParams{Name: workspace.TitleFor(cwd), Cwd: cwd})
	if err != nil {
		return reply, err
	}
	if reply, err = r.openTab(wire.TabOpenParams{ProjectID: created.Project.ID}); err != nil {
		_, _ = wire.ProjectDelete.Call(r.ops, wire.ProjectParams{ProjectID: created.Project.ID}) // the first error says more
	}
	return reply, err
}

// sendToPane types into the very tab that the policy is asked about.
func (r *request) sendToPane(params wire.TabSendParams) (wire.Empty, error) {
	params.TabID = r.TabID.ID
	if !r.TabID.Set {
		pane, err := r.pane(r.PaneID)
		if errors.Is(err, errNoWorkspace) {
			return wire.Empty{}, errors.New("no active terminal")
		} else if err != nil {
			return wire.Empty{}, err
		}
		params.TabID = pane.TabID
	}
	_, err := wire.TabSend.Call(r.ops, params)
	return wire.Empty{}, reword(err, wire.NotFound, noTerminal)
}

func (r *request) sendText() (wire.Empty, error) {
	if !r.Text.Set {
		return wire.Empty{}, errors.New("missing text")
	}
	return r.sendToPane(wire.TabSendParams{Text: r.Text.Value, Submit: r.Submit.Value})
}

func (r *request) sendKey() (wire.Empty, error) {
	if r.Key.Value == "" {
		return wire.Empty{}, errors.New("missing key")
	}
	return r.sendToPane(wire.TabSendParams{Key: r.Key.Value})
}

func (r *request) selectPane() (wire.Empty, error) {
	if !r.ID.Set {
		return wire.Empty{}, errors.New("missing pane id")
	}
	pane, err := r.pane(r.ID)
	if err != nil || !pane.InFront {
		return wire.Empty{}, cmp.Or(err, errNoPane)
	}
	return wire.Empty{}, r.focus(pane.TabID)
}

func (r *request) selectTab() (wire.Empty, error) {
	switch pane, err := r.pane(r.PaneID); {
	case !r.Index.Set:
		return wire.Empty{}, errors.New("missing index")
	case err != nil:
		return wire.Empty{}, err
	case r.Index.Value < 0 || r.Index.Value >= len(pane.TabIDs):
		return wire.Empty{}, errors.New("tab index out of range")
	default:
		return wire.Empty{}, r.focus(pane.TabIDs[r.Index.Value])
	}
}

type windowsReply struct {
	Windows int `json:"windows"`
}

func (r *request) newWindow() (windowsReply, error) {
	count, err := wire.GroupCreate.Call(r.ops, wire.Empty{})
	return windowsReply{count.Groups}, err
}

func (r *request) moveToNewWindow() (windowsReply, error) {
	const cannot = "workspace cannot move (pinned, last, or out of range)"
	o, err := r.overview()
	project, front := o.active, o.front()
	if err != nil || len(front) == 0 || r.Index.Value < 0 || r.Index.Value >= len(front) {
		return windowsReply{}, cmp.Or(err, errors.New(cannot))
	} else if r.Index.Set {
		project = front[r.Index.Value]
	}
	count, err := wire.GroupSplit.Call(r.ops, wire.ProjectParams{ProjectID: project.ID})
	return windowsReply{count.Groups}, reword(err, wire.InvalidParam, cannot)
}

type mergedReply struct {
	Workspaces int `json:"workspaces"`
}

func (r *request) mergeWindows() (mergedReply, error) {
	count, err := wire.GroupMerge.Call(r.ops, wire.Empty{})
	return mergedReply{count.Projects}, err
}

type recipeReply struct {
	WorkspaceID wire.ID `json:"workspace_id"`
	Name        string  `json:"name"`
}

func (r *request) runRecipe() (recipeReply, error) {
	if r.Name.Value == "" && r.Path.Value == "" {
		return recipeReply{}, errors.New("run_recipe needs name or path")
	}
	ran, err := wire.RecipeRun.Call(r.ops, wire.RecipeRunParams{Name: r.Name.Value, Path: r.Path.Value})
	return recipeReply{ran.ProjectID, ran.Name}, err
}
