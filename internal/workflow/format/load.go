package format

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"roost/internal/config"
	"roost/internal/price"
)

// Load reads and checks a workflow and those that it runs. Faults in them are
// a [Diagnostics]; any other error says that the file could not be read. Where
// the file sets no spending cap, that of the settings is filled in.
func (s Sources) Load(path string) (*Workflow, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	settings, err := s.Settings()
	if err != nil {
		return nil, err
	}
	w, err := loadFrom(s, path)
	if err == nil {
		w.SpendingCap = w.SpendingCap.Or(settings.SpendingCap)
	}
	return w, err
}

// shelf is where files come from: the disk, or a bundle.
type shelf interface {
	read(path string) (string, error)
	// locate gives the path of the workflow that a parent names.
	locate(ref, parent string) (string, error)
	// holds says that a file is found by its id.
	holds(path string) bool
}

func loadFrom(files shelf, path string) (*Workflow, error) {
	paths, err := config.FindPaths()
	if err != nil {
		return nil, err
	}
	l := &loader{shelf: files, loaded: map[string]*Workflow{}}
	if l.prices, err = price.Load(paths); err != nil {
		return nil, err
	}
	w, err := l.load(path)
	if err != nil {
		return nil, err
	} else if len(l.faults) > 0 {
		return nil, l.faults
	}
	return w, nil
}

type loader struct {
	shelf
	prices *price.Table
	loaded map[string]*Workflow
	// open holds the files that lead to the one being read.
	open   []string
	faults Diagnostics
}

// load gives as much of a workflow as could be read, which may be nil.
func (l *loader) load(path string) (*Workflow, error) {
	if w, ok := l.loaded[path]; ok {
		return w, nil
	}
	text, err := l.read(path)
	if err != nil {
		return nil, err
	}
	w, d := parse(path, text)
	if w != nil {
		checker{d, w}.check(l.prices)
		if id := idOf(filepath.Base(path)); l.holds(path) && id != "" && isID(w.ID) && w.ID != id {
			d.fault(at(d.find(d.top, "id").value), fmt.Sprintf("the id %q is not the file's name", w.ID), fmt.Sprintf("write id: %s, or rename the file to %s", id, w.ID+Suffix))
		}
		l.open = append(l.open, path)
		for _, n := range d.nodes {
			if call, ok := n.Spec.(*Call); ok && call.Workflow != "" && !d.full() {
				l.link(checker{d, w}, n, call)
			}
		}
		l.open = l.open[:len(l.open)-1]
	}
	slices.SortStableFunc(d.faults, func(a, b Diagnostic) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	l.loaded[path], l.faults = w, append(d.faults, l.faults...)
	return w, nil
}

func (s Sources) holds(path string) bool {
	return filepath.Dir(path) == s.Repo || filepath.Dir(path) == s.Global
}

// link loads the child of a workflow node.
func (l *loader) link(c checker, n placedNode, call *Call) {
	where := at(c.find(n.value, "workflow").value)
	path, err := l.locate(call.Workflow, c.Path)
	if i := slices.Index(l.open, path); i >= 0 {
		var cycle []string
		for _, file := range slices.Concat(l.open[i:], []string{path}) {
			cycle = append(cycle, filepath.Base(file))
		}
		c.fault(where, "workflows run each other in a cycle: "+strings.Join(cycle, " → "), "to repeat something, lead a transition back to an earlier state")
		return
	}
	if err == nil && len(l.open) <= MaxDepth {
		call.Child, err = l.load(path)
	}
	if err != nil {
		message, suggestion, _ := strings.Cut(err.Error(), "; ")
		c.fault(where, message, cmp.Or(suggestion, "give an id, or a path relative to this file"))
		return
	}
	if len(l.open) > MaxDepth || call.Child != nil && len(l.open)+call.Child.height > MaxDepth {
		c.fault(where, fmt.Sprintf("workflows are nested more than %d deep", MaxDepth), "move some states into their parents")
	}
	if call.Child != nil {
		c.children[call.Workflow], c.height = call.Child, max(c.height, call.Child.height+1)
		c.checkArguments(n, call)
	}
}

// locate finds a child. A parent outside the sources looks beside itself first.
func (s Sources) locate(ref, parent string) (string, error) {
	if filepath.IsAbs(ref) {
		return filepath.Clean(ref), nil
	} else if IsPath(ref) {
		return filepath.Join(filepath.Dir(parent), ref), nil
	}
	beside := filepath.Join(filepath.Dir(parent), ref+Suffix)
	if _, err := os.Stat(beside); err == nil && !s.holds(parent) {
		return beside, nil
	}
	entry, err := s.Find(ref, "")
	return entry.Path, err
}

func (c checker) checkArguments(n placedNode, call *Call) {
	child := call.Child
	for _, p := range c.entriesOf(n.value, "inputs") {
		if _, ok := child.Inputs.Get(p.key.Value); !ok && !c.full() {
			c.fault(at(p.key), fmt.Sprintf("%s has no input %.60q", child.ID, p.key.Value), Suggest(p.key.Value, "inputs", child.Inputs.Names()))
		}
	}
	for name, input := range child.Inputs.All() {
		if _, given := call.Inputs.Get(name); input.Required && input.Default == nil && !given {
			c.fault(at(n.key), fmt.Sprintf("%s needs the input %.60q", child.ID, name), fmt.Sprintf("add inputs: {%s: VALUE}", name))
		}
	}
}
