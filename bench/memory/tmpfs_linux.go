package memory

import "golang.org/x/sys/unix"

// livesInMemory is true of a memfd, and of any other file on a tmpfs.
func livesInMemory(path string) bool {
	var fs unix.Statfs_t
	return unix.Statfs(path, &fs) == nil && fs.Type == unix.TMPFS_MAGIC
}
