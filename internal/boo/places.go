package boo

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"roost/internal/disk"
	"roost/internal/wire"
)

var (
	errNoPane      = errors.New("pane not found")
	errNoWorkspace = errors.New("no active workspace")
)

// pane finds the one that ref names, or else the active one.
func (r *request) pane(ref reference) (wire.PanePlace, error) {
	pane, err := wire.PaneGet.Call(r.ops, wire.PaneParams{PaneID: ref.ID})
	if wire.CodeOf(err) == wire.NotFound && !ref.Set {
		return pane, errNoWorkspace
	}
	return pane, reword(err, wire.NotFound, errNoPane.Error())
}

// paneInFront is pane, for the commands that act only on what is on screen.
func (r *request) paneInFront() (wire.PanePlace, error) {
	pane, err := r.pane(r.PaneID)
	if err == nil && !pane.InFront && !pane.Drawer {
		err = errors.New("pane is in a background workspace; switch to it first")
	}
	return pane, err
}

// overview is every project, and which is the active one.
type overview struct {
	wire.TabListResult
	active wire.Project // zero if there is none
}

func (r *request) overview() (o overview, err error) {
	o.TabListResult, err = wire.TabList.Call(r.ops, wire.Empty{})
	for _, project := range o.Projects {
		if slices.ContainsFunc(project.Tabs, func(tab wire.Tab) bool { return tab.IsActive }) {
			o.active = project
		}
	}
	return o, err
}

// front returns the projects of the active group, which a request's indexes count.
func (o overview) front() []wire.Project {
	return slices.DeleteFunc(slices.Clone(o.Projects), func(p wire.Project) bool { return p.GroupID != o.active.GroupID })
}

// groups returns the projects by group, in the order of each group's first.
func (o overview) groups() (groups [][]wire.Project) {
	for _, project := range o.Projects {
		i := slices.IndexFunc(groups, func(group []wire.Project) bool { return group[0].GroupID == project.GroupID })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], project)
	}
	return groups
}

func (o overview) project(id wire.ID) (project wire.Project, found bool) {
	if i := slices.IndexFunc(o.Projects, func(p wire.Project) bool { return p.ID == id }); i >= 0 {
		return o.Projects[i], true
	}
	return project, false
}

func countPanes(project wire.Project) int {
	count := 1
	for i := 1; i < len(project.Tabs); i++ {
		if project.Tabs[i].PaneID != project.Tabs[i-1].PaneID {
			count++
		}
	}
	return count
}

// folder reads a directory that a client names: absolute, under ~, or under base.
// An empty one stays empty.
func (r *request) folder(path, base string) (string, error) {
	if path == "" {
		return "", nil
	}
	resolved := disk.Resolve(path, r.paths.Home, base)
	if !filepath.IsAbs(resolved) || !disk.IsDir(resolved) {
		return "", fmt.Errorf("there is no folder %.200s", resolved)
	}
	return resolved, nil
}

func (r *request) focus(tab wire.ID) error {
	_, err := wire.TabFocus.Call(r.ops, wire.TabParams{TabID: tab})
	return err
}
