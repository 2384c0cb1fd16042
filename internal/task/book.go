// Package task gives an agent a branch and a worktree of its own, merges its
// work, and takes the worktree away again without losing any.
package task

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"roost/internal/disk"
	"roost/internal/store"
	"roost/internal/wire"
)

// version numbers the format of tasks.json.
const version = 1

// Record is all that is kept of a task. Its TabID is that of its first agent.
type Record struct {
	wire.Task
	// Start is the commit that the branch began at.
	Start string `json:"start"`
	Key   string `json:"key,omitempty"`
	// Removal is the last that was begun.
	Removal Removal `json:"removal,omitzero"`
}

// Live reports whether the task has, or is getting, a worktree.
func (r Record) Live() bool { return r.Stage == wire.StageOpen || r.Stage == wire.StagePreparing }

// Has reports whether a directory is in the task's worktree.
func (r Record) Has(dir string) bool { return r.Live() && disk.Within(dir, r.Path) }

// Book is the session's tasks. A file that it cannot read is never overwritten:
// whatever would use it fails instead.
type Book struct {
	// root has a folder for each repository, and in that a worktree for each task.
	root string
	file store.Document[[]Record]

	emptying sync.Mutex

	mu      sync.Mutex
	records []Record // oldest first; replaced, never altered
	broken  error
	repos   map[string]*sync.Mutex
}

// Open reads the records in stateDir, and writes nothing.
func Open(stateDir, root string) *Book {
	b := &Book{root: root, repos: map[string]*sync.Mutex{}}
	b.file = store.Document[[]Record]{Path: filepath.Join(stateDir, "tasks.json"), Version: version}
	b.records, b.broken = b.file.Load()
	return b
}

// Lock admits one change at a time to a repository's tasks. Every method that
// takes a context needs it, but for Plan.
func (b *Book) Lock(repo string) (unlock func()) {
	b.mu.Lock()
	lock := cmp.Or(b.repos[repo], &sync.Mutex{})
	b.repos[repo] = lock
	b.mu.Unlock()
	lock.Lock()
	return lock.Unlock
}

// All returns the records, oldest first.
func (b *Book) All() ([]Record, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.records, b.broken
}

// Find returns the newest record that matches.
func (b *Book) Find(match func(Record) bool) (Record, bool) {
	records, _ := b.All()
	for _, r := range slices.Backward(records) {
		if match(r) {
			return r, true
		}
	}
	return Record{}, false
}

// Get returns the record with an id.
func (b *Book) Get(id wire.ID) (Record, error) {
	r, found := b.Find(func(r Record) bool { return r.ID == id })
	if !found {
		return r, cmp.Or[error](b.broken, wire.Errorf(wire.NotFound, "there is no task %s", id))
	}
	return r, nil
}

// Named returns the live task with a name, folder or branch, or else the last that had it.
func (b *Book) Named(name string) (Record, error) {
	records, err := b.All()
	var last Record
	for _, r := range records {
		switch {
		case r.Name != name && filepath.Base(r.Path) != name && r.Branch != name:
		case r.Live() && last.Live():
			return Record{}, wire.Errorf(wire.InvalidParam, "tasks %s and %s are both called %q; give the id", last.ID, r.ID, name)
		case !last.Live():
			last = r
		}
	}
	if last.ID == 0 {
		return last, cmp.Or[error](err, wire.Errorf(wire.NotFound, "there is no task %.80q", name))
	}
	return last, nil
}

// Put adds or replaces a record. A live one whose ports are not its own gets others.
func (b *Book) Put(r *Record) (err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.broken != nil {
		return b.broken
	}
	records := slices.DeleteFunc(slices.Clone(b.records), func(other Record) bool { return other.ID == r.ID })
	if r.Live() {
		if r.Port, err = choosePorts(r.Port, records); err != nil {
			return err
		}
	}
	records = append(records, *r)
	slices.SortFunc(records, func(a, b Record) int { return cmp.Compare(a.ID, b.ID) })
	if err = b.file.Save(records); err == nil {
		b.records = records
	}
	return err
}

func (b *Book) forget(id wire.ID) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.records = slices.DeleteFunc(slices.Clone(b.records), func(r Record) bool { return r.ID == id })
	return b.file.Save(b.records)
}
