package comments

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"roost/internal/store"
	"roost/internal/wire"
)

const (
	// version numbers the format of comments.json.
	version = 1

	maxComments, maxTextBytes = 1000, 64 << 10
)

// Store keeps the comments that have not been sent, by review.
type Store struct {
	mu   sync.Mutex
	file store.Document[saved]
}

type saved struct {
	LastID  wire.ID                   `json:"last_id"`
	Reviews map[string][]wire.Comment `json:"reviews"`
	Notes   map[string]string         `json:"notes,omitempty"`
}

// NewStore reads nothing yet.
func NewStore(stateDir string) *Store {
	return &Store{file: store.Document[saved]{Path: filepath.Join(stateDir, "comments.json"), Version: version}}
}

// List returns a review's comments in order.
func (s *Store) List(review string) ([]wire.Comment, error) {
	all, err := s.file.Load()
	return append([]wire.Comment{}, all.Reviews[review]...), err
}

// Note returns a review's overall note.
func (s *Store) Note(review string) (string, error) {
	all, err := s.file.Load()
	return all.Notes[review], err
}

// SetNote replaces a review's overall note. An empty one removes it.
func (s *Store) SetNote(review, note string) error {
	if len(note) > maxTextBytes {
		return wire.Errorf(wire.TooLarge, "a note is at most 64 KiB")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	all, err := s.file.Load()
	if err != nil || all.Notes[review] == note {
		return err
	}
	if all.Notes == nil {
		all.Notes = map[string]string{}
	}
	all.Notes[review] = note
	if note == "" {
		delete(all.Notes, review)
	}
	return s.file.Save(all)
}

// Set adds a comment, or replaces the one with its id.
func (s *Store) Set(review string, comment wire.Comment) (wire.Comment, error) {
	switch {
	case strings.TrimSpace(comment.Text) == "":
		return comment, wire.Errorf(wire.InvalidParam, "the comment is empty")
	case comment.Path == "" || comment.Line < 1:
		return comment, wire.Errorf(wire.InvalidParam, "a comment needs a path, and a line counted from 1")
	case len(comment.Text)+len(comment.Path) > maxTextBytes:
		return comment, wire.Errorf(wire.TooLarge, "a comment is at most 64 KiB")
	}
	comment.Source, comment.Outdated = clip(comment.Source), false
	err := s.change(review, func(list []wire.Comment, lastID *wire.ID) ([]wire.Comment, error) {
		if comment.ID != 0 {
			rest, err := without(list, comment.ID)
			return append(rest, comment), err
		} else if len(list) >= maxComments {
			return nil, wire.Errorf(wire.TooLarge, "a review has at most %d comments", maxComments)
		}
		*lastID++
		comment.ID = *lastID
		return append(list, comment), nil
	})
	return comment, err
}

// Delete removes one comment.
func (s *Store) Delete(review string, id wire.ID) error {
	return s.change(review, func(list []wire.Comment, _ *wire.ID) ([]wire.Comment, error) { return without(list, id) })
}

// Forget removes the comments that were sent, but not one that has been edited since.
func (s *Store) Forget(review string, sent []wire.Comment) error {
	return s.change(review, func(list []wire.Comment, _ *wire.ID) ([]wire.Comment, error) {
		return slices.DeleteFunc(list, func(c wire.Comment) bool {
			return slices.ContainsFunc(sent, func(was wire.Comment) bool { return was.ID == c.ID && was.Text == c.Text })
		}), nil
	})
}

func without(list []wire.Comment, id wire.ID) ([]wire.Comment, error) {
	i := slices.IndexFunc(list, func(c wire.Comment) bool { return c.ID == id })
	if i < 0 {
		return nil, wire.Errorf(wire.NotFound, "there is no comment %s", id)
	}
	return slices.Delete(list, i, i+1), nil
}

func (s *Store) change(review string, edit func([]wire.Comment, *wire.ID) ([]wire.Comment, error)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	all, err := s.file.Load()
	if err != nil {
		return err
	}
	list, err := edit(all.Reviews[review], &all.LastID)
	if err != nil {
		return err
	}
	Sort(list)
	if all.Reviews == nil {
		all.Reviews = map[string][]wire.Comment{}
	}
	all.Reviews[review] = list
	if len(list) == 0 {
		delete(all.Reviews, review)
	}
	return s.file.Save(all)
}
