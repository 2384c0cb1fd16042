package recipe

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"roost/internal/disk"
	"roost/internal/dotfile"
	"roost/internal/wire"
)

const (
	shownDir  = "~/.boo/recipes"
	extension = ".json"
)

// Book is a user's folder of recipes. Its errors are refusals, worded for that user.
type Book struct{ Home string }

func (b Book) dir() string { return disk.Resolve(shownDir, b.Home, "") }

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// paths lists the recipes' files, in natural order.
func (b Book) paths() ([]string, error) {
	entries, err := os.ReadDir(b.dir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && !entry.IsDir() && strings.EqualFold(filepath.Ext(name), extension) {
			paths = append(paths, filepath.Join(b.dir(), name))
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return compareNaturally(stem(a), stem(b)) })
	return paths, nil
}

// List describes every recipe, valid or not.
func (b Book) List() ([]wire.Recipe, error) {
	paths, err := b.paths()
	listed := make([]wire.Recipe, len(paths))
	for i, path := range paths {
		listed[i] = wire.Recipe{Name: stem(path), Path: path}
		if recipe, err := read(path); err != nil {
			listed[i].Error = err.Error()
		} else {
			listed[i].Folder = &recipe.Folder
		}
	}
	return listed, err
}

// Load returns a recipe that is ready to run: it has a name, and its folder
// and each tab's cwd are absolute and exist.
func (b Book) Load(which wire.RecipeRunParams) (*Recipe, error) {
	path, err := b.find(which)
	if err != nil {
		return nil, err
	}
	recipe, err := read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, wire.Errorf(wire.NotFound, "%s does not exist.", path)
	} else if err != nil {
		return nil, invalid(path, err)
	}
	recipe.Name, recipe.Path = cmp.Or(strings.TrimSpace(recipe.Name), stem(path)), path
	written := recipe.Folder
	if recipe.Folder = disk.Resolve(written, b.Home, filepath.Dir(path)); !disk.IsDir(recipe.Folder) {
		return nil, wire.Errorf(wire.NotFound, "The recipe's folder %s does not exist. It is named in %s.", written, path)
	}
	for _, tab := range recipe.Layout.AllTabs() {
		if tab.Cwd = disk.Resolve(tab.Cwd, b.Home, recipe.Folder); !disk.IsDir(tab.Cwd) {
			return nil, invalid(path, fmt.Errorf("the cwd %s does not exist", tab.Cwd))
		}
	}
	return recipe, nil
}

func invalid(path string, why error) error {
	return wire.Errorf(wire.InvalidParam, "%s is not a valid recipe: %v", path, why)
}

func (b Book) find(which wire.RecipeRunParams) (string, error) {
	if which.Path != "" {
		return disk.Resolve(which.Path, b.Home, b.dir()), nil
	} else if which.Name == "" {
		return "", wire.Errorf(wire.MissingParam, "run_recipe needs name or path")
	}
	paths, err := b.paths()
	if err != nil {
		return "", err
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = stem(path)
	}
	i := slices.Index(names, which.Name)
	if i < 0 {
		i = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, which.Name) })
	}
	switch {
	case i >= 0:
		return paths[i], nil
	case len(names) == 0:
		return "", wire.Errorf(wire.NotFound, "No recipe named %.200q. There are no recipes in %s.", which.Name, shownDir)
	}
	return "", wire.Errorf(wire.NotFound, "No recipe named %.200q. Recipes: %s.", which.Name, strings.Join(names, ", "))
}

func read(path string) (*Recipe, error) {
	data, err := disk.Read(path, MaxBytes)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // whoever reports it names the file
	}
	return Parse(data)
}

// Save writes a recipe whose folder and cwds are absolute, and changes them to the form that it writes.
func (b Book) Save(recipe *Recipe, overwrite bool) (saved wire.Recipe, err error) {
	name := fileName(recipe.Name)
	if name == "" {
		return saved, wire.Errorf(wire.InvalidParam, "%.80q cannot be a recipe's name", recipe.Name)
	}
	for _, tab := range recipe.Layout.AllTabs() {
		if tab.Cwd = portable(tab.Cwd, b.Home, recipe.Folder); tab.Cwd == "." {
			tab.Cwd = ""
		}
	}
	recipe.Version, recipe.Folder = Version, portable(recipe.Folder, b.Home, "")
	text := recipe.Encode()
	if _, err := Parse(text); err != nil {
		return saved, wire.Errorf(wire.TooLarge, "this project cannot be a recipe: %v", err)
	}
	file, err := dotfile.Read(filepath.Join(b.dir(), name+extension))
	if err != nil {
		return saved, err
	} else if file.Exists && !overwrite {
		return saved, wire.Errorf(wire.RecipeExists, "%s exists; choose another name", file.Path)
	}
	return wire.Recipe{Name: name, Path: file.Path, Folder: &recipe.Folder}, file.Write(text)
}

// fileName is the stem of the file for a project's name, which may be any text.
func fileName(name string) string {
	return strings.TrimRight(strings.TrimLeft(strings.Map(func(r rune) rune {
		if r == '/' || unicode.IsControl(r) {
			return '-'
		}
		return r
	}, name), ". -"), " ")
}

// Encode returns the text of the recipe's file.
func (r *Recipe) Encode() []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // commands are full of & and >
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(r) // it has only text and finite numbers
	return text.Bytes()
}
