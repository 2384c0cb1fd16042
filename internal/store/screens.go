package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"roost/internal/vt"
	"roost/internal/workspace"
)

// A screen's file is a vt export, which starts with its version, then the
// export's CRC-32.
const screenSuffix = ".screen"

func (s Store) screens() string { return filepath.Join(s.Dir, "screens") }

func (s Store) screenPath(tab workspace.ID) string {
	return filepath.Join(s.screens(), tab.String()+screenSuffix)
}

// SaveScreen replaces a tab's saved screen.
func (s Store) SaveScreen(tab workspace.ID, export []byte) error {
	if err := os.MkdirAll(s.screens(), 0o700); err != nil {
		return err
	}
	return quickly.Write(s.screenPath(tab), binary.LittleEndian.AppendUint32(export, crc32.ChecksumIEEE(export)))
}

// LoadScreen returns a tab's saved screen, or nil if it has none. One that
// cannot be used is set aside, and the error says so.
func (s Store) LoadScreen(tab workspace.ID) ([]byte, error) {
	path := s.screenPath(tab)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	size := len(data) - crc32.Size
	switch version, _ := binary.Uvarint(data); {
	case err != nil:
	case size < 1 || binary.LittleEndian.Uint32(data[size:]) != crc32.ChecksumIEEE(data[:size]):
		err = fmt.Errorf("%s is damaged", path)
	case version > vt.SnapshotVersion:
		err = fmt.Errorf("%s has format %d, from a newer Roost", path, version)
	default:
		return data[:size], nil
	}
	aside, moveErr := setAside(path)
	if moveErr != nil {
		return nil, errors.Join(err, moveErr)
	}
	return nil, fmt.Errorf("%w; it was kept as %s", err, aside)
}

// PruneScreens removes the screens of all tabs but those to keep.
func (s Store) PruneScreens(keep func(workspace.ID) bool) {
	entries, _ := os.ReadDir(s.screens())
	for _, entry := range entries {
		name, isScreen := strings.CutSuffix(strings.TrimSuffix(entry.Name(), ".new"), screenSuffix)
		if tab, err := workspace.ParseID(name); isScreen && err == nil && !keep(tab) {
			_ = os.Remove(filepath.Join(s.screens(), entry.Name()))
		}
	}
}
