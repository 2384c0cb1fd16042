package journal

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/sys"
	"roost/internal/vt"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // unless the command line gives another
	os.Exit(m.Run())
}

type chunk struct {
	extent vt.Extent
	data   []byte
}

// writer uses a journal as a terminal does, and knows what must be in it.
type writer struct {
	*Journal
	noise   *rand.ChaCha8
	output  []byte // all that the kernel has handed over
	chunks  []chunk
	records [slotCount][]byte
	// As of the last checkpoint.
	covered uint64
	named   []chunk
}

func check(t *rapid.T, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// bytes draws data that does not end in zero, as only that can be told from the ring's filling.
func (w *writer) bytes(t *rapid.T, most int) []byte {
	data := make([]byte, most+1-rapid.IntRange(1, most).Draw(t, "shortfall"))
	_, _ = w.noise.Read(data)
	data[len(data)-1] |= 1
	return data
}

func (w *writer) read(t *rapid.T) int {
	data := w.bytes(t, len(w.Room()))
	w.output = append(w.output, data...)
	return copy(w.Room(), data)
}

func (w *writer) save(t *rapid.T, s Slot) {
	w.records[s] = w.bytes(t, 5000)
	check(t, w.Save(s, w.records[s], uint64(len(w.output))))
	if s == Checkpoint {
		w.covered, w.named = uint64(len(w.output)), slices.Clone(w.chunks)
	}
}

func (w *writer) makeRoom(t *rapid.T) {
	if w.Full() {
		w.save(t, Checkpoint)
	}
}

// die hands the file to the next process, which checks all that it finds.
func (w *writer) die(t *rapid.T) {
	fd, err := sys.Dup(w.File())
	check(t, err)
	w.Close()
	w.Journal, err = Open(fd.File("journal"))
	check(t, err)
	output, ok := w.Output(w.covered, w.Recover())
	if !ok || !bytes.Equal(slices.Concat(output[:]...), w.output[w.covered:]) {
		t.Fatalf("the ring does not have the output from %d to %d", w.covered, len(w.output))
	}
	for s := range slotCount {
		data, covered, err := w.Load(s)
		if err != nil || !bytes.Equal(data, w.records[s]) || s == Checkpoint && covered != w.covered {
			t.Fatalf("record %d is not the last one saved: %v", s, err)
		}
	}
	var used []vt.Extent
	w.chunks = slices.Clone(w.named)
	for _, c := range w.chunks {
		used = append(used, c.extent)
	}
	w.Resume(used)
}

func (w *writer) checkChunks(t *rapid.T) {
	for _, c := range slices.Concat(w.chunks, w.named) {
		data := make([]byte, c.extent.Size)
		if check(t, w.Get(c.extent, data)); !bytes.Equal(data, c.data) {
			t.Fatalf("the chunk at %v has been overwritten", c.extent)
		}
	}
}

func TestAWriterKilledAtAnyStepLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		j, err := Create("test")
		check(t, err)
		w := &writer{Journal: j, noise: rand.NewChaCha8([32]byte{})}
		defer func() { w.Close() }()
		w.save(t, Checkpoint)
		w.save(t, Facts)
		t.Repeat(map[string]func(*rapid.T){
			"": w.checkChunks,
			"print": func(t *rapid.T) {
				for range rapid.IntRange(1, 20).Draw(t, "reads") {
					w.makeRoom(t)
					w.Publish(w.read(t))
				}
			},
			"save": func(t *rapid.T) { w.save(t, Slot(rapid.IntRange(0, int(slotCount)-1).Draw(t, "slot"))) },
			"seal a chunk": func(t *rapid.T) {
				data := w.bytes(t, 5000)
				extent, err := w.Put(data)
				check(t, err)
				w.chunks = append(w.chunks, chunk{extent, data})
			},
			"drop a chunk": func(t *rapid.T) {
				if len(w.chunks) == 0 {
					t.Skip()
				}
				w.Free(w.chunks[0].extent)
				w.chunks = w.chunks[1:]
			},
			"trim": func(t *rapid.T) {
				w.save(t, Checkpoint)
				w.Trim()
			},
			"die": w.die,
			"die before publishing": func(t *rapid.T) {
				w.makeRoom(t)
				ahead := uint64(len(w.output)) + window
				for _, part := range w.span(ahead, ahead+uint64(rapid.IntRange(0, w.read(t)).Draw(t, "zeroed"))) {
					clear(part)
				}
				w.die(t)
			},
			"die while saving": func(t *rapid.T) {
				extent, err := w.Put(w.bytes(t, 5000))
				check(t, err)
				slot := &w.header.slots[rapid.IntRange(0, int(slotCount)-1).Draw(t, "slot")]
				slot.entries[(slot.saves.Load()+1)%2].extent = extent
				w.die(t)
			},
		})
		w.die(t)
	})
}

func TestAnArenaHandsOutEachByteOnceAndTakesAllBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := newArena(arenaStart, nil)
		var used []vt.Extent
		t.Repeat(map[string]func(*rapid.T){
			"allocate": func(t *rapid.T) {
				e := a.allocate(rapid.Int64Range(1, 4*blockSize).Draw(t, "size"))
				for _, other := range used {
					if e.Offset < other.Offset+other.Size && other.Offset < e.Offset+e.Size {
						t.Fatalf("%v overlaps %v", e, other)
					}
				}
				used = append(used, e)
			},
			"free": func(t *rapid.T) {
				if len(used) == 0 {
					t.Skip()
				}
				i := rapid.IntRange(0, len(used)-1).Draw(t, "which")
				a.free(used[i])
				used = slices.Delete(used, i, i+1)
			},
			"": func(t *rapid.T) {
				if rebuilt := newArena(arenaStart, slices.Clone(used)); rebuilt.end != a.end || !slices.Equal(rebuilt.gaps, a.gaps) {
					t.Fatalf("the arena is %v, and what is in use makes %v", a, rebuilt)
				}
			},
		})
	})
}
