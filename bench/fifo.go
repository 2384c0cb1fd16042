package main

import (
	"bufio"
	"fmt"
	"os"
	"syscall"
	"time"
)

// fifo carries lines between the harness and a tab's script, past the program being measured.
type fifo struct {
	file  *os.File
	lines *bufio.Reader
}

func newFIFO(path string) (*fifo, error) {
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		return nil, err
	}
	// Holding both ends means that no open blocks and no read meets the end.
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	return &fifo{file, bufio.NewReader(file)}, nil
}

func (f *fifo) send() error {
	_, err := f.file.WriteString("\n")
	return err
}

func (f *fifo) receive() (string, error) {
	_ = f.file.SetReadDeadline(time.Now().Add(patience))
	line, err := f.lines.ReadString('\n')
	if err != nil {
		return "", fmt.Errorf("no word from the tab: %w", err)
	}
	return line, nil
}

func (f *fifo) close() {
	if f != nil {
		f.file.Close()
	}
}
