package journal

import "bytes"

// window is how much of the ring past its head is kept zeroed. Output is read
// straight into it, so bytes that a killed reader got from the kernel, but did
// not publish, are still there, and end at the last one that is not zero.
const window = 16 << 10

// Room returns the place to read the next output into.
func (j *Journal) Room() []byte {
	start := j.header.head.Load() % ringSize
	return j.ring[start:min(start+window, ringSize)]
}

// Publish adds the first n bytes of Room to the ring, and returns its new head.
func (j *Journal) Publish(n int) uint64 {
	head := j.header.head.Load()
	for _, part := range j.span(head+window, head+window+uint64(n)) {
		clear(part)
	}
	return j.header.head.Add(uint64(n))
}

// clearAhead also maps the window's pages: a read that has to wait for a page
// can be killed after it has taken the bytes.
func (j *Journal) clearAhead() {
	head := j.header.head.Load()
	for _, part := range j.span(head, head+window) {
		clear(part)
	}
}

// Full reports whether another read could overwrite output that the checkpoint
// does not cover.
func (j *Journal) Full() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.header.head.Load()+2*window-j.current(Checkpoint).covered > ringSize
}

// Recover publishes what the last writer had read but not published, and
// returns the head.
func (j *Journal) Recover() uint64 {
	head := j.Publish(len(bytes.TrimRight(j.Room(), "\x00")))
	j.clearAhead()
	return head
}

// Output returns the ring's bytes between two offsets, or false if it no
// longer has them all.
func (j *Journal) Output(from, to uint64) ([2][]byte, bool) {
	head := j.header.head.Load()
	if from > to || to > head || head+window-from > ringSize {
		return [2][]byte{}, false
	}
	return j.span(from, to), true
}

func (j *Journal) span(from, to uint64) [2][]byte {
	start, size := from%ringSize, to-from
	first := min(size, ringSize-start)
	return [2][]byte{j.ring[start : start+first], j.ring[:size-first]}
}

// Handled is the offset up to which queries have been answered and effects applied.
func (j *Journal) Handled() uint64 { return j.header.handled.Load() }

// SetHandled records that output before offset must have no effect if replayed.
func (j *Journal) SetHandled(offset uint64) { j.header.handled.Store(offset) }

// SetReplaying marks the journal while it is being replayed, and reports
// whether it was marked already: whether a process died replaying it.
func (j *Journal) SetReplaying(on bool) bool { return j.header.replaying.Swap(on) }
