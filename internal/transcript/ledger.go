package transcript

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"roost/internal/price"
)

// maxReaders bounds memory, as each may have to hold the longest line.
const maxReaders = 4

// Ledger has every request in every transcript.
type Ledger struct {
	files []*ledgerFile
	// BytesRead is how much the cache did not have.
	BytesRead int64
	// Problems name the files that could not be read.
	Problems []error
	changed  bool
}

// entry is one request to a model.
type entry struct {
	id uint64
	// at is in Unix seconds.
	at    int64
	model string
	usage price.Usage
}

type ledgerFile struct {
	path string
	tail tail
	// cwd is where the conversation began.
	cwd     string
	entries []entry
	// conversation is the path of the main transcript, if this one is a subagent's.
	conversation string
	folder       string
}

// ReadLedger reads what the transcripts have gained since the cache was saved.
func ReadLedger(claudeDir, cache string) *Ledger {
	var cached map[string]*ledgerFile
	var loading sync.WaitGroup
	loading.Go(func() { cached = loadCache(cache) })
	l := &Ledger{}
	l.list(filepath.Join(claudeDir, "projects"))
	loading.Wait()

	l.changed = len(cached) != len(l.files)
	var next atomic.Int64
	var mu sync.Mutex
	var readers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxReaders) {
		readers.Go(func() {
			var reader lineReader
			for i := next.Add(1); i <= int64(len(l.files)); i = next.Add(1) {
				f := l.files[i-1]
				if old := cached[f.path]; old != nil {
					f.tail, f.cwd, f.entries = old.tail, old.cwd, old.entries
				}
				before := f.tail
				read, err := f.update(&reader)
				mu.Lock()
				l.BytesRead, l.changed = l.BytesRead+read, l.changed || f.tail != before
				if err != nil && !errors.Is(err, fs.ErrNotExist) {
					l.Problems = append(l.Problems, err)
				}
				mu.Unlock()
			}
		})
	}
	readers.Wait()
	return l
}

func (l *Ledger) list(projects string) {
	folders, err := os.ReadDir(projects)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.Problems = append(l.Problems, err)
	}
	for _, folder := range folders {
		dir := filepath.Join(projects, folder.Name())
		paths, _, err := below(dir)
		if err != nil {
			l.Problems = append(l.Problems, err)
		}
		for _, path := range paths {
			f := &ledgerFile{path: path, folder: folder.Name()}
			if session, _, nested := strings.Cut(path[len(dir)+1:], "/"); nested {
				f.conversation = filepath.Join(dir, session+extension)
			}
			l.files = append(l.files, f)
		}
	}
}

func (f *ledgerFile) update(reader *lineReader) (bytesRead int64, err error) {
	var r record
	add := func(line []byte) {
		bytesRead += int64(len(line)) + 1
		if r.parse(line, true) && r.billed() {
			f.add(&r, line)
		}
	}
	if err = reader.read(f.path, &f.tail, add); errors.Is(err, errRewritten) {
		f.tail, f.cwd, f.entries = tail{}, "", nil
		err = reader.read(f.path, &f.tail, add)
	}
	return bytesRead, err
}

func (f *ledgerFile) add(r *record, line []byte) {
	if f.cwd == "" {
		f.cwd = r.cwd.String()
	}
	var last entry
	if n := len(f.entries); n > 0 {
		last = f.entries[n-1]
	}
	next := entry{id: r.requestID(line), at: last.at, model: r.message.pricedAs(last.model), usage: r.message.usage}
	if next.id == last.id {
		f.entries[len(f.entries)-1] = next
		return
	}
	if at := r.time(); !at.IsZero() {
		next.at = at.Unix()
	}
	f.entries = append(f.entries, next)
}
