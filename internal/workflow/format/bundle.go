package format

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const bundleVersion = 1

// Bundle is the text of a workflow and of its children, for a run to store.
type Bundle struct {
	Version int `json:"version"`
	// Files has each child before its parents, so the workflow itself is last.
	Files []BundledFile `json:"files"`
}

// BundledFile is one file of a bundle.
type BundledFile struct {
	Path string `json:"path"`
	Text string `json:"text"`
	// Children gives the path of each workflow that the text names.
	Children map[string]string `json:"children,omitempty"`
}

// family lists a workflow's descendants once each, children first, and then itself.
func (w *Workflow) family() (all []*Workflow) {
	seen := map[*Workflow]bool{}
	var visit func(*Workflow)
	visit = func(parent *Workflow) {
		if !seen[parent] {
			seen[parent] = true
			for _, ref := range slices.Sorted(maps.Keys(parent.children)) {
				visit(parent.children[ref])
			}
			all = append(all, parent)
		}
	}
	visit(w)
	return all
}

// Bundle packs the workflow up. The same files always give the same bundle.
func (w *Workflow) Bundle() Bundle {
	bundle := Bundle{Version: bundleVersion}
	for _, member := range w.family() {
		file := BundledFile{Path: member.Path, Text: member.Text, Children: map[string]string{}}
		for ref, child := range member.children {
			file.Children[ref] = child.Path
		}
		bundle.Files = append(bundle.Files, file)
	}
	return bundle
}

func (b Bundle) readable() error {
	if b.Version != bundleVersion {
		return fmt.Errorf("the bundled workflow has version %d, and this roscoe reads version %d", b.Version, bundleVersion)
	} else if len(b.Files) == 0 {
		return errors.New("the bundle holds no workflow")
	}
	return nil
}

// Check is [Sources.Load] for a bundle that has come from elsewhere.
func (b Bundle) Check() (*Workflow, error) {
	if err := b.readable(); err != nil {
		return nil, err
	}
	files := bundled{}
	for _, file := range b.Files {
		files[file.Path] = file
	}
	return loadFrom(files, b.Files[len(b.Files)-1].Path)
}

// bundled is the shelf of a bundle's files, by path.
type bundled map[string]BundledFile

func (bundled) holds(string) bool { return false }

func (b bundled) locate(ref, parent string) (string, error) { return b[parent].Children[ref], nil }

func (b bundled) read(path string) (string, error) {
	file, ok := b[path]
	if !ok {
		return "", errors.New("the bundle lacks this workflow")
	}
	return cleanText(path, strings.NewReader(file.Text))
}

// Open reads the workflow again, and touches no file. It was checked when it
// was loaded, and a check added since must not strand its runs.
func (b Bundle) Open() (*Workflow, error) {
	if err := b.readable(); err != nil {
		return nil, err
	}
	opened := map[string]*Workflow{}
	for _, file := range b.Files {
		w, d := parse(file.Path, file.Text)
		if len(d.faults) > 0 {
			return nil, d.faults
		}
		for _, u := range d.uses {
			if u.err != nil {
				return nil, fmt.Errorf("%s: %w", file.Path, u.err)
			}
		}
		for _, n := range d.nodes {
			if call, ok := n.Spec.(*Call); ok {
				if call.Child = opened[file.Children[call.Workflow]]; call.Child == nil {
					return nil, fmt.Errorf("the stored workflow lacks its child %q", call.Workflow)
				}
				w.children[call.Workflow] = call.Child
			}
		}
		opened[file.Path] = w
	}
	return opened[b.Files[len(b.Files)-1].Path], nil
}
