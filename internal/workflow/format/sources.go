package format

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotFound says that no source has a workflow of that id.
var ErrNotFound = errors.New("no such workflow")

// Home is Roscoe's data directory.
func Home(getenv func(string) string) string {
	home := getenv("ROSCOE_HOME")
	if home == "" {
		home = filepath.Join(getenv("HOME"), ".roscoe")
	}
	if absolute, err := filepath.Abs(home); err == nil {
		return absolute
	}
	return home
}

// ProjectRoot is the top of the git checkout that holds a directory, or empty.
func ProjectRoot(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		} else if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Source is one of the two places of workflows.
type Source string

const (
	Repo   Source = "repo"
	Global Source = "global"
)

// Sources are the folders of workflows. Repo is empty outside a project.
type Sources struct {
	Repo, Global string
	// Confined refuses every file outside the two folders, be it by a path or a link.
	Confined bool
}

// NewSources finds the folders of a project, if any, and of a home.
func NewSources(projectRoot, home string) Sources {
	s := Sources{Global: filepath.Join(home, "workflows")}
	if repo := filepath.Join(projectRoot, ".roscoe", "workflows"); projectRoot != "" && repo != s.Global {
		s.Repo = repo
	}
	return s
}

// Entry is a workflow's file, which may have faults.
type Entry struct {
	ID          string `json:"id"`
	Description string `json:"description"`
	Path        string `json:"path"`
	Source      Source `json:"source"`
	// Shadowed says that the repo has a workflow of the same id.
	Shadowed bool   `json:"shadowed"`
	Text     string `json:"-"`
}

// List gives the repo's workflows and then the global ones, each by id.
func (s Sources) List() ([]Entry, error) {
	entries, err := s.files()
	for i := range entries {
		s.describe(&entries[i])
	}
	return entries, err
}

// Find looks an id up in one source, or in the repo and then the global one.
func (s Sources) Find(id string, only Source) (Entry, error) {
	entries, err := s.files()
	if err != nil {
		return Entry{}, err
	}
	var ids []string
	for _, entry := range entries {
		if only != "" && entry.Source != only {
			continue
		} else if entry.ID == id {
			s.describe(&entry)
			return entry, nil
		}
		ids = append(ids, entry.ID)
	}
	slices.Sort(ids)
	return Entry{}, fmt.Errorf("%w: %.60q; %s", ErrNotFound, id, Suggest(id, strings.TrimSpace(string(only)+" workflows"), slices.Compact(ids)))
}

func (s Sources) files() ([]Entry, error) {
	entries, inRepo := []Entry{}, map[string]bool{}
	for i, dir := range []string{s.Repo, s.Global} {
		source := []Source{Repo, Global}[i]
		files, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, file := range files {
			if id, path := idOf(file.Name()), filepath.Join(dir, file.Name()); isID(id) && !file.IsDir() && s.allows(path) {
				entries = append(entries, Entry{ID: id, Path: path, Source: source, Shadowed: source == Global && inRepo[id]})
				inRepo[id] = true
			}
		}
	}
	return entries, nil
}

// idOf is the id that a file's name gives it, or empty.
func idOf(name string) string {
	for _, suffix := range []string{Suffix, ".workflow.yml"} {
		if cut := len(name) - len(suffix); cut > 0 && strings.EqualFold(name[cut:], suffix) {
			return name[:cut]
		}
	}
	return ""
}

// IsPath tells a file's path from a workflow's id.
func IsPath(ref string) bool {
	extension := strings.ToLower(filepath.Ext(ref))
	return strings.ContainsRune(ref, '/') || extension == ".yaml" || extension == ".yml"
}

// describe reads what a list shows. Loading the file is what reports its faults.
func (s Sources) describe(entry *Entry) {
	entry.Text, _ = s.read(entry.Path)
	var d document
	if description := d.find(d.parse(entry.Text), "description").value; description != nil && description.Kind == yaml.ScalarNode {
		entry.Description = strings.TrimSpace(description.Value)
	}
}

func (s Sources) allows(path string) bool {
	if !s.Confined {
		return true
	}
	file, err := filepath.EvalSymlinks(path)
	return err == nil && slices.ContainsFunc([]string{s.Repo, s.Global}, func(dir string) bool {
		folder, err := filepath.EvalSymlinks(dir)
		return dir != "" && err == nil && strings.HasPrefix(file, folder+string(filepath.Separator))
	})
}

func (s Sources) read(path string) (string, error) {
	if !s.allows(path) {
		return "", fmt.Errorf("%s is not a file in the workflow folders", path)
	}
	if info, err := os.Stat(path); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return cleanText(path, file)
}

// cleanText reads a file as UTF-8 with plain newlines, however it was saved.
func cleanText(path string, file io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxFileSize+1))
	if len(data) > MaxFileSize {
		return "", fmt.Errorf("%s is larger than 1 MiB, the limit for a workflow", path)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), err
}
