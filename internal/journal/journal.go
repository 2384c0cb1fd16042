// Package journal keeps what a tab must not lose in shared memory, which
// outlives the session: a ring of the program's latest output, the sealed
// scrollback, and records that are replaced atomically.
//
// The writer may be killed between any two instructions. Whoever opens the
// journal next finds the last records, and every byte of output since.
package journal

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"roost/internal/vt"
)

// Version numbers the layout of a journal.
const Version = 1

// The file is the header, the ring, then the arena. Only the first two are mapped.
const (
	headerSize = 16 << 10 // a whole page everywhere
	ringSize   = 256 << 10
	arenaStart = headerSize + ringSize
)

// Slot names one of a journal's records.
type Slot int

const (
	// Checkpoint is the terminal's snapshot, from which the ring is replayed.
	Checkpoint Slot = iota
	// Facts is the tab's record, or the layout in the session's own journal.
	Facts
	slotCount
)

// A slot has two entries. The next record goes in the one that is not current.
type slot struct {
	saves   atomic.Uint64 // entry saves%2 is current
	entries [2]entry
}

type entry struct {
	extent   vt.Extent
	covered  uint64 // the ring offset up to which the record accounts for output
	checksum uint64
}

type header struct {
	version   uint64
	head      atomic.Uint64 // all output before this offset is in the ring
	handled   atomic.Uint64 // output before this has had its replies and effects
	replaying atomic.Bool
	slots     [slotCount]slot
}

// Journal is an open journal. One goroutine at a time may use the ring.
type Journal struct {
	file   *os.File
	mapped []byte
	header *header
	ring   []byte

	mu    sync.Mutex
	arena arena
}

// Create makes an empty journal. The name shows only in process listings.
func Create(name string) (*Journal, error) {
	file, err := sharedMemory("roost-" + name)
	if err != nil {
		return nil, fmt.Errorf("making a journal: %w", err)
	}
	return format(file)
}

// format makes an empty journal of a file, whatever was in it.
func format(file *os.File) (*Journal, error) {
	if err := errors.Join(file.Truncate(0), file.Truncate(arenaStart)); err != nil {
		file.Close()
		return nil, fmt.Errorf("making a journal: %w", err)
	}
	j, err := attach(file)
	if err != nil {
		return nil, err
	}
	j.header.version = Version
	j.Resume(nil)
	return j, nil
}

// Open takes over the file of a journal that another process wrote. Nothing
// may be stored in it until Resume has been called. What is damaged is dropped,
// so that it costs a screen and not the program.
func Open(file *os.File) (*Journal, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var version [8]byte
	if _, err := file.ReadAt(version[:], 0); err != nil || info.Size() < arenaStart || binary.NativeEndian.Uint64(version[:]) != Version {
		return format(file)
	}
	j, err := attach(file)
	if err != nil {
		return nil, err
	}
	for s := range slotCount {
		if e := j.current(s).extent; e.Offset < arenaStart || e.Size < 0 || e.Size > info.Size()-e.Offset {
			j.header.slots[s].entries = [2]entry{}
		}
	}
	return j, nil
}

func attach(file *os.File) (*Journal, error) {
	mapped, err := unix.Mmap(int(file.Fd()), 0, arenaStart, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("mapping a journal: %w", err)
	}
	return &Journal{file: file, mapped: mapped, header: (*header)(unsafe.Pointer(&mapped[0])), ring: mapped[headerSize:]}, nil
}

// Resume tells the journal which extents the checkpoint uses; the rest are free.
func (j *Journal) Resume(used []vt.Extent) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for s := range j.header.slots {
		used = append(used, j.current(Slot(s)).extent)
	}
	j.arena = newArena(arenaStart, used)
}

// File is the descriptor that keeps the journal in existence.
func (j *Journal) File() *os.File { return j.file }

// Close unmaps the journal and closes this process's descriptor.
func (j *Journal) Close() {
	_ = unix.Munmap(j.mapped)
	j.file.Close()
}

func (j *Journal) current(s Slot) entry {
	slot := &j.header.slots[s]
	return slot.entries[slot.saves.Load()%2]
}

// Save replaces a record.
func (j *Journal) Save(s Slot, data []byte, covered uint64) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	extent, err := j.put(data)
	if err != nil {
		return err
	}
	old, slot := j.current(s), &j.header.slots[s]
	slot.entries[(slot.saves.Load()+1)%2] = entry{extent, covered, uint64(crc32.ChecksumIEEE(data))}
	slot.saves.Add(1)
	j.arena.free(old.extent)
	if s == Checkpoint {
		j.arena.freeRetired()
	}
	return nil
}

// Load returns a record and the ring offset that it covers.
func (j *Journal) Load(s Slot) (data []byte, covered uint64, err error) {
	e := j.current(s)
	if e.extent.Size == 0 {
		return nil, 0, errors.New("the journal lacks a record")
	}
	data = make([]byte, e.extent.Size)
	if err := j.Get(e.extent, data); err != nil {
		return nil, 0, err
	}
	if uint64(crc32.ChecksumIEEE(data)) != e.checksum {
		return nil, 0, errors.New("a record in the journal is damaged")
	}
	return data, e.covered, nil
}

// Put implements [vt.Archive].
func (j *Journal) Put(data []byte) (vt.Extent, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.put(data)
}

func (j *Journal) put(data []byte) (vt.Extent, error) {
	extent := j.arena.allocate(int64(len(data)))
	if _, err := j.file.WriteAt(data, extent.Offset); err != nil {
		j.arena.free(extent)
		return vt.Extent{}, err
	}
	return extent, nil
}

// Get implements [vt.Archive].
func (j *Journal) Get(e vt.Extent, buf []byte) error {
	_, err := j.file.ReadAt(buf, e.Offset)
	return err
}

// Free implements [vt.Archive]. The last checkpoint may still name the extent,
// so it is reused only after the next.
func (j *Journal) Free(e vt.Extent) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.arena.retired = append(j.arena.retired, e)
}

// Trim gives unused pages back to the system. The checkpoint must cover the
// whole ring, and nobody may be reading into it.
func (j *Journal) Trim() {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, gap := range j.arena.gaps {
		punch(j.file, gap.Offset, gap.Size)
	}
	_ = j.file.Truncate(j.arena.end)
	punch(j.file, headerSize, ringSize)
	j.clearAhead()
}
