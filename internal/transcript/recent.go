package transcript

import (
	"slices"
	"sync"
)

// keptRecent is how many conversations are kept for the next request to read on from.
const keptRecent = 8

// Recent keeps the conversations that were asked about last. The zero value is ready.
type Recent struct {
	mu   sync.Mutex
	kept []*Conversation // the latest first
}

// Read brings a conversation up to date, and lends it to use.
func (r *Recent) Read(path string, use func(*Conversation)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	read := Open(path)
	if i := slices.IndexFunc(r.kept, func(c *Conversation) bool { return c.Path == path }); i >= 0 {
		read = r.kept[i]
		r.kept = slices.Delete(r.kept, i, i+1)
	}
	r.kept = slices.Insert(r.kept[:min(len(r.kept), keptRecent-1)], 0, read)
	if err := read.Refresh(); err != nil {
		return err
	}
	use(read)
	return nil
}
