package upload

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"

	"roost/internal/config"
	"roost/internal/wire"
)

// Store keeps the files that windows have uploaded to a session. The zero Store is ready.
type Store struct {
	mu   sync.Mutex
	used *int64 // nil until counted: a session may inherit files from the one before
}

// storeDir is in the user's cache, unless a path there could not be pasted unquoted.
func storeDir() (string, error) {
	cache, err := os.UserCacheDir()
	if err == nil && !isPlainPath(cache) {
		return fmt.Sprintf("/tmp/roost-%d-%08x-files", os.Getuid(), crc32.ChecksumIEEE([]byte(cache))), nil
	}
	return filepath.Join(cache, "roost-session/files"), err
}

// Put keeps a file, and returns its path.
func (s *Store) Put(name string, data []byte) (string, error) {
	if !isPlainName(name) {
		return "", wire.Errorf(wire.InvalidParam, "a name is 1 to %d of A-Z, a-z, 0-9, dot, underscore and dash, with no dash first; %.200q is not", maxName, name)
	} else if len(data) > MaxFile {
		return "", wire.Errorf(wire.TooLarge, "a file is at most %d MiB", MaxFile>>20)
	}
	dir, err := storeDir()
	if err == nil {
		err = config.MakePrivateDir(dir)
	}
	if err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	size := int64(len(data))
	if s.used == nil || *s.used+size > MaxStore { // a person may have made room
		s.used = new(bytesUnder(dir))
	}
	if *s.used+size > MaxStore {
		return "", wire.Errorf(wire.StoreFull, "uploads have filled their %d MiB; delete some from %s", MaxStore>>20, dir)
	}
	dir = filepath.Join(dir, fmt.Sprintf("%016x", rand.Uint64()))
	if err = os.Mkdir(dir, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(dir, name)
	if err = os.WriteFile(path, data, 0o600); err != nil {
		_ = os.RemoveAll(dir)
		return "", err
	}
	*s.used += size
	return path, nil
}

// Empty deletes every file.
func (s *Store) Empty() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if dir, err := storeDir(); err == nil && config.CheckOwner(dir) == nil {
		_ = os.RemoveAll(dir) // what stays is counted
	}
	s.used = nil
}

func bytesUnder(dir string) (total int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			total += info.Size()
		}
		return nil
	})
	return total
}
