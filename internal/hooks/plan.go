package hooks

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"roost/internal/dotfile"
)

// Findings is what an agent's files hold before any edit.
type Findings struct {
	// Entries counts Roost's handlers, or its plugin, and Version is theirs.
	Entries, Version int
	// Missing lists the events with no handler of Roost's, and Modified those with an edited one.
	Missing, Modified []string
	// Untrusted lists the events whose handler Codex would ask to review.
	Untrusted []string
	// Disabled names a setting that keeps the agent from running hooks.
	Disabled string
}

// plan is the edits to one agent's files.
type plan struct {
	Findings
	edits []edit
}

// edit is a file's next text. Nil deletes the file.
type edit struct {
	file *dotfile.File
	text []byte
}

func (p *plan) write(file *dotfile.File, text []byte) {
	if !file.Holds(text) {
		p.edits = append(p.edits, edit{file, append([]byte{}, text...)})
	}
}

func (p *plan) remove(file *dotfile.File) { p.edits = append(p.edits, edit{file: file}) }

// leave plans what remains of a merged file. One that Roost created goes once it is bare.
func (p *plan) leave(file *dotfile.File, text []byte, bare bool, r *record) {
	if bare && slices.Contains(r.Created, file.Path) && !file.IsLink() {
		p.remove(file)
	} else if file.Exists {
		p.write(file, text)
	}
}

func (e edit) apply() error {
	if e.text == nil {
		return e.file.Remove()
	}
	return e.file.Write(e.text)
}

// apply makes every edit or none, and notes the files and folders that it creates.
func (p *plan) apply(r *record) error {
	var undo []edit
	for _, e := range p.edits {
		for _, path := range []string{e.file.Path, filepath.Dir(e.file.Path)} {
			if _, err := os.Stat(path); err != nil && !slices.Contains(r.Created, path) {
				r.Created = append(r.Created, path)
			}
		}
		back := edit{e.file, e.file.Text}
		if err := e.apply(); err != nil {
			for _, back := range slices.Backward(undo) {
				err = errors.Join(err, back.apply())
			}
			return err
		}
		undo = append(undo, back)
	}
	return nil
}
