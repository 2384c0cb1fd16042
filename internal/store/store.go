// Package store keeps the layout and the screens on disk, for the session that
// starts after a stop or a reboot.
package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"roost/internal/disk"
	"roost/internal/workspace"
)

// Version numbers the format of state.json.
const Version = 1

// The layout is written twice, so that there is a good copy if one is damaged.
const (
	stateFile  = "state.json"
	backupFile = "state.backup.json"
)

// Store is the session's state directory.
type Store struct{ Dir string }

type state struct {
	Version int `json:"version"`
	*workspace.Workspace
}

// Encode returns the workspace as SaveLayout takes it.
func Encode(w *workspace.Workspace) []byte {
	data, err := json.Marshal(state{Version, w})
	if err != nil {
		panic(err) // a workspace always marshals
	}
	return append(data, '\n')
}

// SaveLayout replaces the saved layout.
func (s Store) SaveLayout(encoded []byte) error {
	for _, name := range []string{stateFile, backupFile} {
		if err := durably.Write(filepath.Join(s.Dir, name), encoded); err != nil {
			return err
		}
	}
	if dir, err := os.Open(s.Dir); err == nil {
		_ = dir.Sync() // makes the renames last, where the file system can
		dir.Close()
	}
	return nil
}

// errDamaged marks a file that holds no layout, as opposed to one that cannot be read.
var errDamaged = errors.New("damaged")

// LoadLayout returns the saved layout, which is empty if there is none. A
// damaged file is set aside, and the notice says so.
func (s Store) LoadLayout() (w *workspace.Workspace, notice string, err error) {
	for _, name := range []string{stateFile, backupFile} {
		path := filepath.Join(s.Dir, name)
		w, err = readLayout(path)
		switch {
		case err == nil && notice != "":
			return w, notice + " The last good layout is in use.", nil
		case errors.Is(err, fs.ErrNotExist):
			continue // a session may have set it aside, and ended before it could save
		case !errors.Is(err, errDamaged):
			return w, "", err
		}
		aside, moveErr := setAside(path)
		if moveErr != nil {
			return nil, "", fmt.Errorf("%s is damaged and cannot be set aside: %w", path, moveErr)
		}
		notice = strings.TrimSpace(fmt.Sprintf("%s %s is %v; it was kept as %s.", notice, name, err, aside))
	}
	return workspace.New(), notice, nil
}

func readLayout(path string) (*workspace.Workspace, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var format struct{ Version int } // alone, since a newer format's other fields may not decode
	if json.Unmarshal(data, &format) == nil && format.Version > Version {
		return nil, fmt.Errorf("%s has format %d, from a newer Roost; this one reads format %d", path, format.Version, Version)
	}
	saved := state{Workspace: workspace.New()}
	switch err = json.Unmarshal(data, &saved); {
	case err == nil && (saved.Version < 1 || saved.Tabs == nil):
		err = errors.New("it is not a layout")
	case err == nil:
		err = saved.Check()
	}
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", errDamaged, err)
	}
	return saved.Workspace, nil
}

func setAside(path string) (string, error) {
	aside := path + ".damaged-" + time.Now().UTC().Format("20060102T150405.000000")
	return aside, os.Rename(path, aside)
}

// The session has the state directory to itself. A screen is not worth a wait for the disk.
var durably, quickly = disk.Replacement{Alone: true, Durable: true}, disk.Replacement{Alone: true}
