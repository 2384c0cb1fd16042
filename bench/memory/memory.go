// Package memory measures what processes hold, by reading /proc.
package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// fileID is a device and an inode, spelt as in /proc/<pid>/smaps.
type fileID struct{ device, inode string }

// Of adds up the processes' PSS and the in-memory files that they hold
// open. Such a file counts once and in full, mapped or not.
func Of(pids ...int) (total int64, err error) {
	files := memoryFiles(pids)
	for _, allocated := range files {
		total += allocated
	}
	for _, pid := range pids {
		smaps, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps", pid))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, err
		}
		total += pssOutside(files, string(smaps))
	}
	return total, nil
}

func memoryFiles(pids []int) map[fileID]int64 {
	const blockSize = 512
	files := map[fileID]int64{}
	for _, pid := range pids {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
		for _, path := range descriptors {
			var stat unix.Stat_t
			if unix.Stat(path, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFREG && livesInMemory(path) {
				device := uint64(stat.Dev) //nolint:unconvert // its type differs between systems
				id := fileID{fmt.Sprintf("%02x:%02x", unix.Major(device), unix.Minor(device)), strconv.FormatUint(stat.Ino, 10)}
				files[id] = stat.Blocks * blockSize
			}
		}
	}
	return files
}

// pssOutside is the PSS, swapped or not, of all but the shared mappings of the files.
func pssOutside(files map[fileID]int64, smaps string) (total int64) {
	const permissions, device, inode = 1, 3, 4
	counted := false
	for line := range strings.Lines(smaps) {
		switch fields := strings.Fields(line); {
		case !strings.HasSuffix(fields[0], ":"):
			_, held := files[fileID{fields[device], fields[inode]}]
			counted = held && strings.HasSuffix(fields[permissions], "s")
		case !counted && (fields[0] == "Pss:" || fields[0] == "SwapPss:"):
			kibibytes, _ := strconv.ParseInt(fields[1], 10, 64)
			total += kibibytes << 10
		}
	}
	return total
}
