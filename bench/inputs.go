package main

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"

	"roost/bench/workload"
)

// inputs makes the files that tabs cat.
type inputs struct {
	dir  string
	seed uint64
}

// input returns the path of a file, which it writes on the first call.
type input func() (string, error)

func (in inputs) file(name string, generate func() []byte) input {
	return sync.OnceValues(func() (string, error) {
		path := filepath.Join(in.dir, name)
		// The PTY puts the carriage returns back.
		return path, os.WriteFile(path, bytes.ReplaceAll(generate(), []byte("\r\n"), []byte("\n")), 0o600)
	})
}

func (in inputs) of(kind workload.Kind, size int) input {
	return in.file(kind.Name, func() []byte { return kind.Make(in.seed, size) })
}

// catScript prints the file and the end mark. It ends only when the emulator
// has consumed them, as the reply to the query that follows them shows.
func catScript(path string) string {
	return "stty -echo -icanon; cat " + path + `; printf '\033[40H\n` + string(endMark) + `\033[6n'; read -rd R; stty sane`
}
