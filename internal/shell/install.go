package shell

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"roost/internal/disk"
)

const scriptsDir = "shell-integration"

//go:embed all:shell-integration
var scripts embed.FS

// Install writes the integration scripts under dataDir, leaving alone those
// that are up to date, and returns the value for Launcher.Resources.
func Install(dataDir string) (resourcesDir string, err error) {
	resourcesDir = filepath.Join(dataDir, "resources")
	err = fs.WalkDir(scripts, scriptsDir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		script, err := scripts.ReadFile(name)
		if err != nil {
			return err
		}
		return update(filepath.Join(resourcesDir, name), script)
	})
	if err != nil {
		return "", fmt.Errorf("installing the shell integration: %w", err)
	}
	return resourcesDir, nil
}

// update renames the file into place, so that a starting shell never reads
// half of it. It does not sync: the next start mends what a crash has torn.
func update(path string, content []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return disk.Replacement{}.Write(path, content)
}
