package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/creack/pty"
)

// terminal stands in for the person's own: it reads all that the client draws,
// answers its queries, and notes when an awaited character arrives.
type terminal struct {
	master, slave *os.File
	clientPID     int
	readerThread  int
	awaited       atomic.Int32 // a rune, or 0
	arrived       chan time.Time
	received      atomic.Int64 // bytes
	receivedAt    atomic.Int64 // Unix nanoseconds
	closed        chan struct{}
	lastRead      []byte // valid once closed
}

// newTerminal opens a PTY. With skim it looks only at the end of each read,
// where a waiting program's query is, and so costs what a bare reader does.
func newTerminal(outer size, skim bool) (*terminal, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return nil, err
	}
	t := &terminal{master: master, slave: slave, arrived: make(chan time.Time, 1), closed: make(chan struct{})}
	fd := int(master.Fd())
	err = errors.Join(t.resize(outer), syscall.SetNonblock(fd, false))
	thread := make(chan int)
	go func() {
		defer close(t.closed)
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		thread <- threadID()
		t.drain(fd, outer, skim)
	}()
	t.readerThread = <-thread
	return t, err
}

// drain blocks in read and takes the time as it returns, so no scheduling of
// ours is part of a latency.
func (t *terminal) drain(fd int, outer size, skim bool) {
	const skimmedBytes = 64
	buffer := make([]byte, 64<<10)
	scan := scanner{onSequence: func(sequence []byte) {
		if answer := reply(sequence, outer); answer != "" {
			_ = t.press(answer) // fails only once the client has gone
		}
	}}
	for {
		n, err := syscall.Read(fd, buffer)
		now := time.Now()
		if errors.Is(err, syscall.EINTR) {
			continue
		} else if n <= 0 {
			return
		}
		t.lastRead = buffer[:n]
		t.received.Add(int64(n))
		t.receivedAt.Store(now.UnixNano())
		if skim && n > skimmedBytes {
			t.lastRead, scan.state = buffer[n-skimmedBytes:n], inText
		}
		if want := t.awaited.Load(); scan.prints(t.lastRead, want) && t.awaited.CompareAndSwap(want, 0) {
			t.arrived <- now
		}
	}
}

func (t *terminal) start(client *exec.Cmd) error {
	defer t.slave.Close()
	client.Stdin, client.Stdout, client.Stderr = t.slave, t.slave, t.slave
	client.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := client.Start(); err != nil {
		return err
	}
	t.clientPID = client.Process.Pid
	return client.Process.Release() // killDescendants reaps it
}

func (t *terminal) resize(to size) error {
	return pty.Setsize(t.master, &pty.Winsize{Cols: uint16(to.cols), Rows: uint16(to.rows)})
}

// timeKeys is timeUntil for keys, in milliseconds, after a person's pause.
func (t *terminal) timeKeys(keys string, mark rune) (float64, error) {
	time.Sleep(longestPause)
	elapsed, err := t.timeUntil(mark, func() error { return t.press(keys) })
	return milliseconds(elapsed), err
}

func (t *terminal) press(keys string) error {
	_, err := t.master.WriteString(keys)
	return err
}

// timeUntil calls act, and returns the time from then until the client drew mark.
func (t *terminal) timeUntil(mark rune, act func() error) (time.Duration, error) {
	timeout := time.After(patience)
	t.awaited.Store(mark)
	began := time.Now()
	if err := act(); err != nil {
		return 0, err
	}
	select {
	case at := <-t.arrived:
		if at.Before(began) {
			return 0, fmt.Errorf("the client drew %q unprompted", mark)
		}
		return at.Sub(began), nil
	case <-t.closed:
		return 0, fmt.Errorf("the client ended, after %q", t.lastRead)
	case <-timeout:
		return 0, fmt.Errorf("the client did not draw %q within %s", mark, patience)
	}
}

// close is for when the client has ended.
func (t *terminal) close() {
	t.slave.Close()
	<-t.closed
	t.master.Close()
}
