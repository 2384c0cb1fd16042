// Package project keeps the list of projects that the web UI switches between.
package project

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"roost/internal/disk"
	"roost/internal/dotfile"
	"roost/internal/workflow/format"
)

const version = 1

// ErrUnknown says that a path is not in the registry.
var ErrUnknown = errors.New("not a registered project")

// Project is a folder that may have workflows of its own.
type Project struct {
	Path string `json:"path"`
	Name string `json:"name"`
}

// List is what the registry holds. Active is a project's path, or empty.
type List struct {
	Version  int       `json:"version"`
	Projects []Project `json:"projects"`
	Active   string    `json:"active"`
}

func (l *List) index(path string) int {
	return slices.IndexFunc(l.Projects, func(p Project) bool { return p.Path == path })
}

// Registry is projects.json in Roscoe's home. Several processes may share it.
type Registry struct{ Home string }

// Load reads the list, which is empty until something is added.
func (r Registry) Load() (List, error) {
	list, _, err := r.read()
	return list, err
}

func (r Registry) read() (List, *dotfile.File, error) {
	list := List{Version: version, Projects: []Project{}}
	file, err := dotfile.Read(filepath.Join(r.Home, "projects.json"))
	if err != nil || !file.Exists {
		return list, file, err
	}
	if err := json.Unmarshal(file.Text, &list); err != nil {
		return list, nil, fmt.Errorf("%s: %w", file.Path, err)
	} else if list.Version != version {
		return list, nil, fmt.Errorf("%s has version %d, and this roscoe reads version %d", file.Path, list.Version, version)
	}
	return list, file, nil
}

func (r Registry) edit(change func(*List) error) error {
	unlock, err := dotfile.Lock(filepath.Join(r.Home, "projects.lock"), 5*time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	list, file, err := r.read()
	if err != nil {
		return err
	} else if err := change(&list); err != nil {
		return err
	}
	return file.Write(append(dotfile.Compact(list), '\n'))
}

// Root is the project that a path belongs to: its git checkout, or else itself.
func Root(path string) (string, error) {
	path, err := filepath.Abs(path)
	if resolved, missing := filepath.EvalSymlinks(path); missing == nil {
		if path = resolved; format.ProjectRoot(path) != "" {
			path = format.ProjectRoot(path)
		}
	}
	return path, err
}

// Add registers the project that holds a directory, if it is not yet.
func (r Registry) Add(path string, activate bool) (Project, error) {
	if !disk.IsDir(path) {
		return Project{}, fmt.Errorf("%s is not a directory", path)
	}
	root, err := Root(path)
	if err != nil {
		return Project{}, err
	}
	added := Project{Path: root, Name: filepath.Base(root)}
	return added, r.edit(func(list *List) error {
		if list.index(root) < 0 {
			list.Projects = append(list.Projects, added)
		}
		if activate {
			list.Active = root
		}
		return nil
	})
}

// Remove drops a project from the list, and deletes none of its files.
func (r Registry) Remove(path string) error {
	return r.editEntry(path, func(list *List, i int) {
		if list.Active == list.Projects[i].Path {
			list.Active = ""
		}
		list.Projects = slices.Delete(list.Projects, i, i+1)
	})
}

// Activate makes a registered project the one that the web UI shows.
func (r Registry) Activate(path string) error {
	return r.editEntry(path, func(list *List, i int) { list.Active = list.Projects[i].Path })
}

func (r Registry) editEntry(path string, change func(list *List, i int)) error {
	root, err := Root(path)
	if err != nil {
		return err
	}
	return r.edit(func(list *List) error {
		for _, candidate := range []string{path, root} {
			if i := list.index(candidate); i >= 0 {
				change(list, i)
				return nil
			}
		}
		return fmt.Errorf("%s is %w", root, ErrUnknown)
	})
}
