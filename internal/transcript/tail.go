package transcript

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"os"
)

const (
	// readBytes fits the processor's cache.
	readBytes = 256 << 10
	// maxLineBytes bounds memory. Only a tool's result is ever longer, and it is skipped.
	maxLineBytes = 16 << 20
	markBytes    = 256
)

// errRewritten says that what was read of a file is no longer its beginning.
var errRewritten = errors.New("the transcript was rewritten")

// tail is how far a file that grows has been read.
type tail struct {
	// offset follows the last whole line, and mark is a checksum of the bytes before it.
	offset int64
	mark   uint32
	// size and modified are the file's as of then.
	size, modified int64
}

// current reports whether the file is as it was when last read.
func (t *tail) current(info os.FileInfo) bool {
	return info.Size() == t.size && info.ModTime().UnixNano() == t.modified
}

// lineReader has the room to read in, which serves one file after another.
type lineReader struct{ room []byte }

// read calls each with the whole lines that the file has gained.
func (r *lineReader) read(path string, t *tail, each func(line []byte)) error {
	info, err := os.Stat(path)
	if err != nil || t.current(info) || !info.Mode().IsRegular() {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info.Size() < t.offset || markAt(file, t.offset) != t.mark {
		return errRewritten
	}
	t.offset, err = r.readFrom(file, t.offset, each)
	t.mark = markAt(file, t.offset)
	if err == nil {
		t.size, t.modified = info.Size(), info.ModTime().UnixNano()
	}
	return err
}

// readFrom returns the offset after the last whole line.
func (r *lineReader) readFrom(file *os.File, offset int64, each func(line []byte)) (int64, error) {
	if r.room == nil {
		r.room = make([]byte, readBytes)
	}
	for at, held := offset, 0; ; {
		n, err := file.ReadAt(r.room[held:min(held+readBytes, len(r.room))], at)
		base, start := at-int64(held), 0
		for searched := held; ; searched = start {
			i := bytes.IndexByte(r.room[searched:held+n], '\n')
			if i < 0 {
				break
			}
			if base+int64(start) == offset { // or else its beginning was let go
				each(r.room[start : searched+i])
			}
			start = searched + i + 1
			offset = base + int64(start)
		}
		if errors.Is(err, io.EOF) {
			return offset, nil
		} else if err != nil {
			return offset, err
		}
		at, held = at+int64(n), held+n
		if start > 0 {
			held = copy(r.room, r.room[start:held])
		}
		if held >= maxLineBytes {
			held = 0
		} else if held == len(r.room) {
			r.room = append(make([]byte, 0, 4*held), r.room...)[:4*held]
		}
	}
}

func markAt(file *os.File, offset int64) uint32 {
	before := make([]byte, min(offset, markBytes))
	n, _ := file.ReadAt(before, offset-int64(len(before)))
	return crc32.ChecksumIEEE(before[:n])
}
