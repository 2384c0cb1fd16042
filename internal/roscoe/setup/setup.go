// Package setup writes the files of roscoe init and roscoe install-mcp.
package setup

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"roost/internal/dotfile"
	"roost/internal/transcript"
	"roost/internal/workflow/format"
)

//go:embed examples
var examples embed.FS

//go:embed roscoe.yaml
var settings []byte

//go:embed command.md
var slashCommand []byte

// ownMark is in the slash command for as long as it is ours to replace.
const ownMark = "<!-- Written by roscoe."

const ignored = `# Written again by roscoe init.
/workflow.schema.json
# The database belongs in the global home.
*.db
*.db-*
`

// Setup writes files, and says what it has done to each.
type Setup struct {
	Out               io.Writer
	Force, NoExamples bool
}

// Home fills the data directory.
func (s Setup) Home(home string) error {
	if err := s.folder(home, 0o700); err != nil || s.NoExamples {
		return err
	}
	files, err := examples.ReadDir("examples")
	for _, file := range files {
		text, _ := examples.ReadFile("examples/" + file.Name())
		err = cmp.Or(err, s.write(filepath.Join(home, "workflows", file.Name()), text, func([]byte) bool { return s.Force }))
	}
	return err
}

// IsExample says whether Home installs a workflow of that id.
func IsExample(id string) bool {
	_, err := fs.Stat(examples, "examples/"+id+format.Suffix)
	return err == nil
}

// Repo makes .roscoe in a repository, and touches nothing outside it.
func (s Setup) Repo(root string) error {
	dir := filepath.Join(root, ".roscoe")
	if err := s.folder(dir, 0o777); err != nil {
		return err
	}
	return s.write(filepath.Join(dir, ".gitignore"), []byte(ignored), never)
}

func (s Setup) folder(dir string, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Join(dir, "workflows"), mode); err != nil {
		return err
	}
	return cmp.Or(
		s.write(filepath.Join(dir, format.SettingsFile), settings, never),
		s.write(filepath.Join(dir, "workflow.schema.json"), format.JSONSchema(), func([]byte) bool { return true }),
	)
}

// SlashCommand gives Claude Code /roscoe, unless the user has a command of that name.
func (s Setup) SlashCommand() error {
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	return s.write(filepath.Join(transcript.ClaudeDir(home), "commands", "roscoe.md"), slashCommand, func(old []byte) bool { return bytes.Contains(old, []byte(ownMark)) })
}

func never([]byte) bool { return false }

// write creates a file, or replaces one that may be.
func (s Setup) write(path string, text []byte, replace func(old []byte) bool) error {
	file, err := dotfile.Read(path)
	if err != nil {
		return err
	}
	if file.Holds(text) {
		s.say("current", path)
	} else if file.Exists && !replace(file.Text) {
		s.say("kept", path)
	} else {
		err = s.writeOver(file, text)
	}
	return err
}

func (s Setup) writeOver(file *dotfile.File, text []byte) error {
	done := "created"
	if file.Exists {
		done = "updated"
	}
	err := file.Write(text)
	if err == nil {
		s.say(done, file.Path)
	}
	return err
}

func (s Setup) say(done, path string) { fmt.Fprintf(s.Out, "%-8s%s\n", done, path) }
