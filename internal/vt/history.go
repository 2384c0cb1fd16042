package vt

import (
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// chunkBytes is the size at which a chunk of scrollback is sealed.
const chunkBytes = 64 << 10

// Extent is where an Archive keeps something.
type Extent struct{ Offset, Size int64 }

// Archive keeps sealed chunks of scrollback outside the Go heap.
type Archive interface {
	Put(data []byte) (Extent, error)
	// Get fills buf, whose length is the extent's size.
	Get(e Extent, buf []byte) error
	Free(e Extent)
}

// A chunk is a run of packed rows. Once sealed it never changes, except that
// it is compressed when the terminal has nothing else to do.
type chunk struct {
	rows    int
	widest  int
	wrapped bool // some row is
	// continues means that the last row is, so the next chunk starts in mid-line.
	continues bool

	compressed bool
	data       []byte // nil once archived
	extent     Extent
}

// history is the scrollback. Lines are numbered from the terminal's first, so
// a number means the same row until the rows are rewrapped.
type history struct {
	archive Archive
	limit   int
	sealed  []chunk
	open    chunk // holds the newest row, if there is one
	newest  int   // where that row starts in it
	base    int64 // the first line of the first chunk
	first   int64 // the oldest line that is kept
	end     int64 // the line after the newest
	// backlog is the rewrapping that a resize has left for later.
	backlog backlog
}

func (h *history) append(r *Row) {
	h.admit(len(r.cells), r.Flags)
	h.open.data = r.Pack(h.open.data)
}

// push appends a row and lets the oldest go.
func (h *history) push(r *Row) {
	h.append(r)
	if h.backlog.chunks == 0 {
		h.evict(h.end)
	} else if h.backlog.pushed++; h.backlog.pushed == maxDeferredPushes {
		h.catchUp()
	}
}

// evict makes room for the row before end.
func (h *history) evict(end int64) {
	// Rewrapping can leave more rows than the limit. They go two for one, so
	// that a narrow window loses nothing by merely looking.
	h.first += min(2, max(0, end-h.first-int64(h.limit)))
	if len(h.sealed) > 0 && h.base+int64(h.sealed[0].rows) <= h.first {
		h.base += int64(h.sealed[0].rows)
		h.release(h.sealed[0])
		h.sealed = slices.Delete(h.sealed, 0, 1)
	}
}

// admit accounts for a row that the caller then appends to the open chunk.
func (h *history) admit(width int, flags RowFlags) {
	if len(h.open.data) >= chunkBytes {
		h.seal()
	}
	h.newest = len(h.open.data)
	h.end++
	h.open.rows++
	h.open.widest = max(h.open.widest, width)
	h.open.wrapped = h.open.wrapped || flags&Wrapped != 0
}

// endLine keeps the newest row from going on in the screen's first.
func (h *history) endLine() {
	if h.open.rows > 0 {
		packed(h.open.data[h.newest:]).unwrap()
	}
}

func (h *history) seal() {
	if h.open.rows > 0 {
		h.open.continues = packed(h.open.data[h.newest:]).flags()&Wrapped != 0
		h.sealed = append(h.sealed, h.store(h.open))
		h.open = chunk{data: h.open.data[:0]}
	}
}

// store moves the chunk's data, which the caller will reuse, to a lasting place.
func (h *history) store(c chunk) chunk {
	if h.archive != nil {
		if extent, err := h.archive.Put(c.data); err == nil {
			c.data, c.extent = nil, extent
			return c
		}
	}
	c.data, c.extent = slices.Clone(c.data), Extent{}
	return c
}

func (h *history) release(c chunk) {
	if c.data == nil && c.extent.Size > 0 {
		h.archive.Free(c.extent)
	}
}

func (h *history) clear() {
	for _, c := range h.sealed {
		h.release(c)
	}
	h.sealed, h.open, h.backlog = nil, chunk{}, backlog{}
	h.base, h.first = h.end, h.end
}

// A loader has the buffers for reading chunks back.
type loader struct{ stored, plain []byte }

var loaders = sync.Pool{New: func() any { return new(loader) }}

var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(2*chunkBytes), zstd.WithLowerEncoderMem(true), zstd.WithAllLitEntropyCompression(true))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(2))
		return decoder
	})
)

// fetch returns a chunk's bytes as they are kept.
func (l *loader) fetch(h *history, c chunk) []byte {
	if c.data != nil || c.extent.Size == 0 {
		return c.data
	}
	l.stored = slices.Grow(l.stored[:0], int(c.extent.Size))[:c.extent.Size]
	if err := h.archive.Get(c.extent, l.stored); err != nil {
		panic(fmt.Errorf("reading scrollback: %w", err))
	}
	return l.stored
}

// load returns a chunk's rows, which are valid until the next load.
func (l *loader) load(h *history, c chunk) packed {
	data := l.fetch(h, c)
	if !c.compressed {
		return data
	}
	var err error
	if l.plain, err = decompressor().DecodeAll(data, l.plain[:0]); err != nil {
		panic(fmt.Errorf("reading scrollback: %w", err))
	}
	return l.plain
}

// chunks yields every chunk, the open one too, with the number of its first line.
func (h *history) chunks() iter.Seq2[int64, chunk] {
	return func(yield func(int64, chunk) bool) {
		line := h.base
		for _, c := range h.sealed {
			if !yield(line, c) {
				return
			}
			line += int64(c.rows)
		}
		yield(line, h.open)
	}
}

// lines yields the kept rows numbered from up to to.
func (h *history) lines(from, to int64) iter.Seq2[int64, packed] {
	return func(yield func(int64, packed) bool) {
		l := loaders.Get().(*loader)
		defer loaders.Put(l)
		from := max(from, h.first)
		for line, c := range h.chunks() {
			if line >= to || line+int64(c.rows) <= from {
				continue
			}
			for p := l.load(h, c); len(p) > 0 && line < to; p, line = p[p.size():], line+1 {
				if line >= from && !yield(line, p[:p.size()]) {
					return
				}
			}
		}
	}
}

// truncate drops the lines from end on.
func (h *history) truncate(end int64) {
	l := loaders.Get().(*loader)
	defer loaders.Put(l)
	for len(h.sealed) > 0 && h.end-int64(h.open.rows) >= end {
		last := h.sealed[len(h.sealed)-1]
		h.sealed, h.end = h.sealed[:len(h.sealed)-1], h.end-int64(h.open.rows)
		h.open = chunk{rows: last.rows, widest: last.widest, wrapped: last.wrapped, data: append(h.open.data[:0], l.load(h, last)...)}
		h.release(last)
	}
	h.open.rows -= int(h.end - end)
	size := 0
	for range h.open.rows {
		h.newest = size
		size += packed(h.open.data[size:]).size()
	}
	h.open.data, h.end = h.open.data[:size], end
}

// compressOne compresses one sealed chunk, and reports whether there was one.
func (h *history) compressOne() bool {
	i := slices.IndexFunc(h.sealed, func(c chunk) bool { return !c.compressed })
	if i < 0 {
		return false
	}
	l := loaders.Get().(*loader)
	defer loaders.Put(l)
	c := h.sealed[i]
	l.plain = compressor().EncodeAll(l.fetch(h, c), l.plain[:0])
	h.release(c)
	c.data, c.compressed = l.plain, true
	h.sealed[i] = h.store(c)
	return true
}
