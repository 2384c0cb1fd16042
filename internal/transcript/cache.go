package transcript

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
)

// A cache is this header, a checksum of the rest, and each file's tail and
// entries. It has tokens and no prices. One that does not read is made again.
const cacheHeader = "roost cost cache 1\n"

// Save writes the cache, unless it has all this already.
func (l *Ledger) Save(cache string) error {
	if !l.changed {
		return nil
	}
	var e encoder
	for _, f := range l.files {
		e.text(f.path)
		e.text(f.cwd)
		e.numbers(f.tail.offset, int64(f.tail.mark), f.tail.size, f.tail.modified, int64(len(f.entries)))
		model := ""
		for _, entry := range f.entries {
			u := entry.usage
			e.numbers(int64(entry.id), entry.at, u.Input, u.Output, u.CacheRead, u.CacheWrite5m, u.CacheWrite1h)
			if entry.model == model {
				e.text("")
			} else {
				model = entry.model
				e.text(model)
			}
		}
	}
	if err := os.MkdirAll(filepath.Dir(cache), 0o700); err != nil {
		return err
	}
	// In place and unsynced: the checksum catches a crash, or two writers at once.
	return os.WriteFile(cache, append(binary.LittleEndian.AppendUint32([]byte(cacheHeader), crc32.ChecksumIEEE(e)), e...), 0o600)
}

func loadCache(cache string) map[string]*ledgerFile {
	data, _ := os.ReadFile(cache)
	data, ours := bytes.CutPrefix(data, []byte(cacheHeader))
	if !ours || len(data) < crc32.Size || binary.LittleEndian.Uint32(data) != crc32.ChecksumIEEE(data[crc32.Size:]) {
		return nil
	}
	return decodeCache(data[crc32.Size:])
}

func decodeCache(d decoder) map[string]*ledgerFile {
	files := map[string]*ledgerFile{}
	for len(d) > 0 {
		f := &ledgerFile{path: d.text(), cwd: d.text()}
		f.tail = tail{offset: d.number(), mark: uint32(d.number()), size: d.number(), modified: d.number()}
		f.entries = make([]entry, d.length())
		model := ""
		for i := range f.entries {
			e, u := &f.entries[i], &f.entries[i].usage
			e.id, e.at = uint64(d.number()), d.number()
			u.Input, u.Output, u.CacheRead, u.CacheWrite5m, u.CacheWrite1h = d.number(), d.number(), d.number(), d.number(), d.number()
			if next := d.text(); next != "" {
				model = next
			}
			e.model = model
		}
		files[f.path] = f
	}
	return files
}

type encoder []byte

func (e *encoder) numbers(numbers ...int64) {
	for _, n := range numbers {
		*e = binary.AppendUvarint(*e, uint64(n))
	}
}

func (e *encoder) text(text string) {
	e.numbers(int64(len(text)))
	*e = append(*e, text...)
}

type decoder []byte

func (d *decoder) number() int64 {
	n, size := binary.Uvarint(*d)
	if size <= 0 {
		size = len(*d)
	}
	*d = (*d)[size:]
	return int64(n)
}

func (d *decoder) length() int {
	n := uint64(d.number())
	return int(min(n, uint64(len(*d))))
}

func (d *decoder) text() string {
	n := d.length()
	text := string((*d)[:n])
	*d = (*d)[n:]
	return text
}
