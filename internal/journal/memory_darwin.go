package journal

import "os"

// sharedMemory is an unlinked file: macOS's own shared memory cannot grow.
func sharedMemory(name string) (*os.File, error) {
	file, err := os.CreateTemp("", name)
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

// punch has nothing to save, as the system pages a file out by itself.
func punch(*os.File, int64, int64) {}
