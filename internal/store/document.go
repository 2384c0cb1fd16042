package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Document is a JSON file of the state directory, in one version of its format.
type Document[T any] struct {
	Path    string
	Version int
}

type versioned[T any] struct {
	Version int `json:"version"`
	Content T   `json:"content"`
}

// Load returns the zero T if there is no file.
func (d Document[T]) Load() (content T, err error) {
	data, err := os.ReadFile(d.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return content, nil
	} else if err != nil {
		return content, err
	}
	var saved versioned[json.RawMessage]
	if err = json.Unmarshal(data, &saved); err == nil && saved.Version != d.Version {
		return content, fmt.Errorf("%s has format %d, and this Roost reads format %d", d.Path, saved.Version, d.Version)
	} else if err == nil {
		err = json.Unmarshal(saved.Content, &content)
	}
	if err != nil {
		return content, fmt.Errorf("%s is damaged: %w", d.Path, err)
	}
	return content, nil
}

// Save replaces the file, and returns once it is on the disk.
func (d Document[T]) Save(content T) error {
	data, err := json.MarshalIndent(versioned[T]{d.Version, content}, "", "  ")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(d.Path), 0o700)
	}
	if err != nil {
		return err
	}
	return durably.Write(d.Path, append(data, '\n'))
}
